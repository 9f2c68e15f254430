/* Questions about a whole repository start here: the context of every file in it. */
#pragma once

#include "ctxfs/engine/inventory.h"
#include "ctxfs/source/files.h"

typedef struct {
	Resolver *resolver;
	const LaunchOptions *options;
	int *paths_done; /* counted up atomically, for a display of progress */
} Survey;

/* `path` is relative to the repository, and lasts as long as the source; as does `context`. */
typedef void (*SurveyVisitor)(const char *path, const Context *context, void *data);

/* Visits each file that git tracks or would add. */
bool survey_run(const Survey *survey, SurveyVisitor visit, void *data, GError **error);

/* The context of `file`, or NULL if it is a submodule or a link to no file. `scratch` is spoilt. */
const Context *survey_resolve(const Survey *survey, const RepoFile *file, GString *scratch);

/* Whether `path` should stand for a group in place of `example`, which may be NULL. */
bool is_better_example(const char *path, const char *example);
