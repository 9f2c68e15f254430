/* ctxfs grep. */
#include "survey.h"

#include "ctxfs/render/grep.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#define MAX_SEARCH_SECONDS 2 /* of processor time, so that a busy machine makes no difference */

static void give_up(G_GNUC_UNUSED int signal_number)
{
	static const char message[] = "ctxfs: the search takes too long; simplify it, or use -F\n";
	G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(EXIT_TROUBLE);
}

static void wipe_and_give_up(int signal_number)
{
	G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, WIPE_LINE, sizeof(WIPE_LINE) - 1);
	give_up(signal_number);
}

/* PCRE cannot be interrupted, and its own limits start again at each character of a line. */
static bool search_in_time(Grep *grep, const GRegex *regex, GError **error)
{
	signal(SIGVTALRM, isatty(STDERR_FILENO) ? wipe_and_give_up : give_up);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = MAX_SEARCH_SECONDS },
		  NULL);
	bool is_done = grep_search(grep, regex, error);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ 0 }, NULL);
	return is_done;
}

static ExitStatus answer(const Arguments *arguments, G_GNUC_UNUSED const Session *session,
			 const Survey *survey, GString *out, GError **error)
{
	g_autoptr(GRegex) regex = grep_compile(arguments_operand(arguments, 0),
					       arguments->ignore_case, arguments->fixed, error);
	g_autoptr(Grep) grep = regex ? grep_new(survey, error) : NULL;
	if (!grep || !search_in_time(grep, regex, error))
		return EXIT_TROUBLE;

	survey->gaps->withheld = grep->withheld;
	if (arguments->json)
		grep_append_json(grep, out);
	else
		grep_append_text(grep, out, output_screen());
	return grep->matches->len ? EXIT_YES : EXIT_NO;
}

static ExitStatus run(Arguments *arguments)
{
	return survey_answer(arguments, answer);
}

const Command grep_command = {
	.name = "grep",
	.operands = "REGEX",
	.min_operands = 1,
	.max_operands = 1,
	.options = "ignore-case fixed-strings json",
	.summary = "find lines in the instructions that load",
	.run = run,
};
