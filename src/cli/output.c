#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

ExitStatus complain(const char *format, ...)
{
	va_list values;
	va_start(values, format);
	g_autofree char *message = g_strdup_vprintf(format, values);
	va_end(values);
	g_autofree char *shown = display_text(message);
	fflush(stdout);
	fprintf(stderr, "ctxfs: %s\n", shown);
	return EXIT_TROUBLE;
}

Screen output_screen(void)
{
	const char *no_colour = g_getenv("NO_COLOR");
	bool is_terminal = isatty(STDOUT_FILENO);
	return (Screen){ is_terminal, is_terminal && !(no_colour && *no_colour) &&
					      g_strcmp0(g_getenv("TERM"), "dumb") != 0 };
}

static void write_document(Span text, bool to_terminal)
{
	g_autoptr(GString) escaped = to_terminal ? g_string_new(NULL) : NULL;
	if (escaped) {
		display_append_document(escaped, text);
		text = (Span){ escaped->str, escaped->len };
	}
	fwrite(text.data, 1, text.length, stdout);
}

void output_document(Span text)
{
	write_document(text, output_screen().is_terminal);
}

void output_rope(const Rope *rope)
{
	bool to_terminal = output_screen().is_terminal;
	g_autoptr(GArray) spans = rope_spans(rope);
	for (guint i = 0; i < spans->len; i++)
		write_document(g_array_index(spans, Span, i), to_terminal);
}

int output_choose_format(const Arguments *arguments, const char *const *formats, GError **error)
{
	const char *wanted = arguments->json ? "json" : "text";
	if (arguments->format)
		wanted = arguments->format;
	if (arguments->json && strcmp(wanted, "json") != 0) {
		error_set(error, "choose one of --json and --format");
		return -1;
	}
	for (int i = 0; formats[i]; i++)
		if (strcmp(formats[i], wanted) == 0)
			return i;
	g_autofree char *choices = g_strjoinv(", ", (char **)formats);
	error_set(error, "unknown format '%s'; choose one of: %s", wanted, choices);
	return -1;
}

ExitStatus output_finish(ExitStatus status)
{
	if (fflush(stdout) != 0 || ferror(stdout))
		return complain("cannot write the output: %s", g_strerror(errno));
	return status;
}
