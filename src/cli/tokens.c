/* ctxfs tokens: counts the tokens of any files. */
#include "cli.h"

#include "ctxfs/base/wrap.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/render/report.h"
#include "ctxfs/render/yardstick.h"

#include <stdio.h>
#include <string.h>

#define TAB_COLUMNS 8

/* As for a layer: the file holds secrets, or the repository leads out to it. */
static bool is_withheld(const Session *session, const char *operand)
{
	if (strcmp(operand, "-") == 0)
		return false;
	g_autofree char *path = session_path(session, operand, NULL);
	if (!path)
		return true;
	Decision file = { .file = path,
			  .spelled = path,
			  .real = source_find_any(session->source, path)->path };
	return privacy_withholds_text(&session->options, &file);
}

static void print_section(const char *name, const Section *section, const char *heading)
{
	Screen screen = output_screen();
	g_autoptr(GString) out = g_string_new(NULL);
	if (screen.is_terminal) {
		g_autofree char *text = g_strdup_printf("%s (%s:%d)", heading, name, section->line);
		g_string_printf(out, "%-*zu", TAB_COLUMNS, section->tokens);
		wrap_append(out, screen.columns, TAB_COLUMNS + 2, text);
	} else {
		g_string_printf(out, "%zu\t%s:%d\t%s", section->tokens, name, section->line,
				heading);
	}
	puts(out->str);
}

static ExitStatus print_sections(TokenFamily family, Span text, const char *name)
{
	g_autoptr(GError) problem = NULL;
	g_autoptr(GArray) sections = sections_of_file(family, text, &problem);
	if (problem)
		return complain("cannot find the headings of '%s': %s", name, problem->message);
	for (guint i = 0; i < sections->len; i++) {
		const Section *section = &g_array_index(sections, Section, i);
		g_autofree char *heading = report_section_name(section, sections->len == 1);
		print_section(name, section, heading);
	}
	return EXIT_YES;
}

static ExitStatus count(const Arguments *arguments, const Session *session, const char *operand)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) text = input_read(operand, &error);
	if (!text)
		return complain("cannot read '%s': %s", operand, error->message);
	TokenFamily family = resolver_launch(session->resolver)->launch->model.family;
	g_autofree char *name = display_quoted(operand);
	if (arguments->sections && !is_withheld(session, operand))
		return print_sections(family, (Span){ text->str, text->len }, name);

	size_t tokens = tokens_count(family, text->str, text->len);
	if (arguments->sections)
		print_section(name, &(Section){ .line = 1, .tokens = tokens }, "(withheld)");
	else
		printf("%zu\t%s\n", tokens, name);
	return EXIT_YES;
}

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	arguments->takes_failure = true; /* a count needs no launch */
	g_autoptr(Session) session = session_open(arguments, NULL, &error);
	if (!session)
		return complain("%s", error->message);

	g_autofree char *yardstick = yardstick_describe(session->options.client);
	if (yardstick)
		complain("%s", yardstick);
	ExitStatus status = EXIT_YES;
	for (guint i = 0; i < arguments->operands->len; i++)
		if (count(arguments, session, arguments->operands->pdata[i]) != EXIT_YES)
			status = EXIT_TROUBLE;
	return status;
}

const Command tokens_command = {
	.name = "tokens",
	.operands = "FILE...",
	.min_operands = 1,
	.max_operands = G_MAXUINT,
	.options = "sections",
	.summary = "count the tokens of each file; - is standard input",
	.run = run,
};
