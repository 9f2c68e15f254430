#include "trim.h"

#include "changes.h"
#include "ctxfs/base/json_out.h"
#include "ctxfs/base/table.h"
#include "ctxfs/render/diff.h"
#include "ctxfs/render/yardstick.h"

#include <string.h>

#define FIRST_ROWS 8
#define FIRST_MARKDOWN_ROWS 20
#define FIRST_FILES 5  /* with paragraphs that are now nowhere */
#define FIRST_RANGES 6 /* of one such file */
#define FIRST_MOVES 5
#define FIRST_SKILLS 6

void diff_printer_append_name(const DiffPrinter *printer, GString *out, const char *path)
{
	g_autofree char *name = display_text(display_relative(printer->options, path));
	if (!printer->markdown) {
		g_string_append(out, name);
		return;
	}
	g_autoptr(GString) fence = g_string_new("`");
	while (strstr(name, fence->str))
		g_string_append_c(fence, '`');
	const char *space = fence->len > 1 ? " " : "";
	g_string_append_printf(out, "%s%s%s%s%s", fence->str, space, name, space, fence->str);
}

static guint most_of(const DiffPrinter *printer, guint first)
{
	return printer->whole ? G_MAXUINT : first;
}

/* A skill, a command or an agent loads when it is used. */
static const char *loads_of(const TrimState *state)
{
	const Decision *decision = state->decision;
	return kind_is_layer(decision->kind) ? phase_name(decision->phase) : "use";
}

static char *describe_loading(const TrimRow *row)
{
	if (!row->before.decision && !row->after.decision)
		return g_strdup("");
	if (!row->before.decision || !row->after.decision)
		return g_strdup(loads_of(row->after.decision ? &row->after : &row->before));
	const char *before = loads_of(&row->before), *after = loads_of(&row->after);
	return strcmp(before, after) == 0 ? g_strdup(after) : g_strconcat(before, "→", after, NULL);
}

static char *describe_reach(const TrimRow *row)
{
	if (row->gained && row->lost)
		return g_strdup_printf("%s %s", change_difference(0, row->gained).text,
				       change_difference(row->lost, 0).text);
	return g_strdup(row->gained || row->lost ? change_difference(row->lost, row->gained).text
						 : "same");
}

static Phrase tokens_of(const TrimState *state)
{
	return state->decision ? display_number(state->tokens) : (Phrase){ "-" };
}

void trim_append_rows(const Trim *trim, const DiffPrinter *printer)
{
	g_autoptr(Table) table = table_new(CELLS(">before", ">after", "loads", ">paths", "layer"));
	guint most = most_of(printer, printer->markdown ? FIRST_MARKDOWN_ROWS : FIRST_ROWS);
	guint count = 0;
	for (guint i = 0; i < trim->rows->len; i++) {
		const TrimRow *row = trim->rows->pdata[i];
		if (!trim_row_is_layer(row) || count++ >= most)
			continue;
		g_autofree char *loading = describe_loading(row);
		g_autofree char *reach = describe_reach(row);
		g_autoptr(GString) name = g_string_new(NULL);
		diff_printer_append_name(printer, name, row->file);
		table_add(table, CELLS(tokens_of(&row->before).text, tokens_of(&row->after).text,
				       loading, reach, name->str));
	}
	if (count == 0)
		return;
	table_append_to(table, g_string_append_c(printer->out, '\n'), printer->screen);
	change_append_rest(printer->out, printer->markdown ? "\n" : "", MIN(count, most), count,
			   "more layer");
}

/* Paragraphs that stood together in one file, and went to the same file or nowhere. */
typedef struct {
	const TrimRow *row;
	Departure span; /* with the lines and tokens of them all */
	size_t paragraphs;
} Passage;

