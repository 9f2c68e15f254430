#include "settings.h"

#include "../definitions/definitions.h"
#include "../definitions/skill_listing.h"
#include "../guards/permissions.h"
#include "../layers/folders.h"
#include "../names.h"
#include "../settings/settings_files.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "unused.h"

#include <string.h>

#define MAX_COMPARED 200 /* of a list's items; the others count as lost */

static bool has_item(const cJSON *list, const cJSON *item)
{
	int compared = 0;
	for (const cJSON *other = list ? list->child : NULL; other && compared++ < MAX_COMPARED;
	     other = other->next)
		if (cJSON_Compare(item, other, true))
			return true;
	return false;
}

/* Whether a file that counts has `item` in its list `key`.`subkey` too. */
static bool is_in_force(const Config *config, const char *key, const char *subkey,
			const cJSON *item)
{
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		if (has_item(json_get(json_get(file->json->root, key), subkey), item))
			return true;
	}
	return false;
}

static void append_count(GString *losses, size_t count, const char *noun)
{
	if (count)
		g_string_append_printf(losses, "%s%s", losses->len ? ", " : "",
				       display_count(count, noun).text);
}

/* A new string such as "1 hook, 2 deny rules", for the guards in `root` that are not in force. */
static char *describe_lost_guards(const Config *config, const cJSON *root)
{
	GString *losses = g_string_new(NULL);
	size_t hooks = 0;
	const cJSON *event = NULL;
	const cJSON *item = NULL;
	cJSON_ArrayForEach (event, json_get(root, "hooks"))
		cJSON_ArrayForEach (item, event)
			if (event->string && !is_in_force(config, "hooks", event->string, item))
				hooks += cJSON_GetArraySize(json_get(item, "hooks"));
	append_count(losses, hooks, "hook");
	for (Effect effect = EFFECT_DENY; effect <= EFFECT_ASK; effect++) {
		size_t rules = 0;
		cJSON_ArrayForEach (item, permissions_written(root, effect))
			rules += !is_in_force(config, "permissions", effect_name(effect), item);
		append_count(losses, rules, effect == EFFECT_DENY ? "deny rule" : "ask rule");
	}
	return g_string_free(losses, FALSE);
}

static bool is_read_or_copied(const Config *config, const char *path, const cJSON *root)
{
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		if (strcmp(file->path, path) == 0 || cJSON_Compare(file->json->root, root, true))
			return true;
	}
	return false;
}

static void decide_file(Collector *collector, const Config *config, const char *folder,
			const char *name)
{
	const LaunchOptions *options = config->options;
	g_autofree char *path = path_join(folder, name);
	g_autoptr(JsonFile) json = json_file_load(collector->source, path);
	if (!json || !json->root || !json->root->child ||
	    is_read_or_copied(config, path, json->root))
		return;
	g_autofree char *losses = describe_lost_guards(config, json->root);
	g_autofree char *reason = g_strconcat(
		"this launch does not read it, as only the launch folder's settings count",
		*losses ? ", so its guards are off: " : "", losses, NULL);
	g_autofree char *read = path_join(options->launch_dir, name);
	g_autofree char *remedy = g_strdup_printf("launch in %s, or copy its settings to %s",
						  strcmp(folder, options->repository) == 0
							  ? "the repository's root"
							  : display_relative(options, folder),
						  display_relative(options, read));
	/* Below the launch folder, a file without guards is likely to be for launches there. */
	bool is_missed = *losses || path_below(folder, options->launch_dir);
	decide_unused(collector, is_missed ? DECISION_OTHER_LAUNCH : DECISION_NESTED_SETTINGS,
		      (Cause){ reason, path, 0 }, remedy);
}

void unread_settings_in(Collector *collector, const Config *config, const char *folder)
{
	if (!collector->options->with_extras || strstr(folder, "/" WORKTREES_FOLDER "/"))
		return;
	decide_file(collector, config, folder, PROJECT_SETTINGS);
	/* The local file of the checkout's root is read from any folder. */
	if (!collector->options->project_only && strcmp(folder, config->git.checkout) != 0)
		decide_file(collector, config, folder, LOCAL_SETTINGS);
}

static void decide_left_out(Collector *collector, Scope scope, const char *folder, const char *name)
{
	if (settings_files_have_source(collector->options, scope))
		return;
	g_autofree char *path = path_join(folder, name);
	if (source_find(collector->source, path)->type == SOURCE_FILE)
		collector_report(collector, scope, KIND_SETTINGS, path, DECISION_SWITCHED_OFF,
				 (Cause){ .text = "--setting-sources" });
}

void unread_settings_at_launch(Collector *collector, const Config *config)
{
	const LaunchOptions *options = config->options;
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		Decision *decision =
			collector_propose(collector, file->scope, KIND_SETTINGS, file->path);
		if (decision)
			decision->code = DECISION_APPLIES;
	}
	decide_left_out(collector, SCOPE_USER, config->user_dir, SETTINGS_NAME);
	decide_left_out(collector, SCOPE_PROJECT, options->launch_dir, PROJECT_SETTINGS);
	decide_left_out(collector, SCOPE_LOCAL, options->launch_dir, LOCAL_SETTINGS);

	g_autoptr(GPtrArray) folders = folders_to_launch(config);
	for (guint i = 0; i + 1 < folders->len; i++)
		if (path_below(options->repository, folders->pdata[i]) &&
		    folder_has_dot_claude(config, folders->pdata[i]))
			unread_settings_in(collector, config, folders->pdata[i]);
}

/* Whether `name` is that of a plugin's skill, with or without the plugin's, and of no other. */
static const Decision *find_plugin_skill(const Skills *skills, const char *name)
{
	const Decision *found = NULL;
	for (guint i = 0; i < skills->len; i++) {
		const Decision *skill = skills->pdata[i];
		if (!skill->plugin && strcmp(skill->name, name) == 0)
			return NULL;
		if (skill->plugin && skill->code == DECISION_LOADS &&
		    (strcmp(skill->name, name) == 0 ||
		     (strcmp(definition_without_plugin(skill, skill->name), name) == 0 &&
		      !skill_name_is_reserved(name))))
			found = skill;
	}
	return found;
}

void unread_skill_overrides(Collector *collector, const Config *config, const Skills *skills)
{
	for (guint i = 0; i < config->settings->len; i++) {
		const SettingsFile *file = config->settings->pdata[i];
		const cJSON *entry = NULL;
		cJSON_ArrayForEach (entry, json_get(file->json->root, "skillOverrides")) {
			const Decision *skill =
				entry->string && g_strcmp0(cJSON_GetStringValue(entry), "on") != 0
					? find_plugin_skill(skills, entry->string)
					: NULL;
			if (!skill)
				continue;
			g_autofree char *reason =
				g_strdup_printf("skillOverrides does nothing to a plugin's skill, "
						"so %s stays listed",
						skill->name);
			decide_unused(
				collector, DECISION_SETTING_IGNORED,
				(Cause){ reason, file->path, json_file_line(file->json, entry) },
				"remove the entry; to lose the skill, disable its plugin in "
				"enabledPlugins");
		}
	}
}
