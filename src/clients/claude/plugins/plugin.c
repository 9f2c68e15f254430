#include "plugin.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

#define MAX_JSON_MIB 1

Plugin *plugin_new(Collector *collector, PluginOrigin origin, Scope enabled_by, const char *root)
{
	Decision *decision = collector_propose(collector, enabled_by, KIND_PLUGIN, root);
	if (!decision)
		return NULL;
	Plugin *plugin = g_new(Plugin, 1);
	*plugin = (Plugin){
		.decision = decision,
		.origin = origin,
		.enabled_by = enabled_by,
		.hooks = g_array_new(FALSE, FALSE, sizeof(PluginValue)),
		.servers = g_array_new(FALSE, FALSE, sizeof(PluginValue)),
		.files = g_ptr_array_new_with_free_func((GDestroyNotify)json_file_unref),
	};
	for (PluginPart part = 0; part < PART_COUNT; part++)
		plugin->places[part] = g_array_new(FALSE, FALSE, sizeof(PluginPlace));
	return plugin;
}

void plugin_free(Plugin *plugin)
{
	for (PluginPart part = 0; part < PART_COUNT; part++)
		g_array_unref(plugin->places[part]);
	g_array_unref(plugin->hooks);
	g_array_unref(plugin->servers);
	g_ptr_array_unref(plugin->files);
	g_free(plugin);
}

void plugin_set_name(Plugin *plugin, Collector *collector, const char *name,
		     const char *marketplace)
{
	/* Two plugins can have one name. Each gets a copy of its own, whose address tells which. */
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	plugin->name = plugin->decision->plugin = g_string_chunk_insert(collector->strings, valid);
	if (!marketplace)
		return;
	g_autofree char *id = g_strconcat(valid, "@", marketplace, NULL);
	plugin->decision->name = collector_keep(collector, id);
}

void plugin_set_root(Plugin *plugin, Collector *collector, const char *root)
{
	plugin->decision->file = plugin->decision->spelled = collector_keep(collector, root);
}

bool plugin_loads(const Plugin *plugin)
{
	return plugin->decision->code == DECISION_LOADS;
}

Cause plugin_find_switch(const Plugin *plugin, const Config *config, Feature feature)
{
	/* An organisation's plugin keeps its hooks in safe mode, as its settings do. */
	bool has_managed_hooks = feature == FEATURE_HOOKS && plugin->enabled_by == SCOPE_MANAGED &&
				 !config_find_mode(config, MODE_BARE).text;
	bool keeps_scope = has_managed_hooks || plugin->origin == ORIGIN_SKILLS_FOLDER;
	return config_find_switch(config, feature, keeps_scope ? plugin->enabled_by : SCOPE_PLUGIN);
}

bool plugin_gives(const Plugin *plugin, const Config *config, Feature feature)
{
	return !plugin_find_switch(plugin, config, feature).text;
}

bool plugin_refuse(Plugin *plugin, Collector *collector, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	plugin->decision->code = DECISION_PLUGIN_IDLE;
	plugin->decision->cause = (Cause){ .text = collector_keep(collector, cause) };
	return false;
}

bool plugin_refuse_file(Plugin *plugin, Collector *collector, const char *path, const char *problem,
			int line)
{
	g_autofree char *position = display_position(collector->options, path, line);
	return plugin_refuse(plugin, collector, "%s: %s", position, problem);
}

void plugin_report_part(const Plugin *plugin, Collector *collector, const char *path, Cause cause)
{
	Decision *decision = collector_propose(collector, SCOPE_PLUGIN, KIND_SETTINGS, path);
	if (!decision)
		return;
	decision->code = DECISION_PLUGIN_PART;
	decision->name = plugin->decision->name;
	decision->plugin = plugin->name;
	decision->cause = (Cause){ collector_keep(collector, cause.text), .line = cause.line };
}

PluginValue plugin_read_json(Plugin *plugin, Collector *collector, const char *path, Cause *fault)
{
	JsonFile *file = json_file_load(collector->source, path);
	if (!file)
		return (PluginValue){ 0 };
	g_ptr_array_add(plugin->files, file);
	PluginValue root = { NULL, file, collector_keep(collector, path) };
	if (file->problem)
		*fault = (Cause){ file->problem, .line = file->problem_line };
	else if (!cJSON_IsObject(file->root))
		*fault = (Cause){ .text = "it is not a JSON object" };
	else if (g_bytes_get_size(file->document->text) > MAX_JSON_MIB << 20)
		*fault = (Cause){ .text = "it is past ctxfs's limit of " G_STRINGIFY(
					  MAX_JSON_MIB) " MiB, so Claude Code may differ" };
	else
		root.value = file->root;
	return root;
}

Cause plugin_json_find_fault(const JsonFile *file)
{
	Span text = file->document ? text_span(file->document->text) : text_of("");
	if (text_skip_bom(text).length != text.length)
		return (Cause){ "it starts with a byte order mark, which Claude Code rejects here",
				.line = 1 };
	return (Cause){ file->problem, .line = file->problem_line };
}

PluginValue plugin_value_get(PluginValue holder, const char *key)
{
	holder.value = json_get(holder.value, key);
	return holder;
}

bool plugin_keeps_private(const Plugin *plugin, Collector *collector, const char *path)
{
	Decision file = { .kind = plugin->is_private ? KIND_OTHER : KIND_PLUGIN,
			  .spelled = path,
			  .real = source_find_any(collector->source, path)->path };
	return privacy_withholds_patterns(collector->options, &file);
}

char *plugin_store(const Config *config)
{
	g_autofree char *chosen = config_variable_text(config, "CLAUDE_CODE_PLUGIN_CACHE_DIR");
	return *chosen ? path_resolve(config->options->launch_dir, chosen)
		       : path_join(config->user_dir, "plugins");
}
