#include "explain.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "names.h"
#include "reading.h"
#include "scope_advice.h"

#include <string.h>

static const char *explain_origin(const Decision *layer)
{
	if (layer->scope == SCOPE_OPTION)
		return FOLDERS_VARIABLE;
	if (layer->scope == SCOPE_PROJECT && layer->phase == PHASE_ACCESS)
		return "folder";
	return scope_name(layer->scope);
}

static char *explain_layer(const LaunchOptions *options, const Outcome *outcome)
{
	const Decision *layer = outcome->decision;
	if (layer->importer)
		return explain_import(options, layer);
	if (layer->kind == KIND_INDEX)
		return g_strconcat("lists ", layer->cause.text, NULL);
	if (outcome->pattern)
		return explain_match(options, outcome);
	if (layer->inlined)
		return g_strdup_printf("%s, with %s", explain_origin(layer),
				       display_count(layer->inlined->len, "import").text);
	if (layer->kind != KIND_RULE)
		return g_strdup(explain_origin(layer));
	const char *fault = scope_find_loss(layer->document).fault;
	if (fault)
		return g_strconcat("unscoped: ", fault, NULL);
	return g_strconcat(explain_origin(layer), " rule for every file", NULL);
}

char *copilot_explain(const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	switch (outcome->code) {
	case DECISION_LOADS:
	case DECISION_INLINED:
		return explain_layer(context->launch->options, outcome);
	case DECISION_EXTERNAL:
	case DECISION_NOT_AN_IMPORT:
	case DECISION_TOO_DEEP:
	case DECISION_FILE_TYPE:
	case DECISION_EXTENSION:
	case DECISION_BYSTANDER:
		return g_strdup(decision->cause.text
					? decision->cause.text
					: "its name, or that of its folder, is not a rule's");
	case DECISION_EMPTY:
		return g_strdup("it has no text but white space");
	case DECISION_NO_MATCH:
		return g_strdup("its patterns do not match");
	case DECISION_SCOPED:
		return g_strdup("it has patterns, so it waits until a path that matches is viewed");
	case DECISION_OTHER_AGENT:
		return g_strdup("its " EXCLUDE_KEY " leaves Copilot CLI out");
	case DECISION_NOT_ON_CREATE:
		return g_strdup("it loads when a file is viewed, and this one is not there yet");
	case DECISION_SKIPPED_FOLDER:
		return g_strdup(
			"the rules of a folder between the root and the launch folder do not "
			"load");
	case DECISION_OUT_OF_REACH:
		return g_strdup("its folder is not on the way from the root to the path");
	case DECISION_WRONG_NAME:
		return g_strdup("Copilot CLI reads no file of this name in this place");
	case DECISION_NOT_INSTRUCTIONS:
		return g_strdup("it is no instruction file of Copilot CLI's, and none imports it");
	default:
		return NULL;
	}
}

char *copilot_advise(G_GNUC_UNUSED Source *source, const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	if (outcome->code == decision->code && decision->remedy)
		return g_strdup(decision->remedy);
	g_autofree char *folder = copilot_folder_of(decision_origin(decision)->spelled);
	g_autofree char *shown = display_path(context->launch->options, folder);
	switch (outcome->code) {
	case DECISION_EMPTY:
		return g_strdup("give it text");
	case DECISION_NO_MATCH:
		return g_strdup("add a pattern that matches");
	case DECISION_SCOPED:
		return g_strdup("ask about a path in the launch folder, or remove its patterns");
	case DECISION_OTHER_AGENT:
		return g_strdup("remove its " EXCLUDE_KEY);
	case DECISION_NOT_ON_CREATE:
		return g_strdup("move the text to the root's " AGENTS_MD ", which loads at launch");
	case DECISION_BYSTANDER:
		return g_strdup("give it a name that ends in " RULE_SUFFIX
				", in a folder whose name does not start with a dot");
	case DECISION_SKIPPED_FOLDER:
		return g_strdup_printf("launch in %s, or move the rule to the root's " GITHUB_RULES
				       " or " CLAUDE_RULES,
				       shown);
	case DECISION_OTHER_FOLDER:
	case DECISION_OUT_OF_REACH:
		return g_strdup("move its text to the " AGENTS_MD
				" of a folder of the repository that holds the path");
	case DECISION_WRONG_NAME:
	case DECISION_NOT_INSTRUCTIONS:
		return g_strdup("import it in the root's " AGENTS_MD
				", or move its text there if it is outside the repository");
	default:
		return NULL;
	}
}

