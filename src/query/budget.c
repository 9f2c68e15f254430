/* Groups a repository's paths by their layers, and holds each against the gate. */
#include "ctxfs/query/budget.h"

#include <string.h>

typedef struct {
	Budget *budget;
	GHashTable *by_context;
	GHashTable *by_layers; /* contexts can differ in no more than their reasons */
} Tally;

static guint layers_hash(const void *data)
{
	const Context *context = data;
	guint hash = 0;
	for (guint i = 0; i < context->layers->len; i++)
		hash = hash * 1000003 + g_direct_hash(context_layer(context, i)->file);
	return hash + (guint)context->key.loss.kept_bytes;
}

/* A client may cut a layer at another place for each path, so its name does not tell its cost. */
static bool is_same_layer(const Decision *one, const Decision *other)
{
	return one->file == other->file &&
	       (one->content == other->content ||
		content_span(one->content).length == content_span(other->content).length);
}

static gboolean layers_equal(const void *a, const void *b)
{
	const Context *one = a;
	const Context *other = b;
	if (one->layers->len != other->layers->len)
		return FALSE;
	for (guint i = 0; i < one->layers->len; i++)
		if (!is_same_layer(context_layer(one, i), context_layer(other, i)))
			return FALSE;
	return TRUE;
}

static BudgetGroup *group_of(Tally *tally, const Context *context)
{
	BudgetGroup *group = g_hash_table_lookup(tally->by_context, context);
	if (group)
		return group;
	group = g_hash_table_lookup(tally->by_layers, context);
	if (!group) {
		group = g_new(BudgetGroup, 1);
		*group = (BudgetGroup){ .context = context, .cost = context_cost(context) };
		g_hash_table_insert(tally->by_layers, (void *)context, group);
		g_ptr_array_add(tally->budget->groups, group);
	}
	g_hash_table_insert(tally->by_context, (void *)context, group);
	return group;
}

bool gate_is_set(const Gate *gate)
{
	return gate->has_max || gate->baseline || gate->configuration;
}

/* What `max` and the baseline allow a path. `entry` is NULL without a baseline. */
static size_t allowed_by_options(const Gate *gate, const BaselineEntry *entry)
{
	if (!entry)
		return gate->has_max ? gate->max : SIZE_MAX;
	return gate->has_max ? MAX(gate->max, entry->tokens) : entry->tokens;
}

static const BaselineEntry *find_entry(const Gate *gate, const char *path)
{
	return gate->baseline ? baseline_find(gate->baseline, path) : NULL;
}

static size_t allowed_by_configuration(const Gate *gate, const char *path)
{
	return gate->configuration ? configuration_max(gate->configuration, path) : SIZE_MAX;
}

size_t gate_allows(const Gate *gate, const char *path)
{
	size_t allowed = allowed_by_options(gate, find_entry(gate, path));
	size_t max = allowed_by_configuration(gate, path);
	return MIN(allowed, max);
}

static void hold_against_gate(Budget *budget, BudgetGroup *group, const char *path,
			      const Context *context)
{
	const Gate *gate = &budget->gate;
	const BaselineEntry *entry = find_entry(gate, path);
	size_t allowed = allowed_by_options(gate, entry);
	if (entry)
		drift_add(budget->drift,
			  (DriftPath){ path, context, entry, group, group->cost.total > allowed });
	size_t max = allowed_by_configuration(gate, path);
	budget->is_over_configured_max |= group->cost.total > max;
	allowed = MIN(allowed, max);
	if (group->cost.total <= allowed)
		return;
	if (group->files_over == 0 || allowed < group->allowed) {
		group->example_over = path;
		group->allowed = allowed;
	}
	group->files_over++;
	budget->files_over++;
}

static void visit(const char *path, const Context *context, void *data)
{
	Tally *tally = data;
	Budget *budget = tally->budget;
	BudgetGroup *group = group_of(tally, context);
	if (is_better_example(path, group->example))
		group->example = path;
	group->files++;
	budget->files++;
	if (gate_is_set(&budget->gate))
		hold_against_gate(budget, group, path, context);
}

