/* The listings of skills and agents, what an agent brings along, and the plugins' share. */
#include "parts.h"

#include "ctxfs/engine/privacy.h"

static const char *title_of(const Decision *decision)
{
	switch (decision->kind) {
	case KIND_AGENT:
		return "The agent's prompt";
	case KIND_PRELOADED:
		return "Preloaded skills";
	case KIND_AGENT_MEMORY:
		return "The agent's memory";
	default:
		return decision->phase == PHASE_LAUNCH ? "Skills and commands at launch"
						       : "Skills listed on access";
	}
}

static void add_extra(List *list, const Launch *launch, const Extra *extra)
{
	list_add(list, content_tokens(extra->content, launch->model.family),
		 display_text(extra->name), NULL);
}

void extras_add_text(const Page *page, const Launch *launch, const Extras *extras)
{
	List list = { .top = TOP_ROWS, .has_tokens = true };
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		if (list.title != title_of(extra->decision))
			page_add_list(page, &list);
		list.title = title_of(extra->decision);
		add_extra(&list, launch, extra);
	}
	page_add_list(page, &list);
}

/* Why a plugin gives nothing is among the files that are not loaded. */
static char *describe_plugin(const LaunchOptions *options, const PluginCost *cost)
{
	if (cost->plugin->code != DECISION_LOADS)
		return g_strdup("not loaded: see above");
	g_autofree char *folder = display_path(options, cost->plugin->file);
	return g_strdup_printf(
		"%s in %s and %s in %s, from %s", display_number(cost->skill_tokens).text,
		display_count(cost->skills, "skill").text, display_number(cost->agent_tokens).text,
		display_count(cost->agents, "agent").text, folder);
}

/* Only the launch's own report has the details, and the plugins that cost nothing. */
static void add_plugins(const Page *page, const Launch *launch, bool in_detail)
{
	g_autoptr(GArray) costs = launch_plugin_costs(launch);
	List list = { .title = "The plugins' share", .top = TOP_ROWS, .has_tokens = true };
	for (guint i = 0; i < costs->len; i++) {
		const PluginCost *cost = &g_array_index(costs, PluginCost, i);
		size_t tokens = cost->skill_tokens + cost->agent_tokens;
		if (in_detail)
			list_add(&list, tokens, display_text(cost->plugin->name),
				 describe_plugin(launch->options, cost));
		else if (tokens)
			list_add(&list, tokens, display_text(cost->plugin->plugin), NULL);
	}
	page_add_list(page, &list);
}

void launch_extras_add_text(const Page *page, const Context *context)
{
	const Launch *launch = context->launch;
	extras_add_text(page, launch, launch->extras);
	List agents = { .title = "Agents", .top = TOP_ROWS, .has_tokens = true };
	for (guint i = 0; i < launch->agent_texts->len; i++)
		add_extra(&agents, launch, &g_array_index(launch->agent_texts, Extra, i));
	page_add_list(page, &agents);
	add_plugins(page, launch, context->key.target == TARGET_LAUNCH);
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
	const Launch *launch = context->launch;
	LaunchText *shared = report_cache_find(cache, launch);
	if (!shared->json) {
		g_autoptr(Rope) part = rope_new();
		render_json(part, launch, launch->extras);
		shared->json = rope_flatten(part);
	}
	rope_share(rope, shared->json);
	if (launch->extras->len && context->extras->len)
		g_string_append_c(rope->own, ',');
	render_json(rope, launch, context->extras);
}
