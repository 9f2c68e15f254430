/* Surveys the repository, runs each check and gathers the findings. */
#include "../clients/claude/checks/checker.h"

#include "ctxfs/base/error.h"
#include "ctxfs/git/git.h"

static const struct {
	const char *name;
	Severity severity;
} codes[CODE_COUNT] = {
	[CODE_FRONT_MATTER_BROKEN] = { "front-matter-broken", SEVERITY_ERROR },
	[CODE_FRONT_MATTER_MISPLACED] = { "front-matter-misplaced", SEVERITY_ERROR },
	[CODE_FRONT_MATTER_FOREIGN] = { "front-matter-foreign", SEVERITY_ERROR },
	[CODE_FRONT_MATTER_CUT] = { "front-matter-cut", SEVERITY_WARNING },
	[CODE_PATHS_IGNORED] = { "paths-ignored", SEVERITY_WARNING },
	[CODE_RULE_SUPPORT_FILE] = { "rule-support-file", SEVERITY_WARNING },
	[CODE_RULE_IMPORT_UNSCOPED] = { "rule-import-unscoped", SEVERITY_WARNING },
	[CODE_RULE_EXTENSION] = { "rule-extension", SEVERITY_WARNING },
	[CODE_RULE_UNMATCHED] = { "rule-unmatched", SEVERITY_WARNING },
	[CODE_RULE_IDLE] = { "rule-idle", SEVERITY_NOTE },
	[CODE_RULE_ORDER] = { "rule-order", SEVERITY_WARNING },
	[CODE_PATTERN_DEAD] = { "pattern-dead", SEVERITY_ERROR },
	[CODE_PATTERN_MISREAD] = { "pattern-misread", SEVERITY_WARNING },
	[CODE_PATTERN_TOO_WIDE] = { "pattern-too-wide", SEVERITY_WARNING },
	[CODE_NEGATION_VOID] = { "negation-void", SEVERITY_WARNING },
	[CODE_IMPORT_MISSING] = { "import-missing", SEVERITY_ERROR },
	[CODE_IMPORT_REFUSED] = { "import-refused", SEVERITY_ERROR },
	[CODE_IMPORT_MISWRITTEN] = { "import-miswritten", SEVERITY_WARNING },
	[CODE_IMPORT_EXTERNAL] = { "import-external", SEVERITY_WARNING },
	[CODE_AGENTS_MD_UNUSED] = { "agents-md-unused", SEVERITY_WARNING },
	[CODE_FILE_MISNAMED] = { "file-misnamed", SEVERITY_WARNING },
	[CODE_FILE_UNREADABLE] = { "file-unreadable", SEVERITY_ERROR },
	[CODE_FILE_DENIED] = { "file-denied", SEVERITY_WARNING },
	[CODE_FILE_ENCODING] = { "file-encoding", SEVERITY_WARNING },
	[CODE_FILE_TOO_LONG] = { "file-too-long", SEVERITY_WARNING },
	[CODE_LINK_AS_TEXT] = { "link-as-text", SEVERITY_WARNING },
	[CODE_LINK_OUTSIDE] = { "link-outside", SEVERITY_ERROR },
	[CODE_SECRET_LOADED] = { "secret-loaded", SEVERITY_ERROR },
	[CODE_TEXT_TWICE] = { "text-twice", SEVERITY_WARNING },
	[CODE_LAUNCH_TOO_LARGE] = { "launch-too-large", SEVERITY_WARNING },
	[CODE_MEMORY_CUT] = { "memory-cut", SEVERITY_WARNING },
	[CODE_SETTINGS_VOID] = { "settings-void", SEVERITY_ERROR },
	[CODE_EXCLUDE_DEAD] = { "exclude-dead", SEVERITY_ERROR },
	[CODE_EXCLUDE_NEGATED] = { "exclude-negated", SEVERITY_WARNING },
	[CODE_EXCLUDE_UNMATCHED] = { "exclude-unmatched", SEVERITY_WARNING },
	[CODE_PERMISSION_DEAD] = { "permission-dead", SEVERITY_ERROR },
	[CODE_ALLOW_DEAD] = { "allow-dead", SEVERITY_WARNING },
	[CODE_ALLOW_OVERRIDDEN] = { "allow-overridden", SEVERITY_WARNING },
	[CODE_HOOK_DEAD] = { "hook-dead", SEVERITY_ERROR },
	[CODE_DEFINITION_BROKEN] = { "definition-broken", SEVERITY_ERROR },
	[CODE_AGENT_SKILL_MISSING] = { "agent-skill-missing", SEVERITY_WARNING },
	[CODE_LOCAL_FILE_SHARED] = { "local-file-shared", SEVERITY_WARNING },
};

static void finding_free(void *data)
{
	Finding *finding = data;
	g_free(finding->file);
	g_free(finding->message);
	g_free(finding->fix);
	g_free(finding);
}

Finding *report(Checker *checker, Code code, const char *file, int line, char *message, char *fix)
{
	Finding *finding = g_new(Finding, 1);
	*finding = (Finding){ codes[code].name, codes[code].severity,
			      g_strdup(file),   MAX(line, 1),
			      message,          fix };
	char *key = g_strdup_printf("%d %d %s\n%s", code, line, file, message);
	if (g_hash_table_add(checker->made, key) && !checker->disabled[code]) {
		g_ptr_array_add(checker->findings->findings, finding);
		return finding;
	}
	finding_free(finding);
	return NULL;
}

