#include "explain.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/explain.h"
#include "names.h"
#include "text.h"

static const char *root_of(const Launch *launch)
{
	const GPtrArray *walk = codex_state(launch)->config->walk;
	return walk ? walk->pdata[0] : launch->options->launch_dir;
}

char *codex_folder_of(const char *path)
{
	char *folder = g_path_get_dirname(path);
	if (g_str_has_suffix(path, "/" CODEX_CONFIG)) {
		g_autofree char *inner = folder;
		folder = g_path_get_dirname(inner);
	}
	return folder;
}

/* For a file with a right name that the launch does not look at. */
static DecisionCode classify_place(const LaunchOptions *options, const char *path)
{
	g_autofree char *folder = codex_folder_of(path);
	return path_below(folder, options->launch_dir) ? DECISION_SKIPPED_FOLDER
						       : DECISION_OTHER_LAUNCH;
}

/* A new string with `name` in `folder`, for people. */
static char *display_in(const Launch *launch, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	return display_path(launch->options, path);
}

static char *display_folder_of(const Launch *launch, const char *path)
{
	g_autofree char *folder = codex_folder_of(path);
	if (g_str_equal(folder, launch->options->repository))
		return g_strdup("the repository's root");
	g_autofree char *name = display_path(launch->options, folder);
	return g_strconcat(name, "/", NULL);
}

/* The file in which a new setting would count. */
static char *display_config(const Launch *launch)
{
	const char *user_dir = codex_state(launch)->config->user_dir;
	return user_dir ? display_in(launch, user_dir, CODEX_CONFIG_NAME)
			: display_in(launch, root_of(launch), CODEX_CONFIG);
}

/*
 * The cap
 */

char *codex_describe_cap(const Launch *launch)
{
	const CodexConfig *config = codex_state(launch)->config;
	Phrase size = display_count(config->cap, "byte");
	if (!config->cap_cause.file)
		return g_strdup_printf("the cap of %s", size.text);
	g_autofree char *setting = explain_setting(launch->options, config->cap_cause);
	return g_strdup_printf("the cap of %s (%s)", size.text, setting);
}

char *codex_advise_on_cap(const Launch *launch)
{
	const CodexState *state = codex_state(launch);
	Cause cause = state->config->cap_cause;
	g_autofree char *file = cause.file
					? display_position(launch->options, cause.file, cause.line)
					: display_config(launch);
	return g_strdup_printf("take %s out of the project's instructions, or write " CODEX_CAP_KEY
			       " = %zu at %s%s",
			       display_count(state->needed_bytes - state->config->cap, "byte").text,
			       state->needed_bytes, cause.file ? "" : "the top of ", file);
}

int codex_cut_line(const Launch *launch, const Decision *layer)
{
	Span whole = codex_document_bytes(layer->document);
	return text_line_at(whole, whole.data + codex_state(launch)->cut_at);
}

/*
 * Reasons
 */

bool codex_looks_empty(const Decision *decision)
{
	return decision->document && text_trim(text_span(decision->document->text)).length == 0;
}

/* The decision of the launch about the file that is spelled `path`, or NULL. */
static const Decision *find_decision(const Launch *launch, const char *path)
{
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *decision = launch->decisions->pdata[i];
		if (g_str_equal(decision->spelled, path))
			return decision;
	}
	return NULL;
}

static char *explain_layer(const Launch *launch, const Decision *layer)
{
	bool is_outside = layer->scope == SCOPE_PROJECT &&
			  !path_below(launch->options->repository, layer->spelled);
	GString *reason =
		g_string_new(is_outside ? "outside the project" : scope_name(layer->scope));
	if (layer->kind == KIND_SETTINGS)
		g_string_append(reason, " settings");
	if (layer->kind == KIND_INSTRUCTIONS)
		g_string_append(reason, ", by " CODEX_FALLBACKS_KEY);
	if (layer->cut) {
		g_autofree char *cap = codex_describe_cap(launch);
		g_string_append_printf(reason, "; cut at line %d by %s",
				       codex_cut_line(launch, layer), cap);
	}
	return g_string_free(reason, FALSE);
}

