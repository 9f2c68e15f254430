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
} Option;

#define FIELD(name) offsetof(Arguments, name)

static const Option options[] = {
	{ "summary", 0, NULL, FIELD(summary), "stop before the whole lists and the layers' text",
	  false },
	{ "sections", 0, NULL, FIELD(sections), "count the tokens under each heading", false },
	{ "ignore-case", 'i', NULL, FIELD(ignore_case), "match capital and small letters alike",
	  false },
	{ "fixed-strings", 'F', NULL, FIELD(fixed), "take REGEX as plain text", false },
	{ "json", 0, NULL, FIELD(json), "print JSON, one object a line", false },
	{ "agents", 0, NULL, FIELD(agents), "compare the main conversation and every subagent",
	  false },
	{ "clients", 0, NULL, FIELD(clients), "compare Claude Code, Codex, Copilot and Gemini",
	  false },
	{ "together", 0, NULL, FIELD(together), "one conversation that touches all the paths",
	  false },
	{ "stdin", 0, NULL, FIELD(from_stdin), "read paths from standard input, one a line",
	  false },
	{ "null", 'z', NULL, FIELD(zero), "paths end with NUL, not a line feed", false },
	{ "foreground", 'f', NULL, FIELD(foreground), "stay in the foreground and log to stderr",
	  false },
	{ "options", 'o', "OPTS", FIELD(mount_options), "any options, as name=value,name", true },
	{ "list", 0, "WHAT", FIELD(list), "list \"all\" three files of a path, or just \"context\"",
	  false },
	{ "max-watches", 0, "N", FIELD(max_watches), "use at most N inotify watches", false },
	{ "no-events", 0, NULL, FIELD(no_events), "stay fresh, but do not signal watchers", false },
	{ "max", 0, "TOKENS", FIELD(max), "fail if a path costs more", false },
	{ "baseline", 0, "FILE", FIELD(baseline), "fail if a path costs more than it does in FILE",
	  false },
	{ "update-baseline", 0, NULL, FIELD(update_baseline), "write today's costs to the baseline",
	  false },
	{ "keep-reach", 0, NULL, FIELD(keep_reach), "with --baseline: fail if a path loses a layer",
	  false },
	{ "layers", 0, NULL, FIELD(layers), "only a row for each layer, also in JSON", false },
	{ "all", 0, NULL, FIELD(all), "list everything; replay: every conversation", false },
	{ "strict", 0, NULL, FIELD(strict), "fail on warnings too", false },
	{ "fix", 0, NULL, FIELD(fix), "fix the findings where the intent is plain", false },
	{ "dry-run", 0, NULL, FIELD(dry_run), "with --fix: print a patch, and write nothing",
	  false },
	{ "disable", 0, "CODE", FIELD(disabled), "turn off CODE, or CODE,CODE; repeatable", true },
	{ "since", 0, "REV", FIELD(since), "only findings that the revision REV did not have",
	  false },
	{ "staged", 0, NULL, FIELD(staged), "judge the index in place of the work tree", false },
	{ "stdio", 0, NULL, FIELD(stdio), "use standard input and output, as is the default",
	  false },
	{ "quiet", 0, NULL, FIELD(quiet), "print nothing on success", false },
	{ "format", 0, "NAME", FIELD(format),
	  "text, json; html (budget); github, sarif (check); markdown (diff)", false },
	{ "help", 'h', NULL, FIELD(help), "show this help", false },

	{ "client", 0, "NAME", FIELD(client), "claude (the default), codex, copilot or gemini",
	  false },
	{ "from", 0, "DIR", FIELD(from), "the launch folder; by default git's root", false },
	{ "agent", 0, "NAME", FIELD(agent), "a subagent, in place of the main conversation",
	  false },
	{ "add-dir", 0, "DIR", FIELD(add_dirs), "a folder added to the conversation; repeatable",
	  true },
	{ "plugin-dir", 0, "DIR", FIELD(plugin_dirs), "a plugin for this launch alone; repeatable",
	  true },
	{ "settings", 0, "FILE", FIELD(settings), "more settings, as a file or as JSON text",
	  false },
	{ "setting-sources", 0, "LIST", FIELD(setting_sources),
	  "read only these of user,project,local", false },
	{ "bare", 0, NULL, FIELD(bare), "a launch with no layers, skills, agents or plugins",
	  false },
	{ "safe-mode", 0, NULL, FIELD(safe_mode), "a launch with all customisation off", false },
	{ "model", 0, "NAME", FIELD(model), "count tokens for this model, or for v3 or v4.7",
	  false },
	{ "managed-dir", 0, "DIR", FIELD(managed_dir), "in place of /etc/claude-code", false },
	{ "project-only", 0, NULL, FIELD(project_only), "only what every clone shares", false },
	{ "after-compact", 0, NULL, FIELD(after_compact),
	  "only what is back right after compaction", false },
	{ "reveal", 0, NULL, FIELD(reveal), "print text that is withheld as secret or private",
	  false },
};

/* What mount(8) and fstab pass along, and that changes nothing here. */
#define GENERIC_MOUNT_OPTIONS                                                                      \
	"rw ro dev nodev suid nosuid exec noexec atime noatime nodiratime relatime defaults auto " \
	"noauto user users nouser owner nofail _netdev comment"

#define FIRST_LONG_ONLY 256 /* getopt's code for the first row */

static bool takes(const Command *command, const Option *option)
{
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

void options_print_help(const char *names)
{
	for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
		if (!word_list_has(names, option->name))
			continue;
		char letter[] = { '-', option->letter, ',', '\0' };
		g_autofree char *name = g_strjoin(" ", option->name, option->value, NULL);
		g_autofree char *usage =
			g_strdup_printf("  %3s --%s", option->letter ? letter : "", name);
		output_definition(usage, HELP_TERM_COLUMNS, option->help);
	}
}
