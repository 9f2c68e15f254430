#include "ctxfs/engine/context.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

#include <string.h>

const Guard *context_guard(const Context *context)
{
	return context->key.target == TARGET_NEW_FILE ? &context->key.edit : &context->key.read;
}

static DecisionCode code_on_access(const Context *context, const Decision *decision)
{
	const ContextKey *key = &context->key;
	if (key->outside)
		return DECISION_OUTSIDE_LAUNCH;
	if (context_guard(context)->effect == EFFECT_DENY)
		return DECISION_ACCESS_DENIED;
	if (key->self && key->self->file == decision->file && kind_is_layer(decision->kind))
		return DECISION_SELF;
	if (key->target == TARGET_NEW_FILE && decision_origin(decision)->needs_read)
		return DECISION_NOT_ON_CREATE;
	if (context->compacted &&
	    !conversation_holds(context->compacted, decision->file, STILL_HELD))
		return DECISION_COMPACTED;
	return DECISION_LOADS;
}

typedef bool (*OutcomeFilter)(const Outcome *outcome);

static void collect_launch(const GPtrArray *decisions, OutcomeFilter keep, GArray *outcomes)
{
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		Outcome outcome = { decision, decision->code, NULL };
		if (keep(&outcome))
			g_array_append_val(outcomes, outcome);
	}
}

/* `match` has no pattern for a decision that is unscoped, or that does not match. */
static void collect_one(const Context *context, Match match, OutcomeFilter keep, GArray *outcomes)
{
	const Decision *decision = match.decision;
	Outcome outcome = { decision, decision->code, match.pattern };
	if (decision->base && !outcome.pattern && decision->code != DECISION_AT_LAUNCH)
		outcome.code = DECISION_NO_MATCH;
	if (outcome.code == DECISION_LOADS && decision->phase == PHASE_ACCESS)
		outcome.code = code_on_access(context, decision);
	const Loss *loss = &context->key.loss;
	if (decision == loss->first && context->cut)
		outcome.decision = context->cut;
	else if (loss->first && decision->place >= loss->first->place &&
		 outcome.code == DECISION_LOADS)
		outcome.code = loss->code;
	if (keep(&outcome))
		g_array_append_val(outcomes, outcome);
}

/* Goes through `decisions`, which are of the plan, and through those that match, in its order. */
static void collect_with_matches(const Context *context, const GPtrArray *decisions,
				 OutcomeFilter keep, GArray *outcomes)
{
	const Match *matches = (const Match *)context->key.matches->data;
	guint count = context->key.matches->len, next = 0;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		while (next < count && matches[next].decision->place < decision->place)
			collect_one(context, matches[next++], keep, outcomes);
		if (next == count || matches[next].decision != decision)
			collect_one(context, (Match){ decision, NULL }, keep, outcomes);
	}
	while (next < count)
		collect_one(context, matches[next++], keep, outcomes);
}

/* Leaves out the plan's decisions that neither load nor are near misses, which may be thousands. */
static void collect_plan(const Context *context, OutcomeFilter keep, GArray *outcomes)
{
	collect_with_matches(context, context->key.plan->notable, keep, outcomes);
}

/* The same, after some decisions of the launch. */
static GArray *collect(const Context *context, const GPtrArray *at_launch, OutcomeFilter keep)
{
	GArray *outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
	collect_launch(at_launch, keep, outcomes);
	collect_plan(context, keep, outcomes);
	return outcomes;
}

static bool is_layer(const Outcome *outcome)
{
	return outcome->code == DECISION_LOADS && kind_is_layer(outcome->decision->kind);
}

static bool is_loaded_definition(const Outcome *outcome)
{
	return outcome->code == DECISION_LOADS && kind_is_definition(outcome->decision->kind);
}

static bool is_near_miss(const Outcome *outcome)
{
	return decision_code_is_near_miss(outcome->code);
}

static bool is_anything(G_GNUC_UNUSED const Outcome *outcome)
{
	return true;
}

static bool loads_on_access(const Outcome *outcome)
{
	return outcome->code == DECISION_LOADS && outcome->decision->phase == PHASE_ACCESS;
}

/* A new conversation of the access, one request and a compaction that keeps no message. */
static Conversation *compact_after_access(const Context *context)
{
	g_autoptr(GArray) brought = g_array_new(FALSE, FALSE, sizeof(Outcome));
	collect_plan(context, loads_on_access, brought);
	Conversation *conversation = conversation_new();
	for (guint i = 0; i < brought->len; i++) {
		const Decision *decision = g_array_index(brought, Outcome, i).decision;
		conversation_add(conversation, (Stay){ decision->file, .loads = decision->phase });
	}
	conversation_request(conversation);
	conversation_compact(conversation, STILL_HELD);
	return conversation;
}

