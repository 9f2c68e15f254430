/* What the resolver decided about one candidate, and why. Every report is made from these. */
#pragma once

#include "ctxfs/engine/document.h"

typedef enum {
	PHASE_LAUNCH,
	PHASE_ACCESS,
} Phase;

typedef enum {
	SCOPE_MANAGED,
	SCOPE_USER,
	SCOPE_PROJECT,
	SCOPE_LOCAL,
	SCOPE_MEMORY,
} Scope;

typedef enum {
	KIND_CLAUDE_MD,
	KIND_AGENTS_MD,
	KIND_RULE,
	KIND_IMPORT,
	KIND_MEMORY,
	KIND_SETTINGS, /* never loads, but can be broken */

	/* Definitions, which are not layers and have no imports. */
	KIND_SKILL,
	KIND_COMMAND,
	KIND_AGENT,
	KIND_PRELOADED,
	KIND_AGENT_MEMORY,
	KIND_MCP_SERVER,
	KIND_OUTPUT_STYLE,
} Kind;

typedef enum {
	DECISION_LOADS, /* if it has a `base`, only for the paths that it matches */

	/* Nothing is amiss. */
	DECISION_EMPTY,
	DECISION_VISITED,     /* `twin` came first in this pass */
	DECISION_AT_LAUNCH,   /* `twin` loaded at launch */
	DECISION_SCOPED,      /* the launch leaves it for the access pass */
	DECISION_UNSCOPED,    /* the access pass leaves it to the launch */
	DECISION_SAME_TEXT,   /* as the file of its cause */
	DECISION_MENTION,     /* an @word that names no file */
	DECISION_BYSTANDER,   /* among the rules or definitions, but nothing like one */
	DECISION_OTHER_AGENT, /* it is for an agent that is not the one asked about */
	DECISION_NO_MATCH,
	DECISION_SELF, /* it is the file that is accessed */

	/* Near misses, from here on. */
	DECISION_MISSING,
	DECISION_NOT_AN_IMPORT, /* the file is there, but `mention` is miswritten */
	DECISION_FILE_TYPE,
	DECISION_EXTENSION, /* a rule whose name does not end in .md */
	DECISION_MISPLACED, /* a skill that is not skills/NAME/SKILL.md */
	DECISION_TOO_DEEP,
	DECISION_EXTERNAL,
	DECISION_PRIVATE, /* outside the repository, with --project-only */
	DECISION_EXCLUDED,
	DECISION_DENIED,
	DECISION_BROKEN_LINK,
	DECISION_NOT_A_FILE,
	DECISION_UNREADABLE,
	DECISION_TOO_LARGE,
	DECISION_OVER_LIMIT,
	DECISION_VOID,          /* a settings or other file that the client ignores whole */
	DECISION_SHADOWED,      /* by the file of its cause */
	DECISION_HIDDEN,        /* a skill that the model is not shown */
	DECISION_NO_SUCH_SKILL, /* to preload; `twin` is one that cannot be */
	DECISION_SWITCHED_OFF,
	DECISION_WORKTREE,
	DECISION_AGENT_OMITS,
	DECISION_NOT_ON_CREATE,
	DECISION_OUTSIDE_LAUNCH, /* the path is */
	DECISION_ACCESS_DENIED,
	DECISION_COMPACTED,
} DecisionCode;

/* A setting or a fault behind a decision. */
typedef struct {
	const char *text; /* a pattern, a rule, a key or a message; may be NULL */
	const char *file; /* where it stands; NULL if that is the candidate, or the environment */
	int line;
} Cause;

/* Strings belong to the launch that the decision was made for. */
typedef struct Decision Decision;
struct Decision {
	DecisionCode code;
	Phase phase;
	Scope scope;
	Kind kind;
	const char *file;    /* the layer's name, as the client has it */
	const char *spelled; /* the name that it was reached by */
	const char *real;    /* NULL if nothing is there */
	const char *base;    /* the folder that its patterns start at, if it is scoped */
	Document *document;  /* NULL if it was not read */
	Content *content;
	bool cut; /* `content` is only the start of the document */

	const char *name;      /* of a definition */
	const char *qualifier; /* the folder that sets a skill apart from others of its name */

	const Decision *importer;
	const Mention *mention; /* in the importer */
	const Decision *twin;
	Cause cause;
};

/* The names in JSON, which scripts rely on. */
const char *decision_code_name(DecisionCode code);
const char *phase_name(Phase phase);
const char *scope_name(Scope scope);
const char *kind_name(Kind kind);

/* Whether it is of a layer that loads, at least for some paths. */
bool decision_is_layer(const Decision *decision);
bool kind_is_layer(Kind kind);

bool decision_code_is_near_miss(DecisionCode code);

/* The file at the start of the chain of imports that leads to `decision`; perhaps itself. */
const Decision *decision_origin(const Decision *decision);

/* The folder whose instruction file `path` is, taking .claude and its rules for part of that. */
char *instruction_folder(const char *path);

/* Whether the client imports files with the extension of `path`. */
bool import_type_loads(const char *path);
