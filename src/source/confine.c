/* Confines a source to what every clone of a repository shares. */
#include "ctxfs/path.h"
#include "file_list.h"
#include "node.h"

#include <string.h>

static void *keep_bytes(GBytes *bytes)
{
	return g_bytes_ref(bytes);
}

static const SourceReader bytes_reader = { 4 << 20, keep_bytes, (GDestroyNotify)g_bytes_unref };

bool source_confine(Source *source, const char *repository, GError **error)
{
	source->confined_to = g_strdup(repository);
	FileList *files = source_files(source, repository, error);
	if (files && source->watcher) /* git's index is not watched yet */
		files->generation = 0;
	return files != NULL;
}

bool confinement_admits(const Source *source, const char *path)
{
	return path_below(source->confined_to, path) || path_below(path, source->confined_to);
}

static void note_text(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	const SourceFile *file = source_find_any(source, path);
	if (file->type == SOURCE_FILE)
		source_load(source, file, &bytes_reader, NULL);
}

/* Git reads these, not the source, but a change of one can change whether `path` is ignored. */
static void note_ignore_files(Source *source, const char *path)
{
	g_auto(GitPlace) place = git_locate(source, source->confined_to);
	if (!place.git_dir)
		return;
	g_autofree char *index = path_join(place.git_dir, "index");
	source_find_any(source, index);
	note_text(source, place.common_dir, "info/exclude");

	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i + 1 < chain->len; i++)
		if (path_below(source->confined_to, chain->pdata[i]))
			note_text(source, chain->pdata[i], ".gitignore");
}

/* Until an untracked `path` was first asked about, nothing may have watched it or its ignore files.
 */
static void expire_older_list(Source *source, const char *path, const char *relative)
{
	Node *node = node_at(source, path);
	FileList *files = source->files;
	if (!node || node->judged_in == source->generation)
		return;
	node->judged_in = source->generation;
	const RepoFile *file = file_list_find(files, relative);
	if (files->refresh != source->refreshes && !(file && file->object))
		files->generation = 0;
}

bool source_hides(Source *source, const char *path)
{
	if (!source->confined_to)
		return false;
	const char *relative = path_below(source->confined_to, path);
	if (!relative || strstr(path_name(path), ".local."))
		return true;
	if (source->watcher) {
		note_ignore_files(source, path);
		expire_older_list(source, path, relative);
	}
	FileList *files = source_files(source, source->confined_to, NULL);
	return !files || !file_list_find(files, relative);
}
