#include "ctxfs/engine/checker.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/source/git_layout.h"
#include "ctxfs/source/letter_case.h"

#include <string.h>

Checker *checker_new(Resolver *resolver)
{
	Inventory *inventory = inventory_new(resolver);
	Checker *checker = g_new(Checker, 1);
	*checker = (Checker){
		.options = inventory->launch->launch->options,
		.source = resolver_source(resolver),
		.launch = inventory->launch->launch,
		.inventory = inventory,
		.paths = g_ptr_array_new(),
		.contexts = g_ptr_array_new(),
		.findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free),
		.made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.excuses = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.private_files = g_hash_table_new(g_str_hash, g_str_equal),
	};
	checker->ignores_case = source_ignores_case(checker->source, checker->options->repository);
	return checker;
}

void checker_free(Checker *checker)
{
	g_hash_table_unref(checker->private_files);
	g_hash_table_unref(checker->excuses);
	g_hash_table_unref(checker->made);
	g_ptr_array_unref(checker->findings);
	g_ptr_array_unref(checker->contexts);
	g_ptr_array_unref(checker->paths);
	inventory_free(checker->inventory);
	g_free(checker);
}

void checker_add_path(const char *path, const Context *context, void *data)
{
	Checker *checker = data;
	g_ptr_array_add(checker->paths, (char *)path);
	g_ptr_array_add(checker->contexts, (void *)context);
	inventory_add(path, context, checker->inventory);
}

char *checker_stored_path(const Checker *checker, const char *path)
{
	if (!checker->ignores_case)
		return g_strdup(path);
	return source_stored_path(checker->source, checker->options->repository, path);
}

void checker_keep_private(Checker *checker, const char *file)
{
	g_hash_table_add(checker->private_files, (char *)file);
}

static void find_private_files(Checker *checker)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->document && privacy_withholds_patterns(checker->options, decision)) {
			checker_keep_private(checker, decision->spelled);
			checker_keep_private(checker, decision->real);
		}
	}
}

static void drop_excused(Checker *checker)
{
	if (g_hash_table_size(checker->excuses) == 0 || !file_list_is_from_git(checker->files))
		return;
	g_autoptr(GList) paths = g_hash_table_get_values(checker->excuses);
	g_autoptr(GHashTable) ignored =
		source_git_find_ignored(checker->source, checker->options->repository, paths);
	GPtrArray *findings = checker->findings;
	for (guint i = findings->len; i-- > 0;) {
		const char *path = g_hash_table_lookup(checker->excuses, findings->pdata[i]);
		if (path && g_hash_table_contains(ignored, path))
			g_ptr_array_remove_index_fast(findings, i);
	}
}

GPtrArray *checker_run(Checker *checker)
{
	find_private_files(checker);
	checker->options->client->check(checker);
	drop_excused(checker);
	return g_ptr_array_ref(checker->findings);
}

static void remove_quotations(Finding *finding, FindingCode code)
{
	g_free(finding->message);
	g_free(finding->fix);
	finding->message = g_strdup(finding_code_describe(code)->private_message);
	finding->fix = g_strdup("the file is private, so it is not quoted; --reveal says more");
}

Finding *checker_report(Checker *checker, FindingCode code, const char *file, int line,
			char *message, char *fix)
{
	g_autofree char *stored = checker_stored_path(checker, file);
	Finding *finding = finding_new(code, stored, line, message, fix);
	finding->client = checker->options->client;
	if (finding_code_describe(code)->private_message &&
	    g_hash_table_contains(checker->private_files, file))
		remove_quotations(finding, code);
	char *key = g_strdup_printf("%d %d %s\n%s", code, line, stored, finding->message);
	if (g_hash_table_add(checker->made, key)) {
		g_ptr_array_add(checker->findings, finding);
		return finding;
	}
	finding_free(finding);
	return NULL;
}

Finding *checker_report_at(Checker *checker, FindingCode code, const char *file, TextRange range,
			   char *message, char *fix)
{
	Finding *finding = checker_report(checker, code, file, range.line, message, fix);
	if (finding)
		finding->range = range;
	return finding;
}

void checker_withdraw(Checker *checker, FindingCode code, const char *file)
{
	g_autofree char *stored = checker_stored_path(checker, file);
	for (guint i = checker->findings->len; i-- > 0;) {
		const Finding *finding = checker->findings->pdata[i];
		if (finding->code == code && strcmp(finding->file, stored) == 0) {
			g_hash_table_remove(checker->excuses, finding);
			g_ptr_array_remove_index_fast(checker->findings, i);
		}
	}
}

Finding *checker_report_miss(Checker *checker, FindingCode code, const Decision *decision)
{
	const Context *launch = checker->inventory->launch;
	Outcome outcome = { decision, decision->code, NULL };
	g_autofree char *reason = explain_outcome(launch, &outcome);
	char *fix = advise_outcome(checker->source, launch, &outcome);
	if (decision->code == DECISION_VOID)
		return checker_report(checker, code, decision->spelled, decision->cause.line,
				      g_steal_pointer(&reason), fix);
	if (!decision->importer)
		return checker_report(checker, code, decision->spelled, 0,
				      g_strconcat("this never loads: ", reason, NULL), fix);
	g_autofree char *name = display_path(checker->options, decision->file);
	return checker_report_at(checker, code, decision->importer->real, decision->mention->range,
				 g_strdup_printf("the import of %s fails: %s", name, reason), fix);
}

void checker_excuse_if_ignored(Checker *checker, Finding *finding, const char *path)
{
	if (!finding || !path)
		return;
	const char *relative = path_below(checker->options->repository, path);
	const char *reached = source_find_any(checker->source, path)->path;
	/* Git refuses a path through a link. */
	if (relative && *reached && path_below(reached, path))
		g_hash_table_insert(checker->excuses, finding, g_strdup(relative));
}

void checker_charge(const Checker *checker, Finding *finding, Content *content)
{
	finding_set_tokens(finding, content_tokens(content, checker->launch->model.family));
}

Phrase checker_tokens(const Checker *checker, Content *content)
{
	return display_count(content_tokens(content, checker->launch->model.family), "token");
}

bool checker_is_shared(const Checker *checker, const char *path)
{
	g_autofree char *stored = checker_stored_path(checker, path);
	const char *relative = path_below(checker->options->repository, stored);
	return relative && file_list_find(checker->files, relative);
}

bool checker_is_not_checked_out(const Checker *checker, const char *path)
{
	const char *relative = path_below(checker->options->repository, path);
	const RepoFile *file = relative ? file_list_find(checker->files, relative) : NULL;
	if (file)
		return file->is_sparse || file_list_lacks_submodule(checker->files, relative);
	return relative && file_list_is_sparse(checker->files) &&
	       file_list_tracks_below(checker->files, relative);
}

bool checker_has_gaps(const Checker *checker)
{
	return source_status(checker->source).not_fetched ||
	       (file_list_is_sparse(checker->files) && !checker->options->project_only);
}

bool checker_sees_client(const Checker *checker, const Client *client)
{
	for (guint i = 0; client->is_own_file && i < checker->paths->len; i++)
		if (client->is_own_file(checker->paths->pdata[i]))
			return true;
	return false;
}
