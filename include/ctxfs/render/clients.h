/* The comparison of clients. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/clients.h"

/* Appends a table of files against clients, and what each lacks. Unless `whole`, long lists are
 * cut. */
void client_comparison_append_text(const ClientComparison *comparison, GString *out, Screen screen,
				   bool whole);

/*
 * Appends what the comparison adds to the JSON report of the column at `index`: members of an
 * object, with a comma after each.
 */
void client_comparison_append_members(const ClientComparison *comparison, guint index,
				      GString *out);
