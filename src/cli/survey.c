#include "survey.h"

#include "ctxfs/source/git_layout.h"

#include <stdio.h>

/* One run of a command. */
typedef struct {
	Question question;
	SurveyStrictness strictness;
	SurveyGaps gaps;
	GString *out;
} Inquiry;

static ExitStatus ask(const Arguments *arguments, Inquiry *inquiry, GError **error)
{
	g_autoptr(Progress) progress = progress_start(arguments->quiet);
	g_autoptr(Session) session = session_open(arguments, NULL, error);
	if (!session)
		return EXIT_TROUBLE;
	Survey survey = progress_survey(progress, session);
	survey.strictness = inquiry->strictness;
	survey.gaps = &inquiry->gaps;
	ExitStatus status = inquiry->question(arguments, session, &survey, inquiry->out, error);
	source_check_git(session->source, *error ? NULL : error);
	return status;
}

static ExitStatus answer(const Arguments *arguments, Question question, SurveyStrictness strictness)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) out = g_string_new(NULL);
	Inquiry inquiry = { question, strictness, .out = out };
	ExitStatus status = ask(arguments, &inquiry, &error);
	g_autofree char *unknown = inquiry.gaps.unknown;
	if (error)
		return complain("%s", error->message);
	if (arguments->quiet && status == EXIT_YES)
		return status;
	g_autofree char *left_out = survey_gaps_describe(&inquiry.gaps);
	if (unknown)
		complain("%s", unknown);
	if (left_out)
		complain("%s", left_out);
	if (inquiry.gaps.withheld)
		complain("%s left out; --reveal includes them",
			 display_count(inquiry.gaps.withheld, "withheld layer").text);
	fwrite(out->str, 1, out->len, stdout);
	return status;
}

ExitStatus survey_answer(const Arguments *arguments, Question question)
{
	return answer(arguments, question, SURVEY_LENIENT);
}

ExitStatus survey_judge(const Arguments *arguments, Question question)
{
	return answer(arguments, question, arguments->update_baseline ? SURVEY_WHOLE : SURVEY_GATE);
}
