/* A .context.json file: one object on one line. docs/formats.md gives its keys. */
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/render/yardstick.h"
#include "formats.h"
#include "parts.h"

char *context_json_head(const Context *context, const char *path)
{
	g_autoptr(cJSON) head = cJSON_CreateObject();
	const LaunchOptions *options = context->launch->options;
	cJSON *paths = context->paths ? cJSON_AddArrayToObject(head, "paths") : NULL;
	for (guint i = 0; paths && i < context->paths->len; i++)
		json_append_text(paths, display_relative(options, context->paths->pdata[i]));
	if (!paths)
		json_add_text(head, "path", path ? display_relative(options, path) : NULL);
	GString *out = g_string_new("{");
	json_print_inside(out, head);
	return g_string_free(g_string_append_c(out, ','), FALSE);
}

static void add_request_cost(cJSON *tokens, const Context *context)
{
	RequestCost request = context_request_cost(context);
	bool is_known = context->launch->options->client->count_framing != NULL;
	json_add_number_if(tokens, "extras", is_known, (double)context_extras_tokens(context));
	json_add_number_if(tokens, "agents", is_known, (double)request.agents);
	json_add_number_if(tokens, "framing", is_known, (double)request.framing);
	json_add_number_if(tokens, "added", is_known, (double)request.added);
	json_add_number_if(tokens, "client", request.client > 0, (double)request.client);
}

static void append_circumstances(GString *out, const Context *context)
{
	static const char *const targets[] = {
		[TARGET_FILE] = "file",     [TARGET_NEW_FILE] = "new-file",
		[TARGET_FOLDER] = "folder", [TARGET_LAUNCH] = "launch",
		[TARGET_PATHS] = "paths",
	};
	const Launch *launch = context->launch;
	g_autoptr(cJSON) object = cJSON_CreateObject();
	json_add_text(object, "target", targets[context->key.target]);
	json_add_text(object, "client", launch->options->client->name);
	json_add_text(object, "launch_dir", launch->options->launch_dir);
	json_add_text(object, "agent", launch->agent);
	json_add_text(object, "tokenizer", token_family_name(launch->model.family));
	yardstick_add_json(object, launch->options->client);
	if (launch->failure)
		json_add_text(object, "would_not_start", launch->failure);

	Cost cost = context_cost(context);
	cJSON *tokens = cJSON_AddObjectToObject(object, "tokens");
	json_add_count(tokens, "total", cost.total);
	json_add_count(tokens, "launch", cost.launch);
	json_add_count(tokens, "access", cost.access);
	add_request_cost(tokens, context);
	json_print_inside(out, object);
}

static void append_layer(Rope *rope, const Context *context, const Outcome *layer,
			 bool with_sections)
{
	const LaunchOptions *options = context->launch->options;
	const Decision *decision = layer->decision;
	g_autofree char *reason = explain_outcome(context, layer);
	g_autoptr(cJSON) object = cJSON_CreateObject();
	json_add_text(object, "file", decision->file);
	json_add_text(object, "scope", scope_name(decision->scope));
	json_add_text(object, "kind", kind_name(decision->kind));
	json_add_text(object, "loads", phase_name(decision->phase));
	const char *compaction = decision->phase == PHASE_LAUNCH ? "returns" : "lost";
	json_add_text(object, "compaction", options->client->knows_compaction ? compaction : NULL);
	json_add_text(object, "reason", reason);
	const char *first_path = context_first_path(context, decision);
	if (first_path)
		json_add_text(object, "first_path", display_relative(options, first_path));
	if (layer->pattern)
		json_add_text(object, "pattern",
			      privacy_quote_pattern(options, decision, layer->pattern));
	if (layer->pattern || decision->importer)
		json_add_count(object, "line",
			       layer->pattern ? layer->pattern->line : decision->mention->line);
	if (decision->importer)
		json_add_text(object, "imported_by", decision->importer->file);
	cJSON *inlined = decision->inlined ? cJSON_AddArrayToObject(object, "inlined") : NULL;
	for (guint i = 0; inlined && i < decision->inlined->len; i++)
		json_append_text(inlined, ((const Decision *)decision->inlined->pdata[i])->file);
	json_add_count(object, "tokens", context_tokens_of(context, decision));
	json_add_count(object, "lines", content_lines(decision->content));
	if (with_sections)
		sections_add_json(object, context, decision);
	json_append_with_content(rope, object, options, decision, decision->content);
}

static void add_near_misses(cJSON *object, const Context *context)
{
	cJSON *skipped = cJSON_AddArrayToObject(object, "skipped");
	g_autoptr(GArray) misses = context_near_misses(context);
	for (guint i = 0; i < misses->len; i++) {
		const Outcome *miss = &g_array_index(misses, Outcome, i);
		g_autofree char *reason = explain_outcome(context, miss);
		cJSON *item = json_append_object(skipped);
		json_add_text(item, "file", miss->decision->file);
		json_add_text(item, "code", decision_code_name(miss->code));
		json_add_text(item, "reason", reason);
		if (miss->decision->importer) {
			json_add_text(item, "imported_by", miss->decision->importer->file);
			json_add_count(item, "line", miss->decision->mention->line);
		}
	}
}

static Rope *make_body(const Context *context, ReportCache *cache, bool with_sections)
{
	Rope *rope = rope_new();
	append_circumstances(rope->own, context);
	g_string_append(rope->own, ",\"layers\":[");
	for (guint i = 0; i < context->layers->len; i++) {
		g_string_append(rope->own, i ? "," : "");
		append_layer(rope, context, &g_array_index(context->layers, Outcome, i),
			     with_sections);
	}
	bool knows_extras = context->launch->options->client->list_skills != NULL;
	g_string_append(rope->own, knows_extras ? "],\"extras\":[" : "],\"extras\":null,");
	if (knows_extras) {
		extras_append_json(rope, context, cache);
		g_string_append(rope->own, "],");
	}

	g_autoptr(cJSON) rest = cJSON_CreateObject();
	add_near_misses(rest, context);
	guards_add_json(rest, context);
	if (context->key.target == TARGET_LAUNCH && knows_extras)
		launch_add_json(rest, context);
	json_print_inside(rope->own, rest);
	g_string_append(rope->own, "}\n");
	return rope;
}

Rope *context_json_body(const Context *context, ReportCache *cache)
{
	return make_body(context, cache, false);
}

Rope *report_json_with_sections(const Context *context, ReportCache *cache)
{
	return make_body(context, cache, true);
}
