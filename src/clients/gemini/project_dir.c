/* projects.json maps each launch folder to a name, and each named folder says whose it is. */
#include "project_dir.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"
#include "jsonc.h"
#include "variables.h"

#include <limits.h>
#include <string.h>

typedef enum {
	OWNER_NONE,
	OWNER_THIS_LAUNCH,
	OWNER_OTHER,
} Owner;

static Owner find_owner(Collector *collector, const char *tmp, const char *name)
{
	static const SourceReader reader = SOURCE_BYTES_READER(PATH_MAX);
	g_autofree char *path = g_build_filename(tmp, name, ".project_root", NULL);
	const SourceFile *found = source_find(collector->source, path);
	GBytes *bytes = found->type == SOURCE_FILE
				? source_load(collector->source, found, &reader, NULL)
				: NULL;
	if (!bytes)
		return OWNER_NONE;
	g_autofree char *owner = g_strndup(text_span(bytes).data, g_bytes_get_size(bytes));
	return g_str_equal(g_strstrip(owner), collector->options->launch_dir) ? OWNER_THIS_LAUNCH
									      : OWNER_OTHER;
}

/* ASCII letters in lower case and digits, with one hyphen for whatever is between them. */
static char *make_slug(const char *name)
{
	GString *slug = g_string_new(NULL);
	for (const char *at = name; *at; at++) {
		if (!g_ascii_isalnum(*at))
			continue;
		if (slug->len && !g_ascii_isalnum(at[-1]))
			g_string_append_c(slug, '-');
		g_string_append_c(slug, g_ascii_tolower(*at));
	}
	return g_string_free(slug->len ? slug : g_string_assign(slug, "project"), FALSE);
}

static char *choose_new_name(Collector *collector, const char *tmp, const cJSON *projects)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
	const cJSON *project = NULL;
	cJSON_ArrayForEach (project, projects)
		if (cJSON_IsString(project))
			g_hash_table_add(taken, project->valuestring);
	g_autofree char *slug = make_slug(path_name(collector->options->launch_dir));
	for (unsigned number = 0;; number++) {
		g_autofree char *name =
			number ? g_strdup_printf("%s-%u", slug, number) : g_strdup(slug);
		if (!g_hash_table_contains(taken, name) &&
		    find_owner(collector, tmp, name) != OWNER_OTHER)
			return g_steal_pointer(&name);
	}
}

static char *find_name(Collector *collector, const char *user_dir, const char *tmp)
{
	g_autofree char *path = path_join(user_dir, "projects.json");
	g_autoptr(Jsonc) registry = jsonc_load(collector->source, path);
	const cJSON *projects = json_get(jsonc_root(registry), "projects");
	const char *listed = member_string(projects, collector->options->launch_dir);
	if (listed && find_owner(collector, tmp, listed) != OWNER_OTHER)
		return g_strdup(listed);

	g_autoptr(GPtrArray) names =
		folder_names(collector, source_find(collector->source, tmp), true);
	for (guint i = 0; i < names->len; i++)
		if (find_owner(collector, tmp, names->pdata[i]) == OWNER_THIS_LAUNCH)
			return g_strdup(names->pdata[i]);
	return choose_new_name(collector, tmp, projects);
}

const char *project_dir_find(Collector *collector)
{
	const char *user_dir = variables_user_dir(collector);
	g_autofree char *tmp = path_join(user_dir, "tmp");
	g_autofree char *name = find_name(collector, user_dir, tmp);
	g_autofree char *folder = path_resolve(tmp, name);
	return collector_keep(collector, folder);
}
