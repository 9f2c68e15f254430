/* Settings that stop Codex, or that silently do nothing. No finding quotes a value. */
#include "checks.h"

#include "../link_checks.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "keys.h"
#include "layers.h"
#include "names.h"

static void report_key(Checker *checker, const CodexFile *file, const TomlValue *value,
		       char *message, const char *fix)
{
	checker_report(checker, FINDING_KEY_IGNORED, file->decision->spelled, value->line, message,
		       g_strdup(fix));
}

static void report_fatal(Checker *checker, const CodexFile *file, const char *problem, int line)
{
	bool is_shared = file->decision->scope == SCOPE_PROJECT;
	checker_report(checker, FINDING_SETTINGS_FATAL, file->decision->spelled, line,
		       g_strdup_printf("Codex does not start%s: %s",
				       is_shared ? " for those who trust the project" : "",
				       problem),
		       g_strdup("correct that, or remove the file"));
}

/* In TOML, a key that is added at the end of a file belongs to the last table. */
static void check_misplaced_keys(Checker *checker, const CodexFile *file, const TomlValue *parent)
{
	for (guint i = 0; parent->items && i < parent->items->len; i++) {
		const TomlValue *value = parent->items->pdata[i];
		const char *key = value->key ? value->key : "";
		if (parent != file->root &&
		    (g_str_equal(key, CODEX_CAP_KEY) || g_str_equal(key, CODEX_FALLBACKS_KEY) ||
		     g_str_equal(key, CODEX_MARKERS_KEY)))
			report_key(checker, file, value,
				   g_strdup_printf("Codex ignores %s here, inside a table", key),
				   "move it above the first [table] of the file");
		check_misplaced_keys(checker, file, value);
	}
}

static void check_fallback_names(Checker *checker, const CodexFile *file, const TomlValue *list)
{
	for (guint i = 0; i < list->items->len; i++) {
		const TomlValue *item = list->items->pdata[i];
		g_autofree char *name = codex_fallback_name(item);
		g_autofree char *path = name ? path_join(checker->options->repository, name) : NULL;
		if (!name)
			report_key(checker, file, item,
				   g_strdup("Codex ignores a fallback name that is empty or has a "
					    "folder in it"),
				   "remove it, and make " CODEX_AGENTS_MD " a link to that file");
		else if (privacy_of_path(checker->options, path) == PRIVACY_SECRET)
			checker_report(
				checker, FINDING_SECRET_LOADED, file->decision->spelled, item->line,
				g_strdup("this fallback name pulls a file that holds secrets "
					 "into the model's context"),
				g_strdup("remove it from " CODEX_FALLBACKS_KEY));
	}
}

/* A project's file is judged as those who trust it get it, whatever this user does. */
static void check_key(Checker *checker, const CodexFile *file, const TomlValue *value)
{
	bool is_shared = file->decision->scope == SCOPE_PROJECT;
	bool is_dropped = is_shared && codex_key_is_personal(value->key);
	g_autofree char *fault = is_dropped ? NULL : codex_key_find_fault(value);
	if (fault && is_shared)
		report_fatal(checker, file, fault, value->line);
	else if (is_dropped || (is_shared && g_str_equal(value->key, CODEX_MARKERS_KEY)))
		report_key(checker, file, value,
			   g_strdup_printf("Codex ignores %s in a project's settings", value->key),
			   g_str_equal(value->key, "profile")
				   ? "remove it, and start Codex with --profile"
				   : "move it to your own " CODEX_CONFIG_NAME);
	else if (!fault && g_str_equal(value->key, CODEX_FALLBACKS_KEY))
		check_fallback_names(checker, file, value);
}

static void check_file(Checker *checker, const Launch *launch, const CodexFile *file)
{
	const Decision *decision = file->decision;
	check_leads_outside(checker, decision);
	if (decision->code == DECISION_FATAL)
		report_fatal(checker, file, decision->cause.text, decision->cause.line);
	else if (file->fault == CODEX_FAULT_SYNTAX)
		report_fatal(checker, file, file->problem.text, file->problem.line);
	if (!file->root)
		return;

	if (decision->code == DECISION_NOT_TRUSTED && !decision->cause.file) {
		const Context context = { .launch = launch };
		const Outcome outcome = { decision, decision->code, NULL };
		g_autofree char *reason = explain_outcome(&context, &outcome);
		checker_report(checker, FINDING_SETTINGS_UNREAD, decision->spelled, 0,
			       g_strconcat("this file is ignored: ", reason, NULL),
			       advise_outcome(checker->source, &context, &outcome));
	}
	check_misplaced_keys(checker, file, file->root);
	for (guint i = 0; i < file->root->items->len; i++)
		check_key(checker, file, file->root->items->pdata[i]);
}

void codex_check_config(Checker *checker, const Launch *launch)
{
	const GPtrArray *files = codex_state(launch)->config->files;
	for (guint i = 0; i < files->len; i++)
		check_file(checker, launch, files->pdata[i]);
}
