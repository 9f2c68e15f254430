/* Finds the decision about one file, or else the reason why the client makes none. */
#include "ctxfs/query/why.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

/* Reference counted. Each part is made when it is first needed. */
struct Groundwork {
	const Survey *survey;
	const LayerName *layer;
	LaunchOptions whole_options;
	Resolver *whole_resolver; /* decides about files that are no layer too */
	bool has_looked_elsewhere;
	Outcome elsewhere;
	GHashTable *strangers; /* each Document that the file is known to be no copy of */
};

typedef struct {
	const Survey *survey;
	Source *source;
	const Context *context;
	const LayerName *layer;
	Verdict *verdict;
	Outcome caveat; /* what does nothing in a file that loads; its decision may be NULL */
} Inquiry;

static bool concerns(const Decision *decision, const LayerName *layer)
{
	bool is_folder_left_out =
		!decision->document &&
		(decision->kind == KIND_RULE || decision->code == DECISION_UNREADABLE ||
		 decision->code == DECISION_PLUGIN_IDLE || decision->code == DECISION_PLUGIN_OFF);
	/* An agent's file stands for the skills that it names and does not get. */
	if (decision->kind == KIND_PRELOADED && decision->code != DECISION_LOADS)
		return false;
	return layer_name_is(layer, decision) ||
	       (is_folder_left_out &&
		(path_below(decision->spelled, layer->path) ||
		 (decision->real && path_below(decision->real, layer->path))));
}

/* Makes `outcome` the `best`, if it is about `layer` and tells more. */
static void consider(Outcome *best, Outcome outcome, const LayerName *layer)
{
	if (concerns(outcome.decision, layer) &&
	    (!best->decision || decision_code_tells_more(outcome.code, best->code)))
		*best = outcome;
}

/* What became of the file for the path. Its decision is NULL if the file was not looked at. */
static Outcome find_here(const Inquiry *inquiry)
{
	g_autoptr(GArray) outcomes = context_outcomes(inquiry->context, inquiry->verdict->path);
	Outcome best = { 0 };
	for (guint i = 0; i < outcomes->len; i++)
		consider(&best, g_array_index(outcomes, Outcome, i), inquiry->layer);
	return best;
}

/* The decision by which the model is given a text of the file, such as a listing's line; or NULL.
 */
static const Decision *find_given(const Context *context, const LayerName *layer)
{
	const Extras *lists[] = { context->launch->agent_texts, context->launch->extras,
				  context->extras };
	for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
		for (guint i = 0; i < lists[list]->len; i++) {
			const Decision *decision = g_array_index(lists[list], Extra, i).decision;
			if (layer_name_is(layer, decision))
				return decision;
		}
	return NULL;
}

/* A definition counts as loaded if the model is given a text of it, whatever else was decided. */
static void settle_by_texts(Inquiry *inquiry, Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	const Decision *given = find_given(inquiry->context, inquiry->layer);
	bool is_skill = decision->kind == KIND_SKILL || decision->kind == KIND_COMMAND;
	if (given && outcome->code == DECISION_HOOKS_OFF)
		inquiry->caveat = *outcome;
	if (given)
		*outcome = (Outcome){ given, DECISION_LOADS,
				      given == decision ? outcome->pattern : NULL };
	else if (outcome->code == DECISION_APPLIES)
		outcome->code = DECISION_LOADS;
	else if (is_skill && outcome->code == DECISION_LOADS)
		outcome->code = DECISION_NOT_LISTED;
	else if (decision->kind == KIND_OUTPUT_STYLE && outcome->code == DECISION_BYSTANDER)
		outcome->code = DECISION_NOT_CHOSEN;
}

/* As find_here(), for skills, settings and the like. It gives `inquiry` a context with those. */
static Outcome find_among_the_rest(Inquiry *inquiry)
{
	Verdict *verdict = inquiry->verdict;
	Groundwork *shared = verdict->groundwork;
	if (!shared->whole_resolver) {
		shared->whole_options = launch_options_in_full(verdict->options);
		shared->whole_resolver = resolver_new(inquiry->source, &shared->whole_options);
	}
	inquiry->context = resolver_resolve(shared->whole_resolver, verdict->path);

	Outcome best = find_here(inquiry);
	const GPtrArray *surroundings =
		resolver_launch(shared->whole_resolver)->key.plan->decisions;
	for (guint i = 0; i < surroundings->len; i++) {
		const Decision *decision = surroundings->pdata[i];
		consider(&best, (Outcome){ decision, decision->code, NULL }, inquiry->layer);
	}
	if (best.decision) {
		settle_by_texts(inquiry, &best);
		return best;
	}

	/* A skill or settings file of a subfolder is looked at for the paths in that folder. */
	const Plan *plan = resolver_resolve(shared->whole_resolver, inquiry->layer->path)->key.plan;
	for (guint i = 0; i < plan->decisions->len; i++) {
		const Decision *decision = plan->decisions->pdata[i];
		if (!kind_is_layer(decision->kind))
			consider(&best,
				 (Outcome){ decision,
					    decision->code == DECISION_LOADS ? DECISION_OTHER_FOLDER
									     : decision->code,
					    NULL },
				 inquiry->layer);
	}
	return best;
}

