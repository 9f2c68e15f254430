/* ctxfs why. */
#include "survey.h"

#include "ctxfs/render/why.h"

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	g_autofree char *path = session_path(session, arguments_operand(arguments, 0), error);
	g_autofree char *file =
		path ? session_path(session, arguments_operand(arguments, 1), error) : NULL;
	LayerName layer;
	if (!file || !layer_name_find(session->resolver, file, &layer, error))
		return EXIT_TROUBLE;
	g_autoptr(Verdict) verdict = verdict_new(survey, path, &layer, error);
	if (!verdict)
		return EXIT_TROUBLE;

	if (arguments->json)
		verdict_append_json(verdict, out);
	else
		verdict_append_text(verdict, out, output_screen());
	return verdict->code == DECISION_LOADS ? EXIT_YES : EXIT_NO;
}

static ExitStatus run(Arguments *arguments)
{
	return survey_answer(arguments, answer);
}

const Command why_command = {
	.name = "why",
	.operands = "PATH LAYER",
	.min_operands = 2,
	.max_operands = 2,
	.options = "json",
	.summary = "say why LAYER does or does not load for PATH",
	.run = run,
};
