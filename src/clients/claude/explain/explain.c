#include "explain.h"

#include "../layers/scoping.h"
#include "../names.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "definitions.h"

#include <string.h>

char *explain_scoping(const Document *rule)
{
	Scoping scoping = scoping_of(rule);
	switch (scoping.fault) {
	case SCOPING_BROKEN:
		return g_strdup_printf("its front matter is not valid YAML at line %d",
				       scoping.line);
	case SCOPING_MISPLACED:
		return g_strdup("its front matter does not start on the first line");
	case SCOPING_UNOPENED:
		return g_strdup("its front matter does not start with a line of ---");
	case SCOPING_NESTED:
		return g_strdup("its \"paths\" is indented, and so is no key of its own");
	case SCOPING_UNCLOSED:
		return g_strdup("its front matter has no closing ---");
	case SCOPING_CUT_SHORT:
		return g_strdup_printf("the --- inside line %d ends its front matter",
				       scoping.line);
	case SCOPING_FOREIGN_KEY:
		return g_strdup_printf("Claude Code reads \"paths\", not \"%s\"", scoping.key);
	case SCOPING_NO_PATTERNS:
		return g_strdup("YAML reads no string in its \"paths\"");
	default:
		return NULL;
	}
}

const char *explain_encoding(Encoding encoding)
{
	static const char *const faults[] = {
		[ENCODING_UTF16] = "saved as UTF-16, which Claude Code misreads as UTF-8",
		[ENCODING_NOT_UTF8] = "not valid UTF-8, so Claude Code garbles some characters",
		[ENCODING_HARMFUL_BOM] = "its byte order mark makes the first line plain text",
		[ENCODING_HARMFUL_CR] = "its CR line ends make the front matter plain text",
	};
	return faults[encoding];
}

static const char *explain_origin(const LaunchOptions *options, const Decision *decision)
{
	if (decision->kind == KIND_MEMORY)
		return "auto memory";
	if (decision->scope != SCOPE_PROJECT)
		return scope_name(decision->scope);
	if (decision->phase == PHASE_ACCESS)
		return "folder";
	return path_below(options->repository, decision->spelled) ? "project"
								  : "outside the project";
}

static void add_remark(GString *reason, const char *remark)
{
	if (remark)
		g_string_append(g_string_append(reason, reason->len ? "; " : ""), remark);
}

/* The client takes such a rule for one that has no paths. */
static bool has_paths_for_all(const Decision *rule)
{
	const YamlValue *paths = rule->document ? document_field(rule->document, "paths") : NULL;
	if (paths && paths->type == YAML_VALUE_LIST)
		paths = paths->items->len ? paths->items->pdata[0] : NULL;
	const char *pattern = yaml_value_string(paths);
	return pattern && strchr(pattern, '*');
}

static char *explain_rule(const LaunchOptions *options, const Decision *rule)
{
	g_autofree char *accident = explain_scoping(rule->document);
	if (accident)
		return g_strconcat("unscoped: ", accident, NULL);
	return g_strconcat(explain_origin(options, rule),
			   has_paths_for_all(rule) ? " rule whose paths take every file"
						   : " rule without paths",
			   NULL);
}

static char *explain_layer(const LaunchOptions *options, const Outcome *layer)
{
	const Decision *decision = layer->decision;
	g_autofree char *origin = NULL;
	if (decision->importer)
		origin = explain_import(options, decision);
	else if (decision->kind != KIND_RULE)
		origin = g_strdup(explain_origin(options, decision));
	else if (!layer->pattern)
		origin = explain_rule(options, decision);
	g_autofree char *match = layer->pattern ? explain_match(options, layer) : NULL;

	GString *reason = g_string_new(origin);
	add_remark(reason, match);
	add_remark(reason, decision->cut ? "cut off after 200 lines or 25,000 characters" : NULL);
	add_remark(reason,
		   decision->document ? explain_encoding(decision->document->encoding) : NULL);
	return g_string_free(reason, FALSE);
}

static const char *explain_mention(const Mention *mention)
{
	static const char *const faults[] = {
		[MENTION_IMPORT] = "what follows without a space is taken for part of the path",
		[MENTION_PUNCTUATION] = "the punctuation after the path makes it no import",
		[MENTION_FIRST_CHAR] = "an import cannot start with that character",
		[MENTION_NO_SPACE] = "an import needs white space before its @",
		[MENTION_EMPHASIS] = "Markdown emphasis or an escape splits the path",
	};
	return faults[mention->kind];
}

static char *explain_exclusion(const LaunchOptions *options, Cause cause)
{
	g_autofree char *setting = explain_setting(options, cause);
	return g_strconcat("claudeMdExcludes has ", setting, NULL);
}

static char *explain_shadowed_layer(const LaunchOptions *options, const Decision *layer)
{
	g_autofree char *rival = display_path(options, layer->cause.file);
	return g_strconcat(rival, " turns " AGENTS_MD " off here", NULL);
}

char *claude_explain(const Context *context, const Outcome *outcome)
{
	const LaunchOptions *options = context->launch->options;
	const Decision *decision = outcome->decision;
	char *reason = kind_is_layer(decision->kind) ? NULL : explain_definition(context, outcome);
	if (reason)
		return reason;
	switch (outcome->code) {
	case DECISION_UNSCOPED:
		return has_paths_for_all(decision) ? g_strdup("its paths take every file, so it "
							      "loads at launch or not at all")
						   : NULL;
	case DECISION_LOADS:
		return explain_layer(options, outcome);
	case DECISION_NOT_AN_IMPORT:
		return g_strdup(explain_mention(decision->mention));
	case DECISION_EXTERNAL:
		return g_strconcat("it is outside the launch folder",
				   decision->phase == PHASE_LAUNCH
					   ? ", and external imports are not approved"
					   : "",
				   NULL);
	case DECISION_EXCLUDED:
		return explain_exclusion(options, decision->cause);
	case DECISION_SHADOWED:
		return kind_is_layer(decision->kind) ? explain_shadowed_layer(options, decision)
						     : NULL;
	case DECISION_NOT_ON_CREATE:
		return g_strdup("a nested " AGENTS_MD
				" loads on reading a file, not on creating one");
	case DECISION_SKIPPED_FOLDER:
		return g_strdup("Claude Code skips it from here, as it does a worktree's main "
				"checkout and a " DOT_CLAUDE
				" in the home folder that is not the user's");
	case DECISION_NOT_INSTRUCTIONS:
		return g_strdup("it is no " CLAUDE_MD " or " AGENTS_MD ", is not in " RULES_FOLDER
				", and nothing that loads imports it");
	default:
		return NULL;
	}
}