/* A new array of the Passage that have moved, or else of those that are nowhere; file by file. */
static GArray *find_passages(const Trim *trim, bool moved)
{
	GArray *passages = g_array_new(FALSE, FALSE, sizeof(Passage));
	for (guint i = 0; i < trim->rows->len; i++) {
		const TrimRow *row = trim->rows->pdata[i];
		const Departure *all = (Departure *)row->departures->data;
		for (guint j = 0; j < row->departures->len; j++) {
			if ((all[j].to != NULL) != moved)
				continue;
			if (!all[j].follows_on || all[j].to != all[j - 1].to) {
				g_array_append_vals(passages, &(Passage){ row, all[j], 1 }, 1);
				continue;
			}
			Passage *last = &g_array_index(passages, Passage, passages->len - 1);
			last->span.last_line = all[j].last_line;
			last->span.tokens += all[j].tokens;
			last->paragraphs++;
		}
	}
	return passages;
}

static void append_heading(const DiffPrinter *printer, const char *style, const char *title,
			   const GArray *passages)
{
	size_t paragraphs = 0, tokens = 0;
	for (guint i = 0; i < passages->len; i++) {
		paragraphs += g_array_index(passages, Passage, i).paragraphs;
		tokens += g_array_index(passages, Passage, i).span.tokens;
	}
	display_append_styled(g_string_append_c(printer->out, '\n'), printer->screen, style, title);
	g_string_append_printf(printer->out, " %s, %s.\n%s",
			       display_count(paragraphs, "paragraph").text,
			       display_count(tokens, "token").text, printer->markdown ? "\n" : "");
}

static const char *bullet_of(const DiffPrinter *printer)
{
	return printer->markdown ? "- " : "  ";
}

static void append_lines(GString *out, const Departure *span)
{
	g_string_append_printf(out, "%d", span->line);
	if (span->last_line != span->line)
		g_string_append_printf(out, "-%d", span->last_line);
}

static void append_place(const DiffPrinter *printer, const Passage *passage)
{
	g_string_append(printer->out, bullet_of(printer));
	diff_printer_append_name(printer, printer->out, passage->row->file);
	append_lines(g_string_append_c(printer->out, ':'), &passage->span);
}

/* Appends a line for the `count` passages of one file. */
static void append_dropped_of_file(const DiffPrinter *printer, const Passage *passages, guint count)
{
	guint shown = MIN(count, most_of(printer, FIRST_RANGES));
	append_place(printer, passages);
	for (guint i = 1; i < shown; i++)
		append_lines(g_string_append(printer->out, ", "), &passages[i].span);
	if (shown < count)
		g_string_append_printf(printer->out, " and %s",
				       display_count(count - shown, "more place").text);
	g_string_append_c(printer->out, '\n');
}

static void append_dropped(const DiffPrinter *printer, const GArray *dropped)
{
	append_heading(printer, STYLE_RED, "Now nowhere, or reworded:", dropped);
	const Passage *all = (Passage *)dropped->data;
	guint files = 0, most = most_of(printer, FIRST_FILES);
	for (guint first = 0, end = 0; first < dropped->len; first = end) {
		while (end < dropped->len && all[end].row == all[first].row)
			end++;
		if (files++ < most)
			append_dropped_of_file(printer, all + first, end - first);
	}
	change_append_rest(printer->out, bullet_of(printer), MIN(files, most), files, "more file");
	g_string_append_printf(printer->out,
			       "%sText counts only in a file that loads or is listed, and that git "
			       "does not ignore.\n",
			       printer->markdown ? "\n" : "");
}

static int largest_first(const void *a, const void *b)
{
	size_t one = ((const Passage *)a)->span.tokens, other = ((const Passage *)b)->span.tokens;
	return (one < other) - (one > other);
}

