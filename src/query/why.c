/* Finds the decision about one file, or else the reason why the client makes none. */
#include "ctxfs/query/why.h"

#include "../clients/claude/explain/advice.h"
#include "../clients/claude/explain/explain.h"
#include "ctxfs/base/path.h"

#include <string.h>

typedef struct {
	const Survey *survey;
	Source *source;
	const Context *context;
	const LayerName *layer;
	Verdict *verdict;
} Inquiry;

/* The two passes often decide about a file twice: the higher rank tells more. */
static int rank(DecisionCode code)
{
	switch (code) {
	case DECISION_LOADS:
		return 5;
	case DECISION_NO_MATCH:
	case DECISION_SELF:
		return 4;
	case DECISION_SCOPED:
	case DECISION_UNSCOPED:
	case DECISION_MENTION:
		return 0;
	case DECISION_VISITED:
		return 1;
	default:
		return code >= DECISION_NOT_ON_CREATE ? 4 : 2 + decision_code_is_near_miss(code);
	}
}

static bool concerns(const Decision *decision, const LayerName *layer)
{
	if (decision->kind > KIND_SETTINGS)
		return false;
	bool is_folder_left_out = !decision->document && (decision->kind == KIND_RULE ||
							  decision->code == DECISION_UNREADABLE);
	return layer_name_is(layer, decision) ||
	       (is_folder_left_out &&
		(path_below(decision->spelled, layer->path) ||
		 (decision->real && path_below(decision->real, layer->path))));
}

static Outcome find_outcome(const Context *context, const LayerName *layer)
{
	g_autoptr(GArray) outcomes = context_outcomes(context);
	Outcome best = { 0 };
	for (guint i = 0; i < outcomes->len; i++) {
		Outcome outcome = g_array_index(outcomes, Outcome, i);
		if (concerns(outcome.decision, layer) &&
		    (!best.decision || rank(outcome.code) > rank(best.code)))
			best = outcome;
	}
	return best;
}

static void conclude(Verdict *verdict, const char *code, char *reason, char *fix)
{
	verdict->code = code;
	verdict->reason = reason;
	verdict->fix = fix;
}

static bool would_match(const char *pattern, const char *path)
{
	g_autoptr(PatternList) list = pattern_list_new_single(pattern);
	return pattern_list_decide(list, path) != NULL;
}

/*
 * A miswritten pattern is to blame if it is the only one, or if what it was meant as would match.
 */
static bool blame_flawed_pattern(Verdict *verdict, const Decision *rule, const char *relative)
{
	const PatternList *paths = rule->document->paths;
	for (size_t i = 0; i < pattern_list_length(paths); i++) {
		const Pattern *pattern = pattern_list_get(paths, i);
		g_auto(PatternAdvice) advice = advise_pattern(pattern, rule->base);
		if (!advice.fault)
			advice = advise_brackets(pattern);
		bool is_cause = advice.rewritten ? would_match(advice.rewritten, relative)
						 : advice.fault && pattern_list_length(paths) == 1;
		if (!is_cause || pattern->negated)
			continue;
		verdict->pattern = pattern;
		verdict->reason =
			display_printf("%s is miswritten: %s", pattern->written, advice.fault);
		verdict->fix = g_steal_pointer(&advice.fix);
		return true;
	}
	return false;
}

static char *pattern_for(const char *relative, bool is_folder)
{
	GString *pattern = g_string_new("/");
	for (; *relative; relative++) {
		if (strchr("[*\\", *relative))
			g_string_append_c(pattern, '\\');
		g_string_append_c(pattern, strchr("?,{}'", *relative) ? '?' : *relative);
	}
	return g_string_free(g_string_append(pattern, is_folder ? "/**" : ""), FALSE);
}

