/* Fills in the reasons and fixes of decision_codes.def, where the client has no words of its own.
 */
#include "ctxfs/engine/explain.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

char *explain_import(const LaunchOptions *options, const Decision *import)
{
	g_autofree char *at =
		display_position(options, import->importer->file, import->mention->line);
	return g_strconcat("imported at ", at, NULL);
}

char *explain_match(const LaunchOptions *options, const Outcome *outcome)
{
	return display_printf("line %d matches: %s", outcome->pattern->line,
			      privacy_quote_pattern(options, outcome->decision, outcome->pattern));
}

char *explain_setting(const LaunchOptions *options, Cause cause)
{
	if (!cause.file)
		return display_printf(
			*cause.text == '-' ? "the option %s" : "%s in the environment", cause.text);
	g_autofree char *at = display_position(options, cause.file, cause.line);
	return display_printf("%s at %s", cause.text, at);
}

static char *about_setting(const LaunchOptions *options, const char *lead, Cause cause)
{
	g_autofree char *setting = explain_setting(options, cause);
	return g_strjoin(" ", lead, setting, NULL);
}

char *explain_guard(const LaunchOptions *options, const Guard *guard)
{
	switch (guard->ground) {
	case GROUND_RULE:
		return about_setting(options, "by", guard->rule->cause);
	case GROUND_NO_TOOL:
		return g_strdup_printf("as the agent has no %s tool", guard->tool);
	case GROUND_PROTECTED:
		return g_strdup_printf("as %s protects this path whatever the rules allow",
				       options->client->title);
	default:
		return g_strdup("as no rule applies");
	}
}

static bool is(Span name, const char *placeholder)
{
	return name.length == strlen(placeholder) && text_starts_with(name, placeholder);
}

/* What stands for the placeholder `name`. */
static char *expand(Span name, const Context *context, const Decision *decision)
{
	const LaunchOptions *options = context->launch->options;
	const Guard *guard = context_guard(context);
	Cause cause = decision->cause;
	if (is(name, "client"))
		return g_strdup(options->client->title);
	if (is(name, "agent"))
		return display_text(options->agent);
	if (is(name, "name"))
		return display_text(decision->name);
	if (is(name, "extension"))
		return display_text(path_extension(decision->file));
	if (is(name, "twin"))
		return display_path(options, decision->twin->spelled);
	if (is(name, "cause"))
		return display_text(cause.text);
	if (is(name, "fault"))
		return cause.line ? display_printf("%s (line %d)", cause.text, cause.line)
				  : display_text(cause.text);
	if (is(name, "cause-file"))
		return display_path(options, cause.file);
	if (is(name, "setting"))
		return explain_setting(options, cause);
	if (is(name, "undo-setting"))
		return cause.file ? about_setting(options, "change", cause)
				  : display_printf("%s %s", *cause.text == '-' ? "drop" : "unset",
						   cause.text);
	if (is(name, "guard"))
		return explain_guard(options, guard);
	if (is(name, "undo-guard"))
		return guard->rule ? about_setting(options, "remove or narrow", guard->rule->cause)
				   : g_strdup("add that tool to the agent's tools");
	g_assert(is(name, "folder"));
	g_autofree char *folder = options->client->folder_of(decision_origin(decision)->spelled);
	return display_path(options, folder);
}

static char *fill_in(const char *template, const Context *context, const Decision *decision)
{
	GString *text = g_string_new(NULL);
	for (const char *open; (open = strchr(template, '{'));) {
		Span name = { open + 1, strcspn(open + 1, "}") };
		g_autofree char *value = expand(name, context, decision);
		g_string_append(g_string_append_len(text, template, open - template), value);
		template = name.data + name.length + 1;
	}
	return g_string_free(g_string_append(text, template), FALSE);
}

char *explain_outcome(const Context *context, const Outcome *outcome)
{
	char *reason = context->launch->options->client->explain(context, outcome);
	return reason ? reason
		      : fill_in(decision_code_describe(outcome->code)->reason, context,
				outcome->decision);
}

static char *advise_keeping_out(const Decision *decision, Privacy privacy)
{
	const char *action = decision->importer ? "remove the import" : "leave it out";
	return g_strdup_printf("%s: %s", action,
			       privacy == PRIVACY_SECRET
				       ? "by its name or place, the file holds secrets"
				       : "the file is outside the repository and is not Markdown, "
					 "so it may hold secrets");
}

char *advise_outcome(Source *source, const Context *context, const Outcome *outcome)
{
	const LaunchOptions *options = context->launch->options;
	Privacy privacy = privacy_of(options, outcome->decision);
	if (privacy_is_strict(privacy))
		return advise_keeping_out(outcome->decision, privacy);
	char *fix = options->client->advise(source, context, outcome);
	return fix ? fix
		   : fill_in(decision_code_describe(outcome->code)->fix, context,
			     outcome->decision);
}