static void append_moved(const DiffPrinter *printer, GArray *moved)
{
	append_heading(printer, STYLE_BOLD, "Moved:", moved);
	guint shown = MIN(moved->len, most_of(printer, FIRST_MOVES));
	if (shown < moved->len)
		g_array_sort(moved, largest_first);
	for (guint i = 0; i < shown; i++) {
		const Passage *passage = &g_array_index(moved, Passage, i);
		append_place(printer, passage);
		diff_printer_append_name(printer, g_string_append(printer->out, " → "),
					 passage->span.to->file);
		g_string_append_printf(printer->out, ":%d\n", passage->span.to_line);
	}
	change_append_rest(printer->out, bullet_of(printer), shown, moved->len, "smaller move");
}

static void append_paragraphs(const Trim *trim, const DiffPrinter *printer)
{
	g_autoptr(GArray) dropped = find_passages(trim, false);
	g_autoptr(GArray) moved = find_passages(trim, true);
	if (dropped->len > 0)
		append_dropped(printer, dropped);
	else if (trim->rows->len > 0)
		display_append_styled(g_string_append_c(printer->out, '\n'), printer->screen,
				      STYLE_GREEN, "No paragraph is lost.\n");
	if (moved->len > 0)
		append_moved(printer, moved);
	if (trim->is_partial && trim->rows->len > 0)
		g_string_append(
			printer->out,
			"\nThis clone lacks some skills, commands or agents, so their "
			"paragraphs were not followed; 'ctxfs check' says how to get them.\n");
}

static void append_skills(const Trim *trim, const DiffPrinter *printer)
{
	guint count = trim->undescribed->len;
	if (count == 0)
		return;
	GString *out = g_string_append_c(printer->out, '\n');
	display_append_styled(out, printer->screen, STYLE_YELLOW,
			      "Listed without a description now:");
	g_string_append_printf(out, " %s.\n%s%s", display_count(count, "skill").text,
			       printer->markdown ? "\n" : "", bullet_of(printer));
	guint shown = MIN(count, most_of(printer, FIRST_SKILLS));
	for (guint i = 0; i < shown; i++)
		diff_printer_append_name(printer, g_string_append(out, i ? ", " : ""),
					 ((const Extra *)trim->undescribed->pdata[i])->name);
	change_append_rest(out, " ", shown, count, "more skill");
	if (shown == count)
		g_string_append_c(out, '\n');
}

void trim_append_notes(const Trim *trim, const DiffPrinter *printer)
{
	append_paragraphs(trim, printer);
	append_skills(trim, printer);
}

static void add_state(cJSON *row, const char *key, const TrimState *state)
{
	if (!state->decision) {
		cJSON_AddNullToObject(row, key);
		return;
	}
	cJSON *object = cJSON_AddObjectToObject(row, key);
	json_add_count(object, "tokens", state->tokens);
	json_add_text(object, "loads", loads_of(state));
	json_add_count(object, "files", state->files);
}

static void append_row_json(const Diff *diff, const TrimRow *row, GString *out)
{
	g_autoptr(cJSON) object = cJSON_CreateObject();
	json_add_text(object, "file", row->file);
	add_state(object, "before", &row->before);
	add_state(object, "after", &row->after);
	json_add_count(object, "gained", row->gained);
	json_add_count(object, "lost", row->lost);
	cJSON *dropped = cJSON_AddArrayToObject(object, "dropped");
	cJSON *moved = cJSON_AddArrayToObject(object, "moved");
	for (guint i = 0; i < row->departures->len; i++) {
		const Departure *departure = &g_array_index(row->departures, Departure, i);
		cJSON *paragraph = json_append_object(departure->to ? moved : dropped);
		json_add_count(paragraph, "line", departure->line);
		json_add_count(paragraph, "tokens", departure->tokens);
		if (departure->to) {
			json_add_text(paragraph, "to", departure->to->file);
			json_add_count(paragraph, "to_line", departure->to_line);
		}
	}
	yardstick_add_json(object, diff->options->client);
	json_print(out, object);
}

void diff_append_layers_json(const Diff *diff, const Trim *trim, GString *out)
{
	for (guint i = 0; i < trim->rows->len; i++)
		append_row_json(diff, trim->rows->pdata[i], out);
}
