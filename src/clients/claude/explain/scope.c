#include "scope.h"

#include "../launch.h"
#include "../layers/scoping.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "pattern_advice.h"

#include <string.h>

static bool would_match(const char *pattern, const char *path)
{
	g_autoptr(PatternList) list = pattern_list_new_single(pattern);
	return pattern_list_decide(list, path) != NULL;
}

/*
 * A miswritten pattern is to blame if it is the only one, or if what it was meant as would match.
 */
static bool blame_flawed_pattern(ScopeVerdict *verdict, const Decision *rule, const char *relative)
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

static ScopeVerdict explain_mismatch(const Decision *rule, const char *relative, bool is_folder)
{
	const PatternList *paths = rule->document->paths;
	const Pattern *decider = *relative ? pattern_list_decide(paths, relative) : NULL;
	if (decider && decider->negated)
		return (ScopeVerdict){ display_printf("line %d takes the path out: %s",
						      decider->line, decider->written),
				       g_strdup("remove or narrow that pattern"), decider, 0 };
	ScopeVerdict verdict = { 0 };
	if (*relative && blame_flawed_pattern(&verdict, rule, relative))
		return verdict;

	g_autoptr(GPtrArray) written = document_written_patterns(rule->document);
	g_ptr_array_add(written, NULL);
	g_autofree char *patterns = g_strjoinv(", ", (char **)written->pdata);
	g_autofree char *wanted = pattern_for(relative, is_folder);
	verdict.line = pattern_list_get(paths, 0)->line;
	verdict.reason = display_printf("none of its patterns matches %s: %s",
					*relative ? relative : "every file", patterns);
	verdict.fix = *relative ? display_printf("add '%s' to its paths", wanted)
				: g_strdup("remove its paths");
	return verdict;
}

/* What the settings `file` has to do with `path`: a rule that decides, or one that only seems to.
 */
static ScopeVerdict explain_settings(const Context *context, const char *file, const char *path)
{
	const ClaudeState *state = claude_state(context->launch);
	for (Tool tool = TOOL_READ; tool <= TOOL_EDIT && state->seeming_guards; tool++) {
		const Decision *seeming =
			seeming_guards_find(state->seeming_guards, state->policy, tool, path, file);
		if (!seeming)
			continue;
		g_autofree char *gap =
			explain_outcome(context, &(Outcome){ seeming, seeming->code, NULL });
		return (ScopeVerdict){ g_strconcat("it is read at launch, but ", gap, NULL),
				       display_text(seeming->remedy), .line = seeming->cause.line };
	}
	const Guard *guards[] = { &context->key.read, &context->key.edit };
	for (size_t i = 0; i < G_N_ELEMENTS(guards); i++) {
		const GuardRule *rule = guards[i]->rule;
		if (!rule || g_strcmp0(rule->cause.file, file) != 0)
			continue;
		g_autofree char *ground = explain_guard(context->launch->options, guards[i]);
		return (ScopeVerdict){ g_strdup_printf("it is read at launch, and sets %s for this "
						       "path to %s, %s",
						       guards[i]->tool, effect_name(rule->effect),
						       ground),
				       .line = rule->cause.line };
	}
	return (ScopeVerdict){ 0 };
}

ScopeVerdict claude_explain_scope(const Context *context, const Outcome *outcome, const char *path)
{
	const Decision *rule = outcome->decision;
	if (rule->kind == KIND_SETTINGS)
		return explain_settings(context, rule->file, path);
	if (outcome->code == DECISION_LOADS)
		return (ScopeVerdict){ .line = rule->kind == KIND_RULE
						       ? scoping_of(rule->document).line
						       : 0 };
	if (privacy_of(context->launch->options, rule) == PRIVACY_SECRET ||
	    privacy_withholds_patterns(context->launch->options, rule))
		return (ScopeVerdict){ 0 };
	return explain_mismatch(rule, path_below(rule->base, path),
				context->key.target == TARGET_FOLDER);
}
