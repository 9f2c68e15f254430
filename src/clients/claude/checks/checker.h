/* What the checks share. Each looks at the resolver's decisions; none decides what loads. */
#pragma once

#include "../explain/advice.h"
#include "../explain/explain.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/query/check.h"

#include <string.h>

typedef enum {
	CODE_FRONT_MATTER_BROKEN,
	CODE_FRONT_MATTER_MISPLACED,
	CODE_FRONT_MATTER_FOREIGN,
	CODE_FRONT_MATTER_CUT,
	CODE_PATHS_IGNORED,
	CODE_RULE_SUPPORT_FILE,
	CODE_RULE_IMPORT_UNSCOPED,
	CODE_RULE_EXTENSION,
	CODE_RULE_UNMATCHED,
	CODE_RULE_IDLE,
	CODE_RULE_ORDER,
	CODE_PATTERN_DEAD,
	CODE_PATTERN_MISREAD,
	CODE_PATTERN_TOO_WIDE,
	CODE_NEGATION_VOID,
	CODE_IMPORT_MISSING,
	CODE_IMPORT_REFUSED,
	CODE_IMPORT_MISWRITTEN,
	CODE_IMPORT_EXTERNAL,
	CODE_AGENTS_MD_UNUSED,
	CODE_FILE_MISNAMED,
	CODE_FILE_UNREADABLE,
	CODE_FILE_DENIED,
	CODE_FILE_ENCODING,
	CODE_FILE_TOO_LONG,
	CODE_LINK_AS_TEXT,
	CODE_LINK_OUTSIDE,
	CODE_SECRET_LOADED,
	CODE_TEXT_TWICE,
	CODE_LAUNCH_TOO_LARGE,
	CODE_MEMORY_CUT,
	CODE_SETTINGS_VOID,
	CODE_EXCLUDE_DEAD,
	CODE_EXCLUDE_NEGATED,
	CODE_EXCLUDE_UNMATCHED,
	CODE_PERMISSION_DEAD,
	CODE_ALLOW_DEAD,
	CODE_ALLOW_OVERRIDDEN,
	CODE_HOOK_DEAD,
	CODE_DEFINITION_BROKEN,
	CODE_AGENT_SKILL_MISSING,
	CODE_LOCAL_FILE_SHARED,
	CODE_COUNT,
} Code;

/* What one pattern of a rule does to the repository's files. */
typedef struct {
	size_t files;         /* that it brings the rule in for */
	const char *intended; /* one of them that its author surely meant */
	const char *stray;    /* and one hardly meant */
	size_t strays;
} PatternUse;

typedef struct {
	const LaunchOptions *options;
	Source *source;
	const Launch *launch;
	Inventory *inventory;
	FileList *files;
	GPtrArray *paths;         /* of the repository's files, relative to it */
	GHashTable *pattern_uses; /* Pattern -> PatternUse */
	GHashTable *made;         /* what tells the findings so far apart */
	GHashTable *excuses;      /* Finding -> the path that excuses it */
	bool disabled[CODE_COUNT];
	Findings *findings;
} Checker;

/* check.c */

/* Adds a finding and returns it; or NULL if it is off or known. Takes over `message` and `fix`. */
Finding *report(Checker *checker, Code code, const char *file, int line, char *message, char *fix);

/* Reports an outcome that is a mistake in itself, at the line that causes it. */
Finding *report_miss(Checker *checker, Code code, const Decision *decision);

/* "120 tokens". */
Phrase tokens_of(const Checker *checker, Content *content);

/* Whether git tracks or would add the file that has the absolute `path`. */
bool is_shared(const Checker *checker, const char *path);

/* Whether `path` is in a submodule, or is left out of a sparse checkout. */
bool is_not_checked_out(const Checker *checker, const char *path);

/*
 * Has `finding`, which may be NULL, dropped if git ignores `path`: a fresh clone lacks such files.
 */
void excuse_if_ignored(Checker *checker, Finding *finding, const char *path);

/*
 * permissions.c. Why the pattern of a rule for `tool` can never match; `fault` is NULL if it can.
 */
typedef struct {
	const char *fault;
	char *fix;
} Defect;
Defect find_defect_in_pattern(const Checker *checker, const char *tool, const char *pattern);

/* The checks, a file for each subject. Those with a decision are given each one in turn. */
void check_rule(Checker *checker, const Decision *decision);
void check_rule_order(Checker *checker);
void check_patterns(Checker *checker, const Decision *decision);
void patterns_note_use(Checker *checker, const char *path, const Context *context);
void check_import(Checker *checker, const Decision *decision);
void check_file(Checker *checker, const Decision *decision);
void check_names(Checker *checker);
void check_leak(Checker *checker, const Decision *decision);
void check_costs(Checker *checker);
void check_excludes(Checker *checker);
void check_local_files(Checker *checker);
void check_permissions(Checker *checker);
void check_hooks(Checker *checker);
void check_definition(Checker *checker, const Decision *decision);
