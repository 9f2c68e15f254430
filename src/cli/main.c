/*
 * ctxfs shows which instructions Claude Code holds when it works on a file.
 *
 * Data flows one way through these modules. Their headers are in include/ctxfs.
 *
 *   base/      errors, paths, text, ropes, escaping, tables, JSON output
 *   syntax/    YAML, Markdown, globs, JSON and front matter: bytes in, values out
 *   tokens/    the token counter, and the build step that makes its tables
 *   git/       running git
 *   source/    the only code that reads a user's files
 *   engine/    what all clients share: decisions, contexts and the resolver
 *   clients/   each client's behaviour, behind the table in engine/client.h
 *   query/     questions about many paths or agents: values out, no text
 *   render/    text and JSON of those values
 *   mount/     the FUSE daemon
 *   cli/       a file for each command
 */
#include "cli.h"

#include "ctxfs/clients/claude.h"

#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
	&mount_command, &unmount_command, &show_command,   &tokens_command, &why_command,
	&reach_command, &grep_command,    &budget_command, &check_command,  &diff_command,
	&log_command,   &replay_command,  &hook_command,
};

static void print_launch_options(void)
{
	puts("\nOptions that describe the launch:");
	options_print_help(LAUNCH_OPTIONS);
	output_prose("\nExit status: 0 yes or clean; 1 no, findings, over budget or different; 2 "
		     "trouble.");
}

static ExitStatus print_overview(void)
{
	output_prose("Shows which instructions Claude Code holds when it works on a file.\n\n"
		     "usage: ctxfs COMMAND [OPTION...] [OPERAND...]\n"
		     "       ctxfs COMMAND --help\n"
		     "       ctxfs --version\n\nCommands:");
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		g_autofree char *usage =
			g_strdup_printf("  %s %s", commands[i]->name, commands[i]->operands);
		output_definition(usage, HELP_TERM_COLUMNS, commands[i]->summary);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (*commands[i]->options)
			printf("\nOptions of %s:\n", commands[i]->name);
		options_print_help(commands[i]->options);
	}
	print_launch_options();
	return EXIT_YES;
}

static ExitStatus print_help(const Command *command)
{
	g_autofree char *head = g_strdup_printf(
		"usage: ctxfs %s [OPTION...] %s\n\n%c%s.\n\nOptions:", command->name,
		command->operands, g_ascii_toupper(*command->summary), command->summary + 1);
	output_prose(head);
	options_print_help(command->options);
	options_print_help("help");
	print_launch_options();
	return EXIT_YES;
}

static ExitStatus run(const Command *command, int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(Arguments) arguments = { 0 };
	if (!arguments_parse(&arguments, command, argc, argv, &error))
		return complain("%s", error->message);
	if (arguments.help)
		return print_help(command);

	guint count = arguments.operands->len;
	if (count < command->min_operands || count > command->max_operands)
		return complain("too %s operands; usage: ctxfs %s [OPTION...] %s",
				count < command->min_operands ? "few" : "many", command->name,
				command->operands);
	return command->run(&arguments);
}

static const Command *find_command(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (strcmp(name, commands[i]->name) == 0)
			return commands[i];
	return NULL;
}

static ExitStatus dispatch(const Command *command, int argc, char **argv)
{
	if (argc < 2)
		return complain("name a command; see 'ctxfs --help'");
	const char *word = argv[1];
	if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
		return print_overview();
	if (strcmp(word, "--version") == 0) {
		printf("ctxfs " CTXFS_VERSION " (models %s %s)\n", claude_client.title,
		       claude_client.version);
		return EXIT_YES;
	}
	if (command)
		return run(command, argc - 1, argv + 1);
	if (*word == '-')
		return complain("name a command before '%s'; see 'ctxfs --help'", word);
	return complain("unknown command '%s'; see 'ctxfs --help'", word);
}

int main(int argc, char **argv)
{
	const Command *command = argc > 1 ? find_command(argv[1]) : NULL;
	ExitStatus status = output_finish(dispatch(command, argc, argv));
	return command && command->never_fails ? EXIT_YES : (int)status;
}