static char *explain_shadowed(const Launch *launch, const Decision *decision)
{
	const Decision *winner = find_decision(launch, decision->cause.file);
	g_autofree char *name = display_path(launch->options, decision->cause.file);
	return g_strdup_printf("Codex takes one file from a folder, and %s comes first%s", name,
			       codex_looks_empty(winner) ? ", though it is empty" : "");
}

static char *explain_not_trusted(const Launch *launch, const Decision *decision)
{
	if (!decision->cause.file)
		return g_strdup("Codex reads a project's settings only once you have trusted it");
	g_autofree char *setting = explain_setting(launch->options, decision->cause);
	return g_strconcat("the project is marked as untrusted, by ", setting, NULL);
}

/* codex_classify_unseen() has no settings, and so does not know the fallback names. */
static DecisionCode code_of(const Launch *launch, const Outcome *outcome)
{
	const char *path = outcome->decision->spelled;
	bool is_unseen =
		outcome->code == DECISION_NOT_INSTRUCTIONS || outcome->code == DECISION_WRONG_NAME;
	return is_unseen && codex_is_layer_name(codex_state(launch)->config, path_name(path))
		       ? classify_place(launch->options, path)
		       : outcome->code;
}

char *codex_explain(const Context *context, const Outcome *outcome)
{
	const Launch *launch = context->launch;
	const Decision *decision = outcome->decision;
	g_autofree char *part = NULL;
	switch (code_of(launch, outcome)) {
	case DECISION_LOADS:
	case DECISION_APPLIES:
		return explain_layer(launch, decision);
	case DECISION_EMPTY:
		return g_strdup("it has no text but white space");
	case DECISION_SHADOWED:
		return explain_shadowed(launch, decision);
	case DECISION_NOT_TRUSTED:
		return explain_not_trusted(launch, decision);
	case DECISION_PAST_CAP:
		part = codex_describe_cap(launch);
		return g_strdup_printf("%s is used up before its text", part);
	case DECISION_OTHER_LAUNCH:
		part = display_folder_of(launch, decision->spelled);
		return g_strdup_printf("Codex reads it only when launched in or below %s", part);
	case DECISION_SKIPPED_FOLDER:
		return g_strdup("it is above the project's root, where Codex starts to look");
	case DECISION_NOT_SETTINGS:
		return g_strdup("Codex reads a project's settings only from " CODEX_CONFIG);
	case DECISION_NOT_INSTRUCTIONS:
		return g_strdup("Codex reads only " CODEX_AGENTS_MD ", " CODEX_OVERRIDE_MD
				" and its fallback names, and has no imports");
	default:
		return NULL;
	}
}

/*
 * Fixes
 */

/* The project's file that Codex takes from `folder` at this launch, or NULL. */
static const Decision *find_chosen(const Launch *launch, const char *folder)
{
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *decision = launch->decisions->pdata[i];
		const char *name = path_below(folder, decision->spelled);
		if (name == path_name(decision->spelled) && decision->real &&
		    decision->scope == SCOPE_PROJECT && decision->code != DECISION_SHADOWED)
			return decision;
	}
	return NULL;
}

static bool is_on_walk(const Launch *launch, const char *folder)
{
	return path_below(root_of(launch), folder) &&
	       path_below(folder, launch->options->launch_dir);
}

/* How to bring the text of a file that Codex does not look at into this launch. */
static char *advise_on_text(Source *source, const Launch *launch, const Outcome *outcome)
{
	const CodexState *state = codex_state(launch);
	const char *path = outcome->decision->spelled;
	g_autofree char *own_folder = g_path_get_dirname(path);
	const char *folder = is_on_walk(launch, own_folder) ? own_folder : root_of(launch);
	const Decision *chosen = find_chosen(launch, folder);
	g_autofree char *name = chosen ? display_path(launch->options, chosen->spelled)
				       : display_in(launch, folder, CODEX_AGENTS_MD);
	GString *fix = g_string_new(NULL);
	if (chosen)
		g_string_printf(fix, "copy its text into %s", name);
	else if (outcome->code == DECISION_WRONG_NAME)
		g_string_printf(fix, "rename it to %s", name);
	else
		g_string_printf(fix, "make %s a link to it", name);

	const Document *document = codex_document_at(source, path);
	size_t needed =
		state->needed_bytes + (document ? codex_document_bytes(document).length : 0);
	if (state->config->distrust.file)
		g_string_append(fix, ", and trust the project");
	else if (needed > state->config->cap)
		g_string_append_printf(fix, ", and raise " CODEX_CAP_KEY " to %zu", needed);
	return g_string_free(fix, FALSE);
}

