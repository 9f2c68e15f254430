/* What the resolver decided about one candidate, and why. Every report is made from these. */
#pragma once

#include "ctxfs/engine/document.h"

/* When a file loads. */
typedef enum {
	PHASE_LAUNCH,
	PHASE_ACCESS,
} Phase;

/* Whose file it is. */
typedef enum {
	SCOPE_MANAGED,
	SCOPE_USER,
	SCOPE_PROJECT,
	SCOPE_LOCAL,
	SCOPE_MEMORY,
	SCOPE_OPTION, /* named on the command line */
	SCOPE_PLUGIN,
} Scope;

/* What a file is to the client. */
typedef enum {
	KIND_CLAUDE_MD,
	KIND_AGENTS_MD,
	KIND_INSTRUCTIONS, /* a folder's file of instructions that has any other name */
	KIND_RULE,
	KIND_IMPORT,
	KIND_MEMORY,
	KIND_INDEX,    /* a list of other files, which the client writes */
	KIND_SETTINGS, /* never loads, but can be broken */
	KIND_OTHER,    /* a file that the client never looks at */
	KIND_SKILL,
	KIND_COMMAND,
	KIND_AGENT,
	KIND_PRELOADED,
	KIND_AGENT_MEMORY,
	KIND_MCP_SERVER,
	KIND_OUTPUT_STYLE,
	KIND_PLUGIN, /* its file is its folder, or where that would be; its name is its id */
} Kind;

typedef enum {
#define DECISION(code, ...) DECISION_##code,
#include "ctxfs/engine/decision_codes.def"
#undef DECISION
} DecisionCode;

/* What a code says of its file. The last two are the near misses, which a report mentions. */
typedef enum {
	CLASS_LOADS,
	CLASS_UNDECIDED,   /* another decision, if there is one, tells what becomes of the file */
	CLASS_REPEAT,      /* the file was reached before, as the decision's `twin` */
	CLASS_HARMLESS,    /* no one expects the file to load */
	CLASS_OTHER_PATH,  /* it loads for other paths */
	CLASS_FAULT,       /* someone may expect it to load, and it never does */
	CLASS_THIS_ACCESS, /* it would load, but for something about this access */
} DecisionClass;

/* One row of decision_codes.def. */
typedef struct {
	const char *name;
	DecisionClass class;
	const char *reason, *fix;
} DecisionDescriptor;

/* A setting or a fault behind a decision. */
typedef struct {
	const char *text; /* a pattern, a rule, a key or a message; may be NULL */
	const char *file; /* where it stands; NULL for the candidate, a variable or an option */
	int line;
} Cause;

/* Its strings last as long as its context. It never changes once its launch or plan is made. */
typedef struct Decision Decision;
struct Decision {
	DecisionCode code;
	Phase phase;
	Scope scope;
	Kind kind;
	guint place;         /* grows along the decisions of its plan, if it has one */
	struct Plan *lender; /* which owns it, if it is in several plans; else NULL */
	const char *file;    /* the layer's name, as the client has it */
	const char *spelled; /* the name that it was reached by */
	const char *real;    /* NULL if nothing is there */
	const char *base;    /* the folder that its patterns start at, if it is scoped */
	Document *document;  /* NULL if it was not read */
	Content *content;
	bool cut;                    /* `content` is only the start of the document */
	bool needs_read;             /* it loads on reading a file, and not on creating one */
	bool is_named_by_repository; /* its settings lead to the file, as a link could */

	const char *name;   /* of a definition */
	const char *plugin; /* the name of its plugin, at one address for each plugin; or NULL */
	const char *description; /* of a definition, where that is not in its front matter */
	const char *qualifier;   /* the folder that sets a skill apart from others of its name */

	const Decision *importer;
	const Mention *mention; /* in the importer */
	/*
	 * For a client that puts an import's text into its importer's: the decisions, with the code
	 * INLINED, of all files that are part of this layer's `content`, at any depth. Each has its
	 * `importer`, `mention`, `document` and own `content`, and stands in the list of decisions
	 * too. NULL if there is none; else the decision owns the array, and not its members.
	 */
	GPtrArray *inlined;
	const Decision *twin;   /* about the same file or skill, made before */
	const Decision *quoted; /* a private file that an index quotes, or NULL */
	Cause cause;
	const char *remedy; /* what to do, where that does not follow from the code; or NULL */
};

/* An empty list that owns its decisions. */
GPtrArray *decisions_new(void);

/*
 * A copy of `layer` with only the first `bytes` of its content and the first `parts` of its inlined
 * files. Its `twin` is `layer`. It is in no list, so the caller frees it.
 */
Decision *decision_cut(const Decision *layer, size_t bytes, guint parts);
void decision_free(void *decision);

/* Of two decisions by which one file loads: whether `other` is cut, and `one` has more of it. */
bool decision_is_less_cut(const Decision *one, const Decision *other);

/* The row of `code`. */
const DecisionDescriptor *decision_code_describe(DecisionCode code);

/* The names in JSON, which scripts rely on. */
const char *decision_code_name(DecisionCode code);
const char *phase_name(Phase phase);
const char *scope_name(Scope scope);
const char *kind_name(Kind kind);

/* Whether files of this kind are layers. */
bool kind_is_layer(Kind kind);

/* Whether they define something by name, as a skill does. Those have no imports. */
bool kind_is_definition(Kind kind);

/* Whether it is of a layer that loads, at least for some paths. */
bool decision_is_layer(const Decision *decision);

/* Whether a file with this code does not load though someone may expect it to. */
bool decision_code_is_near_miss(DecisionCode code);

/* Whether it loads or is a near miss. A report has nothing to say of the others. */
bool decision_is_notable(const Decision *decision);

/* A file is often decided about twice. Whether the code `one` tells more about it than `other`. */
bool decision_code_tells_more(DecisionCode one, DecisionCode other);

/* The file at the start of the chain of imports that leads to `decision`; perhaps itself. */
const Decision *decision_origin(const Decision *decision);

/*
 * What the model gets of the file, as that is written there: without the imports that a client
 * inlines, or its escapes. For a file that is cut, only a guess. NULL if there is no text.
 */
Content *decision_written(const Decision *decision);
