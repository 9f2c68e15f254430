#include "folders.h"

#include "../layers/memory.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/syntax/json_pick.h"

#include <string.h>

#define SUFFIX ".jsonl"
#define AGENT_PREFIX "agent-"
#define SUBAGENTS_FOLDER "subagents"
#define WORKTREES "/" WORKTREES_FOLDER "/"
#define META_MAX_BYTES (1 << 20)

static char *without_suffix(const char *path)
{
	return g_strndup(path,
			 strlen(path) - (g_str_has_suffix(path, SUFFIX) ? strlen(SUFFIX) : 0));
}

TranscriptFile *transcripts_describe(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *stem = g_path_get_dirname(folder);
	bool is_subagent = g_str_has_prefix(path_name(path), AGENT_PREFIX) &&
			   strcmp(path_name(folder), SUBAGENTS_FOLDER) == 0;
	char *main = is_subagent ? g_strconcat(stem, SUFFIX, NULL) : g_strdup(path);
	TranscriptFile file = { .path = main, .id = without_suffix(path_name(main)) };
	return g_memdup2(&file, sizeof(file));
}

static char *subagents_folder(const TranscriptFile *main)
{
	g_autofree char *folder = without_suffix(main->path);
	return path_join(folder, SUBAGENTS_FOLDER);
}

TranscriptFile *transcripts_subagent(const TranscriptFile *main, const char *id, const char *agent)
{
	g_autofree char *folder = subagents_folder(main);
	TranscriptFile file = { g_strconcat(folder, "/" AGENT_PREFIX, id, SUFFIX, NULL),
				g_strdup(id), g_strdup(agent ? agent : "") };
	return g_memdup2(&file, sizeof(file));
}

/* The sorted paths of the entries of `folder` whose names end with `suffix`. */
static GPtrArray *list_paths(Source *source, const char *folder, const char *suffix)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	const SourceFile *found = source_find(source, folder);
	if (found->type != SOURCE_FOLDER)
		return paths;
	g_autoptr(Listing) listing = source_list(source, found);
	for (guint i = 0; i < listing->entries->len; i++) {
		const char *name = g_array_index(listing->entries, ListingEntry, i).name;
		if (g_str_has_suffix(name, suffix))
			g_ptr_array_add(paths, path_join(folder, name));
	}
	paths_sort(paths);
	return paths;
}

GPtrArray *transcripts_list(Source *source, const LaunchOptions *options)
{
	const char *chosen = g_environ_getenv(options->environment, CONFIG_DIR_VARIABLE);
	g_autofree char *user_dir = chosen && *chosen ? path_resolve(options->launch_dir, chosen)
						      : path_join(options->home, DOT_CLAUDE);
	g_autofree char *top = path_join(user_dir, "projects");
	g_autoptr(GPtrArray) projects = list_paths(source, top, "");
	GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)transcript_file_free);
	for (guint i = 0; i < projects->len; i++) {
		g_autoptr(GPtrArray) paths = list_paths(source, projects->pdata[i], SUFFIX);
		for (guint j = 0; j < paths->len; j++)
			if (!g_str_has_prefix(path_name(paths->pdata[j]), AGENT_PREFIX))
				g_ptr_array_add(files, transcripts_describe(paths->pdata[j]));
	}
	return files;
}

/* `stem` is the path of a subagent's transcript without its suffix. NULL if nothing says. */
static char *read_agent_type(Source *source, const char *stem)
{
	static const SourceReader reader = SOURCE_BYTES_READER(META_MAX_BYTES);
	static const JsonField fields[] = { { .key = { "agentType", sizeof("agentType") - 1 } },
					    { .offset = 0 } };
	g_autofree char *path = g_strconcat(stem, ".meta.json", NULL);
	const SourceFile *found = source_find(source, path);
	GBytes *bytes =
		found->type == SOURCE_FILE ? source_load(source, found, &reader, NULL) : NULL;
	Span type = { 0 };
	return bytes && json_pick(text_span(bytes), fields, &type) ? json_raw_string(type) : NULL;
}

GPtrArray *transcripts_list_subagents(Source *source, const TranscriptFile *main)
{
	g_autofree char *folder = subagents_folder(main);
	g_autoptr(GPtrArray) paths = list_paths(source, folder, SUFFIX);
	GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)transcript_file_free);
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *stem = without_suffix(paths->pdata[i]);
		if (!g_str_has_prefix(path_name(stem), AGENT_PREFIX))
			continue;
		g_autofree char *agent = read_agent_type(source, stem);
		const char *id = path_name(stem) + strlen(AGENT_PREFIX);
		g_ptr_array_add(files, transcripts_subagent(main, id, agent));
	}
	return files;
}

/* The length of the part of `folder` that is a worktree of the client's; or 0. */
static size_t worktree_length(const char *folder)
{
	const char *found = g_strrstr(folder, WORKTREES);
	if (!found)
		return 0;
	const char *name = found + strlen(WORKTREES);
	return name + strcspn(name, "/") - folder;
}

char *transcripts_launch_folder(const TranscriptFile *file, const char *current)
{
	g_autoptr(GPtrArray) chain = path_chain(current);
	for (guint i = chain->len; i-- > 0;) {
		const char *folder = chain->pdata[i];
		g_autofree char *slug = memory_slug_of(folder);
		g_autofree char *part = g_strconcat("/projects/", slug, "/", NULL);
		if (strstr(file->path, part) || worktree_length(folder) == strlen(folder))
			return g_strdup(folder);
	}
	return g_strdup(current);
}

char *transcripts_original_path(const char *path)
{
	size_t length = worktree_length(path);
	if (!length)
		return NULL;
	g_autofree char *checkout = g_strndup(path, g_strrstr(path, WORKTREES) - path);
	g_autofree char *original = g_strconcat(checkout, path + length, NULL);
	return path_resolve("/", original);
}
