#include "explain.h"

#include "../layers/scoping.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"

#include <string.h>

char *explain_position(const LaunchOptions *options, const char *file, int line)
{
	g_autofree char *name = display_path(options, file);
	return line ? g_strdup_printf("%s:%d", name, line) : g_steal_pointer(&name);
}

static char *explain_import(const LaunchOptions *options, const Decision *import)
{
	g_autofree char *at =
		explain_position(options, import->importer->file, import->mention->line);
	return g_strconcat("imported at ", at, NULL);
}

char *explain_subject(const LaunchOptions *options, const Decision *decision)
{
	g_autofree char *name = display_path(options, decision->file);
	g_autofree char *import = decision->importer ? explain_import(options, decision) : NULL;
	return g_strjoin(", ", name, import, NULL);
}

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

static const char *explain_place(const LaunchOptions *options, const Decision *decision)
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

static char *explain_match(const Pattern *pattern)
{
	g_autofree char *written = display_text(pattern->written);
	return g_strdup_printf("line %d matches: %s", pattern->line, written);
}

static char *explain_rule(const LaunchOptions *options, const Decision *rule)
{
	g_autofree char *accident = explain_scoping(rule->document);
	if (accident)
		return g_strconcat("unscoped: ", accident, NULL);
	return g_strconcat(explain_place(options, rule), " rule without paths", NULL);
}

