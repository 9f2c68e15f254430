#include "policy.h"

#include "../unread/unused.h"
#include "ctxfs/engine/privacy.h"

PatternBases policy_pattern_bases(const Policy *policy, const SettingsFile *file)
{
	const LaunchOptions *options = policy->config->options;
	bool is_own_folder = file->scope == SCOPE_USER || file->scope == SCOPE_OPTION;
	return (PatternBases){ options->launch_dir, options->home,
			       is_own_folder ? file->folder : options->launch_dir,
			       policy->folders->added };
}

static void add_rules(Policy *policy, Source *source, const SettingsFile *file, Effect effect)
{
	const Config *config = policy->config;
	PatternBases bases = policy_pattern_bases(policy, file);
	const cJSON *rules = permissions_written(file->json->root, effect);
	guint before = policy->permissions->len;
	Setting rule = { .file = file };
	cJSON_ArrayForEach (rule.value, rules)
		if (cJSON_IsArray(rules) && cJSON_IsString(rule.value))
			permissions_add(policy->permissions, rule, effect, &bases);
	if (effect == EFFECT_ALLOW && policy->permissions->len > before &&
	    !config_may_grant(config, source, file))
		g_array_set_size(policy->permissions, before);
}

static GuardRule find_no_prompts(const Settings *settings)
{
	for (guint i = settings->len; i-- > 0;) {
		const SettingsFile *file = settings->pdata[i];
		const cJSON *value = json_get(json_get(file->json->root, "permissions"),
					      "denyInsteadOfPrompting");
		if (cJSON_IsTrue(value) && !settings_file_is_projects(file))
			return (GuardRule){ EFFECT_DENY, setting_cause((Setting){ value, file }) };
	}
	return (GuardRule){ 0 };
}

Policy *policy_new(Collector *collector, const Config *config)
{
	Source *source = collector->source;
	Policy *policy = g_new(Policy, 1);
	*policy = (Policy){ config,
			    working_folders_load(collector, config),
			    permissions_new(),
			    find_no_prompts(config->settings),
			    hooks_new(),
			    ALL_TOOLS };
	bool managed_only = config_is_set_by_managed(config, "allowManagedPermissionRulesOnly");
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		if (managed_only && file->scope != SCOPE_MANAGED)
			continue;
		add_rules(policy, source, file, EFFECT_DENY);
		if (config->options->with_guards || policy->no_prompts.effect == EFFECT_DENY) {
			add_rules(policy, source, file, EFFECT_ASK);
			add_rules(policy, source, file, EFFECT_ALLOW);
		}
	}
	return policy;
}

void policy_free(Policy *policy)
{
	g_array_unref(policy->hooks);
	g_array_unref(policy->permissions);
	working_folders_free(policy->folders);
	g_free(policy);
}

/* Where `key` is true in the managed settings. The text is NULL if it is not. */
static Cause find_managed_switch(const Config *config, const char *key)
{
	return config_is_set_by_managed(config, key)
		       ? setting_cause(settings_get(config->settings, key, NULL))
		       : (Cause){ 0 };
}

/* What leaves only the managed settings' hooks, and those of the plugins that they enable. */
static Cause find_hook_switch(const Config *config)
{
	Cause off = { 0 };
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		const cJSON *value = json_get(file->json->root, "disableAllHooks");
		if (cJSON_IsTrue(value) || (value && file->scope != SCOPE_PROJECT))
			off = setting_cause((Setting){ cJSON_IsTrue(value) ? value : NULL, file });
	}
	return off.text ? off : find_managed_switch(config, "allowManagedHooksOnly");
}

/* What turns off the hooks in a file of `scope` that is no plugin's and not managed settings. */
static Cause find_own_hooks_switch(const Config *config, Scope scope)
{
	Cause off = find_hook_switch(config);
	return off.text ? off : config_find_switch(config, FEATURE_HOOKS, scope);
}

Cause policy_find_skill_hooks_switch(const Policy *policy, const Decision *skill)
{
	return skill->plugin ? find_hook_switch(policy->config)
			     : find_own_hooks_switch(policy->config, skill->scope);
}

char *policy_describe_hooks_off(const LaunchOptions *options, Cause off)
{
	g_autofree char *at = display_position(options, off.file, off.line);
	return g_strdup_printf("its hooks are turned off by %s at %s", off.text, at);
}