static int most_expensive_first(const void *a, const void *b)
{
	const BudgetGroup *one = *(BudgetGroup *const *)a;
	const BudgetGroup *other = *(BudgetGroup *const *)b;
	if (one->cost.total != other->cost.total)
		return one->cost.total > other->cost.total ? -1 : 1;
	return strcmp(one->example, other->example);
}

Budget *budget_new(const Survey *survey, Gate gate, GError **error)
{
	g_autoptr(Budget) budget = g_new0(Budget, 1);
	budget->launch = resolver_launch(survey->resolver);
	budget->gate = gate;
	budget->groups = g_ptr_array_new_with_free_func(g_free);
	budget->grown = g_ptr_array_new();
	budget->lost = g_ptr_array_new();
	budget->drift = gate.baseline ? drift_new(survey, gate.baseline) : NULL;
	g_autoptr(GHashTable) by_context = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) by_layers = g_hash_table_new(layers_hash, layers_equal);
	if (!survey_run(survey, visit, &(Tally){ budget, by_context, by_layers }, error))
		return NULL;
	g_ptr_array_sort(budget->groups, most_expensive_first);
	if (budget->drift)
		drift_finish(budget->drift, budget->grown, budget->lost);
	return g_steal_pointer(&budget);
}

void budget_free(Budget *budget)
{
	g_ptr_array_unref(budget->groups);
	g_ptr_array_unref(budget->grown);
	g_ptr_array_unref(budget->lost);
	g_clear_pointer(&budget->drift, drift_free);
	g_free(budget);
}

bool budget_fails(const Budget *budget)
{
	return budget->files_over > 0 || (budget->gate.keeps_reach && budget->lost->len > 0);
}

static int most_used_first(const void *a, const void *b)
{
	const LayerUse *one = a;
	const LayerUse *other = b;
	if (one->total != other->total)
		return one->total > other->total ? -1 : 1;
	return strcmp(one->decision->file, other->decision->file);
}

/* The uses by the first `groups`, of the layers that load in `earliest` or later. */
static GArray *find_uses(const Budget *budget, guint groups, Phase earliest)
{
	GArray *uses = g_array_new(FALSE, FALSE, sizeof(LayerUse));
	g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* file -> index + 1 */
	for (guint i = 0; i < groups; i++) {
		const BudgetGroup *group = budget->groups->pdata[i];
		for (guint j = 0; j < group->context->layers->len; j++) {
			const Decision *layer = context_layer(group->context, j);
			if (layer->phase < earliest)
				continue;
			guint position =
				GPOINTER_TO_UINT(g_hash_table_lookup(positions, layer->file));
			if (!position) {
				LayerUse use = { .decision = layer };
				position = g_array_append_val(uses, use)->len;
				g_hash_table_insert(positions, (char *)layer->file,
						    GUINT_TO_POINTER(position));
			}
			LayerUse *use = &g_array_index(uses, LayerUse, position - 1);
			size_t tokens = context_tokens_of(group->context, layer);
			use->tokens = MAX(use->tokens, tokens);
			if (use->last_group != group) /* it may be sent twice */
				use->files += group->files;
			use->last_group = group;
			use->total += tokens * group->files;
		}
	}
	g_array_sort(uses, most_used_first);
	return uses;
}

GArray *budget_layer_uses(const Budget *budget)
{
	return find_uses(budget, budget->groups->len, PHASE_LAUNCH);
}

BudgetPeak budget_peak(const Budget *budget)
{
	BudgetGroup *const *groups = (BudgetGroup **)budget->groups->pdata;
	BudgetPeak peak = { 0 };
	guint count = 0;
	for (; count < budget->groups->len &&
	       groups[count]->cost.total * 10 >= groups[0]->cost.total * 9;
	     count++) {
		peak.files += groups[count]->files;
		peak.least = groups[count]->cost.total;
	}
	peak.uses = find_uses(budget, count, PHASE_ACCESS);
	return peak;
}
