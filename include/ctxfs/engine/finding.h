/* One mistake that `check` reports, with the edits that would fix it. */
#pragma once

#include "ctxfs/base/text.h"
#include "ctxfs/engine/options.h"

/* How bad a finding is, the worst first. */
typedef enum {
	SEVERITY_ERROR, /* the author's plain intent fails */
	SEVERITY_WARNING,
	SEVERITY_NOTE,
	SEVERITY_COUNT,
} Severity;

/* The rows of finding_codes.def. */
typedef enum {
#define FINDING(code, ...) FINDING_##code,
#include "ctxfs/engine/finding_codes.def"
#undef FINDING
	FINDING_COUNT,
} FindingCode;

/* One row of finding_codes.def. */
typedef struct {
	const char *name;
	Severity severity;
	enum {
		WAIVABLE,
		BINDING
	} force;
	const char *private_message;
} FindingDescriptor;

/* The row of `code`. */
const FindingDescriptor *finding_code_describe(FindingCode code);

/* Sets `code` to the one called `name`. Returns false if there is none. */
bool finding_code_find(const char *name, FindingCode *code);

/* Puts `text` in place of some bytes of a file's decoded text. A file that is absent is empty. */
typedef struct {
	char *file;
	size_t start, end;
	char *text;
} Edit;

/* The paths whose layers a fix makes larger, or those that it makes smaller. */
typedef struct {
	size_t paths;
	size_t least, most; /* tokens, over those paths */
} Shift;

/* What a finding's edits would do. */
typedef struct {
	Shift gain, loss;
} FixEffect;

/* It owns all that it points to. Its text is on one line, and never quotes a layer's own. */
typedef struct {
	FindingCode code;
	char *file;
	int line;
	char *message, *fix;
	const Client *client; /* whose checks found it; NULL unless a checker reported it */
	size_t tokens;        /* that it costs a path, or 0 */
	GArray *edits;        /* of Edit: what `fix` says, if that can be tried; else empty */
	bool intent_is_plain; /* so that `check --fix` may make the edits */
	bool moves_layers;    /* the edits change what loads, so their effect is measured */
	bool only_narrows;    /* the edits can only take paths from the rule that they edit */
	bool is_fixable;      /* the intent is plain, and the edits have been seen to work */
	TextRange range;      /* what it is about, in `file`; all zero if only the line is known */
	bool is_moot;         /* its edits were tried and change nothing, so that it does no harm */
	bool is_of_other_client; /* than the one that the launch options name */
} Finding;

/*
 * A finding with no cost and no edits. It takes over `message` and `fix`, and masks the credentials
 * that they quote. The caller frees it.
 */
Finding *finding_new(FindingCode code, const char *file, int line, char *message, char *fix);
void finding_free(Finding *finding);

/* Adds to the fix what it was seen to do. What that saves is what the finding costs. */
void finding_tell_effect(Finding *finding, FixEffect effect);

/* That of its code. */
Severity finding_severity(const Finding *finding);

/*
 * The three below do nothing if `finding` is NULL, so that they can take what checker_report()
 * gives.
 */

/* Says what it costs a path. */
void finding_set_tokens(Finding *finding, size_t tokens);

/* Adds an edit of the real path `file`. `check` tries it, and tells what it would do. */
void finding_suggest_edit(Finding *finding, const char *file, TextRange range, const char *text);

/* The same where the author's intent is plain, so that `check --fix` makes the edit. */
void finding_add_fix(Finding *finding, const char *file, TextRange range, const char *text);
