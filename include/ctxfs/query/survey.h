/* Questions about a whole repository start here: the context of every file in it. */
#pragma once

#include "ctxfs/engine/inventory.h"
#include "ctxfs/git/history.h"
#include "ctxfs/source/files.h"

/* Why a file has no context in a survey. */
typedef enum {
	GAP_NONE,
	GAP_SPARSE,      /* a sparse checkout leaves it out */
	GAP_NOT_FETCHED, /* a partial clone lacks a file that its context needs */
	GAP_SUBMODULE,   /* its context needs a submodule that is not checked out */
} Gap;

/* What a survey could not see. Starts as zeroes. */
typedef struct {
	size_t sparse, not_fetched; /* paths that were left out */
	char *unknown;              /* the first thing that would have failed a gate, or NULL */
	size_t withheld;            /* layers whose text the question needed, and must not use */
} SurveyGaps;

/* What a survey does about gaps. */
typedef enum {
	SURVEY_LENIENT, /* it answers as well as it can */
	SURVEY_GATE,    /* it fails for a missing submodule, or if no path can be answered */
	SURVEY_WHOLE,   /* it also fails if any path is left out */
} SurveyStrictness;

/* It owns nothing. */
typedef struct {
	Resolver *resolver;
	const LaunchOptions *options;
	int *paths_done; /* counted up atomically, for a display of progress */
	SurveyStrictness strictness;
	SurveyGaps *gaps;        /* of the last run; may be NULL */
	GitHistory *history;     /* for several runs of the checks to share; may be NULL */
	bool *has_other_clients; /* a check sets it if it runs their checks too; may be NULL */
} Survey;

/* `path` is relative to the repository, and lasts as long as the source; as does `context`. */
typedef void (*SurveyVisitor)(const char *path, const Context *context, void *data);

/*
 * Visits each file that git tracks or would add and that can be answered; unless the options say
 * project_only, in checked-out submodules too. Returns false, with `error` set, if git fails or the
 * survey is too strict for its gaps.
 */
bool survey_run(const Survey *survey, SurveyVisitor visit, void *data, GError **error);

/* The same for those files alone whose paths are keys of `paths`. It leaves `gaps` as they are. */
bool survey_run_some(const Survey *survey, GHashTable *paths, SurveyVisitor visit, void *data,
		     GError **error);

/* A new sentence that says how many paths were left out and why; NULL if none was. */
char *survey_gaps_describe(const SurveyGaps *gaps);

/* Whether `path` should stand for a group in place of `example`, which may be NULL. */
bool is_better_example(const char *path, const char *example);

/*
 * The steps of survey_run(), for a query that chooses the files itself
 */

/* One run of a survey. */
typedef struct SurveyRun SurveyRun;

/* What a run says of one file. A submodule and a link to no file have neither context nor gap. */
typedef struct {
	const Context *context; /* belongs to the resolver; NULL if the file has no answer */
	Gap gap;                /* GAP_SPARSE or GAP_NOT_FETCHED if it is left out */
} SurveyAnswer;

/* Starts a run, for the caller to free, and sets the counts of the survey's gaps to zero. */
SurveyRun *survey_start(const Survey *survey);
void survey_run_free(SurveyRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SurveyRun, survey_run_free)

/* The answer for `file`, which need not be in the repository's list. */
SurveyAnswer survey_resolve(SurveyRun *run, const RepoFile *file);

/* Counts a path as left out for `gap`, unless that is GAP_NONE. */
void survey_leave_out(SurveyRun *run, Gap gap);

/* Returns false, with `error` set, for the reasons that survey_run() does. */
bool survey_finish(SurveyRun *run, GError **error);
