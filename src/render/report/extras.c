/* The skill listing, and what an agent brings along. */
#include "sections.h"

#include "ctxfs/engine/privacy.h"

#define WRAP_COLUMNS 100

typedef void (*Renderer)(Rope *rope, const Launch *launch, const Extras *extras);

static void launch_text_clear(LaunchText *text)
{
	for (Format format = 0; format < FORMAT_COUNT; format++)
		g_clear_pointer(&text->extras[format], g_bytes_unref);
	if (text->launch)
		launch_unref(g_steal_pointer(&text->launch));
}

void report_cache_clear(ReportCache *cache)
{
	for (size_t i = 0; i < G_N_ELEMENTS(cache->launches); i++)
		launch_text_clear(&cache->launches[i]);
}

static LaunchText *find_launch_text(ReportCache *cache, const Launch *launch)
{
	LaunchText *first = &cache->launches[0];
	if (first->launch == launch)
		return first;
	LaunchText second = cache->launches[1];
	cache->launches[1] = *first;
	*first = second;
	if (first->launch != launch) {
		launch_text_clear(first);
		first->launch = launch_ref(launch);
	}
	return first;
}

static void append_both_parts(Rope *rope, const Context *context, ReportCache *cache, Format format,
			      Renderer render)
{
	const Launch *launch = context->launch;
	GBytes **at_launch = &find_launch_text(cache, launch)->extras[format];
	if (!*at_launch) {
		g_autoptr(Rope) part = rope_new();
		render(part, launch, launch->extras);
		*at_launch = rope_flatten(part);
	}
	rope_share(rope, *at_launch);
	if (format == FORMAT_JSON && launch->extras->len && context->extras->len)
		g_string_append_c(rope->own, ',');
	render(rope, launch, context->extras);
}

static const char *heading_of(const Decision *decision)
{
	switch (decision->kind) {
	case KIND_AGENT:
		return "the agent's prompt";
	case KIND_PRELOADED:
		return "preloaded skills";
	case KIND_AGENT_MEMORY:
		return "the agent's memory";
	default:
		return decision->phase == PHASE_LAUNCH ? "skills and commands listed at launch"
						       : "skills listed on access";
	}
}

static void render_text(Rope *rope, const Launch *launch, const Extras *extras)
{
	GString *out = rope->own;
	const char *heading = NULL;
	size_t column = 0;
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		g_autofree char *item = display_printf(
			"%s (%s)", extra->name,
			display_number(content_tokens(extra->content, launch->model.family)).text);
		if (heading != heading_of(extra->decision)) {
			heading = heading_of(extra->decision);
			g_string_append_printf(out, "%s- %s:", i ? "\n" : "", heading);
			column = text_columns(heading) + 3;
		} else if (column + text_columns(item) + 3 > WRAP_COLUMNS) {
			g_string_append(out, ",\n ");
			column = 0;
		} else {
			g_string_append_c(out, ',');
		}
		g_string_append_printf(out, " %s", item);
		column += text_columns(item) + 2;
	}
	if (extras->len)
		g_string_append_c(out, '\n');
}

static size_t tokens_of_plugin(const PluginCost *cost)
{
	return cost->skill_tokens + cost->agent_tokens;
}

static int by_falling_cost(const void *a, const void *b)
{
	size_t one = tokens_of_plugin(a), other = tokens_of_plugin(b);
	return (one < other) - (one > other);
}

/* One line. The launch's own report has a table instead. */
static void append_plugins(GString *out, const Launch *launch)
{
	g_autoptr(GArray) costs = launch_plugin_costs(launch);
	g_array_sort(costs, by_falling_cost);
	guint shown = 0;
	for (; shown < costs->len; shown++) {
		const PluginCost *cost = &g_array_index(costs, PluginCost, shown);
		if (tokens_of_plugin(cost) == 0)
			break;
		g_autofree char *name = display_text(cost->plugin->plugin);
		g_string_append_printf(
			out, "%s %s (%s)",
			shown ? "," : "\nPlugins, by the tokens of their listed skills and agents:",
			name, display_number(tokens_of_plugin(cost)).text);
	}
	g_string_append(out, shown ? ".\n" : "");
}

void extras_append_text(Rope *rope, const Context *context, ReportCache *cache)
{
	if (context->key.target != TARGET_LAUNCH)
		append_plugins(rope->own, context->launch);
	size_t tokens = context_extras_tokens(context);
	if (tokens == 0)
		return;
	g_string_append_printf(rope->own, "\nExtras, %s more:\n",
			       display_count(tokens, "token").text);
	append_both_parts(rope, context, cache, FORMAT_TEXT, render_text);
}

void json_append_with_content(Rope *rope, cJSON *object, const LaunchOptions *options,
			      const Decision *decision, Content *content)
{
	bool is_withheld = privacy_withholds_text(options, decision);
	if (is_withheld)
		cJSON_AddTrueToObject(object, "withheld");
	else if (!content->quoted)
		content->quoted = json_quote(content_span(content));
	g_string_append_c(rope->own, '{');
	json_print_inside(rope->own, object);
	g_string_append(rope->own, ",\"content\":");
	if (is_withheld)
		g_string_append(rope->own, "null");
	else
		rope_share(rope, content->quoted);
	g_string_append_c(rope->own, '}');
}

static void render_json(Rope *rope, const Launch *launch, const Extras *extras)
{
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		g_autoptr(cJSON) object = cJSON_CreateObject();
		json_add_text(object, "kind", kind_name(extra->decision->kind));
		json_add_text(object, "name", extra->name);
		json_add_text(object, "file", extra->decision->file);
		if (extra->decision->plugin)
			json_add_text(object, "plugin", extra->decision->plugin);
		json_add_text(object, "loads", phase_name(extra->decision->phase));
		json_add_count(object, "tokens",
			       content_tokens(extra->content, launch->model.family));
		g_string_append(rope->own, i ? "," : "");
		json_append_with_content(rope, object, launch->options, extra->decision,
					 extra->content);
	}
}

void extras_append_json(Rope *rope, const Context *context, ReportCache *cache)
{
	append_both_parts(rope, context, cache, FORMAT_JSON, render_json);
}
