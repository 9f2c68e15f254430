#include "ctxfs/engine/launch.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

typedef struct {
	Launch launch; /* first, so that each is a pointer to the other */
	GStringChunk *strings;
} LaunchWithStrings;

const Launch *launch_new(Source *source, const LaunchOptions *options, GStringChunk *strings)
{
	LaunchWithStrings *whole = g_rc_box_new(LaunchWithStrings);
	whole->strings = strings;
	Launch *launch = &whole->launch;
	*launch = (Launch){
		.options = options,
		.decisions = decisions_new(),
		.extras = extras_new(),
		.agent_texts = extras_new(),
		.hooks = g_ptr_array_new(),
		.working_dirs = g_ptr_array_new(),
		.file_names = g_ptr_array_new(),
		.agent_names = g_ptr_array_new(),
	};
	g_ptr_array_add(launch->working_dirs, options->launch_dir);
	if (options->model && !options->client->has_tokenizer)
		token_family_of_model(options->model, &launch->model.family);
	Collector collector = { source, options, strings, PHASE_LAUNCH,
				.decisions = launch->decisions };
	options->client->decide_launch(launch, &collector);
	launch->notable = g_ptr_array_new();
	launch->layers = g_ptr_array_new();
	for (guint i = 0; i < launch->decisions->len; i++) {
		Decision *decision = launch->decisions->pdata[i];
		if (decision_is_notable(decision))
			g_ptr_array_add(launch->notable, decision);
		if (decision_is_layer(decision))
			g_ptr_array_add(launch->layers, decision);
	}
	launch->withheld = g_ptr_array_new();
	extras_find_withheld(launch->extras, options, launch->withheld);
	extras_find_withheld(launch->agent_texts, options, launch->withheld);
	return launch;
}

const Launch *launch_ref(const Launch *launch)
{
	return g_rc_box_acquire((Launch *)launch);
}

static void launch_clear(void *data)
{
	Launch *launch = data;
	launch->options->client->free_state(launch->state);
	g_ptr_array_unref(launch->agent_names);
	g_ptr_array_unref(launch->file_names);
	g_ptr_array_unref(launch->working_dirs);
	g_ptr_array_unref(launch->hooks);
	g_ptr_array_unref(launch->withheld);
	g_array_unref(launch->agent_texts);
	g_array_unref(launch->extras);
	g_ptr_array_unref(launch->layers);
	g_ptr_array_unref(launch->notable);
	g_ptr_array_unref(launch->decisions);
	g_string_chunk_free(((LaunchWithStrings *)data)->strings);
}

void launch_unref(const Launch *launch)
{
	g_rc_box_release_full((Launch *)launch, launch_clear);
}

bool launch_starts(const Launch *launch, GError **error)
{
	return !launch->failure || error_set(error, "%s would not start: %s",
					     launch->options->client->title, launch->failure);
}

bool launch_works_at(const Launch *launch, const char *path)
{
	for (guint i = 0; i < launch->working_dirs->len; i++)
		if (path_below(launch->working_dirs->pdata[i], path))
			return true;
	return false;
}

FolderRole launch_folder_role(const Launch *launch, Source *source, const char *folder)
{
	for (guint i = 0; i < launch->file_names->len; i++) {
		g_autofree char *path = path_resolve(folder, launch->file_names->pdata[i]);
		if (source_find_link(source, path)->type != SOURCE_ABSENT)
			return FOLDER_INSTRUCTIONS;
	}
	return g_ptr_array_find_with_equal_func(launch->working_dirs, folder, g_str_equal, NULL)
		       ? FOLDER_BOUNDARY
		       : FOLDER_PLAIN;
}

static void add_costs(PluginCost *cost, const Extras *texts, bool of_agents, TokenFamily family)
{
	for (guint i = 0; i < texts->len; i++) {
		const Extra *text = &g_array_index(texts, Extra, i);
		Kind kind = text->decision->kind;
		if (text->decision->plugin != cost->plugin->plugin)
			continue;
		if (of_agents) {
			cost->agents++;
			cost->agent_tokens += content_tokens(text->content, family);
		} else if (kind == KIND_SKILL || kind == KIND_COMMAND) {
			cost->skills++;
			cost->skill_tokens += content_tokens(text->content, family);
		}
	}
}

GArray *launch_plugin_costs(const Launch *launch)
{
	GArray *costs = g_array_new(FALSE, FALSE, sizeof(PluginCost));
	for (guint i = 0; i < launch->decisions->len; i++) {
		PluginCost cost = { .plugin = launch->decisions->pdata[i] };
		if (cost.plugin->kind != KIND_PLUGIN || cost.plugin->code == DECISION_PLUGIN_OFF)
			continue;
		add_costs(&cost, launch->extras, false, launch->model.family);
		add_costs(&cost, launch->agent_texts, true, launch->model.family);
		g_array_append_val(costs, cost);
	}
	return costs;
}
