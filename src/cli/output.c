#include "cli.h"

#include "ctxfs/base/wrap.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define MIN_COLUMNS 20
#define MIN_MEANING_COLUMNS 28 /* with less room, a meaning goes below its term */
#define NARROW_INDENT 10

/* The width of the terminal at `fd`; 0 if there is none, or its width is not known. */
static size_t columns_at(int fd)
{
	struct winsize size = { 0 };
	if (ioctl(fd, TIOCGWINSZ, &size) != 0)
		return 0;
	guint64 columns = size.ws_col;
	const char *variable = g_getenv("COLUMNS");
	if (variable)
		g_ascii_string_to_unsigned(variable, 10, 1, G_MAXUINT16, &columns, NULL);
	return columns ? MAX(columns, MIN_COLUMNS) : 0;
}

ExitStatus complain(const char *format, ...)
{
	va_list values;
	va_start(values, format);
	g_autofree char *message = g_strdup_vprintf(format, values);
	va_end(values);
	g_autofree char *shown = display_text(message);
	g_autoptr(GString) out = g_string_new("ctxfs: ");
	wrap_append(out, columns_at(STDERR_FILENO), 2, shown);
	fflush(stdout);
	fprintf(stderr, "%s\n", out->str);
	return EXIT_TROUBLE;
}

Screen output_screen(void)
{
	const char *no_colour = g_getenv("NO_COLOR");
	bool is_terminal = isatty(STDOUT_FILENO);
	return (Screen){
		.is_terminal = is_terminal,
		.colour = is_terminal && !(no_colour && *no_colour) &&
			  g_strcmp0(g_getenv("TERM"), "dumb") != 0,
		.columns = is_terminal ? columns_at(STDOUT_FILENO) : 0,
	};
}

void output_prose(const char *text)
{
	g_autoptr(GString) out = g_string_new(text);
	wrap_lines(out, 0, output_screen().columns);
	puts(out->str);
}

void output_definition(const char *term, size_t term_columns, const char *meaning)
{
	size_t columns = output_screen().columns;
	bool is_narrow = columns && columns < term_columns + MIN_MEANING_COLUMNS;
	size_t indent = is_narrow ? NARROW_INDENT : term_columns + 1;
	g_autoptr(GString) out = g_string_new(term);
	if (is_narrow || out->len > term_columns)
		wrap_pad(g_string_append_c(out, '\n'), ' ', indent);
	else
		wrap_pad(out, ' ', indent - out->len);
	wrap_append(out, columns, indent, meaning);
	puts(out->str);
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
