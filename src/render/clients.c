#include "ctxfs/render/clients.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/table.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/engine/client.h"

#define MAX_ROWS 12
#define MAX_NAMES 3
#define PIPE_COLUMNS 72

static const LaunchOptions *options_of(const ClientColumn *column)
{
	return column->context->launch->options;
}

static const char *file_of(const ClientRow *row)
{
	return row->decision->real ? row->decision->real : row->decision->file;
}

static Table *start_table(const ClientComparison *comparison)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, "file");
	for (guint i = 0; i < comparison->count; i++) {
		g_autofree char *heading =
			g_strconcat(">", options_of(&comparison->columns[i])->client->name, NULL);
		g_strv_builder_add(builder, heading);
	}
	g_auto(GStrv) headings = g_strv_builder_end(builder);
	return table_new((const char *const *)headings);
}

static void add_row(Table *table, const char *name, const ClientCell *cells, guint count)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, name);
	for (const ClientCell *cell = cells; cell < cells + count; cell++) {
		g_autoptr(GString) text = g_string_new(cell->is_cut ? "(cut) " : "");
		if (cell->copies > 1)
			g_string_append_printf(text, "(%ux) ", cell->copies);
		g_string_append(text, cell->copies ? display_number(cell->tokens).text : "-");
		g_strv_builder_add(builder, text->str);
	}
	g_auto(GStrv) texts = g_strv_builder_end(builder);
	table_add(table, (const char *const *)texts);
}

/* Adds one row for all those from `first` on. */
static void add_sum(Table *table, const char *name, const ClientComparison *comparison, guint first)
{
	ClientCell sums[MAX_CLIENTS] = { 0 };
	for (guint column = 0; column < comparison->count; column++) {
		sums[column].copies = 1;
		for (guint i = first; i < comparison->rows->len; i++)
			sums[column].tokens +=
				((ClientRow *)comparison->rows->pdata[i])->cells[column].tokens;
	}
	add_row(table, name, sums, comparison->count);
}

static void append_table(const ClientComparison *comparison, GString *out, Screen screen,
			 bool whole)
{
	const GPtrArray *rows = comparison->rows;
	guint shown = whole || rows->len <= MAX_ROWS + 1 ? rows->len : MAX_ROWS;
	g_autoptr(Table) table = start_table(comparison);
	add_sum(table, "(total tokens)", comparison, 0);
	for (guint i = 0; i < shown; i++) {
		const ClientRow *row = rows->pdata[i];
		g_autofree char *name = display_path(options_of(comparison->columns), file_of(row));
		add_row(table, name, row->cells, comparison->count);
	}
	g_autofree char *rest = g_strdup_printf("(%s; see --all)",
						display_count(rows->len - shown, "more file").text);
	if (shown < rows->len)
		add_sum(table, rest, comparison, shown);
	table_append_to(table, g_string_append_c(out, '\n'), screen);
}

/* The files that one client lacks, or gets twice. */
typedef struct {
	const char *verb;
	const GPtrArray *rows;
	size_t tokens;
} Difference;

static void append_difference(const ClientComparison *comparison, guint column,
			      Difference difference, GString *out, bool whole)
{
	const GPtrArray *rows = difference.rows;
	if (rows->len == 0)
		return;
	guint shown = whole || rows->len <= MAX_NAMES + 1 ? rows->len : MAX_NAMES;
	g_string_append_printf(out, "  %s ", difference.verb);
	for (guint i = 0; i < shown; i++) {
		const ClientRow *row = rows->pdata[i];
		g_autofree char *name = display_path(options_of(comparison->columns), file_of(row));
		g_string_append_printf(out, "%s%s%s", i ? ", " : "",
				       row->cells[column].is_cut ? "the end of " : "", name);
	}
	if (shown < rows->len)
		g_string_append_printf(out, " and %s",
				       display_count(rows->len - shown, "more file").text);
	if (difference.tokens)
		g_string_append_printf(out, " (%s)",
				       display_count(difference.tokens, "token").text);
	g_string_append_c(out, '\n');
}

static void append_column(const ClientComparison *comparison, guint index, GString *out, bool whole)
{
	const ClientColumn *column = &comparison->columns[index];
	const char *failure = column->failure ? column->failure : column->context->launch->failure;
	g_autofree char *cause = failure ? display_text(failure) : NULL;
	g_string_append_printf(out, "\n- %s\n", options_of(column)->client->title);
	if (cause)
		g_string_append_printf(out, "  would not start: %s\n", cause);
	if (column->failure)
		g_string_append(out, "  so its column is as with --project-only\n");
	else if (cause)
		return;
	append_difference(comparison, index,
			  (Difference){ "lacks:", column->lacks, column->lacking_tokens }, out,
			  whole);
	append_difference(comparison, index,
			  (Difference){ "gets twice:", column->repeats, column->repeated_tokens },
			  out, whole);
	if (column->lacks->len == 0)
		g_string_append(out, "  lacks nothing that another client gets\n");
}

void client_comparison_append_text(const ClientComparison *comparison, GString *out, Screen screen,
				   bool whole)
{
	append_table(comparison, out, screen, whole);
	size_t prose = out->len;
	for (guint i = 0; i < comparison->count; i++)
		append_column(comparison, i, out, whole);
	g_string_append(
		out,
		"\nAll is counted with Claude's tokenizer. For the other clients that is a "
		"yardstick, and not their model's count. Skills and other extras are left out.\n");
	wrap_lines(out, prose, screen.columns ? screen.columns : PIPE_COLUMNS);
}

static void add_files(cJSON *object, const char *key, const GPtrArray *rows)
{
	cJSON *files = cJSON_AddArrayToObject(object, key);
	for (guint i = 0; i < rows->len; i++)
		json_append_text(files, file_of(rows->pdata[i]));
}

void client_comparison_append_members(const ClientComparison *comparison, guint index, GString *out)
{
	const ClientColumn *column = &comparison->columns[index];
	g_autoptr(cJSON) object = cJSON_CreateObject();
	add_files(object, "lacks", column->lacks);
	add_files(object, "twice", column->repeats);
	if (column->failure)
		json_add_text(object, "would_not_start", column->failure);
	json_print_inside(out, object);
	g_string_append_c(out, ',');
}
