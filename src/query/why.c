/* Finds the decision about one file, or else the reason why the client makes none. */
#include "ctxfs/query/why.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"

typedef struct {
	const Survey *survey;
	Source *source;
	const Context *context;
	const LayerName *layer;
	Verdict *verdict;
} Inquiry;

static bool concerns(const Decision *decision, const LayerName *layer)
{
	if (kind_is_definition(decision->kind))
		return false;
	bool is_folder_left_out = !decision->document && (decision->kind == KIND_RULE ||
							  decision->code == DECISION_UNREADABLE);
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

/* The same, for any path of the repository. */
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
	if (best->decision && (best->code == DECISION_LOADS || best->decision->base))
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
}

/* Where the verdict is decided, if no pattern does that. */
static Cause locate_cause(const Context *context, const Outcome *outcome, int rule_line)
{
	const Decision *decision = outcome->decision;
	const GuardRule *denial =
		outcome->code == DECISION_ACCESS_DENIED ? context_guard(context)->rule : NULL;
	Cause cause = denial ? denial->cause : decision->cause;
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
	if (loads || outcome->code == DECISION_NO_MATCH)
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
	conclude(inquiry, &(Outcome){ &unseen, unseen.code, NULL });
}

Verdict *verdict_new(const Survey *survey, const char *path, const LayerName *layer, GError **error)
{
	g_autoptr(Verdict) verdict = g_new0(Verdict, 1);
	verdict->options = survey->options;
	verdict->path = path;
	verdict->file = layer->path;
	Inquiry inquiry = { survey, resolver_source(survey->resolver),
			    resolver_resolve(survey->resolver, path), layer, verdict };

	Outcome outcome = find_here(&inquiry);
	if (!outcome.decision && !find_elsewhere(&inquiry, &outcome, error))
		return NULL;
	if (outcome.decision)
		present(&inquiry, &outcome);
	else
		present_unseen(&inquiry);
	return g_steal_pointer(&verdict);
}

void verdict_free(Verdict *verdict)
{
	g_free(verdict->reason);
	g_free(verdict->fix);
	g_free(verdict);
}
