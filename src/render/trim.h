/* The part of a diff that goes by layer, and what it shares with the part that goes by path. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/trim.h"

/* Where a diff for people goes, and in what form. */
typedef struct {
	const LaunchOptions *options;
	GString *out;
	Screen screen;
	bool markdown;
	bool whole; /* else only the first of each list */
} DiffPrinter;

/* Appends `path`. In Markdown it is a code span, so that it can be no link, mention or HTML. */
void diff_printer_append_name(const DiffPrinter *printer, GString *out, const char *path);

/* Appends a blank line and the table of layers, unless that is empty. */
void trim_append_rows(const Trim *trim, const DiffPrinter *printer);

/* Likewise, what has become of the paragraphs and of the skills' descriptions. */
void trim_append_notes(const Trim *trim, const DiffPrinter *printer);
