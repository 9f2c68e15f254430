#include "policy.h"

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

static bool hooks_are_disabled(const Config *config)
{
	bool disabled = false;
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		const cJSON *value = json_get(file->json->root, "disableAllHooks");
		if (cJSON_IsTrue(value) || (value && file->scope != SCOPE_PROJECT))
			disabled = cJSON_IsTrue(value);
	}
	return disabled;
}

static bool allows_only_managed_hooks(const Config *config)
{
	return hooks_are_disabled(config) ||
	       config_is_set_by_managed(config, "allowManagedHooksOnly") ||
	       !config_loads(config, FEATURE_HOOKS, SCOPE_OPTION);
}

static void add_hooks(Policy *policy, const cJSON *events, HookOrigin origin)
{
	const LaunchOptions *options = policy->config->options;
	PatternBases bases = { options->launch_dir, options->home, options->launch_dir, NULL };
	hooks_add(policy->hooks, events, origin, &bases);
}

void policy_add_settings_hooks(Policy *policy)
{
	const Config *config = policy->config;
	if (config_is_set_by_managed(config, "disableAllHooks"))
		return;
	bool managed_only = allows_only_managed_hooks(config);
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		HookOrigin origin = { file->path, file->json->document,
				      .is_managed = file->scope == SCOPE_MANAGED,
				      .is_shared = file->scope == SCOPE_PROJECT,
				      .is_private = file->is_private };
		if (!managed_only || file->scope == SCOPE_MANAGED)
			add_hooks(policy, json_get(file->json->root, "hooks"), origin);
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
					.plugin = plugin->name,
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
	bool managed_only = hooks_are_disabled(config) ||
			    config_is_set_by_managed(config, "allowManagedHooksOnly");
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

void policy_add_agent_hooks(Policy *policy, Source *source, const Decision *definition,
			    const JsonDocument *hooks, bool is_at_work)
{
	const Config *config = policy->config;
	bool runs = is_at_work && !allows_only_managed_hooks(config) &&
		    (definition->scope != SCOPE_PROJECT || config_is_trusted(config, source));
	add_hooks(
		policy, hooks->root,
		(HookOrigin){ definition->file, hooks,
			      .is_private = privacy_withholds_patterns(config->options, definition),
			      .is_idle = !runs });
}
