#include "ctxfs/git/renames.h"

#include "ctxfs/base/path.h"
#include "ctxfs/git/config.h"
#include "ctxfs/git/conversions.h"

#include <string.h>
#include <unistd.h>

#define SHA1_DIGITS 40
#define RENAME_OPTIONS                                                                             \
	"-z", "-M", "--diff-filter=R", "--name-status", "--no-ext-diff", "--no-textconv",          \
		"--end-of-options"

static RenameCandidate *candidate_at(const GArray *candidates, guint index)
{
	return &g_array_index(candidates, RenameCandidate, index);
}

static void pair(RenameCandidate *removed, RenameCandidate *added)
{
	if (!removed || !added)
		return;
	removed->partner = added;
	added->partner = removed;
}

static bool has_unpaired(const GArray *candidates)
{
	for (guint i = 0; i < candidates->len; i++)
		if (!candidate_at(candidates, i)->partner)
			return true;
	return false;
}

/* Git compares objects alone here: to compare with the work tree it would run filters. */
void git_start_renames(RenameSearch *search)
{
	if (search->job || search->removed->len == 0 || search->added->len == 0)
		return;
	search->job =
		git_start(search->repository,
			  search->after ? GIT_ARGUMENTS("diff-tree", "-r", RENAME_OPTIONS,
							search->before, search->after, "--")
					: GIT_ARGUMENTS("diff-index", "--cached", RENAME_OPTIONS,
							search->before, "--"));
}

static GHashTable *index_by_path(const GArray *candidates)
{
	GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < candidates->len; i++) {
		RenameCandidate *file = candidate_at(candidates, i);
		g_hash_table_insert(index, (char *)file->path, file);
	}
	return index;
}

static bool pair_as_git_does(RenameSearch *search, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GBytes) output = git_finish(g_steal_pointer(&search->job), &failure);
	if (!output) {
		search->is_unsure = git_is_partial_clone(search->repository);
		if (!search->is_unsure)
			g_propagate_error(error, g_steal_pointer(&failure));
		return search->is_unsure;
	}
	g_autoptr(GHashTable) removed = index_by_path(search->removed);
	g_autoptr(GHashTable) added = index_by_path(search->added);
	g_autoptr(GPtrArray) records = git_split(output); /* a status, then the two paths */
	for (guint i = 0; i + 2 < records->len; i += 3)
		pair(g_hash_table_lookup(removed, records->pdata[i + 1]),
		     g_hash_table_lookup(added, records->pdata[i + 2]));
	return true;
}

/* Git's name for a link to `target`, with as many `digits`. Its own command would follow a link. */
static char *hash_link(const char *target, size_t digits)
{
	g_autoptr(GString) blob = g_string_new(NULL);
	g_string_printf(blob, "blob %zu%c%s", strlen(target), '\0', target);
	return g_compute_checksum_for_string(digits == SHA1_DIGITS ? G_CHECKSUM_SHA1
								   : G_CHECKSUM_SHA256,
					     blob->str, (gssize)blob->len);
}

/* The object of each added file, by its index. It may be NULL for one that has a partner. */
static GPtrArray *find_objects(const RenameSearch *search, GError **error)
{
	size_t digits = strlen(candidate_at(search->removed, 0)->object);
	g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
	for (guint i = 0; i < search->added->len; i++) {
		const RenameCandidate *file = candidate_at(search->added, i);
		g_ptr_array_add(objects, g_strdup(file->object));
		if (file->object || file->partner)
			continue;
		g_autofree char *path = path_join(search->repository, file->path);
		g_autofree char *target = g_file_read_link(path, NULL);
		if (target) {
			objects->pdata[i] = hash_link(target, digits);
		} else if (access(path, R_OK) == 0) {
			g_ptr_array_add(paths, (char *)file->path);
			g_array_append_val(places, i);
		}
	}
	g_auto(GStrv) hashed = paths->len ? git_hash_files(search->repository, paths, error) : NULL;
	if (paths->len && !hashed)
		return NULL;
	for (guint i = 0; i < paths->len; i++)
		objects->pdata[g_array_index(places, guint, i)] = g_strdup(hashed[i]);
	return g_steal_pointer(&objects);
}

static char *make_key(const char *object, const char *path, bool with_name)
{
	return g_strconcat(object, with_name ? path_name(path) : "", NULL);
}

/* Pairs files of equal content, and if `with_name` of equal name, in the order of their paths. */
static void pair_equal_files(RenameSearch *search, const GPtrArray *objects, bool with_name)
{
	g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)g_ptr_array_unref);
	for (guint i = search->removed->len; i-- > 0;) {
		RenameCandidate *file = candidate_at(search->removed, i);
		if (file->partner)
			continue;
		g_autofree char *key = make_key(file->object, file->path, with_name);
		GPtrArray *stack = g_hash_table_lookup(waiting, key);
		if (!stack) {
			stack = g_ptr_array_new();
			g_hash_table_insert(waiting, g_steal_pointer(&key), stack);
		}
		g_ptr_array_add(stack, file);
	}
	for (guint i = 0; i < search->added->len; i++) {
		RenameCandidate *file = candidate_at(search->added, i);
		if (file->partner || !objects->pdata[i])
			continue;
		g_autofree char *key = make_key(objects->pdata[i], file->path, with_name);
		GPtrArray *stack = g_hash_table_lookup(waiting, key);
		if (stack && stack->len)
			pair(g_ptr_array_steal_index(stack, stack->len - 1), file);
	}
}

bool git_find_renames(RenameSearch *search, GError **error)
{
	git_start_renames(search);
	if (!search->job)
		return true;
	if (!pair_as_git_does(search, error))
		return false;
	if (!has_unpaired(search->removed))
		return true;

	/* Git knows nothing of a file that was moved with plain `mv`. */
	g_autoptr(GPtrArray) objects = find_objects(search, error);
	if (!objects)
		return false;
	pair_equal_files(search, objects, true);
	pair_equal_files(search, objects, false);
	search->is_unsure &= has_unpaired(search->removed);
	return true;
}
