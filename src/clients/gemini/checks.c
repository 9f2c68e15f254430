#include "checks.h"

#include "../file_checks.h"
#include "../link_checks.h"
#include "../text_checks/text_checks.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "explain.h"
#include "jsonc.h"
#include "launch.h"
#include "mention_checks.h"
#include "names.h"
#include "result.h"

#include <string.h>

/* The paths that lose a layer, or its end, for lack of room. */
typedef struct {
	const Decision *layer;
	size_t paths;
	const char *example;
} Shortage;

/* Only the settings can make the client load a secret that is neither linked nor imported. */
static void check_secret(Checker *checker, const Decision *layer)
{
	Cause chooser = gemini_state(checker->launch)->settings->names_cause;
	if (!chooser.file || layer->real != layer->spelled) {
		check_secret_loaded(checker, layer);
	} else if (privacy_is_strict(privacy_of(checker->options, layer))) {
		g_autofree char *name = display_path(checker->options, layer->file);
		checker_report(checker, FINDING_SECRET_LOADED, chooser.file, chooser.line,
			       g_strdup_printf("this pulls %s, which may hold secrets, into the "
					       "model's context",
					       name),
			       g_strdup("take its name out of context.fileName"));
	}
}

static void check_layer(Checker *checker, const Decision *layer)
{
	check_leads_outside(checker, layer);
	if (layer->code == DECISION_LOADS) {
		check_secret(checker, layer);
		check_utf8(checker, layer);
	} else if (layer->code == DECISION_BROKEN_LINK) {
		check_secret_loaded(checker, layer);
	}
	check_unreadable(checker, layer);
}

static void check_fault(Checker *checker)
{
	SettingsFault fault = gemini_state(checker->launch)->settings->fault;
	if (!fault.cause.text ||
	    (fault.folder && checker_is_not_checked_out(checker, fault.folder)))
		return;
	Finding *finding = checker_report(
		checker, FINDING_SETTINGS_FATAL, fault.cause.file, fault.cause.line,
		display_printf("Gemini CLI does not start with this file: %s", fault.cause.text),
		g_strdup(fault.remedy));
	g_autofree char *inside = fault.folder ? path_join(fault.folder, GEMINI_MD) : NULL;
	checker_excuse_if_ignored(checker, finding, inside);
}

/* Whether the old key names a file that does not load; and whether all its names are harmless. */
static bool names_unread_file(const Launch *launch, const cJSON *value, bool *are_markdown)
{
	bool is_list = cJSON_IsArray(value), is_unread = false;
	*are_markdown = true;
	for (const cJSON *item = is_list ? value->child : value; item;
	     item = is_list ? item->next : NULL) {
		const char *name = cJSON_GetStringValue(item);
		*are_markdown &= name && document_name_is_markdown(name) && !strchr(name, '/');
		is_unread |= name && !g_ptr_array_find_with_equal_func(launch->file_names, name,
								       g_str_equal, NULL);
	}
	return is_unread;
}

static void check_old_key(Checker *checker, const Decision *settings)
{
	static const char old_key[] = "\"contextFileName\"";
	g_autoptr(Jsonc) file = jsonc_load(checker->source, settings->file);
	const cJSON *value = json_get(jsonc_root(file), "contextFileName");
	bool are_markdown = false;
	if (checker->launch->failure || !names_unread_file(checker->launch, value, &are_markdown))
		return;
	TextRange range = json_range_of(file->document, value);
	Finding *finding = checker_report(
		checker, FINDING_KEY_IGNORED, settings->file, range.line,
		g_strdup("Gemini CLI no longer reads contextFileName, so its files do not load"),
		g_strdup("move its value to \"context\": {\"fileName\": ...}"));
	Span member = text_skip(text_span(file->document->text), range.start);
	if (!finding)
		return;
	finding->range = range;
	if (!are_markdown || settings->scope != SCOPE_PROJECT || json_get(file->root, "context") ||
	    !text_starts_with(member, old_key))
		return;
	const char *real = source_find(checker->source, settings->file)->path;
	finding_add_fix(finding, real, (TextRange){ range.start, range.start + strlen(old_key), 0 },
			"\"context\": {\"fileName\"");
	finding_add_fix(finding, real, (TextRange){ range.end, range.end, 0 }, "}");
	finding->moves_layers = true;
}

