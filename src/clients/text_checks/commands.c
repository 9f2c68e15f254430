/* A command is judged only if it is simple, and it is plain in which folder it runs. */
#include "commands.h"

#include "ctxfs/base/edit_distance.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/syntax/credential.h"
#include "tasks.h"

#include <string.h>

#define SHELLS "sh bash zsh shell console shell-session terminal powershell"
#define PLACEHOLDERS "x y xxx foo bar name script script-name target task command cmd something"
#define AFTER_THE_VERB_MAKE "sure a an the it this that your changes"
#define BUILT_IN_SCRIPTS "env start restart"

enum {
	MAX_WORDS = 32, /* of a command */
	MAX_NAME_BYTES = 64,
	MANY_SNIPPETS = 40,
	MAX_COMMANDS = 5000, /* that are judged, in all files together */
	MAX_MISSING = 200,
};

typedef struct {
	Checker *checker;
	Tasks *tasks;
	guint commands, missing; /* so far */
	const Prose *prose;
	const Snippet *snippet;
	char *folder;      /* that a `cd` has led to in this line or block; else NULL */
	bool is_elsewhere; /* it has led to an unknown folder */
} Search;

/* The name in `list` that is most like `name`; NULL if none is much like it. */
static const char *find_nearest(const TaskList *list, const char *name)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;
	GHashTableIter names;
	g_hash_table_iter_init(&names, list->names);
	for (void *data; g_hash_table_iter_next(&names, &data, NULL);) {
		const char *other = data;
		if (strlen(other) > MAX_NAME_BYTES || *other == '.' || strchr(other, '*'))
			continue;
		size_t distance = edit_distance(name, other);
		bool is_near = distance <= strlen(name) / 2 || g_str_has_prefix(name, other) ||
			       g_str_has_prefix(other, name);
		if (is_near &&
		    (distance < least || (distance == least && g_strcmp0(other, nearest) < 0))) {
			nearest = other;
			least = distance;
		}
	}
	return nearest;
}

static bool is_misspelling(const char *name, const char *nearest)
{
	return edit_distance(name, nearest) <= MIN(strlen(name) / 4, 2);
}

/*
 * Long agents and published skills are often copied from a collection. Their commands show what is
 * usual in other repositories.
 */
static bool may_be_generic(const Prose *prose)
{
	const Decision *decision = prose->decision;
	return document_field(decision->document, "license") ||
	       document_field(decision->document, "author") ||
	       (decision->kind == KIND_AGENT && prose->snippets->len > MANY_SNIPPETS);
}

static bool is_plain_name(const char *name)
{
	size_t length = strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-_:" G_CSET_A_2_Z);
	return !name[length] && length <= MAX_NAME_BYTES && g_ascii_islower(*name) &&
	       g_ascii_isalnum(name[length - 1]) && !word_list_has(PLACEHOLDERS, name) &&
	       !g_str_has_prefix(name, "my-") && !g_str_has_prefix(name, "your-") &&
	       !credential_find(text_of(name)).name;
}

static const TaskList *find_list(const Search *search, TaskKind kind)
{
	if (search->folder)
		return tasks_of_folder(search->tasks, kind, search->folder);
	const GPtrArray *folders = search->prose->folders;
	const TaskList *list = NULL;
	/* A package.json without scripts may only set the type of the modules in its folder. */
	for (guint i = 0; i < folders->len && (!list || !g_hash_table_size(list->names)); i++)
		list = tasks_of_folder(search->tasks, kind, folders->pdata[i]);
	return list;
}

static void check_task(Search *search, TaskKind kind, const char *name)
{
	if (search->is_elsewhere || !is_plain_name(name) || search->commands++ >= MAX_COMMANDS ||
	    search->missing >= MAX_MISSING)
		return;
	const TaskList *list = find_list(search, kind);
	Span text = text_span(search->prose->decision->document->text);
	if (!list || !tasks_lack(search->tasks, kind, list, name, text))
		return;
	search->missing++;
	if (prose_disowns(search->prose, search->snippet))
		return;
	Checker *checker = search->checker;
	const char *noun = kind == TASK_SCRIPT ? "script" : "target";
	const char *nearest = find_nearest(list, name);
	if (may_be_generic(search->prose) && (!nearest || !is_misspelling(name, nearest)))
		return;
	checker_report_at(
		checker, FINDING_COMMAND_STALE, search->prose->decision->real,
		prose_range(search->prose, search->snippet, search->snippet->text),
		display_printf("%s has no %s \"%s\"",
			       display_relative(checker->options, list->file), noun, name),
		nearest ? display_printf("the nearest %s is \"%s\"", noun, nearest)
			: g_strdup_printf("name a %s that exists, or remove the command", noun));
}

/* An option may name another folder, package or makefile, or allow the task to be absent. */
static bool has_option(char **words)
{
	for (; *words && strcmp(*words, "--") != 0; words++)
		if (**words == '-')
			return true;
	return false;
}