/* Blames a pattern if what its author may have meant would match `relative`. */
static bool blame_pattern(ScopeVerdict *verdict, const LaunchOptions *options, const Decision *rule,
			  const char *relative)
{
	g_autofree char *folder = copilot_folder_of(rule->spelled);
	const PatternList *paths = rule->document->paths;
	for (size_t i = 0; i < pattern_list_length(paths); i++) {
		const Pattern *pattern = pattern_list_get(paths, i);
		g_autoptr(GPtrArray) meanings = scope_guess_meanings(
			pattern->written, path_below(options->repository, folder));
		for (guint j = 0; j < meanings->len; j++) {
			g_autoptr(PatternList) meant = scope_compile(meanings->pdata[j]);
			if (!meant || !pattern_list_decide(meant, relative))
				continue;
			g_autofree char *quoted = scope_quote(meanings->pdata[j]);
			verdict->pattern = pattern;
			verdict->reason = display_printf(
				"%s does not match: %s", pattern->written,
				scope_explain_meaning(pattern->written, meanings->pdata[j]));
			verdict->fix = display_printf("write %s", quoted);
			return true;
		}
	}
	return false;
}

static char *pattern_for(const char *relative, bool is_folder)
{
	g_autoptr(GString) pattern = g_string_new(NULL);
	for (; *relative; relative++) {
		if (strchr("[]{}*?,!\\", *relative))
			g_string_append_c(pattern, '\\');
		g_string_append_c(pattern, *relative);
	}
	return scope_quote(g_string_append(pattern, is_folder ? "/**" : "")->str);
}

ScopeVerdict copilot_explain_scope(const Context *context, const Outcome *outcome, const char *path)
{
	const LaunchOptions *options = context->launch->options;
	const Decision *rule = outcome->decision;
	if (rule->kind != KIND_RULE)
		return (ScopeVerdict){ 0 };
	if (outcome->code == DECISION_LOADS)
		return (ScopeVerdict){ .line = scope_find_loss(rule->document).line };
	const char *relative = path_below(rule->base, path);
	ScopeVerdict verdict = { 0 };
	if (privacy_of(options, rule) == PRIVACY_SECRET ||
	    privacy_withholds_patterns(options, rule) ||
	    (*relative && blame_pattern(&verdict, options, rule, relative)))
		return verdict;

	const Reading *reading = reading_of(rule->document);
	g_autoptr(GPtrArray) written = document_written_patterns(rule->document);
	g_ptr_array_add(written, NULL);
	g_autofree char *patterns = g_strjoinv(", ", (char **)written->pdata);
	g_autofree char *wanted = pattern_for(relative, context->key.target == TARGET_FOLDER);
	verdict.line = reading->scope_line;
	verdict.reason = display_printf("none of its patterns matches %s: %s",
					*relative ? relative : "every file", patterns);
	verdict.fix = *relative ? display_printf("add %s to its %s", wanted, reading->scope_key)
				: g_strdup_printf("remove its %s", reading->scope_key);
	return verdict;
}

DecisionCode copilot_classify_unseen(const LaunchOptions *options, const char *path)
{
	bool is_among_rules =
		copilot_is_among(GITHUB_RULES, path) || copilot_is_among(CLAUDE_RULES, path);
	if (!is_among_rules && !copilot_plain_file_of(path))
		return copilot_name_ends_with(path, "instructions.md") ? DECISION_WRONG_NAME
								       : DECISION_NOT_INSTRUCTIONS;
	g_autofree char *folder = copilot_folder_of(path);
	const char *below = path_below(options->repository, folder);
	if (!below ||
	    (!path_below(folder, options->launch_dir) && !path_below(options->launch_dir, folder)))
		return DECISION_OUT_OF_REACH;
	if (!is_among_rules)
		return DECISION_WRONG_NAME; /* another spelling of the name is read in its place */
	return *below && !path_below(options->launch_dir, folder) ? DECISION_SKIPPED_FOLDER
								  : DECISION_BYSTANDER;
}
