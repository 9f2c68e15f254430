/* ctxfs tokens: counts the tokens of any files. */
#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAX_MIB 256

/* Not through a source: the user names these, and they may well be pipes. */
static GString *read_all(FILE *stream, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char block[BUFSIZ];
	for (size_t length; (length = fread(block, 1, sizeof(block), stream)) > 0;) {
		g_string_append_len(text, block, (gssize)length);
		if (text->len > MAX_MIB << 20) {
			error_set(error, "it is larger than %d MiB", MAX_MIB);
			return NULL;
		}
	}
	if (ferror(stream)) {
		error_set(error, "%s", g_strerror(errno));
		return NULL;
	}
	return g_steal_pointer(&text);
}

static GString *read_operand(const char *operand, GError **error)
{
	if (strcmp(operand, "-") == 0)
		return read_all(stdin, error);
	FILE *stream = fopen(operand, "re");
	if (!stream) {
		error_set(error, "%s", g_strerror(errno));
		return NULL;
	}
	GString *text = read_all(stream, error);
	fclose(stream);
	return text;
}

static ExitStatus count(TokenFamily family, const char *operand)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) text = read_operand(operand, &error);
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
	TokenFamily family = resolver_launch(session->resolver)->launch->family;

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
