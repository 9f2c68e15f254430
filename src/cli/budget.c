/* ctxfs budget. */
#include "survey.h"

#include "baseline_file.h"
#include "ctxfs/render/budget.h"

static ExitStatus update_baseline(const char *path, const Survey *survey, GString *out,
				  GError **error)
{
	if (!baseline_file_write(path, survey, error))
		return EXIT_TROUBLE;
	g_autofree char *name = display_text(path);
	if (out)
		g_string_append_printf(out, "Wrote today's costs to %s.\n", name);
	return EXIT_YES;
}

static bool read_max(const char *text, Gate *gate, GError **error)
{
	g_autoptr(GString) digits = g_string_new(text);
	if (g_regex_match_simple("^[0-9]{1,3}(,[0-9]{3})+$", text, G_REGEX_RAW,
				 0)) /* as ctxfs prints it */
		g_string_replace(digits, ",", "", 0);
	guint64 max = 0;
	if (!g_ascii_string_to_unsigned(digits->str, 10, 0, G_MAXINT32, &max, NULL))
		return error_set(error, "--max takes a whole number of tokens, not '%s'", text);
	gate->has_max = true;
	gate->max = max;
	return true;
}

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	Gate gate = { 0 };
	if (arguments->max && !read_max(arguments->max, &gate, error))
		return EXIT_TROUBLE;
	if (arguments->update_baseline)
		return update_baseline(arguments->baseline, survey, arguments->json ? NULL : out,
				       error);

	TokenFamily family = resolver_launch(session->resolver)->launch->model.family;
	g_autoptr(Baseline) baseline =
		arguments->baseline ? baseline_file_read(arguments->baseline, family, error) : NULL;
	if (arguments->baseline && !baseline)
		return EXIT_TROUBLE;
	gate.baseline = baseline;
	g_autoptr(Budget) budget = budget_new(survey, gate, error);
	if (!budget)
		return EXIT_TROUBLE;

	if (arguments->json)
		budget_append_json(budget, out);
	else
		budget_append_text(budget, out, output_screen(), arguments->all);
	return budget->files_over ? EXIT_NO : EXIT_YES;
}

static ExitStatus run(Arguments *arguments)
{
	if (arguments->update_baseline && !arguments->baseline)
		return complain("--update-baseline needs --baseline FILE");
	arguments->project_only |= arguments->baseline != NULL;
	return survey_judge(arguments, answer);
}

const Command budget_command = {
	.name = "budget",
	.operands = "",
	.options = "json max baseline update-baseline all",
	.summary = "show what paths cost, grouped, the most expensive first",
	.run = run,
};
