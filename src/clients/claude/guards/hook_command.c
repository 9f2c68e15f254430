#include "hook_command.h"

#include "../settings/json_file.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

#define SHELL_MARKS ";|&<> \t\n"

/* Without the digits and dots at the end of a name such as python3.12. */
#define INTERPRETERS                                                                               \
	"sh bash dash zsh ksh fish pwsh powershell node nodejs bun deno tsx ts-node python uv "    \
	"ruby perl php"
#define SCRIPT_EXTENSIONS "sh bash zsh fish ps1 js mjs cjs ts mts py rb pl php"

/* Whether an interpreter is given code after `word`, or a file other than its script. */
static bool takes_other_input(const char *word)
{
	if (word[0] == '-' && word[1] != '-' && !g_ascii_isupper(word[1]))
		return strpbrk(word, "cempr") != NULL; /* also among other letters, as in -lc */
	return word_list_has("--eval --print --require --import -Command", word);
}

bool hook_command_is_script(const char *path)
{
	return word_list_has_any_case(SCRIPT_EXTENSIONS, path_extension(path));
}

bool hook_command_is_interpreter(const char *program)
{
	g_autofree char *stem = g_strndup(program, strcspn(program, G_CSET_DIGITS "."));
	return word_list_has(INTERPRETERS, stem);
}

static char *name_in(const char *word)
{
	g_autofree char *path = g_strndup(word, strcspn(word, ";|&<>"));
	const char *name = path_name(path);
	return g_strndup(name, strcspn(name, SHELL_MARKS));
}

/* A new string with the script's name among the `words` after an interpreter; NULL if not sure. */
static char *find_script(char **words)
{
	for (char **word = words; *word && !takes_other_input(*word); word++) {
		if (**word == '-' || strcmp(*word, "run") == 0)
			continue;
		g_autofree char *name = name_in(*word);
		bool is_script = hook_command_is_script(name) ||
				 g_str_has_prefix(*word, "${CLAUDE_PLUGIN_ROOT}/") ||
				 g_str_has_prefix(*word, "$CLAUDE_PLUGIN_ROOT/");
		return is_script && !strpbrk(*word, "=(`\n") ? g_steal_pointer(&name) : NULL;
	}
	return NULL;
}

/* With `args` there is no shell, so nothing is split. */
GStrv hook_command_words(const cJSON *entry)
{
	const char *command = member_string(entry, "command");
	const cJSON *arguments = json_get(entry, "args");
	GStrv words = NULL;
	if (!arguments)
		return g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add(builder, command);
	const cJSON *argument = NULL;
	cJSON_ArrayForEach (argument, arguments)
		if (cJSON_IsString(argument))
			g_strv_builder_add(builder, argument->valuestring);
	return g_strv_builder_end(builder);
}

char *hook_command_name(const cJSON *entry, bool with_script)
{
	g_auto(GStrv) words = hook_command_words(entry);
	char **word = words;
	while (word && *word && strchr(*word, '=') && !strpbrk(*word, "(`{;&|<>"))
		word++; /* it sets a variable */
	if (!word || !*word || strchr(*word, '='))
		return g_strdup("sh");
	g_autofree char *program = name_in(*word);
	bool takes_script =
		with_script && hook_command_is_interpreter(program) && !strpbrk(*word, SHELL_MARKS);
	g_autofree char *script = takes_script ? find_script(word + 1) : NULL;
	return g_strjoin(" ", program, script, NULL);
}
