#include "page.h"

#include "ctxfs/base/wrap.h"

#include <string.h>

#define FILE_COLUMNS 60 /* half of a small screen */
#define MAX_COLUMNS 100
#define CODE_INDENT 4
#define TOKEN_COLUMNS 6
#define BAR_COLUMNS 8
#define MIN_COLUMNS_FOR_BARS 72

typedef struct {
	size_t weight;
	char *name, *note;
} Row;

Page page_make(GString *summary, GString *whole_lists, Screen screen)
{
	size_t usual = screen.is_terminal ? MIN_COLUMNS_FOR_BARS : FILE_COLUMNS;
	screen.columns = screen.columns ? MIN(screen.columns, MAX_COLUMNS) : usual;
	return (Page){ summary, whole_lists, screen };
}

void page_say(const Page *page, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	g_autofree char *text = g_strdup_vprintf(format, values);
	va_end(values);
	wrap_append(page->summary, page->screen.columns, g_str_has_prefix(text, "- ") ? 2 : 0,
		    text);
	g_string_append_c(page->summary, '\n');
}

static void row_clear(void *data)
{
	Row *row = data;
	g_free(row->name);
	g_free(row->note);
}

void list_add(List *list, size_t weight, char *name, char *note)
{
	if (!list->rows) {
		list->rows = g_array_new(FALSE, FALSE, sizeof(Row));
		g_array_set_clear_func(list->rows, row_clear);
	}
	g_array_append_val(list->rows, ((Row){ weight, name, note }));
}

static size_t weight_of(const Row *rows, guint count)
{
	size_t sum = 0;
	for (guint i = 0; i < count; i++)
		sum += rows[i].weight;
	return sum;
}

/* Appends the indentation, the tokens and the bar. Returns the column of the name. */
static size_t append_margin(GString *out, Screen screen, const List *list, size_t tokens,
			    bool has_bar)
{
	wrap_pad(out, ' ', CODE_INDENT);
	if (!list->has_tokens)
		return CODE_INDENT;
	Phrase number = display_number(tokens);
	size_t digits = strlen(number.text);
	wrap_pad(out, ' ', TOKEN_COLUMNS - MIN(digits, TOKEN_COLUMNS));
	g_string_append(g_string_append(out, number.text), "  ");
	size_t column = CODE_INDENT + MAX(digits, TOKEN_COLUMNS) + 2;
	if (!list->bar_scale || !screen.is_terminal || screen.columns < MIN_COLUMNS_FOR_BARS)
		return column;
	Bar bar = { .most = has_bar ? list->bar_scale : 0 };
	*(list->on_access ? &bar.access : &bar.launch) = tokens;
	wrap_pad(out, ' ', 1 + BAR_COLUMNS - display_append_bar(out, screen, bar, BAR_COLUMNS));
	return column + BAR_COLUMNS + 1;
}

/* `sharers` counts the rows, up to this one, that its note is for; 0 leaves the note out. */
static void append_row(GString *out, Screen screen, const List *list, const Row *row, guint sharers)
{
	size_t column = append_margin(out, screen, list, row->weight, true);
	wrap_append(out, screen.columns, column + 4, row->name);
	if (sharers == 1 && column + wrap_width(text_of(row->name)) + strlen(" ()") +
					    wrap_width(text_of(row->note)) <=
				    screen.columns) {
		g_string_append_c(g_string_append(g_string_append(out, " ("), row->note), ')');
	} else if (sharers > 0) {
		wrap_pad(g_string_append_c(out, '\n'), ' ', column + 2);
		if (sharers > 1)
			g_string_append_printf(out, "these %s: ", display_number(sharers).text);
		wrap_append(out, screen.columns, column + 2, row->note);
	}
	g_string_append_c(out, '\n');
}

static void append_rows(GString *out, Screen screen, const List *list, const Row *rows, guint count)
{
	for (guint i = 0, sharers = 1; i < count; i++) {
		const char *note = rows[i].note;
		bool goes_on = note && i + 1 < count && g_strcmp0(note, rows[i + 1].note) == 0;
		append_row(out, screen, list, &rows[i], note && !goes_on ? sharers : 0);
		sharers = goes_on ? sharers + 1 : 1;
	}
}

static void append_heading(GString *out, Screen screen, const char *style, const char *text)
{
	g_autoptr(GString) line = g_string_new("## ");
	/* In a file a heading must stay on one line, or it is no heading. */
	wrap_append(line, screen.is_terminal ? screen.columns : 0, line->len, text);
	display_append_styled(g_string_append_c(out, '\n'), screen, style ? style : STYLE_BOLD,
			      line->str);
	g_string_append(out, "\n\n");
}

void page_add_heading(const Page *page, const char *text)
{
	append_heading(page->summary, page->screen, NULL, text);
}

static char *describe_list(const List *list, const Row *rows, guint count)
{
	guint members = count + list->merged;
	Phrase how_many = list->noun ? display_count(members, list->noun) : display_number(members);
	size_t tokens = weight_of(rows, count);
	if (!list->has_tokens)
		return g_strconcat(list->title, ": ", how_many.text, NULL);
	if (list->noun)
		return g_strconcat(list->title, ": ", display_number(tokens).text, " in ",
				   how_many.text, NULL);
	return g_strconcat(list->title, ": ", display_count(tokens, "token").text,
			   count > 1 ? " for " : NULL, how_many.text, NULL);
}

static int by_falling_weight(const void *a, const void *b)
{
	size_t one = ((const Row *)a)->weight, other = ((const Row *)b)->weight;
	return (one < other) - (one > other);
}

void page_add_list(const Page *page, List *list)
{
	g_autoptr(GArray) all = g_steal_pointer(&list->rows);
	if (!all)
		return;
	const Row *rows = (const Row *)all->data;
	g_autofree char *heading = describe_list(list, rows, all->len);
	append_heading(page->summary, page->screen, list->style, heading);
	if (list->top == 0 || all->len <= list->top + 1) {
		append_rows(page->summary, page->screen, list, rows, all->len);
		return;
	}

	if (page->whole_lists) {
		g_autofree char *title = g_strconcat("Whole list: ", list->title, NULL);
		append_heading(page->whole_lists, page->screen, NULL, title);
		append_rows(page->whole_lists, page->screen, list, rows, all->len);
	}
	g_array_sort(all, by_falling_weight);
	append_rows(page->summary, page->screen, list, rows, list->top);
	guint left = all->len - list->top;
	append_margin(page->summary, page->screen, list, weight_of(rows + list->top, left), false);
	g_string_append_printf(page->summary, "%s %s more\n", list->has_tokens ? "in" : "and",
			       display_number(left).text);
}