/* As find_here(), for any path of the repository. */
static bool find_elsewhere(const Inquiry *inquiry, Outcome *best, GError **error)
{
	Resolver *resolver = inquiry->survey->resolver;
	g_autoptr(Inventory) inventory = inventory_new(resolver);
	g_autofree char *folder = inquiry->survey->options->client->folder_of(inquiry->layer->path);
	inventory_add(NULL, resolver_resolve(resolver, folder), inventory); /* git may ignore it */
	if (!survey_run(inquiry->survey, inventory_add, inventory, error))
		return false;

	for (guint i = 0; i < inventory->decisions->len; i++) {
		const Decision *decision = inventory->decisions->pdata[i];
		consider(best, (Outcome){ decision, decision->code, NULL }, inquiry->layer);
	}
	if (best->decision && (best->code == DECISION_LOADS || best->code == DECISION_INLINED ||
			       best->decision->base))
		best->code = DECISION_OTHER_FOLDER;
	return true;
}

static char *advise(const Inquiry *inquiry, const Outcome *outcome)
{
	const LaunchOptions *options = inquiry->survey->options;
	const char *path = inquiry->verdict->path;
	if (outcome->code == DECISION_ACCESS_DENIED &&
	    (privacy_of_path(options, path) == PRIVACY_SECRET ||
	     privacy_of_path(options, source_find_any(inquiry->source, path)->path) ==
		     PRIVACY_SECRET))
		return g_strdup(
			"none is needed: the path holds secrets, so the agent should not have it");
	return advise_outcome(inquiry->source, inquiry->context, outcome);
}

/* Gives the verdict the code of `outcome`, and a reason and a fix unless it has them. */
static void conclude(const Inquiry *inquiry, const Outcome *outcome)
{
	Verdict *verdict = inquiry->verdict;
	verdict->code = outcome->code;
	if (!verdict->reason)
		verdict->reason = explain_outcome(inquiry->context, outcome);
	if (!verdict->fix && outcome->code != DECISION_LOADS)
		verdict->fix = advise(inquiry, outcome);
	if (!inquiry->caveat.decision)
		return;
	g_autofree char *reason = verdict->reason;
	g_autofree char *caveat = explain_outcome(inquiry->context, &inquiry->caveat);
	verdict->reason = g_strconcat(reason, "; but ", caveat, NULL);
	g_free(verdict->fix);
	verdict->fix = advise(inquiry, &inquiry->caveat);
}

/* Where the verdict is decided, if no pattern does that. */
static Cause locate_cause(const Context *context, const Outcome *outcome, int rule_line)
{
	const Decision *decision = outcome->decision;
	const GuardRule *denial =
		outcome->code == DECISION_ACCESS_DENIED ? context_guard(context)->rule : NULL;
	Cause cause = denial ? denial->cause : decision->cause;
	if (context->key.loss.first && outcome->code == context->key.loss.code)
		cause = context->key.loss.cause;
	if (cause.file || cause.line)
		return (Cause){ .file = cause.file ? cause.file : decision->file, cause.line };
	if (decision->importer && !rule_line)
		return (Cause){ .file = decision->importer->file, decision->mention->line };
	return (Cause){ .file = decision->file, rule_line };
}

static void present(const Inquiry *inquiry, const Outcome *outcome)
{
	const LaunchOptions *options = inquiry->survey->options;
	Verdict *verdict = inquiry->verdict;
	const Decision *decision = verdict->decision = outcome->decision;
	bool loads = outcome->code == DECISION_LOADS;
	ScopeVerdict scope = { 0 };
	if ((loads || outcome->code == DECISION_NO_MATCH) && options->client->explain_scope)
		scope = options->client->explain_scope(inquiry->context, outcome, verdict->path);
	verdict->reason = scope.reason;
	verdict->fix = scope.fix;
	conclude(inquiry, outcome);
	if (outcome->code == DECISION_OTHER_FOLDER)
		return;

	const Pattern *pattern = loads ? outcome->pattern : scope.pattern;
	Cause at = pattern ? (Cause){ .file = decision->file, pattern->line }
			   : locate_cause(inquiry->context, outcome, scope.line);
	verdict->pattern = pattern ? privacy_quote_pattern(options, decision, pattern) : NULL;
	verdict->deciding_file = at.file;
	verdict->line = at.line;
}

/* Whether more than half of `text` is lines that `other` has too. */
static bool is_mostly_in(Span text, Span other)
{
	g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (Span line; text_next_line(&other, &line);)
		g_hash_table_add(lines, g_strstrip(g_strndup(line.data, line.length)));
	size_t shared = 0, all = 0;
	for (Span line; text_next_line(&text, &line);) {
		g_autofree char *trimmed = g_strstrip(g_strndup(line.data, line.length));
		all += strlen(trimmed);
		shared += g_hash_table_contains(lines, trimmed) ? strlen(trimmed) : 0;
	}
	return 2 * shared > all;
}

