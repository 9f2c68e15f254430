/* Whose permission rules and hooks count: trust, and the switches that set some of them aside. */
#include "../pass.h"

static bool is_set_by_managed(const Launch *launch, const char *key)
{
	Setting setting = settings_get(launch->settings, key, NULL);
	return cJSON_IsTrue(setting.value) && setting.file->scope == SCOPE_MANAGED;
}

bool launch_is_trusted(const Launch *launch, Source *source)
{
	return launch->options->project_only ||
	       launch_project_has(launch, source, "hasTrustDialogAccepted");
}

/* What a clone brings along grants nothing until the user trusts the repository. */
static bool may_grant(const Pass *pass, const SettingsFile *file)
{
	if (file->scope != SCOPE_PROJECT && file->scope != SCOPE_LOCAL)
		return true;
	return launch_is_trusted(pass->launch, pass->source) ||
	       (file->scope == SCOPE_LOCAL && !source_git_tracks(pass->source, file->path));
}

static void add_rules(const Pass *pass, const SettingsFile *file, Effect effect)
{
	const Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	PatternBases bases = { options->launch_dir, options->home,
			       file->scope == SCOPE_USER ? launch->user_dir : options->launch_dir,
			       options->add_dirs };
	const cJSON *rules = permissions_written(file->json->root, effect);
	guint before = launch->permissions->len;
	Setting rule = { .file = file };
	cJSON_ArrayForEach (rule.value, rules)
		if (cJSON_IsArray(rules) && cJSON_IsString(rule.value))
			permissions_add(launch->permissions, rule, effect, &bases);
	if (effect == EFFECT_ALLOW && launch->permissions->len > before && !may_grant(pass, file))
		g_array_set_size(launch->permissions, before);
}

void policy_load_permissions(const Pass *pass)
{
	Launch *launch = pass->launch;
	launch->permissions = permissions_new();
	bool managed_only = is_set_by_managed(launch, "allowManagedPermissionRulesOnly");
	Effect last = launch->options->with_guards ? EFFECT_ALLOW : EFFECT_DENY;
	for (guint i = 0; i < launch->settings->len; i++) {
		const SettingsFile *file = launch->settings->pdata[i];
		for (Effect effect = EFFECT_DENY; effect <= last; effect++)
			if (!managed_only || file->scope == SCOPE_MANAGED)
				add_rules(pass, file, effect);
	}
}

static bool hooks_are_disabled(const Launch *launch)
{
	bool disabled = false;
	for (guint i = 0; i < launch->settings->len; i++) {
		const SettingsFile *file = launch->settings->pdata[i];
		const cJSON *value = json_get(file->json->root, "disableAllHooks");
		if (cJSON_IsTrue(value) || (value && file->scope != SCOPE_PROJECT))
			disabled = cJSON_IsTrue(value);
	}
	return disabled;
}

static void add_agent_hooks(const Pass *pass, const PatternBases *bases)
{
	const Launch *launch = pass->launch;
	const Agent *agent = launch->agent;
	if (agent && agent->hooks &&
	    (agent->definition->scope != SCOPE_PROJECT || launch_is_trusted(launch, pass->source)))
		hooks_add(launch->hooks, agent->hooks, &(Hook){ .file = agent->definition->file },
			  bases);
}

void policy_load_hooks(const Pass *pass)
{
	const Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	if (is_set_by_managed(launch, "disableAllHooks"))
		return;
	bool managed_only = hooks_are_disabled(launch) ||
			    is_set_by_managed(launch, "allowManagedHooksOnly") ||
			    launch_is_locked_down(launch, "hooks");
	PatternBases bases = { options->launch_dir, options->home, options->launch_dir, NULL };
	for (guint i = 0; i < launch->settings->len; i++) {
		const SettingsFile *file = launch->settings->pdata[i];
		if (!managed_only || file->scope == SCOPE_MANAGED)
			hooks_add(launch->hooks, json_get(file->json->root, "hooks"),
				  &(Hook){ .file = file->path, .settings = file }, &bases);
	}
	if (!managed_only)
		add_agent_hooks(pass, &bases);
}

bool launch_is_locked_down(const Launch *launch, const char *what)
{
	Setting setting = settings_get(launch->settings, "strictPluginOnlyCustomization", NULL);
	return setting.value && setting.file->scope == SCOPE_MANAGED &&
	       (cJSON_IsTrue(setting.value) || json_list_has(setting.value, what));
}
