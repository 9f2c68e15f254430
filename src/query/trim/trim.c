#include "ctxfs/query/trim.h"

#include "ctxfs/base/parallel.h"
#include "holdings.h"

#include <stdlib.h>
#include <string.h>

static void row_free(void *data)
{
	TrimRow *row = data;
	g_array_unref(row->departures);
	g_free(row);
}

static TokenFamily family_of(const Holdings *holdings)
{
	return resolver_launch(holdings->resolver)->launch->model.family;
}

static TrimState state_of(const Holdings *holdings, const char *file)
{
	const TrimState *held = g_tree_lookup(holdings->files, file);
	if (!held)
		return (TrimState){ 0 };
	const Decision *decision = held->decision;
	Content *content =
		kind_is_layer(decision->kind) ? decision->content : decision->document->content;
	return (TrimState){ decision, content ? content_tokens(content, family_of(holdings)) : 0,
			    held->files };
}

static TrimRow *row_of(Trim *trim, GHashTable *rows, const char *file)
{
	TrimRow *row = g_hash_table_lookup(rows, file);
	if (row)
		return row;
	row = g_new(TrimRow, 1);
	*row = (TrimRow){ file, state_of(trim->holdings[SIDE_BEFORE], file),
			  state_of(trim->holdings[SIDE_AFTER], file),
			  .departures = g_array_new(FALSE, FALSE, sizeof(Departure)) };
	g_hash_table_insert(rows, (char *)file, row);
	g_ptr_array_add(trim->rows, row);
	return row;
}

static void add_layers(Trim *trim, GHashTable *rows, const Change *change)
{
	for (guint i = 0; i < change->added->len; i++)
		row_of(trim, rows, change->added->pdata[i])->gained += change->files;
	for (guint i = 0; i < change->removed->len; i++)
		row_of(trim, rows, change->removed->pdata[i])->lost += change->files;
	for (guint i = 0; i < change->changed->len; i++)
		row_of(trim, rows, change->changed->pdata[i]);
}

static const Decision *decision_at(GTreeNode *node)
{
	return ((const TrimState *)g_tree_node_value(node))->decision;
}

/* The document that `holdings` has under the name of `decision`, or NULL. */
static const Document *document_in(const Holdings *holdings, const Decision *decision)
{
	const TrimState *there = g_tree_lookup(holdings->files, decision->file);
	return there ? there->decision->document : NULL;
}

static void follow_paragraphs(Trim *trim, GHashTable *rows)
{
	const Holdings *before = trim->holdings[SIDE_BEFORE], *after = trim->holdings[SIDE_AFTER];
	g_autoptr(Destinations) destinations = destinations_new();
	for (GTreeNode *at = g_tree_node_first(after->files); at; at = g_tree_node_next(at))
		if (decision_at(at)->document) /* an index is no file */
			destinations_add(destinations, decision_at(at),
					 document_in(before, decision_at(at)));

	for (GTreeNode *at = g_tree_node_first(before->files); at; at = g_tree_node_next(at)) {
		const Decision *was = decision_at(at);
		const Document *is = document_in(after, was);
		const Decision *layer = was->code == DECISION_INLINED ? decision_origin(was) : was;
		/* A layer that went with all of its paths is no loss to any path. */
		if (!was->document || (is && g_bytes_equal(is->text, was->document->text)) ||
		    (kind_is_layer(was->kind) && !g_hash_table_contains(rows, layer->file)))
			continue;
		g_autoptr(GArray) left = destinations_follow(destinations, was, family_of(before));
		if (left->len > 0)
			g_array_append_vals(row_of(trim, rows, was->file)->departures, left->data,
					    left->len);
	}
}

static void find_undescribed(Trim *trim)
{
	const Holdings *before = trim->holdings[SIDE_BEFORE], *after = trim->holdings[SIDE_AFTER];
	for (GTreeNode *at = g_tree_node_first(after->files); at; at = g_tree_node_next(at)) {
		Extra *is = g_hash_table_lookup(after->listing, g_tree_node_key(at));
		const Extra *was = g_hash_table_lookup(before->listing, g_tree_node_key(at));
		if (is && extra_is_name_only(is) && !(was && extra_is_name_only(was)))
			g_ptr_array_add(trim->undescribed, is);
	}
}

/* How much the cost of all paths together changes, or would if paths did not come and go. */
static size_t weight_of(const TrimRow *row)
{
	size_t kept = row->after.files - MIN(row->gained, row->after.files);
	return row->gained * row->after.tokens + row->lost * row->before.tokens +
	       kept * labs((long)row->after.tokens - (long)row->before.tokens);
}

static int heaviest_first(const void *a, const void *b)
{
	const TrimRow *one = *(TrimRow *const *)a;
	const TrimRow *other = *(TrimRow *const *)b;
	if (weight_of(one) != weight_of(other))
		return weight_of(one) > weight_of(other) ? -1 : 1;
	return strcmp(one->file, other->file);
}

/* The work on one side, which has a source of its own. */
typedef struct {
	const DiffSide *side;
	GHashTable *uses;
	Holdings **holdings;
	GError *error;
} SideJob;

static void find_holdings(void *data)
{
	SideJob *job = data;
	*job->holdings = holdings_new(job->side, job->uses, &job->error);
}

Trim *trim_new(const Diff *diff, const DiffSide *before, const DiffSide *after, GError **error)
{
	g_autoptr(Trim) trim = g_new0(Trim, 1);
	trim->rows = g_ptr_array_new_with_free_func(row_free);
	trim->undescribed = g_ptr_array_new();
	SideJob old = { before, diff->uses[SIDE_BEFORE], &trim->holdings[SIDE_BEFORE], NULL };
	SideJob new = { after, diff->uses[SIDE_AFTER], &trim->holdings[SIDE_AFTER], NULL };
	parallel_run(find_holdings, &old, find_holdings, &new);
	if (!parallel_pass_error(error, old.error, new.error))
		return NULL;
	trim->is_partial = (*old.holdings)->gaps.unknown || (*new.holdings)->gaps.unknown;

	g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < diff->changes->len; i++)
		add_layers(trim, rows, diff->changes->pdata[i]);
	follow_paragraphs(trim, rows);
	if (!trim->is_partial)
		find_undescribed(trim);
	g_ptr_array_sort(trim->rows, heaviest_first);
	return g_steal_pointer(&trim);
}

void trim_free(Trim *trim)
{
	g_ptr_array_unref(trim->rows);
	g_ptr_array_unref(trim->undescribed);
	g_clear_pointer(&trim->holdings[SIDE_BEFORE], holdings_free);
	g_clear_pointer(&trim->holdings[SIDE_AFTER], holdings_free);
	g_free(trim);
}

bool trim_row_is_layer(const TrimRow *row)
{
	return (row->before.decision && kind_is_layer(row->before.decision->kind)) ||
	       (row->after.decision && kind_is_layer(row->after.decision->kind));
}