static void explain_mismatch(const Inquiry *inquiry, const Decision *rule)
{
	Verdict *verdict = inquiry->verdict;
	const PatternList *paths = rule->document->paths;
	const char *relative = path_below(rule->base, verdict->path);
	verdict->pattern = *relative ? pattern_list_decide(paths, relative) : NULL;
	if (verdict->pattern && verdict->pattern->negated) {
		verdict->reason = display_printf("line %d takes the path out: %s",
						 verdict->pattern->line, verdict->pattern->written);
		verdict->fix = g_strdup("remove or narrow that pattern");
		return;
	}
	verdict->pattern = NULL;
	if (*relative && blame_flawed_pattern(verdict, rule, relative))
		return;

	g_autoptr(GPtrArray) written = document_written_patterns(rule->document);
	g_ptr_array_add(written, NULL);
	g_autofree char *patterns = g_strjoinv(", ", (char **)written->pdata);
	g_autofree char *wanted =
		pattern_for(relative, inquiry->context->key.target == TARGET_FOLDER);
	verdict->line = pattern_list_get(paths, 0)->line;
	verdict->reason = display_printf("none of its patterns matches %s: %s",
					 *relative ? relative : "every file", patterns);
	verdict->fix = *relative ? display_printf("add '%s' to its paths", wanted)
				 : g_strdup("remove its paths");
}

static void locate_cause(Verdict *verdict, const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	const PermissionRule *denial =
		outcome->code == DECISION_ACCESS_DENIED ? context_guard(context)->rule : NULL;
	Cause cause = denial ? setting_cause(denial->setting) : decision->cause;
	verdict->deciding_file = decision->file;
	if (verdict->pattern) {
		verdict->line = verdict->pattern->line;
	} else if (cause.file || cause.line) {
		verdict->deciding_file = cause.file ? cause.file : decision->file;
		verdict->line = cause.line;
	} else if (decision->importer && !verdict->line) {
		verdict->deciding_file = decision->importer->file;
		verdict->line = decision->mention->line;
	} else if (decision->kind == KIND_RULE && outcome->code == DECISION_LOADS) {
		verdict->line = scoping_of(decision->document).line;
	}
}

static void present(const Inquiry *inquiry, const Outcome *outcome)
{
	Verdict *verdict = inquiry->verdict;
	verdict->decision = outcome->decision;
	verdict->pattern = outcome->pattern;
	verdict->code = decision_code_name(outcome->code);
	verdict->loads = outcome->code == DECISION_LOADS;
	if (outcome->code == DECISION_NO_MATCH) {
		explain_mismatch(inquiry, outcome->decision);
	} else {
		verdict->reason = explain_outcome(inquiry->context, outcome);
		if (!verdict->loads) {
			verdict->pattern = NULL;
			verdict->fix = advise_outcome(inquiry->source, inquiry->context, outcome);
		}
	}
	locate_cause(verdict, inquiry->context, outcome);
}

/* "import it ...": from the CLAUDE.md of the launch folder, which loads for every path. */
static char *advise_importing(const Inquiry *inquiry, const char *alternative)
{
	const LaunchOptions *options = inquiry->survey->options;
	g_autofree char *claude_md = path_join(options->launch_dir, "CLAUDE.md");
	g_autofree char *line = advise_import(claude_md, inquiry->layer->path);
	g_autofree char *name = display_path(options, claude_md);
	return g_strdup_printf("%s, or put the line %s in %s", alternative, line, name);
}

static void present_other_folder(const Inquiry *inquiry, const Decision *decision)
{
	if (decision->code != DECISION_LOADS && !decision->base) {
		present(inquiry, &(Outcome){ decision, decision->code, NULL });
		return;
	}
	g_autofree char *folder = instruction_folder(decision_origin(decision)->spelled);
	g_autofree char *name = display_path(inquiry->survey->options, folder);
	inquiry->verdict->decision = decision;
	conclude(inquiry->verdict, "other-folder",
		 g_strdup_printf("it loads only for paths in %s/", name),
		 advise_importing(inquiry, "move it to a folder that holds the path"));
}

static const Decision *find_elsewhere(const Inquiry *inquiry, GError **error)
{
	Resolver *resolver = inquiry->survey->resolver;
	g_autoptr(Inventory) inventory = inventory_new(resolver);
	g_autofree char *folder = instruction_folder(inquiry->layer->path);
	inventory_add(NULL, resolver_resolve(resolver, folder), inventory); /* git may ignore it */
	if (!survey_run(inquiry->survey, inventory_add, inventory, error))
		return NULL;

	const Decision *best = NULL;
	for (guint i = 0; i < inventory->decisions->len; i++) {
		const Decision *decision = inventory->decisions->pdata[i];
		if (concerns(decision, inquiry->layer) &&
		    (!best || rank(decision->code) > rank(best->code)))
			best = decision;
	}
	return best;
}