static bool loads_at_launch(const Checker *checker, const char *real)
{
	g_autoptr(GPtrArray) files = context_files(checker->inventory->launch);
	for (guint i = 0; i < files->len; i++)
		if (g_str_equal(((const Decision *)files->pdata[i])->real, real))
			return true;
	return false;
}

/* Only in the launch folder: deeper down, a gemini.md is as likely to be a page about Gemini. */
static void check_names(Checker *checker)
{
	const LaunchOptions *options = checker->options;
	g_autofree char *right = path_join(options->launch_dir, GEMINI_MD);
	if (checker->launch->failure || source_peek(checker->source, right) != SOURCE_ABSENT)
		return;
	for (guint i = 0; i < checker->paths->len; i++) {
		if (g_ascii_strcasecmp(path_name(checker->paths->pdata[i]), GEMINI_MD) != 0)
			continue;
		g_autofree char *path = path_join(options->repository, checker->paths->pdata[i]);
		g_autofree char *meant = gemini_correct_name(path);
		if (g_strcmp0(meant, right) == 0 &&
		    !loads_at_launch(checker, source_find(checker->source, path)->path))
			check_misnamed(checker, path, right);
	}
}

static void report_shortage(Checker *checker, const Shortage *shortage)
{
	const Decision *layer = shortage->layer;
	Phrase limit = display_count(RESULT_MAX_BYTES, "byte");
	g_autofree char *at_launch = gemini_advise_loading(checker->launch, layer->file);
	g_autofree char *example = display_text(shortage->example);
	if (content_span(layer->content).length > RESULT_MAX_BYTES / 2)
		checker_report(checker, FINDING_RESULT_TOO_LARGE, layer->file, 0,
			       g_strdup_printf("Gemini CLI cuts this off for %s, such as %s: with "
					       "the file that is read, it must fit into %s",
					       display_count(shortage->paths, "path").text, example,
					       limit.text),
			       g_strdup_printf("shorten it, or %s", at_launch));
	else
		checker_report(checker, FINDING_READ_TOO_LARGE, layer->file, 0,
			       g_strdup_printf("Gemini CLI loses this when it reads a file that "
					       "nearly fills %s by itself: %s, such as %s",
					       limit.text,
					       display_count(shortage->paths, "path").text,
					       example),
			       g_strdup_printf("split those files, or %s", at_launch));
}

/* Only the first layer that a path loses is named. One that also loads at launch is no loss. */
static void check_room(Checker *checker)
{
	g_autoptr(GTree) shortages = paths_tree_new(NULL, g_free);
	for (guint i = 0; i < checker->contexts->len; i++) {
		const Loss *loss = &((const Context *)checker->contexts->pdata[i])->key.loss;
		if (!loss->first || loss->code != DECISION_NO_ROOM)
			continue;
		Shortage *shortage = g_tree_lookup(shortages, loss->first->real);
		if (!shortage) {
			shortage = g_new(Shortage, 1);
			*shortage = (Shortage){ loss->first, 0, checker->paths->pdata[i] };
			g_tree_insert(shortages, (char *)loss->first->real, shortage);
		}
		shortage->paths++;
	}
	g_autoptr(GPtrArray) at_launch = context_files(checker->inventory->launch);
	for (guint i = 0; i < at_launch->len; i++)
		g_tree_remove(shortages, ((const Decision *)at_launch->pdata[i])->real);
	for (GTreeNode *at = g_tree_node_first(shortages); at; at = g_tree_node_next(at))
		report_shortage(checker, g_tree_node_value(at));
}

void gemini_check(Checker *checker)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->importer)
			gemini_check_mention(checker, decision);
		else if (decision->kind != KIND_SETTINGS)
			check_layer(checker, decision);
		else if (decision->code == DECISION_APPLIES)
			check_old_key(checker, decision);
		else
			check_unreadable(checker, decision);
	}
	check_fault(checker);
	check_names(checker);
	check_room(checker);
	check_texts(checker);
}