Finding *report_miss(Checker *checker, Code code, const Decision *decision)
{
	const Context *launch = checker->inventory->launch;
	Outcome outcome = { decision, decision->code, NULL };
	g_autofree char *reason = explain_outcome(launch, &outcome);
	char *fix = advise_outcome(checker->source, launch, &outcome);
	if (decision->code == DECISION_VOID)
		return report(checker, code, decision->spelled, decision->cause.line,
			      g_steal_pointer(&reason), fix);
	if (!decision->importer)
		return report(checker, code, decision->spelled, 0,
			      g_strconcat("this never loads: ", reason, NULL), fix);
	g_autofree char *name = display_path(checker->options, decision->file);
	return report(checker, code, decision->importer->real, decision->mention->line,
		      g_strdup_printf("the import of %s fails: %s", name, reason), fix);
}

Phrase tokens_of(const Checker *checker, Content *content)
{
	return display_count(content_tokens(content, checker->launch->model.family), "token");
}

bool is_shared(const Checker *checker, const char *path)
{
	const char *relative = path_below(checker->options->repository, path);
	return relative && file_list_find(checker->files, relative);
}

bool is_not_checked_out(const Checker *checker, const char *path)
{
	const char *relative = path_below(checker->options->repository, path);
	const RepoFile *file = relative ? file_list_find(checker->files, relative) : NULL;
	return file && (file->type == SOURCE_FOLDER || file->is_sparse);
}

void excuse_if_ignored(Checker *checker, Finding *finding, const char *path)
{
	const char *relative = path_below(checker->options->repository, path);
	const char *reached = source_find_any(checker->source, path)->path;
	if (finding && relative && *reached &&
	    path_below(reached, path)) /* git refuses a path through a link */
		g_hash_table_insert(checker->excuses, finding, g_strdup(relative));
}

static void drop_excused(Checker *checker)
{
	if (g_hash_table_size(checker->excuses) == 0 || !file_list_is_from_git(checker->files))
		return;
	g_autoptr(GList) paths = g_hash_table_get_values(checker->excuses);
	g_autoptr(GHashTable) ignored = git_find_ignored(checker->options->repository, paths);
	GPtrArray *findings = checker->findings->findings;
	for (guint i = findings->len; i-- > 0;) {
		const char *path = g_hash_table_lookup(checker->excuses, findings->pdata[i]);
		if (path && g_hash_table_contains(ignored, path))
			g_ptr_array_remove_index_fast(findings, i);
	}
}

static void visit(const char *path, const Context *context, void *data)
{
	Checker *checker = data;
	g_ptr_array_add(checker->paths, (char *)path);
	inventory_add(path, context, checker->inventory);
	patterns_note_use(checker, path, context);
}

static void run_checks(Checker *checker)
{
	static void (*const of_decision[])(Checker *, const Decision *) = {
		check_rule, check_patterns, check_import, check_file, check_leak, check_definition,
	};
	static void (*const of_whole[])(Checker *) = {
		check_rule_order,  check_names, check_costs,       check_excludes,
		check_permissions, check_hooks, check_local_files,
	};
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++)
		for (size_t check = 0; check < G_N_ELEMENTS(of_decision); check++)
			of_decision[check](checker, decisions->pdata[i]);
	for (size_t check = 0; check < G_N_ELEMENTS(of_whole); check++)
		of_whole[check](checker);
}

static bool disable(Checker *checker, const char *name, GError **error)
{
	for (Code code = 0; code < CODE_COUNT; code++) {
		if (strcmp(codes[code].name, name) == 0) {
			checker->disabled[code] = true;
			return true;
		}
	}
	return error_set(error, "unknown code '%s'; use one that a finding shows in brackets",
			 name);
}

static int by_place(const void *a, const void *b)
{
	const Finding *one = *(Finding *const *)a;
	const Finding *other = *(Finding *const *)b;
	int order = strcmp(one->file, other->file);
	if (!order)
		order = one->line - other->line;
	if (!order)
		order = (int)one->severity - (int)other->severity;
	return order ? order : strcmp(one->message, other->message);
}

Findings *findings_new(const Survey *survey, const GPtrArray *disabled, GError **error)
{
	g_autoptr(Findings) findings = g_new0(Findings, 1);
	findings->options = survey->options;
	findings->findings = g_ptr_array_new_with_free_func(finding_free);

	g_autoptr(Inventory) inventory = inventory_new(survey->resolver);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autoptr(GHashTable) pattern_uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) excuses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	Checker checker = {
		.options = survey->options,
		.source = resolver_source(survey->resolver),
		.launch = inventory->launch->launch,
		.inventory = inventory,
		.paths = paths,
		.pattern_uses = pattern_uses,
		.made = made,
		.excuses = excuses,
		.findings = findings,
	};
	for (guint i = 0; i < disabled->len; i++)
		if (!disable(&checker, disabled->pdata[i], error))
			return NULL;
	if (!survey_run(survey, visit, &checker, error))
		return NULL;

	checker.files = source_files(checker.source, survey->options->repository, NULL);
	run_checks(&checker);
	drop_excused(&checker);
	g_ptr_array_sort(findings->findings, by_place);
	for (guint i = 0; i < findings->findings->len; i++)
		findings->counts[((Finding *)findings->findings->pdata[i])->severity]++;
	return g_steal_pointer(&findings);
}

void findings_free(Findings *findings)
{
	g_ptr_array_unref(findings->findings);
	g_free(findings);
}
