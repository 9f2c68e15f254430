/* .ctxfs/status.json. */
#include "status.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/syntax/json.h"

#include <unistd.h>

static cJSON *describe_options(const MountConfig *config)
{
	const LaunchOptions *launch = config->launch;
	cJSON *options = cJSON_CreateObject();
	json_add_text(options, "from", launch->launch_dir);
	json_add_text(options, "agent", launch->agent);
	cJSON *add_dirs = cJSON_AddArrayToObject(options, "add_dirs");
	for (guint i = 0; i < launch->add_dirs->len; i++)
		json_append_text(add_dirs, launch->add_dirs->pdata[i]);
	cJSON *plugin_dirs = cJSON_AddArrayToObject(options, "plugin_dirs");
	for (guint i = 0; i < launch->plugin_dirs->len; i++)
		json_append_text(plugin_dirs, launch->plugin_dirs->pdata[i]);
	/* Settings that are given as text may hold secrets. */
	g_autofree char *digest =
		launch->settings && *launch->settings == '{'
			? g_compute_checksum_for_string(G_CHECKSUM_SHA256, launch->settings, -1)
			: NULL;
	json_add_text(options, "settings", digest ? digest : launch->settings);
	json_add_text(options, "setting_sources", launch->setting_sources);
	cJSON_AddBoolToObject(options, "bare", launch->bare);
	cJSON_AddBoolToObject(options, "safe_mode", launch->safe_mode);
	json_add_text(options, "model", launch->model);
	json_add_text(options, "home", launch->home);
	const char *variable = launch->client->user_dir_variable;
	json_add_text(options, "client", launch->client->name);
	json_add_text(options, "user_dir",
		      variable ? g_environ_getenv(launch->environment, variable) : NULL);
	json_add_text(options, "managed_dir", launch->managed_dir);
	cJSON_AddBoolToObject(options, "project_only", launch->project_only);
	cJSON_AddBoolToObject(options, "after_compact", launch->after_compact);
	cJSON_AddBoolToObject(options, "reveal", launch->reveal);
	json_add_text(options, "list", config->list_all ? "all" : "context");
	if (config->max_watches < 0)
		cJSON_AddNullToObject(options, "max_watches");
	else
		json_add_count(options, "max_watches", config->max_watches);
	cJSON_AddBoolToObject(options, "no_events", config->no_events);
	return options;
}

Rope *status_render(const Mirror *mirror)
{
	g_autoptr(cJSON) status = cJSON_CreateObject();
	json_add_text(status, "version", CTXFS_VERSION);
	json_add_text(status, "client_version", mirror->config->launch->client->version);
	json_add_text(status, "repository", mirror->config->repository);
	json_add_count(status, "pid", getpid());
	cJSON_AddItemToObject(status, "options", describe_options(mirror->config));

	SourceStatus source = source_status(mirror->source);
	cJSON *watches = cJSON_AddObjectToObject(status, "watches");
	json_add_count(watches, "used", source.watches);
	json_add_count(watches, "max", source.max_watches);
	json_add_count(watches, "unwatched", source.unwatched);

	/* None of these moves when this file is read, so that it keeps still for `cp` and `tar`. */
	cJSON *counters = cJSON_AddObjectToObject(status, "counters");
	json_add_count(counters, "folders", mirror->folders.length);
	json_add_count(counters, "contexts", g_hash_table_size(mirror->answers.by_context));
	json_add_count(counters, "files_read", source.files_read);
	json_add_count(counters, "overflows", source.overflows);
	json_add_count(counters, "events_sent", mirror->events_sent);
	json_add_count(counters, "events_pending", mirror->pending.length);

	Rope *rope = rope_new();
	json_print(rope->own, status);
	return rope;
}

bool status_agrees(const char *folder, const MountConfig *config)
{
	g_autofree char *path = path_join(folder, OWN_FOLDER "/status.json");
	g_autofree char *text = NULL;
	if (!g_file_get_contents(path, &text, NULL, NULL))
		return false;
	g_autoptr(cJSON) status = cJSON_Parse(text);
	g_autoptr(cJSON) options = describe_options(config);
	return cJSON_Compare(json_get(status, "options"), options, true);
}
