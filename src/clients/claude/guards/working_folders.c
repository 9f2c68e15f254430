#include "working_folders.h"

#include "ctxfs/base/path.h"

#define MAX_FOLDERS 200 /* each is tried on every path */

/* Any settings file can turn such a block on, and no other file can turn it off again. */
static GuardRule find_bar(const Settings *settings, const char *key)
{
	for (guint i = settings->len; i-- > 0;) {
		const SettingsFile *file = settings->pdata[i];
		const cJSON *value = json_get(json_get(file->json->root, "permissions"), key);
		if (cJSON_IsTrue(value))
			return (GuardRule){ EFFECT_DENY, setting_cause((Setting){ value, file }) };
	}
	return (GuardRule){ 0 };
}

static void add_folder(WorkingFolders *folders, Collector *collector, Setting entry)
{
	const LaunchOptions *options = collector->options;
	const char *written = entry.value->valuestring;
	bool from_home = g_str_has_prefix(written, "~/") || g_str_equal(written, "~");
	g_autofree char *spelled =
		from_home ? g_strconcat(options->home, written + 1, NULL) : g_strdup(written);
	g_autofree char *path = path_resolve(options->launch_dir, spelled);
	AdditionalFolder folder = { collector_keep(collector, path),
				    { EFFECT_ALLOW, setting_cause(entry) },
				    entry.file->scope != SCOPE_PROJECT };
	folder.grant.cause.text = "additionalDirectories";
	g_array_append_val(folders->additional, folder);
	g_ptr_array_add(folders->added, (char *)folder.path);
}

WorkingFolders *working_folders_load(Collector *collector, const Config *config)
{
	WorkingFolders *folders = g_new(WorkingFolders, 1);
	*folders = (WorkingFolders){
		.config = config,
		.additional = g_array_new(FALSE, FALSE, sizeof(AdditionalFolder)),
		.added = g_ptr_array_new(),
		.read_bar = find_bar(config->settings, "blockReadsOutsideWorkingDirectories"),
		.write_bar = find_bar(config->settings, "blockWritesOutsideWorkingDirectories"),
	};
	g_ptr_array_extend(folders->added, config->options->add_dirs, NULL, NULL);

	g_autoptr(GArray) entries =
		settings_list(config->settings, "permissions", "additionalDirectories");
	const SettingsFile *judged = NULL;
	bool may_grant = false;
	for (guint i = 0; i < MIN(entries->len, MAX_FOLDERS); i++) {
		Setting entry = g_array_index(entries, Setting, i);
		if (entry.file != judged)
			may_grant =
				config_may_grant(config, collector->source, judged = entry.file);
		if (may_grant && *entry.value->valuestring)
			add_folder(folders, collector, entry);
	}
	return folders;
}

void working_folders_free(WorkingFolders *folders)
{
	g_ptr_array_unref(folders->added);
	g_array_unref(folders->additional);
	g_free(folders);
}

bool working_folders_of_options_hold(const WorkingFolders *folders, Access access)
{
	const LaunchOptions *options = folders->config->options;
	const char *path = access.real ? access.real : access.path;
	for (guint i = 0; i < options->add_dirs->len; i++)
		if (path_below(options->add_dirs->pdata[i], path))
			return true;
	return path_below(options->launch_dir, path);
}

static const AdditionalFolder *find_additional(const WorkingFolders *folders, const char *path,
					       bool must_be_unbarred)
{
	for (guint i = 0; i < folders->additional->len; i++) {
		const AdditionalFolder *folder =
			&g_array_index(folders->additional, AdditionalFolder, i);
		if (path_below(folder->path, path) && (folder->is_unbarred || !must_be_unbarred))
			return folder;
	}
	return NULL;
}

const GuardRule *working_folders_find_bar(const WorkingFolders *folders, Tool tool, Access access)
{
	const char *path = access.real ? access.real : access.path;
	bool bars_writing = folders->write_bar.effect == EFFECT_DENY && tool != TOOL_READ;
	bool bars_reading = folders->read_bar.effect == EFFECT_DENY &&
			    tool != TOOL_WRITE; /* an edit reads first */
	if (!(bars_writing || bars_reading) || working_folders_of_options_hold(folders, access) ||
	    find_additional(folders, path, true))
		return NULL;
	if (bars_writing)
		return &folders->write_bar;
	g_autofree char *own_skills = path_join(folders->config->user_dir, "skills");
	return path_below(own_skills, path) ? NULL : &folders->read_bar;
}

const GuardRule *working_folders_find_grant(const WorkingFolders *folders, Access access)
{
	const char *path = access.real ? access.real : access.path;
	const AdditionalFolder *folder = find_additional(folders, path, false);
	return folder && !working_folders_of_options_hold(folders, access) ? &folder->grant : NULL;
}
