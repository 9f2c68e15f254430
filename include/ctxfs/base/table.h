/* A Markdown table whose columns line up, so that it reads well raw. */
#pragma once

#include "ctxfs/base/display.h"

typedef struct Table Table;

#define CELLS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A heading that starts with ">" is of a column set to the right. */
Table *table_new(const char *const *headings);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Adds a row: one cell for each heading, each already fit for a terminal. */
void table_add(Table *table, const char *const *cells);

/* Gives the last row a bar, which only a terminal shows. */
void table_add_bar(Table *table, size_t launch, size_t access);

void table_append_to(const Table *table, GString *out, Screen screen);
