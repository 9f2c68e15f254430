#include "hook_script.h"

#include "../guards/hook_command.h"
#include "../settings/json_file.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

#define PROJECT_DIR "CLAUDE_PROJECT_DIR"
#define PLUGIN_ROOT "CLAUDE_PLUGIN_ROOT"
#define SKILL_DIR "CLAUDE_SKILL_DIR"

/* What follows the variable `name` at the start of `word`, if that is a slash or nothing. */
static const char *skip_variable(const char *word, const char *name)
{
	g_autofree char *plain = g_strconcat("$", name, NULL);
	g_autofree char *braced = g_strconcat("${", name, "}", NULL);
	const char *spelling = g_str_has_prefix(word, braced) ? braced : plain;
	if (!g_str_has_prefix(word, spelling))
		return NULL;
	const char *rest = word + strlen(spelling);
	return !*rest || *rest == '/' ? rest : NULL;
}

/* What follows `cd "$CLAUDE_PROJECT_DIR" &&` in `command`; NULL if it does not start so. */
static const char *skip_cd(const char *command)
{
	const char *end = g_str_has_prefix(command, "cd ") ? strstr(command, "&&") : NULL;
	if (!end)
		return NULL;
	g_autofree char *quoted = g_strstrip(g_strndup(command + 3, end - command - 3));
	g_autofree char *folder = g_shell_unquote(quoted, NULL);
	const char *rest = folder ? skip_variable(folder, PROJECT_DIR) : NULL;
	return rest && !*rest ? end + strlen("&&") : NULL;
}

/* A new list of the words of the first command in `text`; NULL if its failure may be expected. */
static GStrv split_first_command(const char *text)
{
	if (strstr(text, "||") || strstr(text, "'$") || strstr(text, "\\$"))
		return NULL;
	g_autofree char *first = g_strndup(text, strcspn(text, ";&|<>\n"));
	GStrv words = NULL;
	return g_shell_parse_argv(first, NULL, &words, NULL) ? words : NULL;
}

/* Sets the path of `script` to what `word` names, unless only a shell can tell. */
static void resolve(HookScript *script, const char *word, const LaunchOptions *options,
		    const char *plugin_root)
{
	const struct {
		const char *rest, *folder;
	} starts[] = {
		{ skip_variable(word, PROJECT_DIR), options->launch_dir },
		{ skip_variable(word, PLUGIN_ROOT), plugin_root },
		{ skip_variable(word, "HOME"), options->home },
		{ g_str_has_prefix(word, "~/") ? word + 1 : NULL, options->home },
		{ word, *word == '/' ? "/" : options->launch_dir },
	};
	size_t i = 0;
	while (!starts[i].rest)
		i++;
	const char *rest = starts[i].rest;
	if (skip_variable(word, SKILL_DIR)) {
		script->fault = SKILL_DIR " is not set for hooks";
		script->fix = plugin_root ? "start the path with ${" PLUGIN_ROOT
					    "}: the skill's folder, or in a plugin the plugin's"
					  : "start the path with ${" PROJECT_DIR "}";
	} else if (!starts[i].folder) {
		script->fault = PLUGIN_ROOT " is set only for the hooks of plugins and skills";
		script->fix = "start the path with ${" PROJECT_DIR "}";
	} else if (!strpbrk(rest, "$`*?[{(~\\%:")) {
		script->path = path_resolve(starts[i].folder, rest + strspn(rest, "/"));
		script->is_relative = rest == word && *word != '/';
	}
}

/* With `args` there is no shell, so nothing is split and only ${...} is replaced. */
static HookScript find_fault_without_shell(const char *program, const char *script)
{
	if (strchr(program, ' ') && !memchr(program, '/', strcspn(program, " ")))
		return (HookScript){
			.fault = "with \"args\", the whole command is taken for the name "
				 "of a program",
			.fix = "move all but the program to \"args\""
		};
	if (script && (g_str_has_prefix(script, "$" PROJECT_DIR "/") ||
		       g_str_has_prefix(script, "$" PLUGIN_ROOT "/")))
		return (HookScript){ .fault = "with \"args\", a variable counts only in braces",
				     .fix = "write it as in ${" PROJECT_DIR "}" };
	return (HookScript){ 0 };
}

/* A script may have an interpreter's name, as python.sh does. */
static bool is_interpreter(const char *program)
{
	return hook_command_is_interpreter(program) && !hook_command_is_script(program);
}

/* The word that names the script among `words`, which start with the program; or NULL. */
static const char *find_script_word(char **words)
{
	if (!is_interpreter(path_name(*words)))
		return strchr(*words, '/') ? *words : NULL;
	/* After most options, it is not sure what the next word is, or where it starts. */
	char **word = words + 1;
	while (*word && (strcmp(*word, "-u") == 0 || strcmp(*word, "run") == 0))
		word++;
	return *word && **word != '-' && hook_command_is_script(*word) ? *word : NULL;
}

/* The status 2 blocks a call, and some interpreters end with it if their script is missing. */
static Failure predict_failure(const cJSON *entry, const char *command, const char *program)
{
	if (strpbrk(command, ";|\n"))
		return FAILURE_UNKNOWN; /* another command gives the status */
	if (g_strcmp0(member_string(entry, "onFailure"), "block") == 0)
		return FAILURE_BLOCKS;
	if (!is_interpreter(program) || word_list_has("bash node", program))
		return FAILURE_PASSES;
	return g_str_has_prefix(program, "python") ? FAILURE_BLOCKS : FAILURE_UNKNOWN;
}

HookScript hook_script_find(const cJSON *entry, const LaunchOptions *options,
			    const char *plugin_root)
{
	const char *command = member_string(entry, "command");
	if (!command || g_strcmp0(member_string(entry, "type"), "command") != 0 ||
	    g_strcmp0(member_string(entry, "shell"), "powershell") == 0)
		return (HookScript){ 0 };
	bool has_shell = !json_get(entry, "args");
	const char *after_cd = has_shell ? skip_cd(command) : NULL;
	g_auto(GStrv) words = has_shell ? split_first_command(after_cd ? after_cd : command)
					: hook_command_words(entry);
	char **program = words;
	while (has_shell && program && *program &&
	       (strcmp(*program, "exec") == 0 ||
		(strchr(*program, '=') && !strpbrk(*program, "(`"))))
		program++;
	if (!program || !*program || strchr(*program, '='))
		return (HookScript){ 0 };

	const char *word = find_script_word(program);
	HookScript script =
		has_shell ? (HookScript){ 0 } : find_fault_without_shell(*program, word);
	script.failure = predict_failure(entry, command, path_name(*program));
	if (!word || script.fault)
		return script;
	resolve(&script, word, options, plugin_root);
	script.is_direct = word == *program;
	script.is_relative &= !after_cd;
	return script;
}
