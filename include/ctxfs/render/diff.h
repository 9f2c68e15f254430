/* A diff as text, Markdown and JSON. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/trim.h"

/* What a diff for people holds. */
typedef struct {
	bool whole;       /* else only the first of each list: about a screen */
	bool layers_only; /* the rows of the layers alone */
} DiffExtent;

/* Append the layers, their paragraphs, and then the groups of paths. `trim` is that of `diff`. */
void diff_append_text(const Diff *diff, const Trim *trim, GString *out, Screen screen,
		      DiffExtent extent);
void diff_append_markdown(const Diff *diff, const Trim *trim, GString *out, DiffExtent extent);

/* Appends an object for each group of paths. */
void diff_append_json(const Diff *diff, GString *out);

/* Appends an object for each row. */
void diff_append_layers_json(const Diff *diff, const Trim *trim, GString *out);
