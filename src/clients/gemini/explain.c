#include "explain.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "imports.h"
#include "launch.h"
#include "mentions.h"
#include "names.h"
#include "result.h"

#include <string.h>

/* Those of other clients, which Gemini CLI can be told to read. */
#define WELL_KNOWN_NAMES "AGENTS.md CLAUDE.md"

#define OUT_OF_REACH "Gemini CLI does not look into its folder from this launch"

static bool has_chosen_name(const Launch *launch, const char *path)
{
	return g_ptr_array_find_with_equal_func(launch->file_names, path_name(path), g_str_equal,
						NULL);
}

static char *explain_place(const Context *context, const Decision *layer)
{
	const LaunchOptions *options = context->launch->options;
	if (layer->scope == SCOPE_USER)
		return g_strdup("the user's own instructions");
	if (layer->scope == SCOPE_MEMORY)
		return g_strdup("the user's memory for this launch folder");
	if (layer->scope == SCOPE_PLUGIN)
		return g_strdup("from an extension");
	g_autofree char *folder = g_path_get_dirname(layer->file);
	g_autofree char *name = display_path(options, folder);
	if (layer->phase == PHASE_ACCESS)
		return g_strdup_printf("the path is in %s/", name);
	if (g_str_equal(folder, options->launch_dir))
		return g_strdup("in the launch folder");
	return g_strdup(path_below(folder, options->launch_dir) ? "above the launch folder"
								: "for an included folder");
}

static char *explain_layer(const Context *context, const Decision *layer)
{
	g_autofree char *place = explain_place(context, layer);
	GString *reason = g_string_new(place);
	if (layer->inlined)
		g_string_append_printf(reason, ", with %s",
				       display_count(layer->inlined->len, "import").text);
	if (layer->cut)
		g_string_append_printf(
			reason, "; cut off after %s, as it must fit into a tool's result",
			display_count(content_span(layer->content).length, "byte").text);
	return g_string_free(reason, FALSE);
}

static char *explain_failure(const Context *context, const Decision *import, const char *cause)
{
	bool sends_error =
		gemini_import_sends_error(gemini_state(context->launch)->settings, import);
	return g_strconcat(cause, sends_error ? ", so the model gets an error message" : "", NULL);
}

/* Why a path does not get `decision`. A context of several paths keeps that in its parts. */
static Cause find_refusal(const Context *context, const Decision *decision)
{
	for (guint i = 0; context->parts && i < context->parts->len; i++) {
		const ContextKey *key = &((const Context *)context->parts->pdata[i])->key;
		if (key->loss.code == DECISION_PATH_REFUSED &&
		    g_ptr_array_find(key->plan->decisions, decision, NULL))
			return key->loss.cause;
	}
	return context->key.loss.cause;
}

static char *explain_refusal(const Context *context, const Decision *decision)
{
	Cause cause = find_refusal(context, decision);
	g_autofree char *place =
		cause.file ? display_position(context->launch->options, cause.file, cause.line)
			   : NULL;
	return g_strdup_printf("Gemini CLI %s%s%s", cause.text, place ? ", as by " : "",
			       place ? place : "");
}

static char *explain_no_import(const Decision *import)
{
	if (import->mention->kind == MENTION_FIRST_CHAR)
		return g_strdup(
			"an import's path must start with an ASCII letter, a dot or a slash");
	return g_strdup("an import needs white space before its @, and a byte order mark is none");
}

char *gemini_explain(const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	const Launch *launch = context->launch;
	switch (outcome->code) {
	case DECISION_LOADS:
	case DECISION_INLINED:
	case DECISION_APPLIES:
		if (decision->kind == KIND_SETTINGS)
			return g_strdup("Gemini CLI reads these settings at launch");
		return decision->importer ? explain_import(launch->options, decision)
					  : explain_layer(context, decision);
	case DECISION_EMPTY:
		return g_strdup("it has no text but white space");
	case DECISION_MISSING:
		return explain_failure(context, decision, "there is no such file");
	case DECISION_EXTERNAL:
		return explain_failure(context, decision, "it is outside the importer's project");
	case DECISION_NOT_A_FILE:
		return decision->importer ? explain_failure(context, decision, "it is no file")
					  : NULL;
	case DECISION_TOO_DEEP:
		return g_strdup("it is more than five imports away");
	case DECISION_NOT_AN_IMPORT:
		return explain_no_import(decision);
	case DECISION_PATH_REFUSED:
		return explain_refusal(context, decision);
	case DECISION_NO_ROOM:
		return g_strdup_printf(
			"it follows the file's text in a tool's result, which Gemini "
			"CLI cuts at %s",
			display_count(RESULT_MAX_BYTES, "byte").text);
	case DECISION_NOT_SETTINGS:
		return g_strdup("of a project's settings, Gemini CLI reads only " GEMINI_SETTINGS
				" in the launch folder");
	case DECISION_NOT_INSTRUCTIONS:
		if (has_chosen_name(launch, decision->file))
			return g_strdup(OUT_OF_REACH);
		return g_strdup(g_str_equal(path_name(decision->file), GEMINI_IGNORE)
					? "it holds no instructions, but paths that are not read"
					: "Gemini CLI loads only " GEMINI_MD ", the names in "
					  "context.fileName, and what those import");
	case DECISION_OUT_OF_REACH:
		return g_strdup(OUT_OF_REACH);
	default:
		return NULL;
	}
}

