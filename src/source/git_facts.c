/* What git says of single paths. Git reads its own files, so a live source is told of them here. */
#include "ctxfs/base/path.h"
#include "file_list.h"
#include "node.h"

static void *keep_bytes(GBytes *bytes)
{
	return g_bytes_ref(bytes);
}

static const SourceReader bytes_reader = { 4 << 20, keep_bytes, (GDestroyNotify)g_bytes_unref };

static void note_text(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	const SourceFile *file = source_find_any(source, path);
	if (file->type == SOURCE_FILE)
		source_load(source, file, &bytes_reader, NULL);
}

void git_note_inputs(Source *source, const GitLayout *place, const char *path)
{
	if (!source->watcher || !place->git_dir)
		return;
	g_autofree char *index = path_join(place->git_dir, "index");
	source_find_any(source, index);
	note_text(source, place->common_dir, "info/exclude");

	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i + 1 < chain->len; i++)
		if (path_below(place->work_tree, chain->pdata[i]))
			note_text(source, chain->pdata[i], ".gitignore");
}

/* Whether `git COMMAND OPTION -- PATH` succeeds. */
static bool ask(Source *source, const char *command, const char *option, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_auto(GitLayout) place = git_layout_find(source, folder);
	if (!place.git_dir)
		return false;
	git_note_inputs(source, &place, path);
	g_autoptr(GBytes) output =
		git_run(place.work_tree, GIT_ARGUMENTS(command, option, "--", path), NULL);
	return output != NULL;
}

bool source_git_ignores(Source *source, const char *path)
{
	return ask(source, "check-ignore", "-q", path);
}

bool source_git_tracks(Source *source, const char *path)
{
	return ask(source, "ls-files", "--error-unmatch", path);
}