/* A layer or skill that has the text of the file, as where each tool has its own copy; or NULL. */
static const Decision *find_original(const Inquiry *inquiry)
{
	const SourceFile *found = source_find(inquiry->source, inquiry->layer->path);
	if (found->type != SOURCE_FILE ||
	    privacy_is_strict(privacy_of_path(inquiry->survey->options, found->path)))
		return NULL;
	GHashTable *strangers = inquiry->verdict->groundwork->strangers;
	const Document *copy = document_load(inquiry->source, found, true, NULL);
	g_autoptr(GArray) outcomes = context_outcomes(inquiry->context, inquiry->verdict->path);
	for (guint i = 0; copy && copy->trimmed && i < outcomes->len; i++) {
		const Decision *other = g_array_index(outcomes, Outcome, i).decision;
		if (!other->document || !other->document->trimmed ||
		    decision_code_is_near_miss(other->code) ||
		    g_hash_table_contains(strangers, other->document))
			continue;
		if (is_mostly_in(content_span(copy->trimmed),
				 content_span(other->document->trimmed)))
			return other;
		g_hash_table_add(strangers, other->document);
	}
	return NULL;
}

static void present_unseen(const Inquiry *inquiry)
{
	const LaunchOptions *options = inquiry->survey->options;
	const LayerName *layer = inquiry->layer;
	Decision unseen = {
		.kind = KIND_OTHER, .file = layer->path, .spelled = layer->path, .real = layer->real
	};
	unseen.code = layer->real && source_hides(inquiry->source, layer->real)
			      ? DECISION_UNSHARED
			      : options->client->classify_unseen(options, layer->path);
	const Decision *original =
		unseen.code == DECISION_NOT_INSTRUCTIONS || unseen.code == DECISION_NOT_A_LAYER
			? find_original(inquiry)
			: NULL;
	if (original) {
		unseen.code = DECISION_COPY;
		unseen.cause.file = original->spelled;
	}
	conclude(inquiry, &(Outcome){ &unseen, unseen.code, NULL });
}

/* Whether the file may be a skill, settings or the like. `outcome` is what it has as a layer. */
static bool may_be_no_layer(const Inquiry *inquiry, const Outcome *outcome)
{
	const LaunchOptions *options = inquiry->survey->options;
	const Decision *decision = outcome->decision;
	if (decision) /* a failed import says less than what the file is by itself */
		return !kind_is_layer(decision->kind) ||
		       (decision->importer && outcome->code != DECISION_LOADS);
	DecisionCode code = options->client->classify_unseen(options, inquiry->layer->path);
	return code != DECISION_OUT_OF_REACH && code != DECISION_SKIPPED_FOLDER;
}

/* Takes over a reference to `shared`. */
static Verdict *decide(Groundwork *shared, const char *path, GError **error)
{
	const Survey *survey = shared->survey;
	const LayerName *layer = shared->layer;
	g_autoptr(Verdict) verdict = g_new0(Verdict, 1);
	verdict->groundwork = shared;
	verdict->options = survey->options;
	verdict->path = path;
	verdict->file = layer->path;
	Inquiry inquiry = { survey, resolver_source(survey->resolver),
			    resolver_resolve(survey->resolver, path), layer, .verdict = verdict };

	Outcome outcome = find_here(&inquiry);
	if (may_be_no_layer(&inquiry, &outcome)) {
		Outcome other = find_among_the_rest(&inquiry);
		outcome = other.decision ? other : outcome;
	}
	if (!outcome.decision) {
		if (!shared->has_looked_elsewhere &&
		    !find_elsewhere(&inquiry, &shared->elsewhere, error))
			return NULL;
		shared->has_looked_elsewhere = true;
		outcome = shared->elsewhere;
	}
	if (outcome.decision)
		present(&inquiry, &outcome);
	else
		present_unseen(&inquiry);
	return g_steal_pointer(&verdict);
}

Verdict *verdict_new(const Survey *survey, const char *path, const LayerName *layer, GError **error)
{
	Groundwork *shared = g_rc_box_new0(Groundwork);
	shared->survey = survey;
	shared->layer = layer;
	shared->strangers = g_hash_table_new(NULL, NULL);
	return decide(shared, path, error);
}

Verdict *verdict_new_like(const Verdict *first, const char *path, GError **error)
{
	return decide(g_rc_box_acquire(first->groundwork), path, error);
}

static void groundwork_clear(void *data)
{
	Groundwork *shared = data;
	g_clear_pointer(&shared->whole_resolver, resolver_free);
	g_hash_table_unref(shared->strangers);
}

void verdict_free(Verdict *verdict)
{
	g_rc_box_release_full(verdict->groundwork, groundwork_clear);
	g_free(verdict->reason);
	g_free(verdict->fix);
	g_free(verdict);
}
