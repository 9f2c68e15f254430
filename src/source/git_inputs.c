#include "git_inputs.h"

#include "ctxfs/base/path.h"
#include "ctxfs/git/config.h"

#include <string.h>

#define MAX_CONFIG_BYTES (4 << 20)

/* Each round can only find the includes of files that changed during the round before. */
#define MAX_ROUNDS 4

/* The files that git's configuration for one work tree is made of. */
typedef struct {
	GPtrArray *files; /* outside the git directory */
	char *digests;    /* of their content, when git was asked for them; NULL if it has failed */
} ConfigFiles;

static void config_files_free(void *data)
{
	ConfigFiles *config = data;
	g_ptr_array_unref(config->files);
	g_free(config->digests);
	g_free(config);
}

static void *make_digest(GBytes *bytes)
{
	return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes);
}

static const SourceReader digest_reader = { MAX_CONFIG_BYTES, make_digest, .unref = g_free };

/* Returns a digest of the file's content, which belongs to the source; "-" if there is none. */
static const char *watch_file(Source *source, const char *path)
{
	const SourceFile *file = source_find_any(source, path);
	const char *digest =
		file->type == SOURCE_FILE ? source_load(source, file, &digest_reader, NULL) : NULL;
	return digest ? digest : "-";
}

static const char *watch_in(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	return watch_file(source, path);
}

static char *watch_config_files(Source *source, const GitLayout *layout, const ConfigFiles *config)
{
	GString *digests = g_string_new(NULL);
	g_string_append(digests, watch_in(source, layout->common_dir, "config"));
	g_string_append(digests, watch_in(source, layout->git_dir, "config.worktree"));
	/* An include may depend on the branch. */
	g_string_append(digests, watch_in(source, layout->git_dir, "HEAD"));
	for (guint i = 0; i < config->files->len; i++)
		g_string_append(digests, watch_file(source, config->files->pdata[i]));
	return g_string_free(digests, FALSE);
}

static bool config_can_be_read(G_GNUC_UNUSED Source *source, Node *work_tree)
{
	g_autoptr(GPtrArray) files = git_find_config_files(work_tree->file.path, NULL);
	return files != NULL;
}

static ConfigFiles *config_files_of(Source *source, const char *work_tree)
{
	if (!source->git_config)
		source->git_config =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, config_files_free);
	ConfigFiles *config = g_hash_table_lookup(source->git_config, work_tree);
	if (!config) {
		config = g_new0(ConfigFiles, 1);
		config->files = g_ptr_array_new();
		g_hash_table_insert(source->git_config, g_strdup(work_tree), config);
	}
	return config;
}

/* Git is asked for the files again only when one of them has changed. */
static void watch_config(Source *source, const GitLayout *layout)
{
	ConfigFiles *config = config_files_of(source, layout->work_tree);
	for (int round = 0; round < MAX_ROUNDS; round++) {
		g_autofree char *digests = watch_config_files(source, layout, config);
		if (g_strcmp0(digests, config->digests) == 0)
			return;
		g_clear_pointer(&config->digests, g_free);
		g_autoptr(GError) error = NULL;
		GPtrArray *files = git_find_config_files(layout->work_tree, &error);
		if (!files) {
			git_inputs_record_failure(source, layout->work_tree, error,
						  config_can_be_read);
			return;
		}
		g_ptr_array_unref(config->files);
		config->files = files;
		config->digests = g_steal_pointer(&digests);
	}
}

void git_inputs_watch(Source *source, const GitLayout *layout, const char *path)
{
	if (!source->watcher || !layout->git_dir)
		return;
	g_autofree char *index = path_join(layout->git_dir, "index");
	source_find_any(source, index);
	watch_in(source, layout->common_dir, "info/exclude");
	watch_config(source, layout);

	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i + 1 < chain->len; i++)
		if (path_below(layout->work_tree, chain->pdata[i]))
			watch_in(source, chain->pdata[i], ".gitignore");
}

void git_inputs_record_failure(Source *source, const char *path, const GError *error, Retry retry)
{
	if (!source->git_failure)
		source->git_failure = g_error_copy(error);
	Node *node = node_at(source, source_find_any(source, path)->path);
	node_record_failure(source, node, retry);
}
