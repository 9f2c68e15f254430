#include "ctxfs/render/diff.h"
#include "ctxfs/base/json_out.h"

#include <string.h>

/* A pull request's comment has room for 65,536 characters. */
#define FIRST_CHANGES 20
#define FIRST_NAMES 10

typedef struct {
	const Diff *diff;
	GString *out;
	Screen screen;
	bool markdown;
	guint most_changes, most_names;
} Printer;

/* In Markdown a name is a code span, so that it can be no link, mention or HTML. */
static void append_name(const Printer *printer, const char *path)
{
	g_autofree char *name = display_text(display_relative(printer->diff->options, path));
	if (!printer->markdown) {
		g_string_append(printer->out, name);
		return;
	}
	g_autoptr(GString) fence = g_string_new("`");
	while (strstr(name, fence->str))
		g_string_append_c(fence, '`');
	const char *space = fence->len > 1 ? " " : "";
	g_string_append_printf(printer->out, "%s%s%s%s%s", fence->str, space, name, space,
			       fence->str);
}

static void append_costs(GString *out, size_t before, size_t after)
{
	g_string_append_printf(out, "%s → %s (%s%s)", display_number(before).text,
			       display_count(after, "token").text, after < before ? "-" : "+",
			       display_number(MAX(before, after) - MIN(before, after)).text);
}

static void append_layers(const Printer *printer, const GPtrArray *layers, const char *verb,
			  const char *style)
{
	for (guint i = 0; i < layers->len && i <= printer->most_names; i++) {
		g_string_append(printer->out, printer->markdown ? "  - " : "  ");
		display_append_styled(printer->out, printer->screen, style, verb);
		g_string_append_c(printer->out, ' ');
		if (i < printer->most_names)
			append_name(printer, layers->pdata[i]);
		else
			g_string_append(printer->out,
					display_count(layers->len - i, "more layer").text);
		g_string_append_c(printer->out, '\n');
	}
}

static void append_change(const Printer *printer, const Change *change)
{
	GString *out = printer->out;
	const DiffGroup *first = change->groups->pdata[0];
	g_string_append(out, printer->markdown ? "- " : "\n");
	if (change->files > 1)
		g_string_append_printf(out, "%s, %s ", display_count(change->files, "path").text,
				       change->groups->len > 1 ? "the dearest" : "such as");
	append_name(printer, first->example);
	if (first->moved_from) {
		g_string_append(out, ", moved from ");
		append_name(printer, first->moved_from);
	}
	append_costs(g_string_append(out, ": "), first->before, first->after);
	g_string_append_c(out, '\n');
	append_layers(printer, change->added, "gains", STYLE_GREEN);
	append_layers(printer, change->removed, "loses", STYLE_RED);
	append_layers(printer, change->changed, "changes", STYLE_YELLOW);
}

static void append_diff(const Printer *printer)
{
	const Diff *diff = printer->diff;
	GString *out = printer->out;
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
		append_costs(g_string_append(out, " At launch: "), diff->launch_before,
			     diff->launch_after);
		g_string_append_c(out, '.');
	}
	g_string_append(out, printer->markdown ? "\n\n" : "\n");

	guint shown = MIN(diff->changes->len, printer->most_changes);
	for (guint i = 0; i < shown; i++)
		append_change(printer, diff->changes->pdata[i]);
	if (shown < diff->changes->len)
		g_string_append_printf(
			out, "\nAnd %s; --all lists them.\n",
			display_count(diff->changes->len - shown, "smaller group").text);
}

void diff_append_text(const Diff *diff, GString *out, Screen screen, bool whole)
{
	if (diff->files > 0 || screen.is_terminal)
		append_diff(&(Printer){ diff, out, screen, false, whole ? G_MAXUINT : FIRST_CHANGES,
					G_MAXUINT });
}

void diff_append_markdown(const Diff *diff, GString *out, bool whole)
{
	g_string_append(out, "### Claude Code's context\n\n");
	append_diff(&(Printer){ diff,
				out,
				{ 0 },
				true,
				whole ? G_MAXUINT : FIRST_CHANGES,
				whole ? G_MAXUINT : FIRST_NAMES });
	if (diff->left_out)
		g_string_append_printf(out, "\n%s.\n", diff->left_out);
}

static void add_layers(cJSON *object, const char *key, const GPtrArray *layers)
{
	cJSON *array = cJSON_AddArrayToObject(object, key);
	for (guint i = 0; i < layers->len; i++)
		json_append_text(array, layers->pdata[i]);
}

static void append_group_json(const DiffGroup *group, GString *out)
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
	json_print(out, object);
}

void diff_append_json(const Diff *diff, GString *out)
{
	for (guint i = 0; i < diff->changes->len; i++) {
		const Change *change = diff->changes->pdata[i];
		for (guint j = 0; j < change->groups->len; j++)
			append_group_json(change->groups->pdata[j], out);
	}
}
