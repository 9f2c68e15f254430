/* A .context file: Markdown with the answer in its first screen, then each layer's text. */
#include "ctxfs/base/table.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "formats.h"
#include "sections.h"

#include <string.h>

char *context_text_head(const Context *context, const char *path)
{
	if (!path)
		return g_strdup("# At launch\n");
	g_autofree char *name = display_path(context->launch->options, path);
	return g_strconcat("# ", name, context->key.target == TARGET_FOLDER ? "/\n" : "\n", NULL);
}

static void append_total(GString *out, const Context *context, Screen screen)
{
	Cost cost = context_cost(context);
	g_string_append_c(out, '\n');
	display_append_styled(out, screen, STYLE_BOLD, display_count(cost.total, "token").text);
	g_string_append_printf(out, " in %s", display_count(context->layers->len, "layer").text);
	if (context->layers->len > 0 && context->key.target != TARGET_LAUNCH)
		g_string_append_printf(out, ": %s at launch, %s on access",
				       display_number(cost.launch).text,
				       display_number(cost.access).text);
	g_string_append(out, ".\n");
}

static void append_part(GString *out, long tokens, const char *name)
{
	if (tokens)
		g_string_append_printf(out, ", %s%s of %s", tokens < 0 ? "-" : "",
				       display_number(ABS(tokens)).text, name);
}

static void append_added(GString *out, const Context *context)
{
	RequestCost cost = context_request_cost(context);
	if (cost.added == 0)
		return;
	g_string_append_printf(out, "The set-up adds %s%s to a request: %s of layers",
			       cost.added < 0 ? "-" : "", display_number(ABS(cost.added)).text,
			       display_number(context_cost(context).total).text);
	append_part(out, (long)context_extras_tokens(context), "extras");
	append_part(out, (long)cost.agents, "agents");
	append_part(out, cost.framing, "framing");
	g_string_append(out, ".\n");
}

static void append_circumstances(GString *out, const Context *context)
{
	const LaunchOptions *options = context->launch->options;
	g_autofree char *agent = options->agent ? display_text(options->agent) : NULL;
	if (context->launch->agent)
		g_string_append_printf(out, "This is for the subagent %s.\n", agent);
	else if (agent)
		g_string_append_printf(
			out, "The subagent %s is gone: this is for the main conversation.\n",
			agent);
	if (options->after_compact)
		g_string_append(out, "This is right after compaction.\n");
	if (context->key.target == TARGET_NEW_FILE)
		g_string_append(out,
				"The file does not exist: this is what loads on creating it.\n");
	if (context->key.target == TARGET_FOLDER)
		g_string_append(
			out, "This is what loads for any file in the folder, whatever its name.\n");
	if (context->key.outside)
		g_string_append(out, "The path is, or leads, outside the launch folder, so access "
				     "adds nothing.\n");
}

static void append_if_withheld(GString *out, const LaunchOptions *options, const Decision *decision,
			       Screen screen)
{
	if (!privacy_withholds_text(options, decision))
		return;
	g_autofree char *name = display_path(options, decision->file);
	g_autofree char *real = decision->real ? display_path(options, decision->real) : NULL;
	bool is_link = real && strcmp(real, name) != 0;
	g_string_append_c(out, '\n');
	display_append_styled(out, screen, STYLE_RED, "Withheld:");
	g_string_append_printf(out,
			       " %s would send %s%s%s%s to the model. %s --reveal prints it.\n",
			       options->client->title, is_link ? real : name,
			       is_link ? " (as " : "", is_link ? name : "", is_link ? ")" : "",
			       privacy_of(options, decision) == PRIVACY_SECRET
				       ? "By its name or place, it holds secrets;"
				       : "It is outside the repository and is not Markdown;");
}

static void append_withheld(GString *out, const Context *context, Screen screen)
{
	const LaunchOptions *options = context->launch->options;
	for (guint i = 0; i < context->layers->len; i++)
		append_if_withheld(out, options, context_layer(context, i), screen);
	const Extras *const lists[] = { context->launch->extras, context->extras,
					context->launch->agent_texts };
	for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
		for (guint i = 0; i < lists[list]->len; i++)
			append_if_withheld(out, options,
					   g_array_index(lists[list], Extra, i).decision, screen);
}

