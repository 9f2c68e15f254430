/* ctxfs why. */
#include "survey.h"

#include "ctxfs/render/why_summary.h"

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	guint count = arguments->operands->len - 1;
	LayerName layer;
	g_autofree char *file = layer_from_operand(
		session, survey, arguments_operand(arguments, count), &layer, error);
	if (!file)
		return EXIT_TROUBLE;

	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) verdicts =
		g_ptr_array_new_with_free_func((GDestroyNotify)verdict_free);
	ExitStatus status = EXIT_YES;
	for (guint i = 0; i < count; i++) {
		char *path = session_path(session, arguments_operand(arguments, i), error);
		g_ptr_array_add(paths, path);
		if (!path)
			return EXIT_TROUBLE;
		Verdict *verdict = i == 0 ? verdict_new(survey, path, &layer, error)
					  : verdict_new_like(verdicts->pdata[0], path, error);
		if (!verdict)
			return EXIT_TROUBLE;
		g_ptr_array_add(verdicts, verdict);
		if (arguments->json)
			verdict_append_json(verdict, out);
		if (verdict->code != DECISION_LOADS)
			status = EXIT_NO;
	}
	if (!arguments->json)
		verdicts_append_text(verdicts, out, output_screen(), arguments->all);
	return status;
}

static ExitStatus run(Arguments *arguments)
{
	return survey_answer(arguments, answer);
}

const Command why_command = {
	.name = "why",
	.operands = "PATH... LAYER",
	.min_operands = 2,
	.max_operands = G_MAXUINT,
	.options = "json all",
	.summary = "say why LAYER does or does not load for each PATH",
	.run = run,
};
