#include "baseline_index.h"

#include "ctxfs/base/path.h"
#include "ctxfs/query/layer_set.h"

#include <string.h>

/* One line. */
typedef struct Share Share;
struct Share {
	const BaselineLayer *layer;
	const char *folder;
	size_t folder_length;
	PatternList *paths;
	Share *next; /* of the same folder */

	/* Today's rule with the same folder and patterns, and the last plan that had it; or NULL.
	 */
	const Decision *rule;
	const Plan *plan;
};

/* A line that may apply to the files of a folder. */
typedef struct {
	const Share *share;
	bool takes_all;
} Candidate;

/* One folder on the way to the last path. */
typedef struct {
	size_t length; /* of its name, with the slash */
	guint first;   /* of its candidates, which end where those of the next level start */
} Level;

struct BaselineIndex {
	GPtrArray *shares;
	GHashTable *by_folder; /* -> its first Share */
	GHashTable *by_file;   /* -> its last Share with patterns */
	const Plan *plan;      /* of the last path */
	GString *folder;       /* of the last path */
	GArray *levels, *candidates;
};

static void share_free(void *data)
{
	pattern_list_free(((Share *)data)->paths);
	g_free(data);
}

BaselineIndex *baseline_index_new(void)
{
	BaselineIndex *index = g_new(BaselineIndex, 1);
	*index = (BaselineIndex){ g_ptr_array_new_with_free_func(share_free),
				  g_hash_table_new(g_str_hash, g_str_equal),
				  g_hash_table_new(g_str_hash, g_str_equal),
				  NULL,
				  g_string_new(NULL),
				  g_array_new(FALSE, FALSE, sizeof(Level)),
				  g_array_new(FALSE, FALSE, sizeof(Candidate)) };
	return index;
}

void baseline_index_free(BaselineIndex *index)
{
	g_ptr_array_unref(index->shares);
	g_hash_table_unref(index->by_folder);
	g_hash_table_unref(index->by_file);
	g_string_free(index->folder, TRUE);
	g_array_unref(index->levels);
	g_array_unref(index->candidates);
	g_free(index);
}

void baseline_index_add(BaselineIndex *index, const BaselineLayer *layer, const char *folder,
			PatternList *paths)
{
	Share *share = g_new(Share, 1);
	*share = (Share){ layer, folder, strlen(folder), paths,
			  .next = g_hash_table_lookup(index->by_folder, folder) };
	g_ptr_array_add(index->shares, share);
	g_hash_table_insert(index->by_folder, (char *)folder, share);
	if (paths)
		g_hash_table_insert(index->by_file, (char *)layer->file, share);
}

static const Level *deepest(const BaselineIndex *index)
{
	return &g_array_index(index->levels, Level, index->levels->len - 1);
}

/* Adds a level for the index's `folder`, with the lines of that folder itself. */
static void add_level(BaselineIndex *index, guint first)
{
	const Share *share = g_hash_table_lookup(index->by_folder, index->folder->str);
	for (; share; share = share->next)
		g_array_append_vals(index->candidates, &(Candidate){ share, !share->paths }, 1);
	g_array_append_vals(index->levels, &(Level){ index->folder->len, first }, 1);
}

/* Goes down into the folder `name`, with the candidates that can still match there. */
static void descend(BaselineIndex *index, const char *name, size_t length)
{
	g_string_append_len(index->folder, name, (gssize)length);
	guint end = index->candidates->len;
	for (guint i = deepest(index)->first; i < end; i++) {
		Candidate candidate = g_array_index(index->candidates, Candidate, i);
		const PatternList *paths = candidate.share->paths;
		const char *relative = index->folder->str + candidate.share->folder_length;
		candidate.takes_all =
			candidate.takes_all || pattern_list_match_folder(paths, relative);
		if (candidate.takes_all || pattern_list_may_match_below(paths, relative))
			g_array_append_val(index->candidates, candidate);
	}
	g_string_append_c(index->folder, '/');
	add_level(index, end);
}

static void go_to_folder_of(BaselineIndex *index, const char *path)
{
	if (index->levels->len == 0)
		add_level(index, 0);
	while (strncmp(index->folder->str, path, index->folder->len) != 0) {
		g_array_set_size(index->candidates, deepest(index)->first);
		g_array_set_size(index->levels, index->levels->len - 1);
		g_string_truncate(index->folder, deepest(index)->length);
	}
	for (const char *slash; (slash = strchr(path + index->folder->len, '/'));)
		descend(index, path + index->folder->len, slash - path - index->folder->len);
}

static bool is_same_scope(const Share *share, const Decision *rule, const char *repository)
{
	const Decision *known = share->rule;
	if (known && known->base == rule->base && known->document == rule->document)
		return true;
	const char *base = path_below(repository, rule->base);
	g_autofree char *folder = base ? g_strconcat(base, *base ? "/" : "", NULL) : NULL;
	return g_strcmp0(folder, share->folder) == 0 &&
	       pattern_lists_equal(share->paths, rule->document->paths);
}

/* Most rules are as they were, and the resolver has matched the path against those already. */
static void pair_with_rules(BaselineIndex *index, const Context *today)
{
	const LaunchOptions *options = today->launch->options;
	const Plan *plan = index->plan = today->key.plan;
	for (guint i = 0; i < plan->decisions->len; i++) {
		const Decision *rule = plan->decisions->pdata[i];
		Share *share = rule->base
				       ? g_hash_table_lookup(index->by_file,
							     display_relative(options, rule->file))
				       : NULL;
		if (share && is_same_scope(share, rule, options->repository)) {
			share->rule = rule;
			share->plan = plan;
		}
	}
}

static bool share_matches(const Share *share, const char *path, const Context *today)
{
	if (!today || share->plan != today->key.plan) {
		const char *relative = path + share->folder_length;
		return pattern_list_match_file(share->paths, relative, strlen(relative));
	}
	for (guint i = 0; i < today->key.matches->len; i++)
		if (g_array_index(today->key.matches, Match, i).decision == share->rule)
			return true;
	return false;
}

void baseline_index_find(BaselineIndex *index, const char *path, const Context *today,
			 GPtrArray *layers)
{
	go_to_folder_of(index, path);
	if (today && today->key.plan != index->plan)
		pair_with_rules(index, today);
	for (guint i = deepest(index)->first; i < index->candidates->len; i++) {
		const Candidate *candidate = &g_array_index(index->candidates, Candidate, i);
		const Share *share = candidate->share;
		if (!candidate->takes_all && !share_matches(share, path, today))
			continue;
		bool is_repeat =
			share->layer->lines > 1 && g_ptr_array_find(layers, share->layer, NULL);
		if (!is_repeat && strcmp(share->layer->file, path) != 0)
			g_ptr_array_add(layers, (void *)share->layer);
	}
}
