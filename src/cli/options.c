/* Every option is a row in one table, which serves parsing, a mount's -o and --help alike. */
#include "cli.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/clients/clients.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

typedef struct {
	const char *name;
	char letter;
	const char *value; /* what it takes, for --help; NULL for a switch */
	size_t field;      /* of Arguments: a bool, a string, or a list if it repeats */
	const char *help;
	bool repeats;
	const char *command; /* the one that this row is for; NULL for all that name the option */
} Option;

#define FIELD(name) offsetof(Arguments, name)

static const Option options[] = {
	{ "summary", 0, NULL, FIELD(summary),
	  .help = "stop before the whole lists and the layers' text" },
	{ "sections", 0, NULL, FIELD(sections), .help = "count the tokens under each heading" },
	{ "ignore-case", 'i', NULL, FIELD(ignore_case),
	  .help = "match capital and small letters alike" },
	{ "fixed-strings", 'F', NULL, FIELD(fixed), .help = "take REGEX as plain text" },
	{ "json", 0, NULL, FIELD(json), .help = "print JSON, one object a line" },
	{ "agents", 0, NULL, FIELD(agents),
	  .help = "compare the main conversation and every subagent" },
	{ "clients", 0, NULL, FIELD(clients),
	  .help = "compare Claude Code, Codex, Copilot and Gemini" },
	{ "together", 0, NULL, FIELD(together),
	  .help = "one conversation that touches all the paths" },
	{ "stdin", 0, NULL, FIELD(from_stdin),
	  .help = "read paths from standard input, one a line" },
	{ "null", 'z', NULL, FIELD(zero), .help = "paths end with NUL, not a line feed" },
	{ "foreground", 'f', NULL, FIELD(foreground),
	  .help = "stay in the foreground and log to stderr" },
	{ "options", 'o', "OPTS", FIELD(mount_options), .help = "any options, as name=value,name",
	  .repeats = true },
	{ "list", 0, "WHAT", FIELD(list),
	  .help = "list \"all\" three files of a path, or just \"context\"" },
	{ "max-watches", 0, "N", FIELD(max_watches), .help = "use at most N inotify watches" },
	{ "no-events", 0, NULL, FIELD(no_events),
	  .help = "stay fresh, but do not signal watchers" },
	{ "max", 0, "TOKENS", FIELD(max), .help = "fail if a path costs more" },
	{ "baseline", 0, "FILE", FIELD(baseline),
	  .help = "fail if a path costs more than it does in FILE" },
	{ "update-baseline", 0, NULL, FIELD(update_baseline),
	  .help = "write today's costs to the baseline" },
	{ "keep-reach", 0, NULL, FIELD(keep_reach),
	  .help = "with --baseline: fail if a path loses a layer" },
	{ "layers", 0, NULL, FIELD(layers), .help = "only a row for each layer, also in JSON" },
	{ "all", 0, NULL, FIELD(all), .help = "rank the layers over every conversation",
	  .command = "replay" },
	{ "all", 0, NULL, FIELD(all), .help = "list everything, and cut no list short" },
	{ "strict", 0, NULL, FIELD(strict), .help = "fail on warnings too" },
	{ "fix", 0, NULL, FIELD(fix), .help = "fix the findings where the intent is plain" },
	{ "dry-run", 0, NULL, FIELD(dry_run),
	  .help = "with --fix: print a patch, and write nothing" },
	{ "disable", 0, "CODE", FIELD(disabled), .help = "turn off CODE, or CODE,CODE; repeatable",
	  .repeats = true },
	{ "since", 0, "REV", FIELD(since),
	  .help = "only findings that the revision REV did not have" },
	{ "staged", 0, NULL, FIELD(staged), .help = "judge the index in place of the work tree" },
	{ "stdio", 0, NULL, FIELD(stdio),
	  .help = "use standard input and output, as is the default" },
	{ "quiet", 0, NULL, FIELD(quiet), .help = "print nothing on success" },
	{ "format", 0, "NAME", FIELD(format), .help = "text, json or html", .command = "budget" },
	{ "format", 0, "NAME", FIELD(format), .help = "text, json, github or sarif",
	  .command = "check" },
	{ "format", 0, "NAME", FIELD(format), .help = "text, json or markdown", .command = "diff" },
	{ "help", 'h', NULL, FIELD(help), .help = "show this help" },

	{ "client", 0, "NAME", FIELD(client),
	  .help = "claude (the default), codex, copilot or gemini" },
	{ "from", 0, "DIR", FIELD(from), .help = "the launch folder; by default git's root" },
	{ "agent", 0, "NAME", FIELD(agent),
	  .help = "a subagent, in place of the main conversation" },
	{ "add-dir", 0, "DIR", FIELD(add_dirs),
	  .help = "a folder added to the conversation; repeatable", .repeats = true },
	{ "plugin-dir", 0, "DIR", FIELD(plugin_dirs),
	  .help = "a plugin for this launch alone; repeatable", .repeats = true },
	{ "settings", 0, "FILE", FIELD(settings),
	  .help = "more settings, as a file or as JSON text" },
	{ "setting-sources", 0, "LIST", FIELD(setting_sources),
	  .help = "read only these of user,project,local" },
	{ "bare", 0, NULL, FIELD(bare),
	  .help = "a launch with no layers, skills, agents or plugins" },
	{ "safe-mode", 0, NULL, FIELD(safe_mode), .help = "a launch with all customisation off" },
	{ "model", 0, "NAME", FIELD(model),
	  .help = "count tokens for this model, or for v3 or v4.7" },
	{ "managed-dir", 0, "DIR", FIELD(managed_dir),
	  .help = "in place of the system's managed folder" },
	{ "project-only", 0, NULL, FIELD(project_only), .help = "only what every clone shares" },
	{ "after-compact", 0, NULL, FIELD(after_compact),
	  .help = "only what is back right after compaction" },
	{ "reveal", 0, NULL, FIELD(reveal),
	  .help = "print text that is withheld as secret or private" },
};

