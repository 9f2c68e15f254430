#include "ctxfs/render/log.h"

#include "changes.h"
#include "ctxfs/base/json_out.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/render/yardstick.h"

#include <string.h>

#define FIRST_COMMITS 6
#define FIRST_LAYERS 2
#define LARGEST_RISES 2
#define DAY_LENGTH ((int)strlen("2026-01-31"))

static void append_layer_note(GString *out, const LayerChange *layer)
{
	bool at_launch = (layer->after.tokens ? layer->after : layer->before).phase == PHASE_LAUNCH;
	const char *when = at_launch ? "at launch" : "on access";
	if (!layer->before.tokens)
		g_string_append_printf(out, "new, %s", when);
	else if (!layer->after.tokens)
		g_string_append_printf(out, "gone, was %s", when);
	else if (layer->before.phase != layer->after.phase)
		g_string_append_printf(out, "now %s", when);
	else
		g_string_append(out, when);
	if (layer->gained)
		g_string_append_printf(out, ", gains %s",
				       display_count(layer->gained, "path").text);
	if (layer->lost)
		g_string_append_printf(out, ", loses %s", display_count(layer->lost, "path").text);
}

/* A layer that moves to or from the launch is shown with what that does to the launch. */
static void append_layer(GString *out, const LaunchOptions *options, const LayerChange *layer)
{
	bool moves = layer->before.phase != layer->after.phase;
	size_t before = moves && layer->before.phase != PHASE_LAUNCH ? 0 : layer->before.tokens;
	size_t after = moves && layer->after.phase != PHASE_LAUNCH ? 0 : layer->after.tokens;
	g_autofree char *name = display_path(options, layer->file);
	g_string_append_printf(out, "  %8s  %s (", change_difference(before, after).text, name);
	append_layer_note(out, layer);
	g_string_append(out, ")\n");
}

/* In quotes, so that it cannot pass for a line of ctxfs's own. It is cut to fit `columns`, or 0. */
static void append_subject(GString *out, const char *subject, size_t columns)
{
	g_autofree char *escaped = display_text(subject);
	Span rest = text_of(escaped);
	Span shown = columns ? wrap_take(&rest, columns - text_columns("  \"…\"")) : rest;
	g_string_append_printf(out, "\n  \"%.*s%s\"\n", (int)shown.length, shown.data,
			       shown.length < strlen(escaped) ? "…" : "");
}

static void append_entry(const Log *log, const LogEntry *entry, GString *out, Screen screen,
			 guint most_layers)
{
	display_append_styled(g_string_append_c(out, '\n'), screen, STYLE_YELLOW,
			      entry->commit.short_name);
	g_string_append_printf(out, " %.*s", DAY_LENGTH, entry->commit.date);
	if (entry->launch_before != entry->launch_after)
		change_append_costs(g_string_append(out, " launch "), entry->launch_before,
				    entry->launch_after);
	append_subject(out, entry->commit.subject, most_layers == G_MAXUINT ? 0 : screen.columns);

	guint count = entry->layers->len;
	guint shown = count - 1 <= most_layers ? count : most_layers;
	for (guint i = 0; i < shown; i++)
		append_layer(out, log->options, &g_array_index(entry->layers, LayerChange, i));
	if (shown < count)
		g_string_append_printf(out, "  %8s  and %s\n", "",
				       display_count(count - shown, "more layer").text);
}

static long rise_of(const LogEntry *entry)
{
	return (long)entry->launch_after - (long)entry->launch_before;
}

static int largest_rise_first(const void *a, const void *b)
{
	return (rise_of(a) < rise_of(b)) - (rise_of(a) > rise_of(b));
}

static void append_older(const Log *log, GString *out, Screen screen, guint shown)
{
	g_autoptr(GArray) older = g_array_new(FALSE, FALSE, sizeof(LogEntry));
	for (guint i = shown; i < log->entries->len; i++)
		if (rise_of(&g_array_index(log->entries, LogEntry, i)) > 0)
			g_array_append_vals(older, &g_array_index(log->entries, LogEntry, i), 1);
	g_array_sort(older, largest_rise_first);
	change_append_rest(out, "\n", shown, log->entries->len, "older commit");
	if (older->len > 0)
		g_string_append(out, "Of those, these added most at launch:\n");
	for (guint i = 0; i < MIN(older->len, LARGEST_RISES); i++)
		append_entry(log, &g_array_index(older, LogEntry, i), out, screen, FIRST_LAYERS);
}

void log_append_text(const Log *log, GString *out, Screen screen, bool whole)
{
	size_t start = out->len;
	guint count = log->entries->len;
	g_string_append_printf(out, "%s of %s changed what instructions cost.\n",
			       count ? display_number(count).text : "None",
			       display_count(log->commits_read, "commit").text);
	yardstick_append(out, log->options->client);
	guint shown = whole || count <= FIRST_COMMITS + LARGEST_RISES ? count : FIRST_COMMITS;
	for (guint i = 0; i < shown; i++)
		append_entry(log, &g_array_index(log->entries, LogEntry, i), out, screen,
			     whole ? G_MAXUINT : FIRST_LAYERS);
	append_older(log, out, screen, shown);
	wrap_lines(out, start, screen.columns);
}

static void add_layer(cJSON *layers, const LayerChange *change)
{
	cJSON *layer = json_append_object(layers);
	json_add_text(layer, "file", change->file);
	json_add_count(layer, "before", change->before.tokens);
	json_add_count(layer, "after", change->after.tokens);
	if (change->before.tokens && change->after.tokens &&
	    change->before.phase != change->after.phase)
		json_add_text(layer, "now_loads", phase_name(change->after.phase));
	if (change->gained || change->lost) {
		json_add_count(layer, "gained", change->gained);
		json_add_count(layer, "lost", change->lost);
	}
}

void log_append_json(const Log *log, GString *out)
{
	for (guint i = 0; i < log->entries->len; i++) {
		const LogEntry *entry = &g_array_index(log->entries, LogEntry, i);
		g_autoptr(cJSON) object = cJSON_CreateObject();
		json_add_text(object, "commit", entry->commit.name);
		json_add_text(object, "date", entry->commit.date);
		json_add_text(object, "subject", entry->commit.subject);
		json_add_count(object, "launch_before", entry->launch_before);
		json_add_count(object, "launch_after", entry->launch_after);
		cJSON *layers = cJSON_AddArrayToObject(object, "layers");
		for (guint j = 0; j < entry->layers->len; j++)
			add_layer(layers, &g_array_index(entry->layers, LayerChange, j));
		yardstick_add_json(object, log->options->client);
		json_print(out, object);
	}
}
