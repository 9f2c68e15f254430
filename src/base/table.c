#include "ctxfs/base/table.h"

#include "ctxfs/base/wrap.h"

#include <string.h>

#define MAX_COLUMNS 8
#define MAX_PADDED_WIDTH 64 /* one long cell does not stretch all the others */
#define GOOD_TEXT_WIDTH 32  /* a column of text gets this before an optional one gets any */
#define MIN_TEXT_WIDTH 8
#define MIN_BAR_WIDTH 4
#define MAX_BAR_WIDTH 16
#define GAP 2 /* between the columns of a table without a frame */

typedef struct {
	char *cells[MAX_COLUMNS];
	size_t launch, access;
} Row;

struct Table {
	GArray *rows; /* the headings first */
	size_t columns;
	size_t widths[MAX_COLUMNS]; /* of the longest cell */
	bool to_the_right[MAX_COLUMNS], is_optional[MAX_COLUMNS];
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
		if (table->rows->len == 0 && *cell == '?') {
			table->is_optional[column] = true;
			cell++;
		}
		if (table->rows->len == 0 && *cell == '>') {
			table->to_the_right[column] = true;
			cell++;
		}
		row.cells[column] = escape_cell(cell);
		size_t width = text_columns(row.cells[column]);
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

/* How a table is drawn on one screen. */
typedef struct {
	size_t widths[MAX_COLUMNS]; /* 0 for a column that is left out */
	size_t bar_width;
	bool has_frame;
} Layout;

/* The width without a frame, if no column of text is wider than `text_width`. */
static size_t plain_width(const Table *table, const Layout *layout, size_t text_width)
{
	size_t sum = 0;
	for (size_t i = 0; i < table->columns; i++)
		if (layout->widths[i])
			sum += (sum ? GAP : 0) + MIN(layout->widths[i], table->to_the_right[i]
										? G_MAXSIZE
										: text_width);
	return sum;
}

static void squeeze(const Table *table, Layout *layout, size_t columns)
{
	for (size_t i = table->columns; i-- > 0;)
		if (table->is_optional[i] && plain_width(table, layout, GOOD_TEXT_WIDTH) > columns)
			layout->widths[i] = 0;
	size_t text_width = columns;
	while (text_width > MIN_TEXT_WIDTH && plain_width(table, layout, text_width) > columns)
		text_width--;
	for (size_t i = 0; i < table->columns; i++)
		if (!table->to_the_right[i])
			layout->widths[i] = MIN(layout->widths[i], text_width);
}

static Layout lay_out(const Table *table, Screen screen)
{
	Layout layout = { 0 };
	layout.has_frame = screen.columns == 0;
	for (size_t i = 0; i < table->columns; i++)
		layout.widths[i] =
			MIN(table->widths[i], layout.has_frame ? MAX_PADDED_WIDTH : G_MAXSIZE);
	size_t room = MAX_BAR_WIDTH + 1;
	if (!layout.has_frame) {
		squeeze(table, &layout, screen.columns);
		room = screen.columns - MIN(plain_width(table, &layout, G_MAXSIZE), screen.columns);
	}
	if (screen.is_terminal && room > MIN_BAR_WIDTH)
		layout.bar_width = MIN(room - 1, MAX_BAR_WIDTH);
	return layout;
}

static void append_cell(GString *out, Span text, size_t width, bool to_the_right)
{
	size_t padding = width - MIN(wrap_width(text), width);
	wrap_pad(out, ' ', to_the_right ? padding : 0);
	g_string_append_len(out, text.data, (gssize)text.length);
	wrap_pad(out, ' ', to_the_right ? 0 : padding);
}

/* Appends as much of each of `cells` as fits in one line. Returns whether any has more. */
static bool append_line(const Table *table, const Layout *layout, Span *cells, GString *out)
{
	bool has_more = false;
	size_t start = out->len;
	for (size_t i = 0; i < table->columns; i++) {
		if (!layout->has_frame && layout->widths[i] == 0)
			continue;
		if (layout->has_frame)
			g_string_append(out, i ? " | " : "| ");
		else
			wrap_pad(out, ' ', out->len > start ? GAP : 0);
		Span part = wrap_take(&cells[i], layout->has_frame ? G_MAXSIZE : layout->widths[i]);
		append_cell(out, part, layout->widths[i], table->to_the_right[i]);
		has_more |= cells[i].length > 0;
	}
	g_string_append(out, layout->has_frame ? " |" : "");
	return has_more;
}

static void append_row(const Table *table, const Layout *layout, const Row *row, GString *out,
		       Screen screen)
{
	Span cells[MAX_COLUMNS] = { 0 };
	for (size_t i = 0; i < table->columns; i++)
		cells[i] = text_of(row->cells[i]);
	for (bool is_first = true, has_more = true; has_more; is_first = false) {
		has_more = append_line(table, layout, cells, out);
		if (is_first)
			display_append_bar(g_string_append_c(out, ' '), screen,
					   (Bar){ row->launch, row->access, table->longest_bar },
					   layout->bar_width);
		while (out->len && out->str[out->len - 1] == ' ')
			g_string_truncate(out, out->len - 1);
		g_string_append_c(out, '\n');
	}
}

static void append_rule(const Table *table, const Layout *layout, GString *out)
{
	if (!layout->has_frame) {
		wrap_pad(out, '-', plain_width(table, layout, G_MAXSIZE));
		g_string_append_c(out, '\n');
		return;
	}
	for (size_t i = 0; i < table->columns; i++) {
		g_string_append_c(out, '|');
		wrap_pad(out, '-', layout->widths[i] + 1);
		g_string_append_c(out, table->to_the_right[i] ? ':' : '-');
	}
	g_string_append(out, "|\n");
}

void table_append_to(const Table *table, GString *out, Screen screen)
{
	Layout layout = lay_out(table, screen);
	for (guint i = 0; i < table->rows->len; i++) {
		append_row(table, &layout, &g_array_index(table->rows, Row, i), out, screen);
		if (i == 0)
			append_rule(table, &layout, out);
	}
}
