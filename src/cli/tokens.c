/* ctxfs tokens: counts the tokens of any files. */
#include "cli.h"

#include <stdio.h>

static ExitStatus count(TokenFamily family, const char *operand)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) text = input_read(operand, &error);
	if (!text)
		return complain("cannot read '%s': %s", operand, error->message);
	g_autofree char *name = display_quoted(operand);
	printf("%zu\t%s\n", tokens_count(family, text->str, text->len), name);
	return EXIT_YES;
}

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Session) session = session_open(arguments, NULL, &error);
	if (!session)
		return complain("%s", error->message);
	TokenFamily family = resolver_launch(session->resolver)->launch->model.family;

	ExitStatus status = EXIT_YES;
	for (guint i = 0; i < arguments->operands->len; i++)
		if (count(family, arguments->operands->pdata[i]) != EXIT_YES)
			status = EXIT_TROUBLE;
	return status;
}

const Command tokens_command = {
	.name = "tokens",
	.operands = "FILE...",
	.min_operands = 1,
	.max_operands = G_MAXUINT,
	.options = "",
	.summary = "count the tokens of each file; - is standard input",
	.run = run,
};