/* A reference to the listing of the skills that the access brings. */
static Extras *list_skills(const Context *context)
{
	const Launch *launch = context->launch;
	g_autoptr(GPtrArray) skills = launch->options->with_extras && launch->lists_skills
					      ? context_loaded(context, KIND_SKILL)
					      : NULL;
	if (!skills || skills->len == 0)
		return extras_new();
	g_autoptr(GBytes) key = g_bytes_new(skills->pdata, skills->len * sizeof(*skills->pdata));
	Extras *listing = g_hash_table_lookup(context->key.plan->listings, key);
	if (!listing) {
		listing = extras_new();
		launch->options->client->list_skills(launch, skills, listing);
		g_hash_table_insert(context->key.plan->listings, g_steal_pointer(&key), listing);
	}
	return g_array_ref(listing);
}

Context *context_new(const Launch *launch, const ContextKey *key)
{
	Context *context = g_rc_box_new0(Context);
	context->launch = launch_ref(launch);
	context->key = *key;
	context->key.plan = plan_ref(key->plan);
	context->key.matches = g_array_copy(key->matches);
	context->key.read = guard_copy(&key->read);
	context->key.edit = guard_copy(&key->edit);
	if (key->loss.kept_bytes)
		context->cut =
			decision_cut(key->loss.first, key->loss.kept_bytes, key->loss.kept_parts);
	if (launch->options->after_compact)
		context->compacted = compact_after_access(context);
	context->layers = collect(context, launch->layers, is_layer);
	context->extras = list_skills(context);
	return context;
}

Context *context_ref(Context *context)
{
	return g_rc_box_acquire(context);
}

static void context_clear(void *data)
{
	Context *context = data;
	g_clear_pointer(&context->first_paths, g_hash_table_unref);
	g_clear_pointer(&context->paths, g_ptr_array_unref);
	g_array_unref(context->extras);
	g_clear_pointer(&context->parts, g_ptr_array_unref);
	g_array_unref(context->layers);
	g_clear_pointer(&context->compacted, conversation_free);
	g_clear_pointer(&context->cut, decision_free);
	g_array_unref(context->key.matches);
	guard_clear(&context->key.read);
	guard_clear(&context->key.edit);
	plan_unref(context->key.plan);
	launch_unref(context->launch);
}

void context_unref(Context *context)
{
	g_rc_box_release_full(context, context_clear);
}

guint context_key_hash(const void *data)
{
	const ContextKey *key = data;
	uint64_t hash =
		(uintptr_t)key->plan ^ (uintptr_t)key->self ^ key->target ^ key->loss.kept_bytes;
	for (guint i = 0; i < key->matches->len; i++)
		hash = (hash ^ (uintptr_t)g_array_index(key->matches, Match, i).pattern) *
		       0x100000001b3;
	return (guint)(hash ^ hash >> 32);
}

static bool loss_equal(const Loss *one, const Loss *other)
{
	return one->first == other->first &&
	       (!one->first ||
		(one->kept_bytes == other->kept_bytes && one->code == other->code &&
		 one->cause.text == other->cause.text && one->cause.file == other->cause.file &&
		 one->cause.line == other->cause.line));
}

gboolean context_key_equal(const void *a, const void *b)
{
	const ContextKey *one = a;
	const ContextKey *other = b;
	guint count = one->matches->len;
	return one->plan == other->plan && one->target == other->target &&
	       one->outside == other->outside && one->self == other->self &&
	       guard_equal(&one->read, &other->read) && guard_equal(&one->edit, &other->edit) &&
	       loss_equal(&one->loss, &other->loss) && count == other->matches->len &&
	       (count == 0 ||
		memcmp(one->matches->data, other->matches->data, count * sizeof(Match)) == 0);
}

