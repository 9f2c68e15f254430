/* ctxfs budget. */
#include "survey.h"

#include "baseline_file.h"
#include "ctxfs/render/budget.h"
#include "ctxfs/render/html.h"

enum {
	AS_TEXT,
	AS_JSON,
	AS_HTML
};
static const char *const formats[] = { "text", "json", "html", NULL };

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

static bool append_page(const Survey *survey, const Budget *budget, GString *out, GError **error)
{
	g_autoptr(CostMap) map = cost_map_new(survey, budget, error);
	if (map)
		cost_map_append_html(map, out);
	return map != NULL;
}

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	Gate gate = { .has_max = arguments->max != NULL, .keeps_reach = arguments->keep_reach };
	if (gate.has_max && !configuration_parse_max(arguments->max, &gate.max)) {
		error_set(error, "--max takes a whole number of tokens, not '%s'", arguments->max);
		return EXIT_TROUBLE;
	}
	if (arguments->update_baseline)
		return update_baseline(arguments->baseline, survey, arguments->json ? NULL : out,
				       error);

	g_autoptr(Configuration) configuration = configuration_load(survey, error);
	if (!configuration)
		return EXIT_TROUBLE;
	if (!gate.has_max && configuration_has_budget(configuration))
		gate.configuration = configuration;
	Source *index = arguments->staged ? session->source : NULL;
	const Launch *launch = resolver_launch(session->resolver)->launch;
	g_autoptr(Baseline) baseline =
		arguments->baseline ? baseline_file_read(arguments->baseline, index, launch, error)
				    : NULL;
	if (arguments->baseline && !baseline)
		return EXIT_TROUBLE;
	gate.baseline = baseline;
	g_autoptr(Budget) budget = budget_new(survey, gate, error);
	if (!budget)
		return EXIT_TROUBLE;

	int format = output_choose_format(arguments, formats, NULL);
	if (format == AS_HTML && !append_page(survey, budget, out, error))
		return EXIT_TROUBLE;
	if (format == AS_JSON)
		budget_append_json(budget, out);
	else if (format == AS_TEXT && arguments->quiet)
		budget_append_verdict(budget, out, output_screen(), arguments->all);
	else if (format == AS_TEXT)
		budget_append_text(budget, out, output_screen(), arguments->all);
	return budget_fails(budget) ? EXIT_NO : EXIT_YES;
}

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	int format = output_choose_format(arguments, formats, &error);
	if (format < 0)
		return complain("%s", error->message);
	if (format == AS_HTML && arguments->reveal)
		return complain("--format html takes no --reveal: the page is made to be shared");
	if (format == AS_HTML && arguments->update_baseline)
		return complain("--format html takes no --update-baseline");
	arguments->json = format == AS_JSON;
	if (arguments->update_baseline && !arguments->baseline)
		return complain("--update-baseline needs --baseline FILE");
	if (arguments->keep_reach && !arguments->baseline)
		return complain("--keep-reach needs --baseline FILE");
	arguments->project_only |= arguments->baseline != NULL;
	return survey_judge(arguments, answer);
}

const Command budget_command = {
	.name = "budget",
	.operands = "",
	.options = "json format max baseline update-baseline keep-reach all staged quiet",
	.summary = "show what paths cost, grouped, the most expensive first",
	.run = run,
};
