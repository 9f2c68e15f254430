#include "memory.h"

#include "../layers/memory.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "unused.h"

#include <string.h>

#define MAX_FOLDERS_SEARCHED 64

static void decide_setting(Collector *collector, const Config *config)
{
	Setting chosen = settings_get(config->settings, "autoMemoryDirectory", NULL);
	const char *written = cJSON_GetStringValue(chosen.value);
	if (!written || !*written || memory_setting_counts(written))
		return;
	Cause cause = setting_cause(chosen);
	cause.text = "a relative autoMemoryDirectory is ignored, so auto memory stays in its usual "
		     "place";
	decide_unused(collector, DECISION_SETTING_IGNORED, cause,
		      "write an absolute path, or one that starts with ~/");
}

/* Whether the path of some folder below `folder` gives the slug `rest`. True if in doubt. */
static bool slug_has_folder(Source *source, const char *folder, const char *rest, int *budget)
{
	const SourceFile *found = source_find(source, folder);
	if (found->type != SOURCE_FOLDER)
		return false;
	if (!*rest || --*budget < 0)
		return true;
	g_autoptr(Listing) listing = source_peek_list(source, found);
	for (guint i = 0; i < listing->entries->len; i++) {
		const char *name = g_array_index(listing->entries, ListingEntry, i).name;
		g_autofree char *step = g_strconcat("/", name, NULL);
		g_autofree char *slug = memory_slug_of(step);
		g_autofree char *child = path_join(folder, name);
		if (g_str_has_prefix(rest, slug) && strchr("-", rest[strlen(slug)]) &&
		    slug_has_folder(source, child, rest + strlen(slug), budget))
			return true;
	}
	return listing->error != 0;
}

/* Whether the project of the slug `other` may be that of `checkout`, before a move or a renaming.
 */
static bool may_be_older_name(const char *checkout, const char *other)
{
	g_autofree char *slug = memory_slug_of(checkout);
	g_autofree char *last = memory_slug_of(path_name(checkout) - 1);
	size_t parent_length = strlen(slug) - MIN(strlen(last), strlen(slug));
	return g_str_has_prefix(other, slug) || g_str_has_suffix(other, last) ||
	       (g_str_has_prefix(slug, other) && strlen(other) > parent_length + 1);
}

static void decide_left_behind(Collector *collector, const Config *config)
{
	Source *source = collector->source;
	g_autofree char *folder = memory_folder_of_project(config);
	g_autofree char *wanted = path_join(folder, MEMORY_MD);
	g_autofree char *projects = path_join(config->user_dir, "projects");
	if (!path_below(projects, folder) || source_find(source, wanted)->type != SOURCE_ABSENT ||
	    source_find(source, projects)->type != SOURCE_FOLDER)
		return;
	g_autoptr(Listing) listing = source_list(source, source_find(source, projects));
	int budget = MAX_FOLDERS_SEARCHED;
	for (guint i = 0; i < listing->entries->len; i++) {
		const char *slug = g_array_index(listing->entries, ListingEntry, i).name;
		if (!may_be_older_name(config->git.checkout, slug))
			continue;
		g_autofree char *file = g_build_filename(projects, slug, "memory", MEMORY_MD, NULL);
		if (source_find(source, file)->type != SOURCE_FILE ||
		    slug_has_folder(source, "/", slug, &budget))
			continue;
		g_autofree char *place = display_path(config->options, wanted);
		g_autofree char *reason = g_strdup_printf(
			"it is the memory of a folder that is gone; there is no auto memory at %s, "
			"where Claude Code looks for this project's",
			place);
		decide_unused(
			collector, DECISION_MEMORY_LEFT_BEHIND, (Cause){ reason, file, 0 },
			"if this project was moved or renamed, move that memory folder there");
	}
}

void unread_memory(Collector *collector, const Config *config)
{
	if (memory_switch(config).text)
		return;
	decide_setting(collector, config);
	if (!config->options->project_only)
		decide_left_behind(collector, config);
}