static void check_package_manager(Search *search, char **words)
{
	bool says_run = words[1] && word_list_has("run run-script", words[1]);
	const char *name = words[1 + says_run];
	bool is_npm = strcmp(words[0], "npm") == 0;
	if (!name || (is_npm && (!says_run || has_option(words))) ||
	    word_list_has(BUILT_IN_SCRIPTS, name))
		return;
	/* In the other forms the name may be a program's or a file's, which has no colon. */
	bool takes_only_scripts = is_npm || (says_run && strcmp(words[0], "pnpm") == 0);
	if (takes_only_scripts || strchr(name, ':'))
		check_task(search, TASK_SCRIPT, name);
}

static void check_make(Search *search, char **words)
{
	const Snippet *snippet = search->snippet;
	bool may_be_prose = snippet->kind == SNIPPET_CODE_SPAN || !snippet->info.length;
	if (!words[1] || has_option(words) || word_list_has(AFTER_THE_VERB_MAKE, words[1]) ||
	    (may_be_prose && words[2] && !strchr(words[2], '=')))
		return;
	for (words++; *words && is_plain_name(*words); words++)
		check_task(search, TASK_TARGET, *words);
}

static void change_folder(Search *search, const char *name)
{
	const char *repository = search->checker->options->repository;
	char *folder =
		path_resolve(search->folder ? search->folder : repository, name ? name : "/");
	g_free(search->folder);
	search->folder = folder;
	search->is_elsewhere |= !path_below(repository, folder);
}

static void check_command(Search *search, Span command)
{
	g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
	for (Span word; list->len < MAX_WORDS && prose_next_word(&command, &word);) {
		if (*word.data == '#')
			break;
		bool is_preface =
			*word.data == '$' ? word.length == 1 : text_find(word, "=") != NULL;
		if (list->len || !is_preface) /* a prompt or a variable */
			g_ptr_array_add(list, g_strndup(word.data, word.length));
	}
	if (!list->len)
		return;
	g_ptr_array_add(list, NULL);
	char **words = (char **)list->pdata;
	if (word_list_has("cd pushd", words[0]))
		change_folder(search, words[1]);
	else if (word_list_has("npm pnpm yarn bun", words[0]))
		check_package_manager(search, words);
	else if (strcmp(words[0], "make") == 0)
		check_make(search, words);
}

static bool is_shell_code(const Snippet *snippet)
{
	if (snippet->kind != SNIPPET_CODE_LINE)
		return snippet->kind == SNIPPET_CODE_SPAN;
	Span info = snippet->info;
	Span word;
	if (!prose_next_word(&info, &word))
		return true;
	g_autofree char *language = g_strndup(word.data, MIN(word.length, MAX_NAME_BYTES));
	return word_list_has_any_case(SHELLS, language);
}

static void check_snippet(Search *search)
{
	Span rest = search->snippet->text;
	while (rest.length && *rest.data != '#') {
		Span command = { rest.data, 0 };
		while (command.length < rest.length && !strchr("&|;()#", rest.data[command.length]))
			command.length++;
		rest = text_skip(rest, command.length);
		check_command(search, command);
		if (text_find(command, "\"") || text_find(command, "'"))
			return; /* what follows may be inside the quotes */
		rest = text_skip(rest, rest.length && *rest.data != '#');
	}
}

static bool names_a_tool(Span text)
{
	return text_find(text, "npm ") || text_find(text, "make ") || text_find(text, "yarn ") ||
	       text_find(text, "bun ");
}

static bool changes_folder(Span text)
{
	return text_find(text, "cd") || text_find(text, "pushd");
}

/* A new list of the document's Snippets that may run a task, or change the folder for one. */
static void *find_commands(void *data)
{
	const Document *document = data;
	GPtrArray *commands = g_ptr_array_new();
	const GArray *snippets = prose_snippets(document);
	for (guint i = 0; i < snippets->len; i++) {
		Snippet *snippet = &g_array_index(snippets, Snippet, i);
		if ((names_a_tool(snippet->text) || changes_folder(snippet->text)) &&
		    is_shell_code(snippet))
			g_ptr_array_add(commands, snippet);
	}
	return commands;
}

void check_commands(Checker *checker, const GPtrArray *texts)
{
	static const Derivation in_document = { find_commands, (GDestroyNotify)g_ptr_array_unref };
	g_autoptr(Tasks) tasks = tasks_new(checker);
	Search search = { checker, tasks, .commands = 0 };
	for (guint i = 0; i < texts->len; i++) {
		search.prose = texts->pdata[i];
		const GPtrArray *commands =
			document_derive(search.prose->decision->document, &in_document);
		int block_line = 0;
		for (guint j = 0; j < commands->len; j++) {
			search.snippet = commands->pdata[j];
			if (search.snippet->block_line != block_line) {
				block_line = search.snippet->block_line;
				g_clear_pointer(&search.folder, g_free);
				search.is_elsewhere = false;
			}
			check_snippet(&search);
		}
	}
	g_free(search.folder);
}
