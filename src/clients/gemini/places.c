#include "places.h"

#include "ctxfs/base/path.h"

static bool has_marker(Collector *collector, const char *folder, const char *marker)
{
	const LaunchOptions *options = collector->options;
	/* A revision has no .git, and whether a submodule has one depends on the clone. */
	if (options->project_only && g_str_equal(marker, ".git"))
		return g_str_equal(folder, options->repository);
	g_autofree char *path = path_join(folder, marker);
	SourceType type = source_find(collector->source, path)->type;
	return type == SOURCE_FILE || type == SOURCE_FOLDER;
}

/* NULL if no folder has one of the `markers`. */
static char *find_marked(Collector *collector, const GPtrArray *markers, const char *folder)
{
	const LaunchOptions *options = collector->options;
	g_autoptr(GPtrArray) chain = path_chain(folder);
	g_ptr_array_insert(chain, 0, g_strdup("/"));
	for (guint depth = chain->len; depth-- > 0;) {
		if (options->project_only && !path_below(options->repository, chain->pdata[depth]))
			break;
		for (guint i = 0; i < markers->len; i++)
			if (has_marker(collector, chain->pdata[depth], markers->pdata[i]))
				return g_strdup(chain->pdata[depth]);
	}
	return NULL;
}

char *places_find_root(Collector *collector, const GeminiSettings *settings, const char *folder)
{
	char *root = find_marked(collector, settings->markers, folder);
	return root ? root : g_strdup(folder);
}

bool places_is_in_git(Collector *collector, const char *folder)
{
	g_autofree char *root =
		find_marked(collector, &(GPtrArray){ (void *[]){ (char *)".git" }, 1 }, folder);
	return root != NULL;
}

char *places_name_for_model(const LaunchOptions *options, const char *path)
{
	const char *relative = options->project_only ? path_below(options->repository, path) : NULL;
	return relative ? g_strconcat("/repo", *relative ? "/" : "", relative, NULL)
			: g_strdup(path);
}
