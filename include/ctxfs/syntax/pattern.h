/*
 * The client's .gitignore-like patterns, of a rule's `paths` and of permission rules.
 * Paths are relative to the patterns' base folder, with no slash at either end, and any bytes.
 */
#pragma once

#include "ctxfs/syntax/yaml_value.h"

#include <stdbool.h>

/* A mistake that can be seen in the text of a pattern. */
typedef enum {
	PATTERN_SOUND,
	PATTERN_NOT_RELATIVE,   /* starts with ./, ../ or ~/: matches nothing */
	PATTERN_COMMENT,        /* starts with #: matches nothing */
	PATTERN_BAD_CLASS,      /* an unclosed or invalid [: matches only by accident */
	PATTERN_NEGATED_CLASS,  /* [!a] and [^a] do not negate */
	PATTERN_REGEX_ESCAPE,   /* \d and the like, as in a Windows path, act as in a regex */
	PATTERN_EXTGLOB,        /* +(a|b) and the like are plain text */
	PATTERN_LITERAL_BRACES, /* unclosed, or past the budget for expansion */
} PatternFlaw;

/* One pattern after splitting and expansion. It belongs to its list. */
typedef struct Pattern {
	char *written;  /* as the author wrote it: after splitting at commas, before expansion */
	char *expanded; /* after expansion, before a last slash and two stars are dropped */
	int line;
	TextRange range; /* of `written`; all zero for the pattern of a permission rule */
	bool negated;
	bool anchored; /* false if it matches at any depth */
	PatternFlaw flaw;
	struct PatternProgram *program;
} Pattern;

/* Immutable. Matching takes time linear in the path for each pattern, whatever the pattern. */
typedef struct PatternList PatternList;

/*
 * Compiles the value of a `paths` key, which may be NULL. Returns NULL without an error if that
 * leaves the rule unscoped, and with one if the patterns are past ctxfs's limits. The caller
 * frees the list.
 */
PatternList *pattern_list_new(const YamlValue *paths, GError **error);

/* The same for a permission rule's pattern, which is not split and has no braces. Never NULL. */
PatternList *pattern_list_new_single(const char *pattern);

/*
 * As pattern_list_new(), in Copilot CLI's dialect. Its globs mind letter case, and match a file's
 * whole path or its name, but never a folder. One that starts with ! matches all that the rest of
 * it does not, so none is `negated`. They have no `flaw`.
 */
PatternList *pattern_list_new_exact(const YamlValue *value, GError **error);

/* Frees `list`, which may be NULL, with its patterns. */
void pattern_list_free(PatternList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatternList, pattern_list_free)

/* The number of patterns, after expansion. */
size_t pattern_list_length(const PatternList *list);

/* The pattern at `index`, which is below the length. The list owns it. */
const Pattern *pattern_list_get(const PatternList *list, size_t index);

/* Whether both have the same patterns in the same order. Either may be NULL. */
bool pattern_lists_equal(const PatternList *one, const PatternList *other);

/*
 * The pattern that decides about the file `path`, or NULL if none matches it. The list matches
 * if there is one and it is not negated.
 */
const Pattern *pattern_list_decide(const PatternList *list, const char *path);

/* Whether this one pattern, negation aside, matches the file `path` or a folder above it. */
bool pattern_matches(const Pattern *pattern, const char *path);

/*
 * Matching from the top down, for many paths. Each of these three assumes that the list matches no
 * folder above `path`, and is quick for a path that does not match.
 */

/* The pattern by which the list matches the folder `path`, and so all below it; or NULL. */
const Pattern *pattern_list_match_folder(const PatternList *list, const char *path);

/* False only if the list can match nothing below the folder `path`. */
bool pattern_list_may_match_below(const PatternList *list, const char *path);

/* The pattern by which the list matches the file `path`, or NULL. */
const Pattern *pattern_list_match_file(const PatternList *list, const char *path, size_t length);