static bool has_instruction_name(const char *path)
{
	const char *name = path_name(path);
	return strcmp(name, "CLAUDE.md") == 0 || strcmp(name, "CLAUDE.local.md") == 0 ||
	       strcmp(name, "AGENTS.md") == 0 || strstr(path, "/.claude/rules/");
}

static bool is_definition(const char *path)
{
	return strstr(path, "/.claude/skills/") || strstr(path, "/.claude/commands/") ||
	       strstr(path, "/.claude/agents/");
}

static void present_out_of_reach(const Inquiry *inquiry)
{
	const LaunchOptions *options = inquiry->survey->options;
	g_autofree char *folder = instruction_folder(inquiry->layer->path);
	g_autofree char *name = display_path(options, folder);
	if (path_below(folder, options->launch_dir))
		conclude(
			inquiry->verdict, "skipped-folder",
			g_strdup(
				"Claude Code skips it from here, as it does a worktree's main "
				"checkout and a .claude in the home folder that is not the user's"),
			g_strdup("copy it into the launch folder"));
	else
		conclude(inquiry->verdict, decision_code_name(DECISION_OUTSIDE_LAUNCH),
			 g_strdup("its folder is neither in nor above the launch folder"),
			 g_strdup_printf("launch above %s, or use --add-dir with "
					 "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1",
					 name));
}

static void present_stranger(const Inquiry *inquiry)
{
	const LaunchOptions *options = inquiry->survey->options;
	const LayerName *layer = inquiry->layer;
	g_autofree char *right = advise_name(layer->path);
	g_autofree char *right_name = right ? display_path(options, right) : NULL;
	if (layer->real && source_hides(inquiry->source, layer->real))
		conclude(
			inquiry->verdict, decision_code_name(DECISION_PRIVATE),
			g_strdup("other clones do not have it, so --project-only leaves it out"),
			g_strdup(
				"commit it, under a name without .local., or drop --project-only"));
	else if (right)
		conclude(inquiry->verdict, "wrong-name",
			 g_strdup("Claude Code looks for exact names, in their letter case and "
				  "place"),
			 g_strdup_printf("rename it to %s", right_name));
	else if (is_definition(layer->path))
		conclude(inquiry->verdict, "not-a-layer",
			 g_strdup("it defines a skill, command or agent, whose text loads only "
				  "when that is used"),
			 advise_importing(inquiry, "see Extras and Not loaded in 'ctxfs show'"));
	else if (has_instruction_name(layer->path))
		present_out_of_reach(inquiry);
	else
		conclude(inquiry->verdict, "not-an-instruction-file",
			 g_strdup("it is no CLAUDE.md or AGENTS.md, is not in .claude/rules, and "
				  "nothing that loads imports it"),
			 advise_importing(
				 inquiry,
				 "move it into .claude/rules, with a name that ends in .md"));
}

Verdict *verdict_new(const Survey *survey, const char *path, const LayerName *layer, GError **error)
{
	g_autoptr(Verdict) verdict = g_new0(Verdict, 1);
	verdict->options = survey->options;
	verdict->path = path;
	verdict->file = layer->path;
	Inquiry inquiry = { survey, resolver_source(survey->resolver),
			    resolver_resolve(survey->resolver, path), layer, verdict };

	Outcome outcome = find_outcome(inquiry.context, layer);
	if (outcome.decision && outcome.code == DECISION_NO_MATCH &&
	    !path_below(outcome.decision->base, path))
		outcome.code = DECISION_OUTSIDE_LAUNCH;
	if (outcome.decision) {
		present(&inquiry, &outcome);
		return g_steal_pointer(&verdict);
	}

	g_autoptr(GError) failure = NULL;
	const Decision *elsewhere = find_elsewhere(&inquiry, &failure);
	if (failure) {
		g_propagate_error(error, g_steal_pointer(&failure));
		return NULL;
	}
	if (elsewhere)
		present_other_folder(&inquiry, elsewhere);
	else
		present_stranger(&inquiry);
	return g_steal_pointer(&verdict);
}

void verdict_free(Verdict *verdict)
{
	g_free(verdict->reason);
	g_free(verdict->fix);
	g_free(verdict);
}
