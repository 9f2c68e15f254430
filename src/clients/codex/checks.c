/*
 * A nested file counts only for a launch in or below its folder, and shares the cap with those
 * above it. So each such folder is checked as the launch folder that it is meant to be.
 */
#include "checks.h"

#include "../file_checks.h"
#include "../link_checks.h"
#include "../text_checks/text_checks.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "explain.h"
#include "names.h"
#include "text.h"

#include <string.h>

/* How a finding that depends on the launch folder starts. */
static char *describe_launch(const Checker *checker, const Launch *launch)
{
	if (launch == checker->launch)
		return g_strdup("");
	g_autofree char *folder = display_path(checker->options, launch->options->launch_dir);
	return g_strdup_printf("at a launch in %s/, ", folder);
}

static void check_cap(Checker *checker, const Launch *launch, const Decision *decision)
{
	Span whole = codex_document_bytes(decision->document);
	size_t kept = decision->cut ? codex_state(launch)->cut_at : 0;
	g_autoptr(GBytes) rest = g_bytes_new_static(whole.data + kept, whole.length - kept);
	g_autoptr(GBytes) decoded = text_decode(rest);
	Span lost = text_span(decoded);
	if (text_trim(lost).length == 0)
		return;

	g_autofree char *where = describe_launch(checker, launch);
	g_autofree char *cap = codex_describe_cap(launch);
	size_t tokens = tokens_count(launch->model.family, lost.data, lost.length);
	checker_report(checker, FINDING_TEXT_PAST_CAP, decision->spelled,
		       decision->cut ? codex_cut_line(launch, decision) : 1,
		       g_strdup_printf("%sCodex drops %s: %s of %s (%s) are past %s", where,
				       decision->cut ? "the text from here on" : "this whole file",
				       display_number(whole.length - kept).text,
				       display_count(whole.length, "byte").text,
				       display_count(tokens, "token").text, cap),
		       codex_advise_on_cap(launch));
}

/* `empty` is the file that Codex takes from its folder, where it may hide one that has text. */
static void check_empty_winner(Checker *checker, const Launch *launch, const Decision *empty)
{
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *hidden = launch->decisions->pdata[i];
		if (hidden->code != DECISION_SHADOWED || hidden->cause.file != empty->file ||
		    privacy_is_strict(privacy_of(checker->options, hidden)))
			continue;
		const Document *document = codex_document_at(checker->source, hidden->spelled);
		if (!document || !document->content)
			continue;
		g_autofree char *name = display_path(checker->options, hidden->spelled);
		checker_report(checker, FINDING_OVERRIDE_EMPTY, empty->spelled, 0,
			       g_strdup_printf("this file is empty, but hides %s (%s) from Codex",
					       name,
					       checker_tokens(checker, document->content).text),
			       g_strdup("remove it"));
		return;
	}
}

/* In a sentence, an @path may well ask the model to open the file. Alone on a line it does not. */
static bool stands_alone(Span text, TextRange range)
{
	Span before = text_skip_bom((Span){ text.data, range.start });
	Span rest = text_skip(text, range.end), after = { 0 };
	return (before.length == 0 || text_ends_with(before, "\n")) &&
	       (!text_next_line(&rest, &after) || text_trim(after).length == 0);
}

static void check_imports(Checker *checker, const Decision *layer)
{
	const Document *document = document_load(
		checker->source, source_find(checker->source, layer->real), true, NULL);
	const GPtrArray *mentions =
		document && document->markdown ? document->markdown->mentions : NULL;
	g_autofree char *folder = g_path_get_dirname(layer->real);
	for (guint i = 0; mentions && i < mentions->len; i++) {
		const Mention *mention = mentions->pdata[i];
		if (mention->kind != MENTION_IMPORT ||
		    !stands_alone(text_span(document->text), mention->range))
			continue;
		g_autofree char *path = path_resolve(folder, mention->path);
		const SourceFile *found = source_find(checker->source, path);
		if (found->type != SOURCE_FILE ||
		    privacy_of_path(checker->options, path) != PRIVACY_NONE ||
		    privacy_of_path(checker->options, found->path) != PRIVACY_NONE)
			continue;
		g_autofree char *name = display_path(checker->options, path);
		checker_report_at(
			checker, FINDING_IMPORT_UNSUPPORTED, layer->real, mention->range,
			g_strdup_printf("Codex has no imports, so it gets this line and not "
					"the text of %s",
					name),
			g_strdup("put the text here, or say in a sentence when to read that "
				 "file"));
	}
}