/* NULL if no mention can name the file. */
static char *spell_import(const char *importer, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(importer);
	g_autofree char *relative = path_relative(folder, path);
	if (strpbrk(relative, " \t\r\n"))
		return NULL;
	g_autofree char *mention = gemini_mention_for(relative);
	return display_text(mention);
}

char *gemini_advise_loading(const Launch *launch, const char *path)
{
	const LaunchOptions *options = launch->options;
	g_autofree char *top = path_join(options->launch_dir, GEMINI_MD);
	g_autofree char *name = display_path(options, top);
	g_autofree char *import =
		path_below(gemini_state(launch)->root, path) ? spell_import(top, path) : NULL;
	return import ? g_strdup_printf("write %s in %s, so that it loads at launch", import, name)
		      : g_strdup_printf("move its text to %s, which loads at launch", name);
}

bool gemini_import_is_punctuated(Source *source, const LaunchOptions *options,
				 const Decision *import)
{
	const char *written = import->mention->path;
	g_autofree char *bare = g_strndup(written, gemini_mention_bare_length(text_of(written)));
	g_autofree char *folder = g_path_get_dirname(import->importer->spelled);
	g_autofree char *path = path_resolve(folder, bare);
	const SourceFile *found = source_find(source, path);
	return import->code == DECISION_MISSING && found->type == SOURCE_FILE &&
	       !privacy_is_strict(privacy_of_path(options, found->path));
}

static char *advise_missing(Source *source, const LaunchOptions *options, const Decision *import)
{
	if (gemini_import_is_punctuated(source, options, import))
		return g_strdup("put a space before the punctuation, which counts as a part of the "
				"path");
	return g_strdup(document_name_is_markdown(import->spelled)
				? "correct the path, which starts at the importer's folder"
				: "put it in backticks, or correct the path if it is an import");
}

static char *advise_refusal(const Context *context, const Decision *decision)
{
	Cause cause = find_refusal(context, decision);
	if (!cause.file)
		return gemini_advise_loading(context->launch, decision->spelled);
	g_autofree char *place = display_position(context->launch->options, cause.file, cause.line);
	return g_strdup_printf("remove or narrow the pattern at %s", place);
}

/* A name that other clients read is best chosen for all folders at once. */
static char *advise_unread(const Launch *launch, const char *path)
{
	const LaunchOptions *options = launch->options;
	g_autofree char *folder = g_path_get_dirname(path);
	bool is_at_launch = path_below(gemini_state(launch)->root, folder) &&
			    path_below(folder, options->launch_dir);
	if (!word_list_has(WELL_KNOWN_NAMES, path_name(path)) || has_chosen_name(launch, path) ||
	    (!is_at_launch && !launch_works_at(launch, path)))
		return gemini_advise_loading(launch, path);

	const char *chooser = gemini_state(launch)->settings->names_cause.file;
	g_autofree char *own = path_join(options->launch_dir, GEMINI_SETTINGS);
	g_autofree char *file = display_path(options, chooser ? chooser : own);
	g_autofree char *area = display_path(options, folder);
	g_autofree char *effect =
		is_at_launch ? NULL : g_strdup_printf(", and it loads for the paths in %s/", area);
	return g_strconcat("add \"", path_name(path), "\" to context.fileName in ", file, effect,
			   NULL);
}

static char *advise_renaming(const LaunchOptions *options, const char *path)
{
	g_autofree char *right = gemini_correct_name(path);
	g_autofree char *name = display_path(options, right);
	return g_strdup_printf("move its text to %s", name);
}

char *gemini_advise(Source *source, const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	const Launch *launch = context->launch;
	switch (outcome->code) {
	case DECISION_EMPTY:
		return g_strdup("give it text");
	case DECISION_VISITED:
		return g_strdup("none is needed: the agent has its text");
	case DECISION_MISSING:
		return advise_missing(source, launch->options, decision);
	case DECISION_EXTERNAL:
		return g_strdup("put it in backticks, or copy the file into the project if it is "
				"an import");
	case DECISION_NOT_A_FILE:
		return decision->importer ? g_strdup("put it in backticks, or import a file")
					  : NULL;
	case DECISION_NOT_AN_IMPORT: {
		g_autofree char *mention = gemini_mention_for(decision->mention->path);
		return display_printf("write %s, with white space on both sides", mention);
	}
	case DECISION_PATH_REFUSED:
		return advise_refusal(context, decision);
	case DECISION_NO_ROOM:
	case DECISION_OTHER_FOLDER:
	case DECISION_OUT_OF_REACH:
		return gemini_advise_loading(launch, decision->spelled);
	case DECISION_NOT_INSTRUCTIONS:
		if (g_str_equal(path_name(decision->file), GEMINI_IGNORE))
			return g_strdup("none is needed");
		return advise_unread(launch, decision->file);
	case DECISION_WRONG_NAME:
		return advise_renaming(launch->options, decision->file);
	case DECISION_NOT_SETTINGS:
		return g_strdup("move its keys to that file");
	default:
		return g_strdup(decision->remedy);
	}
}

DecisionCode gemini_classify_unseen(G_GNUC_UNUSED const LaunchOptions *options, const char *path)
{
	g_autofree char *right = gemini_correct_name(path);
	if (right)
		return DECISION_WRONG_NAME;
	if (g_str_equal(path_name(path), GEMINI_MD))
		return DECISION_OUT_OF_REACH;
	return g_str_equal(path_name(path), "settings.json") ? DECISION_NOT_SETTINGS
							     : DECISION_NOT_INSTRUCTIONS;
}
