/*
 * A Markdown table whose columns line up, so that it reads well raw. On a screen of a known width
 * it has no frame. If that is too narrow, it gives up its bars and the columns that may go, and
 * then its text wraps.
 */
#pragma once

#include "ctxfs/base/display.h"

/* Rows of cells, the first of which holds the headings. */
typedef struct Table Table;

/* A list of strings that ends in NULL, for table_new() and table_add(). */
#define CELLS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/*
 * A table of at most 8 columns, which the caller frees. A ">" before a heading aligns its column to
 * the right. A "?" before that, as in "?>lines", lets a narrow screen leave the column out.
 */
Table *table_new(const char *const *headings);

/* Frees `table` with its rows. */
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Adds a copy of a row. It has a cell for each heading, already escaped as by display_text(). */
void table_add(Table *table, const char *const *cells);

/* Gives the last row a bar of two parts with these lengths. Only a terminal shows it. */
void table_add_bar(Table *table, size_t launch, size_t access);

/* Appends the whole table to `out`. */
void table_append_to(const Table *table, GString *out, Screen screen);