/* What is inlined in a layer loads whenever that layer does. */
static void settle_inlined(const Context *context, GArray *outcomes)
{
	g_autoptr(GHashTable) codes = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *layer = &g_array_index(outcomes, Outcome, i);
		const GPtrArray *parts = layer->decision->inlined;
		for (guint part = 0; parts && part < parts->len; part++)
			g_hash_table_insert(codes, parts->pdata[part],
					    GINT_TO_POINTER(layer->code));
	}
	void *code;
	for (guint i = 0; i < outcomes->len; i++) {
		Outcome *outcome = &g_array_index(outcomes, Outcome, i);
		if (g_hash_table_lookup_extended(codes, outcome->decision, NULL, &code))
			outcome->code = GPOINTER_TO_INT(code);
		else if (context->cut && outcome->code == DECISION_INLINED) /* behind the cut */
			outcome->code = context->key.loss.code;
	}
}

GArray *context_outcomes(const Context *context, const char *path)
{
	GArray *outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
	collect_launch(context->launch->decisions, is_anything, outcomes);
	collect_with_matches(context, context->key.plan->decisions, is_anything, outcomes);
	for (guint i = 0; i < outcomes->len; i++) {
		Outcome *outcome = &g_array_index(outcomes, Outcome, i);
		if (outcome->code == DECISION_NO_MATCH &&
		    !path_below(outcome->decision->base, path))
			outcome->code = DECISION_OUTSIDE_LAUNCH;
	}
	settle_inlined(context, outcomes);
	return outcomes;
}

GPtrArray *context_loaded(const Context *context, Kind kind)
{
	g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
	collect_plan(context, is_loaded_definition, outcomes);
	GPtrArray *decisions = g_ptr_array_new();
	for (guint i = 0; i < outcomes->len; i++) {
		const Decision *decision = g_array_index(outcomes, Outcome, i).decision;
		if (decision->kind == kind)
			g_ptr_array_add(decisions, (void *)decision);
	}
	return decisions;
}

GArray *context_near_misses(const Context *context)
{
	g_autoptr(GArray) all = collect(context, context->launch->notable, is_near_miss);
	for (guint i = 0; context->parts && i < context->parts->len; i++)
		collect_plan(context->parts->pdata[i], is_near_miss, all);
	GArray *misses = g_array_new(FALSE, FALSE, sizeof(Outcome));
	const Decision *seeming =
		context->key.read.seeming ? context->key.read.seeming : context->key.edit.seeming;
	if (seeming)
		g_array_append_vals(misses, &(Outcome){ seeming, seeming->code, NULL }, 1);
	if (all->len == 0)
		return misses;

	/* The launch and the access both visit the rules, and a file may load under another name.
	 */
	g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		g_hash_table_add(told, (char *)layer->file);
		g_hash_table_add(told, (char *)layer->real);
	}
	for (guint i = 0; i < all->len; i++) {
		const Outcome *miss = &g_array_index(all, Outcome, i);
		if (miss->code == DECISION_NO_SUCH_SKILL ||
		    g_hash_table_add(told, (char *)miss->decision->file))
			g_array_append_val(misses, *miss);
	}
	return misses;
}

const Decision *context_layer(const Context *context, guint index)
{
	return g_array_index(context->layers, Outcome, index).decision;
}

GPtrArray *context_files(const Context *context)
{
	GPtrArray *files = g_ptr_array_sized_new(context->layers->len);
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		g_ptr_array_add(files, (void *)layer);
		if (layer->inlined)
			g_ptr_array_extend(files, layer->inlined, NULL, NULL);
	}
	return files;
}

const char *context_first_path(const Context *context, const Decision *layer)
{
	return context->first_paths ? g_hash_table_lookup(context->first_paths, layer) : NULL;
}

size_t context_tokens_of(const Context *context, const Decision *decision)
{
	return content_tokens(decision->content, context->launch->model.family);
}

Cost context_cost(const Context *context)
{
	Cost cost = { 0 };
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		size_t tokens = context_tokens_of(context, layer);
		cost.total += tokens;
		*(layer->phase == PHASE_LAUNCH ? &cost.launch : &cost.access) += tokens;
	}
	return cost;
}

size_t context_extras_tokens(const Context *context)
{
	TokenFamily family = context->launch->model.family;
	return extras_tokens(context->launch->extras, family) +
	       extras_tokens(context->extras, family);
}

RequestCost context_request_cost(const Context *context)
{
	const Launch *launch = context->launch;
	const Client *client = launch->options->client;
	RequestCost cost = {
		.agents = extras_tokens(launch->agent_texts, launch->model.family),
		.framing = client->count_framing ? client->count_framing(context) : 0,
		.client = client->count_own_part ? client->count_own_part(launch) : 0,
	};
	cost.added =
		(long)(context_cost(context).total + context_extras_tokens(context) + cost.agents) +
		cost.framing;
	return cost;
}
