/*
 * One pattern as a row of steps over UTF-16 units. The client makes a regular expression of it
 * that ignores case; following every way through the steps at once gives the same answers without
 * backtracking. A folder is matched both as "a/b" and as "a/b/".
 */
#pragma once

#include "ctxfs/base/text.h"
#include "ctxfs/syntax/pattern.h"
#include "exact_glob.h"

/* The kinds before STEP_STAR take exactly one unit. */
typedef enum {
	STEP_UNIT,         /* the unit `first`, with its case folded */
	STEP_SET,          /* a unit in one of the `count` ranges from `first` on */
	STEP_ONE,          /* any unit but a slash */
	STEP_STAR,         /* any number of those */
	STEP_SET_STAR,     /* any number of units of a set */
	STEP_FOLDERS,      /* any number of names, each with its slash */
	STEP_BOUNDARY,     /* \b */
	STEP_NOT_BOUNDARY, /* \B */
} StepKind;

/* One part of a pattern, such as a letter or a star. */
typedef struct {
	StepKind kind;
	guint first;
	guint count;
} Step;

/* The units from `low` to `high`, both included. */
typedef struct {
	gunichar2 low;
	gunichar2 high;
} UnitRange;

/* A compiled pattern. */
typedef struct PatternProgram {
	/* The ASCII text, in upper case, with which every match starts and ends. */
	char *prefix;
	char *suffix;
	char *middle; /* and some that it has between the two; perhaps "" */
	guint prefix_length;
	guint suffix_length;
	bool ends_decide;  /* anything at all may stand between the two */
	bool folders_only; /* the steps end with a slash, which `suffix` leaves out */
	bool impossible;
	GArray *steps;   /* of Step */
	GArray *ranges;  /* of UnitRange; NULL without a set */
	ExactGlob *glob; /* of the other dialect: it decides, and there are no steps; or NULL */
} PatternProgram;

/* Compiles `text`, a line of a .gitignore file, into the flags and program of `pattern`. */
void pattern_compile(Pattern *pattern, Span text);

/* The same for the dialect of exact_glob.h. */
void pattern_compile_exact(Pattern *pattern, Span text);

/* Frees the program of a pattern. */
void pattern_program_free(PatternProgram *program);

/* The unit that stands for all cases of `unit`. */
gunichar2 pattern_fold(gunichar2 unit);

/* Whether the program matches the file, or with `is_folder` the folder, `path` itself. */
bool pattern_program_matches(const PatternProgram *program, Span path, bool is_folder);

/* False only if the program matches nothing below the folder `path`. */
bool pattern_program_may_match_below(const PatternProgram *program, Span path);

/* A quick test: false only if the program matches neither `path` nor a folder above it. */
bool pattern_program_may_match_above(const PatternProgram *program, Span path);

/* Sets `levels[n]` to `pattern` if it matches the first n + 1 names of the file `path`. */
void pattern_mark_levels(const Pattern *pattern, Span path, const Pattern **levels);

/* Whether `length` bytes of `text` are `upper`, but for ASCII case. */
static inline bool pattern_text_equals(const char *text, const char *upper, size_t length)
{
	/* From the end, where paths differ soonest. */
	while (length--) {
		char c = text[length];
		if ((c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c) != upper[length])
			return false;
	}
	return true;
}

/* A quick test, inline since it settles most calls: false only if `path` does not match. */
static inline bool pattern_ends_fit(const PatternProgram *program, Span path)
{
	return path.length >= program->prefix_length + program->suffix_length &&
	       pattern_text_equals(path.data + path.length - program->suffix_length,
				   program->suffix, program->suffix_length) &&
	       pattern_text_equals(path.data, program->prefix, program->prefix_length);
}