static void check_layer(Checker *checker, const Launch *launch, const Decision *layer)
{
	if (layer->cut)
		check_cap(checker, launch, layer);
	check_utf8(checker, layer);
	if (privacy_of(checker->options, layer) == PRIVACY_NONE)
		check_imports(checker, layer);
}

static void check_decision(Checker *checker, const Launch *launch, const Decision *decision)
{
	DecisionCode code = decision->code;
	if (kind_is_layer(decision->kind) && code != DECISION_SHADOWED) {
		/* A fallback name that is a secret is reported where it is set. */
		if (privacy_of_path(checker->options, decision->spelled) != PRIVACY_SECRET)
			check_secret_loaded(checker, decision);
		check_leads_outside(checker, decision);
	}
	if (decision->scope == SCOPE_PROJECT && codex_looks_empty(decision))
		check_empty_winner(checker, launch, decision);
	if (decision_is_layer(decision))
		check_layer(checker, launch, decision);
	else if (code == DECISION_PAST_CAP)
		check_cap(checker, launch, decision);
	else
		check_unreadable(checker, decision);
}

static bool launch_folder_has_file(const Checker *checker)
{
	for (guint i = 0; i < checker->launch->decisions->len; i++) {
		const Decision *decision = checker->launch->decisions->pdata[i];
		if (path_below(checker->options->launch_dir, decision->spelled) &&
		    kind_is_layer(decision->kind))
			return true;
	}
	return false;
}

/* Only in the launch folder: deeper down, an agents.md is as likely to be a page about agents. */
static void check_names(Checker *checker)
{
	const LaunchOptions *options = checker->options;
	const char *folder = path_below(options->repository, options->launch_dir);
	if (launch_folder_has_file(checker))
		return;
	g_autofree char *right = path_join(options->launch_dir, CODEX_AGENTS_MD);
	for (guint i = 0; i < checker->paths->len; i++) {
		const char *relative = checker->paths->pdata[i];
		const char *name = *folder ? path_below(folder, relative) : relative;
		bool is_misplaced = g_strcmp0(name, CODEX_FOLDER "/" CODEX_AGENTS_MD) == 0;
		if (!is_misplaced && (!name || strchr(name, '/')))
			continue;
		g_autofree char *path = path_join(options->repository, relative);
		if (is_misplaced || codex_classify_unseen(options, path) == DECISION_WRONG_NAME)
			check_misnamed(checker, path, right);
	}
}

/* Adds a launch in the folder of the file `relative`, if that file would count only there. */
static void add_launch(const Checker *checker, const char *relative, GHashTable *launches)
{
	const char *name = path_name(relative);
	bool is_layer = codex_is_layer_name(codex_state(checker->launch)->config, name);
	if (!is_layer && strcmp(name, CODEX_CONFIG_NAME) != 0)
		return;
	g_autofree char *path = path_join(checker->options->repository, relative);
	if (!is_layer && !g_str_has_suffix(path, "/" CODEX_CONFIG))
		return;
	g_autofree char *folder = codex_folder_of(path);
	if (path_below(folder, checker->options->launch_dir) ||
	    g_hash_table_contains(launches, folder))
		return;
	CodexOtherLaunch *other = codex_launch_elsewhere(checker->source, checker->launch, folder);
	g_hash_table_insert(launches, other->options.launch_dir, other);
}

/* Checks what `launch` decides about the files in `folder`, and adds that to `checked`. */
static void check_launch(Checker *checker, const Launch *launch, const char *folder,
			 GPtrArray *checked)
{
	codex_check_config(checker, launch);
	for (guint i = 0; i < launch->decisions->len; i++) {
		Decision *decision = launch->decisions->pdata[i];
		if (!path_below(folder, decision->spelled))
			continue;
		check_decision(checker, launch, decision);
		g_ptr_array_add(checked, decision);
	}
}

void codex_check(Checker *checker)
{
	g_autoptr(GHashTable) launches = g_hash_table_new_full(
		g_str_hash, g_str_equal, NULL, (GDestroyNotify)codex_other_launch_free);
	if (!checker->launch->failure) {
		check_names(checker);
		for (guint i = 0; i < checker->paths->len; i++)
			add_launch(checker, checker->paths->pdata[i], launches);
	}

	g_autoptr(GPtrArray) checked = g_ptr_array_new();
	check_launch(checker, checker->launch, "/", checked);
	g_autoptr(GList) folders =
		g_list_sort(g_hash_table_get_keys(launches), (GCompareFunc)g_strcmp0);
	for (const GList *folder = folders; folder; folder = folder->next) {
		const CodexOtherLaunch *other = g_hash_table_lookup(launches, folder->data);
		check_launch(checker, other->launch, folder->data, checked);
	}
	check_texts_of(checker, checked);
}
