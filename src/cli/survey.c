#include "survey.h"

#include <stdio.h>

static ExitStatus ask(const Arguments *arguments, Question question, GString *out, GError **error)
{
	g_autoptr(Progress) progress = progress_start();
	g_autoptr(Session) session = session_open(arguments, NULL, error);
	if (!session)
		return EXIT_TROUBLE;
	Survey survey = progress_survey(progress, session);
	return question(arguments, session, &survey, out, error);
}

ExitStatus survey_answer(const Arguments *arguments, Question question)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) out = g_string_new(NULL);
	ExitStatus status = ask(arguments, question, out, &error);
	if (error)
		return complain("%s", error->message);
	fwrite(out->str, 1, out->len, stdout);
	return status;
}
