/*
 * A context as text. A report is its head, which names the path, and then its body, which all paths
 * of the context share. It depends on nothing but its inputs.
 */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/base/rope.h"
#include "ctxfs/query/sections.h"

/* The three forms of a report. */
typedef enum {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_TOKENS,
	FORMAT_COUNT,
} Format;

/* The text of one launch's extras, as far as it has been asked for. */
typedef struct {
	const Launch *launch; /* a reference, or NULL */
	GBytes *summary, *whole_lists, *json;
} LaunchText;

/*
 * Keeps what is the same in thousands of reports, so that it is made once and shared. It starts as
 * zeroes. It has room for two launches, since a mount compares new reports with those before.
 * All text that goes through one cache must be for the same screen.
 */
typedef struct {
	LaunchText launches[2]; /* the one that was used last is first */
} ReportCache;

/* Frees all that it keeps. */
void report_cache_clear(ReportCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReportCache, report_cache_clear)

/* A new string with the head. `path` is absolute, or NULL for the launch. */
char *report_head(const Context *context, Format format, const char *path);

/* A new rope with the body. */
Rope *report_body(const Context *context, Format format, ReportCache *cache);

/* The same for the start of the text: the summary, and if `whole` the lists that it cuts. */
Rope *report_summary(const Context *context, Screen screen, bool whole, ReportCache *cache);

/* A new rope with the totals, and then the sections of each layer. */
Rope *report_sections(const Context *context, Screen screen);

/* As report_body() for JSON, where each layer has its sections too. */
Rope *report_json_with_sections(const Context *context, ReportCache *cache);

/* A new string that names `section`, as in "## Tests". It `is_alone` if its text has no other. */
char *report_section_name(const Section *section, bool is_alone);
