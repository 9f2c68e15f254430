#include "ctxfs/query/check.h"

#include <string.h>

static int by_place(const void *a, const void *b)
{
	const Finding *one = *(Finding *const *)a;
	const Finding *other = *(Finding *const *)b;
	int order = strcmp(one->file, other->file);
	if (!order)
		order = one->line - other->line;
	if (!order)
		order = (int)finding_severity(one) - (int)finding_severity(other);
	return order ? order : strcmp(one->message, other->message);
}

Findings *findings_new(const Survey *survey, const GPtrArray *disabled, GError **error)
{
	g_autoptr(Checker) checker = checker_new(survey->resolver);
	for (guint i = 0; i < disabled->len; i++)
		if (!checker_disable(checker, disabled->pdata[i], error))
			return NULL;
	if (!survey_run(survey, checker_add_path, checker, error))
		return NULL;
	checker->files = source_files(checker->source, survey->options->repository, NULL);

	Findings *findings = g_new0(Findings, 1);
	findings->options = survey->options;
	findings->findings = checker_run(checker);
	g_ptr_array_sort(findings->findings, by_place);
	for (guint i = 0; i < findings->findings->len; i++)
		findings->counts[finding_severity(findings->findings->pdata[i])]++;
	return findings;
}

void findings_free(Findings *findings)
{
	g_ptr_array_unref(findings->findings);
	g_free(findings);
}