static char *explain_layer(const LaunchOptions *options, const Outcome *layer)
{
	const Decision *decision = layer->decision;
	g_autofree char *origin = NULL;
	if (decision->importer)
		origin = explain_import(options, decision);
	else if (decision->kind != KIND_RULE)
		origin = g_strdup(explain_place(options, decision));
	else if (!layer->pattern)
		origin = explain_rule(options, decision);
	g_autofree char *match = layer->pattern ? explain_match(layer->pattern) : NULL;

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

/* "WHAT at FILE:LINE", or "WHAT in the environment". */
static char *explain_cause(const LaunchOptions *options, const char *lead, Cause cause)
{
	g_autofree char *what = display_text(cause.text);
	if (!cause.file)
		return g_strdup_printf("%s %s in the environment", lead, what);
	g_autofree char *at = explain_position(options, cause.file, cause.line);
	return g_strdup_printf("%s %s at %s", lead, what, at);
}

static char *about_file(const LaunchOptions *options, const char *before, const char *file,
			const char *after)
{
	g_autofree char *name = display_path(options, file);
	return g_strconcat(before, name, after, NULL);
}

static char *about_text(const char *before, const char *text, const char *after)
{
	g_autofree char *shown = display_text(text);
	return g_strconcat(before, shown, after, NULL);
}

static char *explain_fault(const char *lead, Cause cause)
{
	g_autofree char *where = cause.line ? g_strdup_printf(" (line %d)", cause.line) : NULL;
	return about_text(lead, cause.text, where);
}

char *explain_guard(const Launch *launch, const Guard *guard)
{
	switch (guard->ground) {
	case GROUND_RULE:
		return explain_cause(launch->options, "by", setting_cause(guard->rule->setting));
	case GROUND_NO_TOOL:
		return g_strdup_printf("as the agent has no %s tool", tool_name(guard->tool));
	case GROUND_PROTECTED:
		return g_strdup("as Claude Code protects this path whatever the rules allow");
	default:
		return g_strdup("as no rule applies");
	}
}

static char *explain_denial(const Context *context)
{
	g_autofree char *ground = explain_guard(context->launch, context_guard(context));
	return g_strconcat("access to the path is denied, ", ground, NULL);
}

static const char *fixed_reason(DecisionCode code)
{
	static const char *const reasons[DECISION_COMPACTED + 1] = {
		[DECISION_EMPTY] = "it has no text but white space, comments and front matter",
		[DECISION_SCOPED] = "it has paths, so it waits for an access that matches them",
		[DECISION_UNSCOPED] = "it has no paths, so it loads at launch or not at all",
		[DECISION_MENTION] = "it names no file",
		[DECISION_NO_MATCH] = "its paths do not match",
		[DECISION_SELF] = "it is the file that is being read",
		[DECISION_MISSING] = "there is no such file",
		[DECISION_BYSTANDER] = "a rule's name must end in .md",
		[DECISION_EXTENSION] = "a rule's name must end in .md, in lower case",
		[DECISION_MISPLACED] =
			"a skill must be skills/NAME/SKILL.md, at that depth and in that case",
		[DECISION_TOO_DEEP] = "it is more than four imports away",
		[DECISION_PRIVATE] =
			"it is outside the repository, which --project-only leaves out",
		[DECISION_WORKTREE] = "Claude Code skips the folders of .claude/worktrees/NAME",
		[DECISION_NOT_ON_CREATE] =
			"a nested AGENTS.md loads on reading a file, not on creating one",
		[DECISION_OUTSIDE_LAUNCH] = "the path is, or leads, outside the launch folder",
		[DECISION_COMPACTED] = "compaction drops it until the next access",
	};
	return reasons[code];
}

char *explain_outcome(const Context *context, const Outcome *outcome)
{
	const LaunchOptions *options = context->launch->options;
	const Decision *decision = outcome->decision;
	const Cause cause = decision->cause;
	switch (outcome->code) {
	case DECISION_LOADS:
		return explain_layer(options, outcome);
	case DECISION_VISITED:
		return about_file(options, "Claude Code visits a file once, and had reached it as ",
				  decision->twin->spelled, NULL);
	case DECISION_AT_LAUNCH:
		return g_strdup("it is loaded at launch already");
	case DECISION_SAME_TEXT:
		return about_file(options, "its text is loaded already, as ", cause.file, NULL);
	case DECISION_NOT_AN_IMPORT:
		return g_strdup(explain_mention(decision->mention));
	case DECISION_FILE_TYPE:
		return about_text("Claude Code does not import .", path_extension(decision->file),
				  " files");
	case DECISION_EXTERNAL:
		return g_strdup(decision->phase == PHASE_LAUNCH
					? "it is outside the launch folder, and external imports "
					  "are not approved"
					: "it is outside the launch folder");
	case DECISION_EXCLUDED:
		return explain_cause(options, "claudeMdExcludes has", cause);
	case DECISION_DENIED:
		return explain_cause(options, "it is denied by", cause);
	case DECISION_BROKEN_LINK:
		return about_text("it is a link that ", cause.text, NULL);
	case DECISION_NOT_A_FILE:
		return about_text("it is ", cause.text, NULL);
	case DECISION_UNREADABLE:
		return explain_fault("it cannot be read: ", cause);
	case DECISION_TOO_LARGE:
		return explain_fault("", cause);
	case DECISION_OVER_LIMIT:
		return explain_fault("it is past a limit of ctxfs, so Claude Code may differ: ",
				     cause);
	case DECISION_VOID:
		return explain_fault("Claude Code ignores the whole file: ", cause);
	case DECISION_SHADOWED:
		return about_file(options, "", cause.file,
				  kind_is_layer(decision->kind) ? " turns AGENTS.md off here"
								: " has the same name");
	case DECISION_SWITCHED_OFF:
		return explain_cause(options, "it is turned off by", cause);
	case DECISION_AGENT_OMITS:
		return about_text("the agent ", options->agent, " is not given it");
	case DECISION_ACCESS_DENIED:
		return explain_denial(context);
	case DECISION_HIDDEN:
		return about_text("the model is not shown it, as ", cause.text, NULL);
	case DECISION_NO_SUCH_SKILL:
		return about_text("the skill ", decision->name,
				  decision->twin
					  ? " is not preloaded, as it is hidden or waits on paths"
					  : " is not preloaded, as there is none of that name");
	default:
		return g_strdup(fixed_reason(outcome->code));
	}
}

const char *fate_in_compaction(const Decision *layer)
{
	return layer->phase == PHASE_LAUNCH ? "returns" : "lost";
}
