#include "ctxfs/render/replay.h"

#include "ctxfs/base/json_out.h"

static void add_usage(cJSON *root, const Replay *replay)
{
	cJSON *usage = cJSON_AddObjectToObject(root, "usage");
	json_add_count(usage, "input_tokens", replay->usage.input);
	json_add_count(usage, "cache_creation_input_tokens", replay->usage.cache_write);
	json_add_count(usage, "cache_read_input_tokens", replay->usage.cache_read);
	json_add_count(usage, "output_tokens", replay->usage.output);

	cJSON *rewrites = cJSON_AddArrayToObject(root, "rewrites");
	for (RewriteCause cause = 0; cause < REWRITE_CAUSE_COUNT; cause++) {
		const Rewrite *rewrite = &replay->rewrites[cause];
		if (!rewrite->requests)
			continue;
		cJSON *object = json_append_object(rewrites);
		json_add_text(object, "cause", rewrite_cause_name(cause));
		json_add_count(object, "requests", rewrite->requests);
		json_add_count(object, "tokens", rewrite->tokens);
		json_add_count(object, "layer_tokens", rewrite->layer_tokens);
	}
}

static void add_layers(cJSON *list, const GArray *layers)
{
	for (guint i = 0; i < layers->len; i++) {
		const LayerCost *cost = &g_array_index(layers, LayerCost, i);
		cJSON *object = json_append_object(list);
		json_add_text(object, "file", cost->file);
		json_add_text(object, "loads", phase_name(cost->loads));
		json_add_count(object, "tokens", cost->tokens);
		json_add_count(object, "requests", cost->requests);
		json_add_count(object, "paid", cost->paid);
	}
}

static void add_misses(cJSON *list, const GArray *misses)
{
	for (guint i = 0; i < misses->len; i++) {
		const Miss *miss = &g_array_index(misses, Miss, i);
		cJSON *object = json_append_object(list);
		json_add_text(object, "path", miss->path);
		json_add_text(object, "layer", miss->layer);
		json_add_text(object, "cause", miss_cause_name(miss->cause));
		json_add_text(object, "agent", miss->agent);
		json_add_count(object, "step", miss->step);
	}
}

static void add_disagreements(cJSON *list, const GArray *disagreements)
{
	for (guint i = 0; i < disagreements->len; i++) {
		const Disagreement *found = &g_array_index(disagreements, Disagreement, i);
		cJSON *object = json_append_object(list);
		json_add_text(object, "path", found->path);
		json_add_text(object, "layer", found->layer);
		cJSON_AddBoolToObject(object, "expected", found->expected);
	}
}

static void add_agent(cJSON *object, const AgentReplay *agent)
{
	const Conversation *conversation = agent->conversation;
	json_add_text(object, "agent", agent->name);
	json_add_text(object, "id", agent->id);
	json_add_count(object, "requests", conversation->steps);
	cJSON *held = cJSON_AddArrayToObject(object, "held");
	for (guint i = 0; i < conversation->stays->len; i++) {
		const Stay *stay = &g_array_index(conversation->stays, Stay, i);
		if (!conversation_requests_of(conversation, stay))
			continue;
		cJSON *run = json_append_object(held);
		json_add_text(run, "file", stay->file);
		json_add_count(run, "from", stay->first);
		json_add_count(run, "to", MIN(stay->last, conversation->steps));
	}
}

static void add_unknowns(cJSON *object, const Replay *replay)
{
	json_add_count(object, "shell_commands", replay->unread_commands);
	json_add_count(object, "skipped_lines", replay->facts.skipped);
	json_add_count(object, "unknown_records", replay->facts.unknown);
	json_add_count(object, "over_limit", replay->left_out);
	json_add_count(object, "unlisted_misses", replay->miss_count - replay->misses->len);
	cJSON_AddBoolToObject(object, "launch_layers", replay->assumes_launch);
	json_add_text(object, "launch_folder", replay->gone_folder);
}

void replay_append_json(const Replay *replay, GString *out)
{
	gint64 started_us = replay->facts.started_us;
	g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(started_us / G_USEC_PER_SEC);
	g_autoptr(GDateTime) time =
		second && started_us ? g_date_time_add(second, started_us % G_USEC_PER_SEC) : NULL;
	g_autofree char *started = time ? g_date_time_format_iso8601(time) : NULL;

	g_autoptr(cJSON) root = cJSON_CreateObject();
	json_add_text(root, "conversation", replay->id);
	json_add_text(root, "client_version", replay->facts.version);
	json_add_text(root, "started", started);
	json_add_count(root, "requests", replay->requests);
	json_add_count(root, "inherited_requests", replay->facts.inherited);
	add_usage(root, replay);
	add_layers(cJSON_AddArrayToObject(root, "layers"), replay->layers);
	add_misses(cJSON_AddArrayToObject(root, "misses"), replay->misses);
	add_disagreements(cJSON_AddArrayToObject(root, "disagreements"), replay->disagreements);
	cJSON *agents = cJSON_AddArrayToObject(root, "agents");
	for (guint i = 0; i < replay->agents->len; i++)
		add_agent(json_append_object(agents),
			  &g_array_index(replay->agents, AgentReplay, i));
	add_unknowns(cJSON_AddObjectToObject(root, "not_known"), replay);
	json_print(out, root);
}
