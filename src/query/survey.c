#include "ctxfs/query/survey.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/git/objects.h"
#include "ctxfs/source/git_layout.h"

#include <string.h>

struct SurveyRun {
	const Survey *survey;
	Source *source;
	const Launch *launch;
	SurveyGaps *gaps, own_gaps;
	GHashTable *chosen; /* the set of paths to visit; NULL for all */
	GString *path;      /* of the file in hand, absolute */
	GHashTable *causes; /* Plan -> the Decision that is its gap, or NULL */
	const Plan *last_plan;
	const Decision *last_cause;
	const Decision *blocker; /* the first gap that fails a gate, or NULL */
};

static Gap gap_of(const SurveyRun *run, const Decision *decision)
{
	if (decision->code == DECISION_NOT_CHECKED_OUT)
		return GAP_SUBMODULE;
	/* A settings file that cannot be read is void, whatever the cause. */
	bool is_unfetched =
		decision->code == DECISION_NOT_FETCHED ||
		(decision->code == DECISION_VOID &&
		 source_find(run->source, decision->spelled)->error == SOURCE_NOT_FETCHED);
	return is_unfetched ? GAP_NOT_FETCHED : GAP_NONE;
}

/* The decision with the worst gap, or NULL. */
static const Decision *find_cause(const SurveyRun *run, const GPtrArray *decisions)
{
	const Decision *cause = NULL;
	for (guint i = 0; i < decisions->len; i++)
		if (gap_of(run, decisions->pdata[i]) > (cause ? gap_of(run, cause) : GAP_NONE))
			cause = decisions->pdata[i];
	return cause;
}

static const Decision *cause_in_plan(SurveyRun *run, const Plan *plan)
{
	if (plan == run->last_plan)
		return run->last_cause;
	void *cause = NULL;
	if (!g_hash_table_lookup_extended(run->causes, plan, NULL, &cause)) {
		cause = (void *)find_cause(run, plan->decisions);
		g_hash_table_insert(run->causes, (void *)plan, cause);
	}
	run->last_plan = plan;
	return run->last_cause = cause;
}

SurveyRun *survey_start(const Survey *survey)
{
	SurveyRun *run = g_new0(SurveyRun, 1);
	run->survey = survey;
	run->source = resolver_source(survey->resolver);
	run->gaps = survey->gaps ? survey->gaps : &run->own_gaps;
	run->gaps->sparse = run->gaps->not_fetched = 0;
	run->path = g_string_new(NULL);
	run->causes = g_hash_table_new(NULL, NULL);

	const Context *launch = resolver_launch(survey->resolver);
	run->launch = launch_ref(launch->launch);
	run->blocker = find_cause(run, launch->launch->decisions);
	if (!run->blocker)
		run->blocker = cause_in_plan(run, launch->key.plan);
	return run;
}

void survey_run_free(SurveyRun *run)
{
	launch_unref(run->launch);
	g_free(run->own_gaps.unknown);
	g_string_free(run->path, TRUE);
	g_hash_table_unref(run->causes);
	g_free(run);
}

static SurveyAnswer judge(SurveyRun *run, const RepoFile *file, const Context *context)
{
	const Decision *cause = cause_in_plan(run, context->key.plan);
	if (!cause)
		return (SurveyAnswer){ context, GAP_NONE };
	if (gap_of(run, cause) == GAP_NOT_FETCHED)
		return (SurveyAnswer){ NULL, GAP_NOT_FETCHED };
	if (file->is_sparse) /* and so is the submodule beside it */
		return (SurveyAnswer){ NULL, GAP_SPARSE };
	if (!run->blocker)
		run->blocker = cause;
	return (SurveyAnswer){ context, GAP_NONE };
}

SurveyAnswer survey_resolve(SurveyRun *run, const RepoFile *file)
{
	const Survey *survey = run->survey;
	const char *repository = survey->options->repository;
	g_string_assign(run->path, repository[1] ? repository : "");
	const char *path = g_string_append(g_string_append_c(run->path, '/'), file->path)->str;
	g_atomic_int_inc(survey->paths_done);
	if (file->type == SOURCE_FOLDER)
		return (SurveyAnswer){ 0 };
	if (file->is_sparse && !survey->options->project_only &&
	    source_peek(run->source, path) == SOURCE_ABSENT)
		return (SurveyAnswer){ NULL, GAP_SPARSE };
	const SourceFile *end =
		file->type == SOURCE_LINK ? source_find_any(run->source, path) : NULL;
	if (end && end->type != SOURCE_FILE)
		return (SurveyAnswer){ NULL, end->error == SOURCE_NOT_FETCHED ? GAP_NOT_FETCHED
									      : GAP_NONE };
	return judge(run, file, resolver_resolve_known(survey->resolver, path, file->type));
}