/* What mount(8) and fstab pass along, and that changes nothing here. */
#define GENERIC_MOUNT_OPTIONS                                                                      \
	"rw ro dev nodev suid nosuid exec noexec atime noatime nodiratime relatime defaults auto " \
	"noauto user users nouser owner nofail _netdev comment"

#define FIRST_LONG_ONLY 256 /* getopt's code for the first row */

/* Of several rows with one name, a command takes the first that is for it. */
static bool takes(const Command *command, const Option *option)
{
	if (option->command)
		return g_str_equal(option->command, command->name);
	if (option > options && g_str_equal(option[-1].name, option->name) &&
	    takes(command, option - 1))
		return false;
	return word_list_has(command->options, option->name) ||
	       word_list_has(LAUNCH_OPTIONS " help", option->name);
}

static void store(Arguments *arguments, const Option *option, const char *value)
{
	void *field = (char *)arguments + option->field;
	if (!option->value)
		*(bool *)field = true;
	else if (option->repeats)
		g_ptr_array_add(*(GPtrArray **)field, g_strdup(value));
	else {
		g_free(*(char **)field);
		*(char **)field = g_strdup(value);
	}
}

static bool take_mount_option(Arguments *arguments, const Command *command, char *name,
			      GError **error)
{
	char *value = strchr(name, '=');
	if (value)
		*value++ = '\0';
	if (!*name || word_list_has(GENERIC_MOUNT_OPTIONS, name) || g_str_has_prefix(name, "x-"))
		return true;
	if (word_list_has("allow_other allow_root", name))
		return error_set(error,
				 "%s is refused: a mount shows its user's private instructions",
				 name);

	g_strdelimit(name, "_", '-');
	for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
		if (strcmp(option->name, name) != 0 || option->letter || !takes(command, option))
			continue;
		if (!option->value != !value)
			return error_set(error, "mount option '%s' %s", name,
					 value ? "takes no value" : "needs a value");
		store(arguments, option, value);
		return true;
	}
	return error_set(error, "unknown mount option '%s'; see 'ctxfs mount --help'", name);
}

/* The length of the first of the `list` of mount options. Two kinds of value hold commas. */
static size_t first_option_length(const char *list)
{
	size_t length = strcspn(list, ",");
	const char *end = NULL;
	if (g_str_has_prefix(list, "settings={")) {
		g_autoptr(cJSON) value = cJSON_ParseWithOpts(strchr(list, '{'), &end, false);
		return value ? end - list + strcspn(end, ",") : length;
	}
	bool is_sources = g_str_has_prefix(list, "setting-sources=") ||
			  g_str_has_prefix(list, "setting_sources=");
	while (is_sources && list[length]) {
		g_autofree char *next =
			g_strndup(list + length + 1, strcspn(list + length + 1, ","));
		is_sources = word_list_has("user project local", next);
		length += is_sources ? 1 + strlen(next) : 0;
	}
	return length;
}

