#include "ctxfs/base/table.h"

#include <string.h>

#define MAX_COLUMNS 8
#define MAX_PADDED_WIDTH 64 /* one long cell does not stretch all the others */

typedef struct {
	char *cells[MAX_COLUMNS];
	size_t launch, access;
} Row;

struct Table {
	GArray *rows; /* the headings first */
	size_t columns;
	size_t widths[MAX_COLUMNS];
	bool to_the_right[MAX_COLUMNS];
	size_t longest_bar;
};

static void row_clear(void *data)
{
	Row *row = data;
	for (size_t i = 0; i < MAX_COLUMNS; i++)
		g_free(row->cells[i]);
}

static char *escape_cell(const char *cell)
{
	if (!strchr(cell, '|'))
		return g_strdup(cell);
	GString *escaped = g_string_new(cell);
	g_string_replace(escaped, "|", "\\|", 0);
	return g_string_free(escaped, FALSE);
}

void table_add(Table *table, const char *const *cells)
{
	Row row = { 0 };
	size_t column = 0;
	for (; cells[column]; column++) {
		const char *cell = cells[column];
		g_assert(column < MAX_COLUMNS);
		if (table->rows->len == 0 && *cell == '>') {
			table->to_the_right[column] = true;
			cell++;
		}
		row.cells[column] = escape_cell(cell);
		size_t width = MIN(text_columns(row.cells[column]), MAX_PADDED_WIDTH);
		table->widths[column] = MAX(table->widths[column], width);
	}
	table->columns = column;
	g_array_append_val(table->rows, row);
}

Table *table_new(const char *const *headings)
{
	Table *table = g_new0(Table, 1);
	table->rows = g_array_new(FALSE, FALSE, sizeof(Row));
	g_array_set_clear_func(table->rows, row_clear);
	table_add(table, headings);
	return table;
}

void table_free(Table *table)
{
	g_array_unref(table->rows);
	g_free(table);
}

void table_add_bar(Table *table, size_t launch, size_t access)
{
	Row *row = &g_array_index(table->rows, Row, table->rows->len - 1);
	row->launch = launch;
	row->access = access;
	table->longest_bar = MAX(table->longest_bar, launch + access);
}

static void repeat(GString *out, char c, size_t count)
{
	g_string_set_size(out, out->len + count);
	memset(out->str + out->len - count, c, count);
}

static void append_row(const Table *table, const Row *row, GString *out, Screen screen)
{
	for (size_t i = 0; i < table->columns; i++) {
		size_t padding =
			table->widths[i] - MIN(text_columns(row->cells[i]), table->widths[i]);
		g_string_append(out, "| ");
		repeat(out, ' ', table->to_the_right[i] ? padding : 0);
		g_string_append(out, row->cells[i]);
		repeat(out, ' ', table->to_the_right[i] ? 1 : 1 + padding);
	}
	g_string_append_c(out, '|');
	if (screen.is_terminal && row->launch + row->access > 0) {
		g_string_append_c(out, ' ');
		display_append_bar(out, screen, row->launch, row->access, table->longest_bar);
	}
	g_string_append_c(out, '\n');
}

static void append_rule(const Table *table, GString *out)
{
	for (size_t i = 0; i < table->columns; i++) {
		g_string_append_c(out, '|');
		repeat(out, '-', table->widths[i] + 1);
		g_string_append_c(out, table->to_the_right[i] ? ':' : '-');
	}
	g_string_append(out, "|\n");
}

void table_append_to(const Table *table, GString *out, Screen screen)
{
	for (guint i = 0; i < table->rows->len; i++) {
		append_row(table, &g_array_index(table->rows, Row, i), out, screen);
		if (i == 0)
			append_rule(table, out);
	}
}
