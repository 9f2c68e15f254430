#include "diff_grouping.h"

#include <string.h>

typedef struct {
	const Context *before, *after;
	DiffGroup *group; /* NULL if they have the same layers */
} Pair;

struct Grouping {
	Diff *diff;
	GHashTable *pairs[2];    /* of Pair: for paths that stay, and for those that move */
	GHashTable *changes;     /* by their description */
	GHashTable *groups;      /* by their change and costs */
	GHashTable *compared[2]; /* a Content before -> one after: that differ, and that do not */
};

/* Git may check a file out with other line ends than it has stored. */
static bool same_but_for_line_ends(Span one, Span other)
{
	size_t i = 0, j = 0;
	for (;; i++, j++) {
		i += i < one.length && one.data[i] == '\r';
		j += j < other.length && other.data[j] == '\r';
		if (i == one.length || j == other.length || one.data[i] != other.data[j])
			return i == one.length && j == other.length;
	}
}

static bool is_same_layer(Grouping *grouping, const Decision *before, const Decision *after)
{
	if (before->phase != after->phase)
		return false;
	for (int is_same = 0; is_same <= 1; is_same++)
		if (g_hash_table_lookup(grouping->compared[is_same], before->content) ==
		    after->content)
			return is_same;
	bool is_same =
		g_bytes_equal(before->content->bytes, after->content->bytes) ||
		same_but_for_line_ends(content_span(before->content), content_span(after->content));
	g_hash_table_insert(grouping->compared[is_same], before->content, after->content);
	return is_same;
}

static int by_file(const void *a, const void *b)
{
	return strcmp(((const Outcome *)a)->decision->file, ((const Outcome *)b)->decision->file);
}

static GArray *sorted_layers(const Context *context)
{
	GArray *layers = g_array_copy(context->layers);
	g_array_sort(layers, by_file);
	return layers;
}