/* Tries the launch that it advises, because something else may keep the file out there. */
static char *advise_on_place(Source *source, const Launch *launch, const Decision *decision)
{
	g_autofree char *folder = codex_folder_of(decision->spelled);
	g_autofree char *name = display_folder_of(launch, decision->spelled);
	g_autoptr(CodexOtherLaunch) other = codex_launch_elsewhere(source, launch, folder);
	const Decision *there = find_decision(other->launch, decision->spelled);
	if (other->launch->failure)
		return display_printf("launch Codex in %s, once it can start there: %s", name,
				      other->launch->failure);
	if (!there || decision_code_describe(there->code)->class == CLASS_LOADS)
		return g_strdup_printf("launch Codex in %s", name);
	g_autofree char *more = advise_outcome(source, &(Context){ .launch = other->launch },
					       &(Outcome){ there, there->code, NULL });
	return g_strdup_printf("launch Codex in %s; and %s", name, more);
}

static char *advise_on_shadow(const Launch *launch, const Decision *decision)
{
	const Decision *winner = find_decision(launch, decision->cause.file);
	g_autofree char *name = display_path(launch->options, decision->cause.file);
	return g_strdup_printf(codex_looks_empty(winner)
				       ? "remove %s"
				       : "copy its text into %s, or remove that file",
			       name);
}

static char *advise_on_trust(const Launch *launch, const Decision *decision)
{
	if (decision->cause.file) {
		g_autofree char *setting = explain_setting(launch->options, decision->cause);
		return g_strdup_printf("if you trust the project, set %s to \"trusted\"", setting);
	}
	g_autofree char *file = display_config(launch);
	g_autoptr(GString) root = g_string_new(root_of(launch));
	g_string_replace(root, "\\", "\\\\", 0);
	g_string_replace(root, "\"", "\\\"", 0);
	return display_printf("if you trust the project, write " CODEX_TRUST_KEY
			      " = \"trusted\" below [" CODEX_PROJECTS_KEY ".\"%s\"] in %s",
			      root->str, file);
}

char *codex_advise(Source *source, const Context *context, const Outcome *outcome)
{
	const Launch *launch = context->launch;
	switch (code_of(launch, outcome)) {
	case DECISION_EMPTY:
		return g_strdup("give it text");
	case DECISION_SHADOWED:
		return advise_on_shadow(launch, outcome->decision);
	case DECISION_NOT_TRUSTED:
		return advise_on_trust(launch, outcome->decision);
	case DECISION_PAST_CAP:
		return codex_advise_on_cap(launch);
	case DECISION_OTHER_LAUNCH:
	case DECISION_SKIPPED_FOLDER:
		return advise_on_place(source, launch, outcome->decision);
	case DECISION_NOT_SETTINGS:
		return g_strdup("put its settings in " CODEX_CONFIG ", at the project's root");
	case DECISION_WRONG_NAME:
	case DECISION_NOT_INSTRUCTIONS:
		return advise_on_text(source, launch, outcome);
	default:
		return NULL;
	}
}

DecisionCode codex_classify_unseen(const LaunchOptions *options, const char *path)
{
	const char *name = path_name(path);
	if (g_str_equal(name, CODEX_AGENTS_MD) || g_str_equal(name, CODEX_OVERRIDE_MD) ||
	    g_str_has_suffix(path, "/" CODEX_CONFIG))
		return classify_place(options, path);
	if (word_list_has_any_case("agents.md agent.md agents.override.md", name))
		return DECISION_WRONG_NAME;
	return g_str_equal(name, CODEX_CONFIG_NAME) ? DECISION_NOT_SETTINGS
						    : DECISION_NOT_INSTRUCTIONS;
}
