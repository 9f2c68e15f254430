#include "totals.h"

#include "ctxfs/base/table.h"

void totals_append_rest(GString *out, size_t count, size_t most, const char *noun)
{
	if (count > most)
		g_string_append_printf(out, "\nNot shown: %s. --json has them all.\n",
				       display_count(count - most, noun).text);
}

static void append_usage(GString *out, const GArray *layers, const Replay *replay)
{
	size_t paid = 0;
	for (guint i = 0; i < layers->len; i++)
		paid += g_array_index(layers, LayerCost, i).paid;
	Usage usage = replay->usage;
	size_t input = usage.input + usage.cache_write + usage.cache_read;
	g_string_append_printf(out, "Layers took %s in %s", display_count(paid, "token").text,
			       display_count(replay->requests, "request").text);
	if (input && paid <= input)
		g_string_append_printf(out, ", which is %.0f%% of the input",
				       100.0 * (double)paid / (double)input);
	g_string_append_printf(out,
			       ". The API counted %s of input (%s read from the cache, %s written "
			       "to it) and %s of output.\n",
			       display_number(input).text, display_number(usage.cache_read).text,
			       display_number(usage.cache_write).text,
			       display_number(usage.output).text);
}

static void append_rewrites(GString *out, Screen screen, const Rewrite *rewrites)
{
	static const char *const causes[] = {
		[REWRITE_LAUNCH] = "a new conversation or subagent",
		[REWRITE_COMPACTION] = "a compaction",
		[REWRITE_MODEL] = "another model",
		[REWRITE_PAUSE] = "a pause of over five minutes",
		[REWRITE_OTHER] = "a cause that the transcript does not show",
	};
	g_autoptr(Table) table = table_new(CELLS("written to the cache again, after", "?>times",
						 ">tokens", "?>of them layers"));
	bool has_rows = false;
	for (size_t i = 0; i < REWRITE_CAUSE_COUNT; i++) {
		if (!rewrites[i].requests)
			continue;
		has_rows = true;
		table_add(table, CELLS(causes[i], display_number(rewrites[i].requests).text,
				       display_number(rewrites[i].tokens).text,
				       display_number(rewrites[i].layer_tokens).text));
	}
	if (has_rows)
		table_append_to(table, g_string_append_c(out, '\n'), screen);
}

void totals_append_cost(GString *out, Screen screen, const LaunchOptions *options,
			const GArray *layers, const Replay *replay)
{
	g_string_append(out, "\n## Cost\n\n");
	append_usage(out, layers, replay);
	g_autoptr(Table) table =
		table_new(CELLS("layer", "?loads", "?>tokens", ">requests", ">paid"));
	size_t count = 0;
	for (guint i = 0; i < layers->len; i++) {
		const LayerCost *cost = &g_array_index(layers, LayerCost, i);
		if (!cost->requests || count++ >= REPLAY_MAX_ROWS)
			continue;
		g_autofree char *name = display_path(options, cost->file);
		table_add(table,
			  CELLS(name, phase_name(cost->loads), display_number(cost->tokens).text,
				display_number(cost->requests).text,
				display_number(cost->paid).text));
	}
	if (count)
		table_append_to(table, g_string_append_c(out, '\n'), screen);
	totals_append_rest(out, count, REPLAY_MAX_ROWS, "layer");
	append_rewrites(out, screen, replay->rewrites);
}

static void append_count(GString *list, const char *label, size_t count)
{
	if (count)
		g_string_append_printf(list, "- %s: %s.\n", label, display_number(count).text);
}

void totals_append_unknowns(GString *out, const Replay *replay)
{
	g_autoptr(GString) list = g_string_new(NULL);
	if (replay->unread_commands)
		g_string_append_printf(
			list,
			"- %s of %s could not be followed in full, and may have read or changed "
			"other files.\n",
			display_number(replay->unread_commands).text,
			display_count(replay->commands, "shell command").text);
	if (replay->assumes_launch)
		g_string_append(list, "- A transcript lacks its launch layers, so ctxfs assumed "
				      "that they were today's.\n");
	if (replay->gone_folder && !*replay->gone_folder) {
		g_string_append(list,
				"- A transcript names no folder of this system, so ctxfs assumed "
				"that it ran in this repository.\n");
	} else if (replay->gone_folder) {
		g_autofree char *gone = display_text(replay->gone_folder);
		g_string_append_printf(list,
				       "- The folder %s is gone, so ctxfs assumed that it had this "
				       "repository's files.\n",
				       gone);
	}
	append_count(list, "Requests before the fork, which count in the conversation it came from",
		     replay->facts.inherited);
	append_count(list, "Lines that were cut, broken or too long", replay->facts.skipped);
	append_count(list, "Records of an unknown type", replay->facts.unknown);
	append_count(list, "Paths and layers past a limit", replay->left_out);
	if (list->len)
		g_string_append_printf(out, "\n## Not known\n\n%s", list->str);
}