static void change_free(void *data)
{
	Change *change = data;
	g_ptr_array_unref(change->added);
	g_ptr_array_unref(change->removed);
	g_ptr_array_unref(change->changed);
	g_ptr_array_unref(change->groups);
	g_free(change);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

static void add_layer(GPtrArray *list, GString *description, char mark, const Outcome *layer)
{
	g_ptr_array_add(list, (char *)layer->decision->file);
	g_string_append_len(g_string_append_c(description, mark), layer->decision->file,
			    (gssize)strlen(layer->decision->file) + 1);
}

/* The change from one context to the other, or NULL if there is none. */
static Change *find_change(Grouping *grouping, const Pair *pair, bool moved)
{
	g_autoptr(Change) change = g_new(Change, 1);
	*change = (Change){ g_ptr_array_new(),
			    g_ptr_array_new(),
			    g_ptr_array_new(),
			    moved,
			    g_ptr_array_new_with_free_func(g_free),
			    0 };
	g_autoptr(GString) description = g_string_new(NULL);
	g_autoptr(GArray) old = sorted_layers(pair->before);
	g_autoptr(GArray) new = sorted_layers(pair->after);
	guint next_old = 0;
	for (guint i = 0; i < new->len; i++) {
		const Outcome *is = &g_array_index(new, Outcome, i);
		while (next_old < old->len &&
		       by_file(&g_array_index(old, Outcome, next_old), is) < 0)
			add_layer(change->removed, description, '-',
				  &g_array_index(old, Outcome, next_old++));
		if (next_old == old->len || by_file(&g_array_index(old, Outcome, next_old), is) > 0)
			add_layer(change->added, description, '+', is);
		else if (!is_same_layer(grouping, g_array_index(old, Outcome, next_old++).decision,
					is->decision))
			add_layer(change->changed, description, '~', is);
	}
	while (next_old < old->len)
		add_layer(change->removed, description, '-',
			  &g_array_index(old, Outcome, next_old++));
	if (description->len == 0)
		return NULL;

	g_string_append_c(description, moved ? 'm' : 's');
	Change *known = g_hash_table_lookup(grouping->changes, description);
	if (known)
		return known;
	g_hash_table_insert(grouping->changes, g_steal_pointer(&description), change);
	g_ptr_array_add(grouping->diff->changes, change);
	return g_steal_pointer(&change);
}

static guint group_hash(const void *data)
{
	const DiffGroup *group = data;
	return g_direct_hash(group->change) ^ (guint)(group->before * 31 + group->after);
}

static gboolean group_equal(const void *a, const void *b)
{
	const DiffGroup *one = a;
	const DiffGroup *other = b;
	return one->change == other->change && one->before == other->before &&
	       one->after == other->after;
}

/* Most layers are the same on both sides, and need to be counted only on the first. */
static void pass_on_counts(const Grouping *grouping, const Context *before)
{
	for (guint i = 0; i < before->layers->len; i++) {
		const Content *content = context_layer(before, i)->content;
		Content *same = g_hash_table_lookup(grouping->compared[true], content);
		if (same)
			content_take_counts(same, content);
	}
}

static DiffGroup *find_group(Grouping *grouping, const Pair *pair, bool moved)
{
	DiffGroup wanted = { .change = find_change(grouping, pair, moved) };
	if (!wanted.change)
		return NULL;
	wanted.before = context_cost(pair->before).total;
	pass_on_counts(grouping, pair->before);
	wanted.after = context_cost(pair->after).total;
	DiffGroup *group = g_hash_table_lookup(grouping->groups, &wanted);
	if (!group) {
		group = g_memdup2(&wanted, sizeof(wanted));
		g_hash_table_add(grouping->groups, group);
		g_ptr_array_add(wanted.change->groups, group);
	}
	return group;
}

static guint pair_hash(const void *data)
{
	const Pair *pair = data;
	return g_direct_hash(pair->before) * 31 + g_direct_hash(pair->after);
}

static gboolean pair_equal(const void *a, const void *b)
{
	return ((const Pair *)a)->before == ((const Pair *)b)->before &&
	       ((const Pair *)a)->after == ((const Pair *)b)->after;
}

static void free_string(void *string)
{
	g_string_free(string, TRUE);
}

Grouping *grouping_new(Diff *diff)
{
	diff->changes = g_ptr_array_new_with_free_func(change_free);
	Grouping *grouping = g_new(Grouping, 1);
	grouping->diff = diff;
	grouping->changes = g_hash_table_new_full((GHashFunc)g_string_hash,
						  (GEqualFunc)g_string_equal, free_string, NULL);
	grouping->groups = g_hash_table_new(group_hash, group_equal);
	for (int i = 0; i < 2; i++) {
		grouping->pairs[i] = g_hash_table_new_full(pair_hash, pair_equal, g_free, NULL);
		grouping->compared[i] = g_hash_table_new(NULL, NULL);
	}
	return grouping;
}

void grouping_free(Grouping *grouping)
{
	for (int i = 0; i < 2; i++) {
		g_hash_table_unref(grouping->pairs[i]);
		g_hash_table_unref(grouping->compared[i]);
	}
	g_hash_table_unref(grouping->groups);
	g_hash_table_unref(grouping->changes);
	g_free(grouping);
}

void grouping_add(Grouping *grouping, const Context *before, const Context *after, const char *path,
		  const char *moved_from)
{
	bool moved = moved_from != NULL;
	Pair wanted = { before, after, NULL };
	const Pair *pair = g_hash_table_lookup(grouping->pairs[moved], &wanted);
	if (!pair) {
		wanted.group = find_group(grouping, &wanted, moved);
		g_hash_table_add(grouping->pairs[moved], g_memdup2(&wanted, sizeof(wanted)));
		pair = &wanted;
	}

	DiffGroup *group = pair->group;
	if (!group)
		return;
	if (is_better_example(path, group->example)) {
		group->example = path;
		group->moved_from = moved_from;
	}
	group->files++;
	group->change->files++;
	grouping->diff->files++;
}

static int most_expensive_first(const void *a, const void *b)
{
	const DiffGroup *one = *(DiffGroup *const *)a;
	const DiffGroup *other = *(DiffGroup *const *)b;
	if (one->after != other->after)
		return one->after > other->after ? -1 : 1;
	return strcmp(one->example, other->example);
}

/* Moves come first, since they are the changes that no one has asked for. */
static int widest_first(const void *a, const void *b)
{
	const Change *one = *(Change *const *)a;
	const Change *other = *(Change *const *)b;
	if (one->moved != other->moved)
		return one->moved ? -1 : 1;
	if (one->files != other->files)
		return one->files > other->files ? -1 : 1;
	return most_expensive_first(one->groups->pdata, other->groups->pdata);
}

void grouping_sort(Grouping *grouping)
{
	GPtrArray *changes = grouping->diff->changes;
	for (guint i = 0; i < changes->len; i++)
		g_ptr_array_sort(((Change *)changes->pdata[i])->groups, most_expensive_first);
	g_ptr_array_sort(changes, widest_first);
}