static void append_layer_table(GString *out, const Context *context, Screen screen)
{
	if (context->layers->len == 0)
		return;
	g_autoptr(Table) table =
		table_new(CELLS(">tokens", ">lines", "loads", "compaction", "layer", "why"));
	for (guint i = 0; i < context->layers->len; i++) {
		const Outcome *layer = &g_array_index(context->layers, Outcome, i);
		const Decision *decision = layer->decision;
		size_t tokens = context_tokens_of(context, decision);
		g_autofree char *name = display_path(context->launch->options, decision->file);
		g_autofree char *reason = explain_outcome(context, layer);
		table_add(table, CELLS(display_number(tokens).text,
				       display_number(content_lines(decision->content)).text,
				       phase_name(decision->phase), fate_in_compaction(decision),
				       name, reason));
		bool at_launch = decision->phase == PHASE_LAUNCH;
		table_add_bar(table, at_launch ? tokens : 0, at_launch ? 0 : tokens);
	}
	g_string_append_c(out, '\n');
	table_append_to(table, out, screen);
}

static char *name_with_import(const LaunchOptions *options, const Decision *decision)
{
	g_autofree char *name = display_path(options, decision->file);
	g_autofree char *import = decision->importer ? explain_import(options, decision) : NULL;
	return g_strjoin(", ", name, import, NULL);
}

static void append_near_misses(GString *out, const Context *context, Screen screen)
{
	g_autoptr(GArray) misses = context_near_misses(context);
	if (misses->len == 0)
		return;
	g_string_append_c(out, '\n');
	display_append_styled(out, screen, STYLE_YELLOW, "Not loaded:");
	g_autofree char *previous = NULL;
	for (guint i = 0; i < misses->len; i++) {
		const Outcome *miss = &g_array_index(misses, Outcome, i);
		g_autofree char *subject =
			name_with_import(context->launch->options, miss->decision);
		g_autofree char *reason = explain_outcome(context, miss);
		if (previous && strcmp(reason, previous) == 0 && !miss->decision->importer &&
		    !miss[-1].decision->importer) {
			g_string_append(out, ",\n  "); /* neighbours share their reason */
		} else {
			if (previous)
				g_string_append_printf(out, ": %s.", previous);
			g_string_append(out, misses->len > 1 ? "\n- " : " ");
		}
		g_string_append(out, subject);
		g_free(previous);
		previous = g_steal_pointer(&reason);
	}
	g_string_append_printf(out, ": %s.\n", previous);
}

Rope *report_summary(const Context *context, Screen screen, ReportCache *cache)
{
	Rope *rope = rope_new();
	append_total(rope->own, context, screen);
	append_added(rope->own, context);
	append_circumstances(rope->own, context);
	append_withheld(rope->own, context, screen);
	append_layer_table(rope->own, context, screen);
	append_near_misses(rope->own, context, screen);
	extras_append_text(rope, context, cache);
	guards_append_text(rope->own, context);
	if (context->key.target == TARGET_LAUNCH)
		launch_append_text(rope->own, context);
	return rope;
}

static void append_text_of(Rope *rope, const Context *context, guint number, const Decision *layer)
{
	g_autofree char *name = display_path(context->launch->options, layer->file);
	g_string_append_printf(rope->own, "\n## %u. %s (%s)\n\n", number, name,
			       display_count(context_tokens_of(context, layer), "token").text);
	if (privacy_withholds_text(context->launch->options, layer)) {
		g_string_append(rope->own, "(withheld)\n");
		return;
	}
	rope_share(rope, layer->content->bytes);
	if (!text_ends_with(content_span(layer->content), "\n"))
		g_string_append_c(rope->own, '\n');
}

Rope *context_text_body(const Context *context, ReportCache *cache)
{
	Rope *rope = report_summary(context, (Screen){ 0 }, cache);
	for (guint i = 0; i < context->layers->len; i++)
		append_text_of(rope, context, i + 1, context_layer(context, i));
	return rope;
}
