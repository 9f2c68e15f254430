/* Mistakes in a repository's instruction files. docs/findings.md has a row for each code. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/survey.h"

typedef enum {
	SEVERITY_ERROR, /* the author's plain intent fails */
	SEVERITY_WARNING,
	SEVERITY_NOTE,
	SEVERITY_COUNT,
} Severity;

/* Its text is on one line, and never quotes a layer's own. */
typedef struct {
	const char *code;
	Severity severity;
	char *file;
	int line;
	char *message, *fix;
} Finding;

typedef struct {
	const LaunchOptions *options;
	GPtrArray *findings; /* by file and line */
	size_t counts[SEVERITY_COUNT];
} Findings;

/* Leaves out the findings whose code is in `disabled`. Fails if one of those is no code. */
Findings *findings_new(const Survey *survey, const GPtrArray *disabled, GError **error);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

void findings_append_text(const Findings *findings, GString *out, Screen screen);
void findings_append_json(const Findings *findings, GString *out);

/* As the workflow commands that annotate a pull request. */
void findings_append_github(const Findings *findings, GString *out);