/* Says that the `events` of `file` are off. Whoever asks for a mode such as --bare knows that. */
static void report_off(Collector *collector, const char *file, const JsonDocument *json,
		       const cJSON *events, Cause off)
{
	if (!events || !events->child || !off.file || !collector->options->with_extras)
		return;
	g_autofree char *reason = policy_describe_hooks_off(collector->options, off);
	decide_unused(collector, DECISION_HOOKS_OFF,
		      (Cause){ reason, file, json_range_of(json, events).line }, HOOKS_OFF_REMEDY);
}

static void add_hooks(Policy *policy, const cJSON *events, HookOrigin origin)
{
	hooks_add(policy->hooks, events, origin, policy->config->options);
}

void policy_add_settings_hooks(Policy *policy, Collector *collector)
{
	const Config *config = policy->config;
	Cause managed_off = find_managed_switch(config, "disableAllHooks");
	Cause others_off = find_own_hooks_switch(config, SCOPE_OPTION);
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		HookOrigin origin = { file->path, file->json->document,
				      .is_managed = file->scope == SCOPE_MANAGED,
				      .is_shared = file->scope == SCOPE_PROJECT,
				      .is_private = file->is_private };
		const cJSON *events = json_get(file->json->root, "hooks");
		Cause off = file->scope == SCOPE_MANAGED ? managed_off : others_off;
		if (off.text)
			report_off(collector, file->path, origin.json, events, off);
		else
			add_hooks(policy, events, origin);
	}
}

static void add_hooks_of_plugin(Policy *policy, Collector *collector, const Plugin *plugin)
{
	for (guint i = 0; i < plugin->hooks->len; i++) {
		PluginValue events = g_array_index(plugin->hooks, PluginValue, i);
		const cJSON *replaced = plugin->replaced_hooks;
		add_hooks(policy, events.value,
			  (HookOrigin){ events.path, events.file->document,
					.is_private = plugin_keeps_private(plugin, collector,
									   events.path),
					.plugin = plugin->name, .root = plugin->decision->file,
					.replaced = events.value == replaced ? NULL : replaced });
		if (policy->hooks->len == MAX_HOOKS) {
			plugin_report_part(
				plugin, collector, events.path,
				(Cause){ .text = "ctxfs reads only a launch's first " G_STRINGIFY(
						 MAX_HOOKS) " hooks" });
			return;
		}
	}
}

void policy_add_plugin_hooks(Policy *policy, Collector *collector, const Plugins *plugins)
{
	const Config *config = policy->config;
	if (plugins->len == 0 || config_is_set_by_managed(config, "disableAllHooks"))
		return;
	bool managed_only = find_hook_switch(config).text != NULL;
	g_autoptr(GHashTable) names =
		g_hash_table_new(g_str_hash, g_str_equal); /* one of each runs */
	for (guint i = 0; i < plugins->len; i++) {
		const Plugin *plugin = plugins->pdata[i];
		if (plugin->hooks->len && plugin_gives(plugin, config, FEATURE_HOOKS) &&
		    (!managed_only || plugin->enabled_by == SCOPE_MANAGED) &&
		    g_hash_table_add(names, (char *)plugin->name))
			add_hooks_of_plugin(policy, collector, plugin);
	}
}

void policy_add_agent_hooks(Policy *policy, Collector *collector, const Decision *definition,
			    const JsonDocument *hooks, bool is_at_work)
{
	const Config *config = policy->config;
	Cause off = find_own_hooks_switch(config, SCOPE_OPTION);
	bool is_trusted =
		definition->scope != SCOPE_PROJECT || config_is_trusted(config, collector->source);
	if (off.text)
		report_off(collector, definition->file, hooks, hooks->root, off);
	else if (!is_trusted && hooks->root->child && config->options->with_extras)
		decide_unused(
			collector, DECISION_HOOKS_OFF,
			(Cause){ "this agent's hooks are off, as the repository is not trusted",
				 definition->file,
				 front_matter_key_line(definition->document->front_matter,
						       "hooks") },
			"start Claude Code here without -p, and accept its question about trust");
	bool runs = is_at_work && !off.text && is_trusted;
	add_hooks(
		policy, hooks->root,
		(HookOrigin){ definition->file, hooks,
			      .is_private = privacy_withholds_patterns(config->options, definition),
			      .is_withheld = privacy_withholds_text(config->options, definition),
			      .is_idle = !runs });
}
