/* Findings, as the protocol's diagnostics. */
#pragma once

#include "workspace.h"

/* What `finding` is about, in the file that `positions` are of. It is at most one line. */
TextRange diagnostic_range(const Finding *finding, const Positions *positions);

/* A new JSON object for `finding`. */
cJSON *diagnostic_new(const Finding *finding, const Positions *positions);

/* An empty record of what the editor has been told. Free it with g_hash_table_unref(). */
GHashTable *published_new(void);

/* Has the diagnostics of `uri` sent again: an editor may drop them on opening or closing a file. */
void published_doubt(GHashTable *published, const char *uri);

/*
 * A new JSON array with the params of a textDocument/publishDiagnostics for each file of the
 * checked `workspace` whose diagnostics have changed. It brings `published` up to date.
 */
cJSON *diagnostics_take_news(const Workspace *workspace, GHashTable *published);
