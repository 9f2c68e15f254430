#include "baseline_index.h"

#include "ctxfs/syntax/pattern_index.h"

#include <string.h>

/* One line. */
typedef struct Share Share;
struct Share {
	const BaselineLayer *layer;
	PatternList *paths;
	Share *next; /* of the same folder */
	guint place; /* among the lines on the way to the last path */
};

/* One folder on the way to the last path. */
typedef struct {
	size_t length;          /* of its name, with the slash */
	guint unscoped, scoped; /* how many such lines the folders above it have */
	PatternFolder *patterns;
} Level;

struct BaselineIndex {
	GPtrArray *shares;
	GHashTable *by_folder; /* -> its first Share */

	/* The way to the last path. */
	GString *path; /* from a slash that stands for the repository */
	GArray *levels;
	GPtrArray *unscoped, *scoped; /* of Share */
	GArray *lists;                /* the BasedList of each of `scoped` */
};

static void share_free(void *data)
{
	pattern_list_free(((Share *)data)->paths);
	g_free(data);
}

static void level_clear(void *data)
{
	pattern_folder_free(((Level *)data)->patterns);
}

BaselineIndex *baseline_index_new(void)
{
	BaselineIndex *index = g_new(BaselineIndex, 1);
	*index = (BaselineIndex){
		.shares = g_ptr_array_new_with_free_func(share_free),
		.by_folder = g_hash_table_new(g_str_hash, g_str_equal),
		.path = g_string_new(NULL),
		.levels = g_array_new(FALSE, FALSE, sizeof(Level)),
		.unscoped = g_ptr_array_new(),
		.scoped = g_ptr_array_new(),
		.lists = g_array_new(FALSE, FALSE, sizeof(BasedList)),
	};
	g_array_set_clear_func(index->levels, level_clear);
	return index;
}

void baseline_index_free(BaselineIndex *index)
{
	g_array_unref(index->lists);
	g_ptr_array_unref(index->scoped);
	g_ptr_array_unref(index->unscoped);
	g_array_unref(index->levels);
	g_string_free(index->path, TRUE);
	g_hash_table_unref(index->by_folder);
	g_ptr_array_unref(index->shares);
	g_free(index);
}

void baseline_index_add(BaselineIndex *index, const BaselineLayer *layer, const char *folder,
			PatternList *paths)
{
	Share *share = g_new(Share, 1);
	*share = (Share){ layer, paths, .next = g_hash_table_lookup(index->by_folder, folder) };
	g_ptr_array_add(index->shares, share);
	g_hash_table_insert(index->by_folder, (char *)folder, share);
}

static const Level *deepest(const BaselineIndex *index)
{
	return &g_array_index(index->levels, Level, index->levels->len - 1);
}

/* Goes down into the folder `name`, which is empty for the root, and takes up its lines. */
static void descend(BaselineIndex *index, const char *name, size_t length)
{
	GString *path =
		g_string_append_c(g_string_append_len(index->path, name, (gssize)length), '/');
	Level level = { path->len - 1, index->unscoped->len, index->scoped->len, NULL };
	for (Share *share = g_hash_table_lookup(index->by_folder, path->str + 1); share;
	     share = share->next) {
		share->place = index->unscoped->len + index->scoped->len;
		g_ptr_array_add(share->paths ? index->scoped : index->unscoped, share);
		if (share->paths)
			g_array_append_vals(index->lists,
					    &(BasedList){ share->paths, level.length }, 1);
	}
	g_autofree char *folder = g_strndup(path->str, MAX(level.length, 1));
	level.patterns = index->levels->len > 0 && index->scoped->len == level.scoped
				 ? pattern_folder_enter(deepest(index)->patterns, folder)
				 : pattern_folder_new(index->lists, folder, NULL);
	g_array_append_val(index->levels, level);
}

static void ascend(BaselineIndex *index)
{
	g_ptr_array_set_size(index->unscoped, (int)deepest(index)->unscoped);
	g_ptr_array_set_size(index->scoped, (int)deepest(index)->scoped);
	g_array_set_size(index->lists, deepest(index)->scoped);
	g_array_set_size(index->levels, index->levels->len - 1);
}

static void go_to(BaselineIndex *index, const char *path)
{
	if (index->levels->len == 0)
		descend(index, "", 0);
	while (strncmp(index->path->str + 1, path, deepest(index)->length) != 0)
		ascend(index);
	g_string_truncate(index->path, deepest(index)->length + 1);
	const char *name = path + deepest(index)->length;
	for (const char *slash; (slash = strchr(name, '/')); name = slash + 1)
		descend(index, name, slash - name);
	g_string_append(index->path, name);
}

static void add_layer(GPtrArray *layers, const Share *share, const char *path)
{
	bool is_repeat = share->layer->lines > 1 && g_ptr_array_find(layers, share->layer, NULL);
	if (!is_repeat && strcmp(share->layer->file, path) != 0)
		g_ptr_array_add(layers, (void *)share->layer);
}

void baseline_index_find(BaselineIndex *index, const char *path, GPtrArray *layers)
{
	go_to(index, path);
	const GArray *hits = pattern_folder_match(deepest(index)->patterns, index->path->str);
	Share *const *unscoped = (Share **)index->unscoped->pdata;
	guint next = 0;
	for (guint i = 0; i < hits->len; i++) {
		const Share *share = index->scoped->pdata[g_array_index(hits, PatternHit, i).list];
		while (next < index->unscoped->len && unscoped[next]->place < share->place)
			add_layer(layers, unscoped[next++], path);
		add_layer(layers, share, path);
	}
	while (next < index->unscoped->len)
		add_layer(layers, unscoped[next++], path);
}
