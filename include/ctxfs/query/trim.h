/* A diff by layer: what each costs and reaches, and what has become of its paragraphs. */
#pragma once

#include "ctxfs/query/diff.h"
#include "ctxfs/query/moves.h"

/* A file on one side. */
typedef struct {
	const Decision *decision; /* NULL if nothing loads or lists it there */
	size_t tokens;
	size_t files; /* the paths that have it as a layer */
} TrimState;

/* A layer that changes for some path; or a skill, command or agent that paragraphs have left. */
typedef struct {
	const char *file;
	TrimState before, after;
	size_t gained, lost; /* paths */
	GArray *departures;  /* of Departure */
} TrimRow;

/* The whole answer. It needs the diff's sides. */
typedef struct {
	GPtrArray *rows;        /* of TrimRow: first those that change the average path most */
	GPtrArray *undescribed; /* of Extra: skills that are listed by name alone, and were not */
	bool is_partial;        /* the clone lacks some skills, commands or agents */
	struct Holdings *holdings[2];
} Trim;

/* `diff` is that of the two sides. The caller frees the result. NULL if git fails. */
Trim *trim_new(const Diff *diff, const DiffSide *before, const DiffSide *after, GError **error);
void trim_free(Trim *trim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trim, trim_free)

/* Whether `row` is of a layer on either side. */
bool trim_row_is_layer(const TrimRow *row);