static bool take_mount_options(Arguments *arguments, const Command *command, GError **error)
{
	for (guint i = 0; i < arguments->mount_options->len; i++) {
		for (const char *rest = arguments->mount_options->pdata[i]; *rest;
		     rest += *rest == ',') {
			g_autofree char *option = g_strndup(rest, first_option_length(rest));
			rest += strlen(option);
			if (!take_mount_option(arguments, command, option, error))
				return false;
		}
	}
	return true;
}

static void describe_to_getopt(const Command *command, struct option *longs, GString *letters)
{
	for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
		const Option *option = &options[i];
		if (!takes(command, option))
			continue;
		*longs++ = (struct option){ option->name,
					    option->value ? required_argument : no_argument, NULL,
					    FIRST_LONG_ONLY + (int)i };
		if (option->letter)
			g_string_append_printf(letters, "%c%s", option->letter,
					       option->value ? ":" : "");
	}
}

static const Option *option_of(int code)
{
	for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
		if (code == FIRST_LONG_ONLY + (int)i || code == options[i].letter)
			return &options[i];
	return NULL;
}

static bool refuse_option(const Command *command, int code, const char *word, GError **error)
{
	if (code == ':')
		return error_set(error, "option '%s' needs a value; see 'ctxfs %s --help'", word,
				 command->name);
	char letter[] = { '-', (char)optopt, '\0' };
	return error_set(error, "unknown option '%s'; see 'ctxfs %s --help'",
			 optopt && optopt < FIRST_LONG_ONLY ? letter : word, command->name);
}

bool arguments_parse(Arguments *arguments, const Command *command, int argc, char **argv,
		     GError **error)
{
	arguments->operands = g_ptr_array_new();
	arguments->add_dirs = g_ptr_array_new_with_free_func(g_free);
	arguments->plugin_dirs = g_ptr_array_new_with_free_func(g_free);
	arguments->mount_options = g_ptr_array_new_with_free_func(g_free);
	arguments->disabled = g_ptr_array_new_with_free_func(g_free);

	struct option longs[G_N_ELEMENTS(options) + 1] = { 0 };
	g_autoptr(GString) letters = g_string_new(":");
	describe_to_getopt(command, longs, letters);
	for (int code; (code = getopt_long(argc, argv, letters->str, longs, NULL)) != -1;) {
		const Option *option = option_of(code);
		if (!option)
			return refuse_option(command, code, argv[optind - 1], error);
		store(arguments, option, optarg);
	}
	for (int i = optind; i < argc; i++)
		g_ptr_array_add(arguments->operands, argv[i]);
	return take_mount_options(arguments, command, error);
}

void arguments_clear(Arguments *arguments)
{
	g_clear_pointer(&arguments->operands, g_ptr_array_unref);
	for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
		void *field = (char *)arguments + option->field;
		if (option->repeats)
			g_clear_pointer((GPtrArray **)field, g_ptr_array_unref);
		else if (option->value)
			g_clear_pointer((char **)field, g_free);
	}
}

static bool is_given(const Arguments *arguments, const Option *option)
{
	const void *field = (const char *)arguments + option->field;
	if (!option->value)
		return *(const bool *)field;
	return option->repeats ? (*(GPtrArray *const *)field)->len > 0
			       : *(char *const *)field != NULL;
}

bool arguments_suit_client(const Arguments *arguments, const Client *client, GError **error)
{
	for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
		if (!is_given(arguments, option) || word_list_has(client->options, option->name))
			continue;
		for (const Client *const *other = all_clients; *other; other++)
			if (word_list_has((*other)->options, option->name))
				return error_set(error, "--%s does not apply to %s; leave it out",
						 option->name, client->title);
	}
	return true;
}

const char *arguments_operand(const Arguments *arguments, guint index)
{
	return index < arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}

void options_print_help(const Command *command, const char *names)
{
	for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
		if (!word_list_has(names, option->name) || (command && !takes(command, option)))
			continue;
		char letter[] = { '-', option->letter, ',', '\0' };
		g_autofree char *name = g_strjoin(" ", option->name, option->value, NULL);
		g_autofree char *usage =
			g_strdup_printf("  %3s --%s", option->letter ? letter : "", name);
		output_definition(usage, HELP_TERM_COLUMNS, option->help);
	}
}
