#include "ctxfs/query/survey.h"

#include <string.h>

const Context *survey_resolve(const Survey *survey, const RepoFile *file, GString *scratch)
{
	const char *repository = survey->options->repository;
	g_string_assign(scratch, repository[1] ? repository : "");
	g_string_append(g_string_append_c(scratch, '/'), file->path);
	g_atomic_int_inc(survey->paths_done);
	SourceType end = file->type;
	if (end == SOURCE_LINK)
		end = source_find_any(resolver_source(survey->resolver), scratch->str)->type;
	return end == SOURCE_FILE
		       ? resolver_resolve_known(survey->resolver, scratch->str, file->type)
		       : NULL;
}

bool survey_run(const Survey *survey, SurveyVisitor visit, void *data, GError **error)
{
	FileList *files =
		source_files(resolver_source(survey->resolver), survey->options->repository, error);
	if (!files)
		return false;
	g_autoptr(GString) scratch = g_string_new(NULL);
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files, i)); i++) {
		const Context *context = survey_resolve(survey, file, scratch);
		if (context)
			visit(file->path, context, data);
	}
	return file_list_complete(files, error);
}

/* The first by name; but people know their source files better than their dot files. */
bool is_better_example(const char *path, const char *example)
{
	if (!example || (*path == '.') != (*example == '.'))
		return !example || *example == '.';
	return strcmp(path, example) < 0;
}