void survey_leave_out(SurveyRun *run, Gap gap)
{
	run->gaps->sparse += gap == GAP_SPARSE;
	run->gaps->not_fetched += gap == GAP_NOT_FETCHED;
}

char *survey_gaps_describe(const SurveyGaps *gaps)
{
	size_t count = gaps->sparse + gaps->not_fetched;
	if (count == 0)
		return NULL;
	const char *reason = "outside this sparse checkout";
	if (gaps->not_fetched)
		reason = gaps->sparse ? "outside this sparse checkout, or not fetched"
				      : "this partial clone has not fetched the instructions";
	return g_strdup_printf("%s left out (%s)", display_count(count, "path").text, reason);
}

static char *describe_blocker(const SurveyRun *run)
{
	const Decision *blocker = run->blocker;
	const char *name = display_relative(run->survey->options, blocker->file);
	if (gap_of(run, blocker) == GAP_SUBMODULE)
		return g_strdup_printf(
			"instructions would come from '%s', but its submodule is not "
			"checked out; at the repository's root, run: %s",
			name, blocker->cause.text);
	return g_strdup_printf("every path needs '%s', which this partial clone has not fetched; "
			       "run: " GIT_FETCH_ALL_OBJECTS,
			       name);
}

bool survey_finish(SurveyRun *run, GError **error)
{
	const Survey *survey = run->survey;
	FileList *files = source_files(run->source, survey->options->repository, error);
	if (!files || !file_list_complete(files, error) || !source_check_git(run->source, error))
		return false;
	if (survey->strictness != SURVEY_LENIENT && !launch_starts(run->launch, error))
		return false;
	if (run->blocker && !run->gaps->unknown)
		run->gaps->unknown = describe_blocker(run);
	if (run->blocker && survey->strictness != SURVEY_LENIENT)
		return error_set(error, "%s", run->gaps->unknown);
	g_autofree char *left_out = survey_gaps_describe(run->gaps);
	if (left_out && survey->strictness == SURVEY_WHOLE)
		return error_set(error, "every path is needed, but there are %s; run: %s", left_out,
				 run->gaps->not_fetched ? GIT_FETCH_ALL_OBJECTS
							: "git sparse-checkout disable");
	return true;
}

static void visit_files(SurveyRun *run, FileList *files, SurveyVisitor visit, void *data)
{
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files, i)); i++) {
		bool is_chosen = !run->chosen || g_hash_table_contains(run->chosen, file->path);
		SurveyAnswer answer = is_chosen ? survey_resolve(run, file) : (SurveyAnswer){ 0 };
		survey_leave_out(run, answer.gap);
		if (answer.context)
			visit(file->path, answer.context, data);
		if (file->type != SOURCE_FOLDER || run->survey->options->project_only)
			continue;
		FileList *submodule = file_list_of_submodule(files, file);
		if (submodule)
			visit_files(run, submodule, visit, data);
	}
}

static bool run_over(const Survey *survey, GHashTable *chosen, SurveyVisitor visit, void *data,
		     GError **error)
{
	FileList *files =
		source_files(resolver_source(survey->resolver), survey->options->repository, error);
	if (!files)
		return false;
	g_autoptr(SurveyRun) run = survey_start(survey);
	run->chosen = chosen;
	visit_files(run, files, visit, data);
	return survey_finish(run, error);
}

bool survey_run(const Survey *survey, SurveyVisitor visit, void *data, GError **error)
{
	return run_over(survey, NULL, visit, data, error);
}

bool survey_run_some(const Survey *survey, GHashTable *paths, SurveyVisitor visit, void *data,
		     GError **error)
{
	Survey part = *survey;
	part.gaps = NULL;
	return run_over(&part, paths, visit, data, error);
}

static bool is_hidden(const char *path)
{
	return *path == '.' || strstr(path, "/.");
}

/* The first by name; but people know their source files better than their dot files. */
bool is_better_example(const char *path, const char *example)
{
	if (!example)
		return true;
	bool is_first = strcmp(path, example) < 0;
	return is_first ? !is_hidden(path) || is_hidden(example)
			: is_hidden(example) && !is_hidden(path);
}
