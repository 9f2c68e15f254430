/* ctxfs log. */
#include "survey.h"

#include "ctxfs/render/log.h"

#include <stdio.h>

static Log *read_log(const LaunchOptions *options, const GPtrArray *revisions, GError **error)
{
	g_autoptr(Progress) progress = progress_start(false);
	return log_new(options, revisions, progress_commits(progress), error);
}

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	arguments->skips_work_tree = true;
	arguments->project_only = false; /* --agent may name any agent that the user has */
	g_autoptr(Session) session = session_open(arguments, NULL, &error);
	if (!session)
		return complain("%s", error->message);
	LaunchOptions options = session->options;
	options.project_only = true;
	g_autoptr(Log) log = read_log(&options, arguments->operands, &error);
	if (!log)
		return complain("%s", error->message);

	g_autoptr(GString) out = g_string_new(NULL);
	if (arguments->json)
		log_append_json(log, out);
	else
		log_append_text(log, out, output_screen(), arguments->all);
	fwrite(out->str, 1, out->len, stdout);
	for (guint i = 0; i < log->unknowns->len; i++)
		complain("%s", (char *)log->unknowns->pdata[i]);
	return EXIT_YES;
}

const Command log_command = {
	.name = "log",
	.operands = "[REVISIONS]",
	.max_operands = G_MAXUINT,
	.options = "json all",
	.summary = "list the commits that changed what instructions cost",
	.run = run,
};
