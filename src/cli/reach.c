/* ctxfs reach. */
#include "survey.h"

#include "ctxfs/query/reach.h"

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	LayerName layer;
	g_autofree char *file =
		layer_from_operand(session, survey, arguments_operand(arguments, 0), &layer, error);
	if (!file)
		return EXIT_TROUBLE;
	g_autoptr(GPtrArray) paths = reach_find(survey, &layer, error);
	if (!paths)
		return EXIT_TROUBLE;

	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *quoted = arguments->zero ? NULL : display_quoted(paths->pdata[i]);
		g_string_append(out, quoted ? quoted : paths->pdata[i]);
		g_string_append_c(out, arguments->zero ? '\0' : '\n');
	}
	return paths->len ? EXIT_YES : EXIT_NO;
}

static ExitStatus run(Arguments *arguments)
{
	return survey_answer(arguments, answer);
}

const Command reach_command = {
	.name = "reach",
	.operands = "LAYER",
	.min_operands = 1,
	.max_operands = 1,
	.options = "null",
	.summary = "list the paths that LAYER loads for",
	.run = run,
};
