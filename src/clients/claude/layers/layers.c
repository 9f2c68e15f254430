#include "layers.h"

#include "../names.h"
#include "folders.h"
#include "memory.h"
#include "rules.h"

static void load_managed_string(Collector *collector, const Config *config)
{
	Setting setting = settings_get(config->settings, "claudeMd", NULL);
	if (!cJSON_IsString(setting.value) || setting.file->scope != SCOPE_MANAGED)
		return;
	Span text = text_trim(text_of(setting.value->valuestring));
	Decision *decision = text.length ? collector_propose(collector, SCOPE_MANAGED,
							     KIND_CLAUDE_MD, MANAGED_SETTINGS_LAYER)
					 : NULL;
	if (decision)
		decision->content = content_new(text);
}

static void load_managed(Loader *loader)
{
	const Config *config = loader->filter->config;
	loader_visit_file(loader, SCOPE_MANAGED, KIND_CLAUDE_MD, config->options->managed_dir,
			  CLAUDE_MD);
	load_managed_string(&loader->collector, config);
	rules_visit_managed(loader, RULES_UNSCOPED);
}

static void load_user(Loader *loader)
{
	loader_visit_file(loader, SCOPE_USER, KIND_CLAUDE_MD, loader->filter->config->user_dir,
			  CLAUDE_MD);
	rules_visit_user(loader, RULES_UNSCOPED);
}

static void load_shared_files(Loader *loader, const char *folder, bool with_dot_claude)
{
	loader_visit_file(loader, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, CLAUDE_MD);
	if (!with_dot_claude)
		return;
	loader_visit_file(loader, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, DOT_CLAUDE_MD);
	rules_visit(loader, folder, RULES_UNSCOPED);
}

static void load_folders(Loader *loader, const GPtrArray *folders, bool are_added)
{
	const Config *config = loader->filter->config;
	loader->in_added_folder = are_added;
	for (guint i = 0; i < folders->len; i++) {
		const char *folder = folders->pdata[i];
		if (are_added || !folder_is_main_checkout(config, folder))
			load_shared_files(loader, folder,
					  are_added || folder_has_dot_claude(config, folder));
		loader_visit_file(loader, SCOPE_LOCAL, KIND_CLAUDE_MD, folder, CLAUDE_LOCAL_MD);
	}
}

static void load_in_order(Layers *layers, Loader *loader)
{
	const Config *config = layers->filter.config;
	const LaunchOptions *options = config->options;
	const GPtrArray *decisions = loader->collector.decisions;
	if (!options->project_only)
		load_managed(loader);
	guint after_managed = decisions->len;
	if (!options->project_only)
		load_user(loader);

	guint before_folders = decisions->len;
	g_autoptr(GPtrArray) folders = folders_to_launch(config);
	load_folders(loader, folders, false);
	guint after_folders = decisions->len;
	if (config_variable(config, ADDED_FOLDERS_VARIABLE).is_on)
		load_folders(loader, options->add_dirs, true);
	layers->agents_md = agents_md_at_launch(loader, before_folders, after_folders);
	if (layers->agents_md->mode == AGENTS_MD_MANAGED_ONLY)
		collector_veto(&loader->collector, after_managed, DECISION_SWITCHED_OFF,
			       layers->agents_md->cause);

	if (!options->project_only)
		memory_load(loader);
}

Layers *layers_load(Collector *collector, const Config *config, const Permissions *permissions)
{
	Layers *layers = g_new0(Layers, 1);
	layers->filter = (LayerFilter){ config, permissions, exclusions_load(collector, config) };
	layers->loaded = g_hash_table_new(g_str_hash, g_str_equal);

	guint first = collector->decisions->len;
	g_auto(Loader) loader = loader_begin(collector, collector->decisions, &layers->filter);
	load_in_order(layers, &loader);
	Cause off = config_find_switch(config, FEATURE_LAYERS, SCOPE_MANAGED);
	if (off.text)
		collector_veto(collector, first, DECISION_SWITCHED_OFF, off);
	layers->off = off;
	return layers;
}

void layers_free(Layers *layers)
{
	if (layers->lender) {
		loader_end(&layers->above);
		plan_unref(layers->lender);
	}
	g_hash_table_unref(layers->loaded);
	agents_md_free(layers->agents_md);
	g_array_unref(layers->filter.exclusions);
	g_free(layers);
}

void layers_finish(Layers *layers, GPtrArray *decisions, LaunchLayers given)
{
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (!decision_is_layer(decision))
			continue;
		if (given == LAYERS_ALL ||
		    (given == LAYERS_MANAGED && decision->scope == SCOPE_MANAGED))
			g_hash_table_insert(layers->loaded, (char *)decision->file, decision);
		else
			decision->code = DECISION_AGENT_OMITS;
	}
}
