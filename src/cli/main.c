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
 *   render/    text, JSON, SARIF and HTML of those values
 *   mount/     the FUSE daemon
 *   lsp/       the language server
 *   cli/       a file for each command
 */
#include "cli.h"

#include "ctxfs/base/edit_distance.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/clients/claude.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define GROUP_MAX_COMMANDS 6

/* The commands for one job. The README has the same groups. */
typedef struct {
	const char *title;
	const Command *commands[GROUP_MAX_COMMANDS + 1]; /* they end with NULL */
} CommandGroup;

static const CommandGroup groups[] = {
	{ "See what loads",
	  { &mount_command, &unmount_command, &show_command, &why_command, &reach_command,
	    &grep_command } },
	{ "Check for mistakes", { &check_command, &lsp_command } },
	{ "Trim the cost", { &budget_command, &tokens_command, &diff_command, &log_command } },
	{ "Replay a conversation", { &replay_command, &hook_command } },
};

static void print_launch_options(void)
{
	puts("\nOptions that describe the launch:");
	options_print_help(NULL, LAUNCH_OPTIONS);
	output_prose("\nExit status: 0 yes or clean; 1 no, findings, over budget or different; 2 "
		     "trouble.");
}

/* Prints what `command` does, and below that the names of its own options. */
static void print_summary(const Command *command)
{
	g_autofree char *usage = g_strdup_printf("  %s %s", command->name, command->operands);
	output_definition(usage, HELP_TERM_COLUMNS, command->summary);
	if (!*command->options)
		return;

	g_autoptr(GString) names = g_string_new(command->options);
	g_string_replace(names, " ", " --", 0);
	g_string_prepend(names, "  --");
	output_definition("", HELP_TERM_COLUMNS, names->str);
}

static ExitStatus print_overview(void)
{
	output_prose("Shows which instructions Claude Code holds when it works on a file.\n"
		     "A layer is one file of instructions, such as a CLAUDE.md or a rule.\n\n"
		     "usage: ctxfs COMMAND [OPTION...] [OPERAND...]\n"
		     "       ctxfs COMMAND --help\n"
		     "       ctxfs --version");
	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
		printf("\n%s:\n", groups[i].title);
		for (const Command *const *command = groups[i].commands; *command; command++)
			if (!(*command)->absence)
				print_summary(*command);
	}
	print_launch_options();
	return EXIT_YES;
}

static ExitStatus print_help(const Command *command)
{
	g_autofree char *head = g_strdup_printf(
		"usage: ctxfs %s [OPTION...]%s%s\n\n%c%s.\n\nOptions:", command->name,
		*command->operands ? " " : "", command->operands,
		g_ascii_toupper(*command->summary), command->summary + 1);
	output_prose(head);
	options_print_help(command, command->options);
	options_print_help(command, "help");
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
	if (count > 0 && command->max_operands == 0)
		return complain("%s takes no operand, such as '%s'; see 'ctxfs %s --help'",
				command->name, arguments_operand(&arguments, 0), command->name);
	if (count < command->min_operands || count > command->max_operands)
		return complain("too %s operands; usage: ctxfs %s [OPTION...] %s",
				count < command->min_operands ? "few" : "many", command->name,
				command->operands);
	return command->run(&arguments);
}

/* The first command whose name is at most `slips` edits away from `name`; or NULL. */
static const Command *find_command(const char *name, size_t slips)
{
	if (strlen(name) > EDIT_DISTANCE_MAX_BYTES)
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
		for (const Command *const *command = groups[i].commands; *command; command++)
			if (edit_distance(name, (*command)->name) <= slips)
				return *command;
	return NULL;
}

static ExitStatus dispatch(const Command *command, int argc, char **argv)
{
	if (argc < 2)
		return complain("name a command; see 'ctxfs --help'");
	const char *word = argv[1];
	if (word_list_has("--help -h help", word)) {
		const Command *topic = argc > 2 ? find_command(argv[2], 0) : NULL;
		return topic && !topic->absence ? print_help(topic) : print_overview();
	}
	if (strcmp(word, "--version") == 0) {
		printf("ctxfs " CTXFS_VERSION " (models %s %s)\n", claude_client.title,
		       claude_client.version);
		return EXIT_YES;
	}
	if (command && command->absence)
		return complain("%s", command->absence);
	if (command)
		return run(command, argc - 1, argv + 1);
	if (*word == '-')
		return complain("name a command before '%s'; see 'ctxfs --help'", word);
	const Command *near = find_command(word, 1);
	if (near)
		return complain("unknown command '%s'; did you mean '%s'?", word, near->name);
	return complain("unknown command '%s'; see 'ctxfs --help'", word);
}

/* Also if options stand before its name, which is a mistake that must not refuse every call. */
static bool must_not_fail(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		const Command *command = find_command(argv[i], 0);
		if (command || *argv[1] != '-')
			return command && command->never_fails;
	}
	return false;
}

/* A file that got the number of a closed stream would be taken for it, by git and by the daemon. */
static void fill_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
}

int main(int argc, char **argv)
{
	fill_standard_streams();
	const Command *command = argc > 1 ? find_command(argv[1], 0) : NULL;
	ExitStatus status = output_finish(dispatch(command, argc, argv));
	return must_not_fail(argc, argv) ? EXIT_YES : (int)status;
}
