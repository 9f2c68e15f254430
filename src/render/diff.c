#include "ctxfs/render/diff.h"

#include "changes.h"
#include "ctxfs/base/json_out.h"
#include "ctxfs/base/table.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/render/yardstick.h"
#include "trim.h"

#define FIRST_CHANGES 4
#define FIRST_NAMES 6 /* of those changes together */

/* A pull request's comment has room for 65,536 characters. */
#define FIRST_MARKDOWN_CHANGES 20
#define FIRST_MARKDOWN_NAMES 10 /* of each list */

static void append_layers(const DiffPrinter *printer, const GPtrArray *layers, const char *verb,
			  const char *style)
{
	guint most = printer->markdown && !printer->whole ? FIRST_MARKDOWN_NAMES : G_MAXUINT;
	for (guint i = 0; i < layers->len && i <= most; i++) {
		g_string_append(printer->out, printer->markdown ? "  - " : "    ");
		display_append_styled(printer->out, printer->screen, style, verb);
		g_string_append_c(printer->out, ' ');
		if (i < most)
			diff_printer_append_name(printer, printer->out, layers->pdata[i]);
		else
			g_string_append(printer->out,
					display_count(layers->len - i, "more layer").text);
		g_string_append_c(printer->out, '\n');
	}
}

static void append_example(const DiffPrinter *printer, GString *out, const DiffGroup *group)
{
	diff_printer_append_name(printer, out, group->example);
	if (group->moved_from)
		diff_printer_append_name(printer, g_string_append(out, ", moved from "),
					 group->moved_from);
}

static void append_change(const DiffPrinter *printer, const Change *change)
{
	GString *out = g_string_append(printer->out, "- ");
	const DiffGroup *first = change->groups->pdata[0];
	change_append_costs(out, first->before, first->after);
	g_string_append(out, " for ");
	if (change->files > 1)
		g_string_append_printf(out, "%s, %s ", display_count(change->files, "path").text,
				       change->groups->len > 1 ? "the most expensive" : "such as");
	append_example(printer, out, first);
	g_string_append_c(out, '\n');
	append_layers(printer, change->added, "gains", STYLE_GREEN);
	append_layers(printer, change->removed, "loses", STYLE_RED);
	append_layers(printer, change->changed, "changes", STYLE_YELLOW);
}

static void append_changes_in_short(const Diff *diff, const DiffPrinter *printer, guint count)
{
	g_autoptr(Table) table =
		table_new(CELLS(">before", ">after", ">paths", "the most expensive"));
	for (guint i = 0; i < count; i++) {
		const Change *change = diff->changes->pdata[i];
		const DiffGroup *first = change->groups->pdata[0];
		g_autoptr(GString) example = g_string_new(NULL);
		append_example(printer, example, first);
		table_add(table, CELLS(display_number(first->before).text,
				       display_number(first->after).text,
				       display_number(change->files).text, example->str));
	}
	table_append_to(table, printer->out, printer->screen);
}

/* On a screen, the rows above have named the layers, so many are not named again. */
static void append_changes(const Diff *diff, const DiffPrinter *printer)
{
	guint first = printer->markdown ? FIRST_MARKDOWN_CHANGES : FIRST_CHANGES;
	guint shown = printer->whole ? diff->changes->len : MIN(diff->changes->len, first);
	size_t names = 0;
	for (guint i = 0; i < shown; i++) {
		const Change *change = diff->changes->pdata[i];
		names += change->added->len + change->removed->len + change->changed->len;
	}
	g_string_append(printer->out, printer->markdown ? "\nBy path:\n\n" : "\nBy path:\n");
	if (printer->whole || printer->markdown || names <= FIRST_NAMES)
		for (guint i = 0; i < shown; i++)
			append_change(printer, diff->changes->pdata[i]);
	else
		append_changes_in_short(diff, printer, shown);
	change_append_rest(printer->out, printer->markdown ? "\n" : "", shown, diff->changes->len,
			   "smaller group");
}

static void append_headline(const Diff *diff, GString *out)
{
	if (diff->files == 0) {
		g_string_append(
			out,
			diff->left_out
				? "No context changes among the paths that could be compared.\n"
				: "No path's context changes.\n");
		return;
	}
	g_string_append_printf(out, "The context of %s changes.",
			       display_count(diff->files, "path").text);
	if (diff->launch_before != diff->launch_after) {
		change_append_costs(g_string_append(out, " At launch: "), diff->launch_before,
				    diff->launch_after);
		g_string_append_c(out, '.');
	}
	g_string_append_c(out, '\n');
}

static void append_diff(const Diff *diff, const Trim *trim, const DiffPrinter *printer,
			bool layers_only)
{
	size_t start = printer->out->len;
	append_headline(diff, printer->out);
	trim_append_rows(trim, printer);
	if (!layers_only)
		trim_append_notes(trim, printer);
	if (diff->files > 0 && !layers_only)
		append_changes(diff, printer);
	g_autofree char *yardstick = yardstick_describe(diff->options->client);
	if (yardstick)
		g_string_append_printf(printer->out, "\n%s\n", yardstick);
	wrap_lines(printer->out, start, printer->screen.columns);
}

void diff_append_text(const Diff *diff, const Trim *trim, GString *out, Screen screen,
		      DiffExtent extent)
{
	if (diff->files > 0 || trim->rows->len > 0 || trim->undescribed->len > 0 ||
	    screen.is_terminal)
		append_diff(diff, trim,
			    &(DiffPrinter){ diff->options, out, screen, false, extent.whole },
			    extent.layers_only);
}

void diff_append_markdown(const Diff *diff, const Trim *trim, GString *out, DiffExtent extent)
{
	g_string_append_printf(out, "### %s's context\n\n", diff->options->client->title);
	append_diff(diff, trim, &(DiffPrinter){ diff->options, out, { 0 }, true, extent.whole },
		    extent.layers_only);
	if (diff->left_out)
		g_string_append_printf(out, "\n%s.\n", diff->left_out);
}

static void add_layers(cJSON *object, const char *key, const GPtrArray *layers)
{
	cJSON *array = cJSON_AddArrayToObject(object, key);
	for (guint i = 0; i < layers->len; i++)
		json_append_text(array, layers->pdata[i]);
}

static void append_group_json(const Diff *diff, const DiffGroup *group, GString *out)
{
	g_autoptr(cJSON) object = cJSON_CreateObject();
	json_add_count(object, "files", group->files);
	json_add_text(object, "example", group->example);
	if (group->moved_from)
		json_add_text(object, "moved_from", group->moved_from);
	json_add_count(object, "before", group->before);
	json_add_count(object, "after", group->after);
	add_layers(object, "added", group->change->added);
	add_layers(object, "removed", group->change->removed);
	add_layers(object, "changed", group->change->changed);
	yardstick_add_json(object, diff->options->client);
	json_print(out, object);
}

void diff_append_json(const Diff *diff, GString *out)
{
	for (guint i = 0; i < diff->changes->len; i++) {
		const Change *change = diff->changes->pdata[i];
		for (guint j = 0; j < change->groups->len; j++)
			append_group_json(diff, change->groups->pdata[j], out);
	}
}
