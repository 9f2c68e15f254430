#include "shell.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "shell_words.h"

#include <limits.h>
#include <string.h>

/* Programs that change no file's text, unless their output is redirected. */
#define HARMLESS                                                                                   \
	": [ basename cat cmp cut date diff dirname du echo false file grep head jq ls mkdir nl "  \
	"printf pwd realpath rg sleep stat tail test tr true wc which"

/* Words after which it is not plain what runs, or in which folder. */
#define CONFUSING                                                                                  \
	"! . [[ { alias builtin case command eval exec exit for function if popd pushd return "    \
	"select source until while"

/* Programs that are taken to succeed if the script does, so that what follows their "&&" runs. */
#define RELIABLE ": cat cd cp echo mkdir mv printf sed tee true"

#define SED_VALUES "efl" /* its options that take a value */

/* Which simple commands the script's exit status tells about. They are counted from 0. */
typedef struct {
	guint count;
	guint last_chain; /* from this one to the end, only "&&" and pipes join them */
	Joint last_joint;
} Outline;

typedef struct {
	char *folder; /* NULL if it is not known */
	CallResult result;
	Outline outline;
	bool is_unread, has_stopped;

	/* Of the present simple command. */
	guint index;
	bool follows_pipe;
	Joint condition;      /* what stands before its pipeline */
	bool follows_success; /* the pipeline before that has run, and is taken to have succeeded */
	bool is_sure;         /* it has run, and is taken to have done its work */

	EventVisitor visit;
	void *data;
} Reader;

/* The arguments of one simple command. */
typedef struct {
	GPtrArray *operands; /* of ShellWord */
	bool in_place, has_script;
	ShellWord target; /* the value of -t; its text is NULL without one */
} Operands;

static char *resolve(const Reader *reader, const ShellWord *word)
{
	if (!word->is_plain || !*word->text || (*word->text != '/' && !reader->folder))
		return NULL;
	g_autofree char *path = path_resolve(reader->folder ? reader->folder : "/", word->text);
	return strlen(path) < PATH_MAX ? g_steal_pointer(&path) : NULL;
}

static void send_write(Reader *reader, const ShellWord *word, const char *name)
{
	g_autofree char *path = resolve(reader, word);
	if (path && path_below("/dev", path))
		return;
	if (path && reader->is_sure)
		reader->visit(&(Event){ .type = EVENT_SHELL_WRITE, .path = path, .name = name },
			      reader->data);
	else
		reader->is_unread = true;
}

/* The text of `value` is NULL unless the option has one. */
static void note_option(Operands *found, char letter, ShellWord value)
{
	found->in_place |= letter == 'i';
	found->has_script |= letter == 'e' || letter == 'f';
	if (letter == 't')
		found->target = value;
}

/* The letter that a long option of sed, cp or mv stands for; NUL if it does not matter here. */
static char letter_of(const char *option)
{
	static const struct {
		const char *name;
		char letter;
	} options[] = {
		{ "in-place", 'i' }, { "expression", 'e' },       { "file", 'f' },
		{ "suffix", 'S' },   { "target-directory", 't' }, { "line-length", 'l' },
	};
	size_t length = strcspn(option, "=");
	for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
		if (strncmp(options[i].name, option, length) == 0 && !options[i].name[length])
			return options[i].letter;
	return '\0';
}

/* Returns whether the option `word` takes the `next` word, which may be NULL, for its value. */
static bool read_option(Operands *found, const ShellWord *word, const ShellWord *next,
			const char *with_value)
{
	char letter = word->text[1];
	char *attached = NULL;
	if (letter == '-') {
		letter = letter_of(word->text + 2);
		attached = strchr(word->text, '=');
	} else {
		/* What follows sed's -i is a suffix, and no more options. */
		char *at = word->text + 1;
		bool is_sed = strcmp(with_value, SED_VALUES) == 0;
		while (at[1] && !strchr(with_value, *at) && !(is_sed && *at == 'i'))
			at++;
		letter = *at;
		attached = at[1] ? at : NULL;
	}
	bool takes_next = !attached && next && text_is_one_of(letter, with_value);
	note_option(found, letter,
		    takes_next ? *next
			       : (ShellWord){ attached ? attached + 1 : NULL, word->is_plain });
	return takes_next;
}

/* `with_value` has the letters of the options that take a value. */
static Operands find_operands(const GArray *words, guint first, const char *with_value)
{
	Operands found = { .operands = g_ptr_array_new() };
	bool has_options = true;
	for (guint i = first; i < words->len; i++) {
		ShellWord *word = &g_array_index(words, ShellWord, i);
		if (has_options && strcmp(word->text, "--") == 0)
			has_options = false;
		else if (has_options && word->text[0] == '-' && word->text[1])
			i += read_option(&found, word, i + 1 < words->len ? word + 1 : NULL,
					 with_value);
		else if (*word->text) /* BSD's sed takes an empty word after -i */
			g_ptr_array_add(found.operands, word);
	}
	return found;
}

/* BSD's sed takes its suffix as a word of its own, as in "-i .bak". No script starts with a dot. */
static guint first_file_of_sed(const Operands *found)
{
	if (found->has_script || found->operands->len == 0)
		return 0;
	const ShellWord *first = found->operands->pdata[0];
	return *first->text == '.' ? 2 : 1;
}

static void read_copy(Reader *reader, const Operands *found)
{
	const GPtrArray *operands = found->operands;
	if (operands->len == 0)
		return;
	guint sources = operands->len - !found->target.text;
	const ShellWord *target = found->target.text ? &found->target : operands->pdata[sources];
	bool is_folder = found->target.text || sources > 1 || g_str_has_suffix(target->text, "/");
	for (guint i = 0; i < sources; i++) {
		const ShellWord *source = operands->pdata[i];
		g_autofree char *name = g_path_get_basename(source->text);
		g_autofree char *inside = path_join(target->text, name);
		if (!source->is_plain)
			reader->is_unread = true;
		else if (is_folder)
			send_write(reader, &(ShellWord){ inside, target->is_plain }, NULL);
		else
			send_write(reader, target, name);
	}
}

static void read_cat(Reader *reader, const GPtrArray *operands)
{
	for (guint i = 0; i < operands->len; i++) {
		g_autofree char *path = resolve(reader, operands->pdata[i]);
		if (path && reader->is_sure)
			reader->visit(&(Event){ .type = EVENT_SEEN, .path = path }, reader->data);
		else if (path && document_name_is_markdown(path))
			reader->is_unread = true; /* the model may hold a layer by it */
	}
}

static void read_cd(Reader *reader, const SimpleCommand *command, const GPtrArray *operands)
{
	bool has_own_shell = reader->follows_pipe || command->joint == JOINT_PIPE ||
			     command->joint == JOINT_BACKGROUND;
	bool is_known = reader->is_sure && operands->len == 1 && !has_own_shell;
	const ShellWord *word = is_known ? operands->pdata[0] : NULL;
	char *folder = word && strcmp(word->text, "-") != 0 ? resolve(reader, word) : NULL;
	g_free(reader->folder);
	reader->folder = folder;
}

static void read_program(Reader *reader, const SimpleCommand *command, guint first,
			 const char *program)
{
	bool is_sed = strcmp(program, "sed") == 0;
	bool copies = word_list_has("cp mv", program);
	Operands found = find_operands(command->words, first + 1,
				       is_sed ? SED_VALUES : (copies ? "tS" : ""));
	g_autoptr(GPtrArray) operands = found.operands;

	if ((is_sed && found.in_place) || strcmp(program, "tee") == 0) {
		for (guint i = is_sed ? first_file_of_sed(&found) : 0; i < operands->len; i++)
			send_write(reader, operands->pdata[i], NULL);
	} else if (copies) {
		read_copy(reader, &found);
	} else if (strcmp(program, "cd") == 0) {
		read_cd(reader, command, operands);
	} else if (strcmp(program, "cat") == 0) {
		if (command->joint != JOINT_PIPE && !command->hides_output)
			read_cat(reader, operands);
	} else if (!is_sed && !word_list_has(HARMLESS, program)) {
		reader->is_unread = true;
	}
}

static bool is_assignment(const char *word)
{
	size_t name = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
	return name && word[name] == '=';
}

static void outline_command(const SimpleCommand *command, void *data)
{
	Outline *outline = data;
	if (outline->last_joint != JOINT_AND && outline->last_joint != JOINT_PIPE)
		outline->last_chain = outline->count;
	outline->last_joint = command->joint;
	outline->count++;
}

static Outline outline_script(const char *script)
{
	Outline outline = { 0 };
	bool is_whole = shell_split(script, outline_command, &outline);
	outline.count += !is_whole; /* the rest, which could not be split */
	if (!is_whole || outline.last_joint == JOINT_BACKGROUND)
		outline.last_chain = outline.count; /* the status tells about none of them */
	return outline;
}

/* A script that ends in "a && b" succeeds only if b has run. Nothing shows that for "a || b". */
static bool has_surely_run(const Reader *reader)
{
	bool is_conditional = reader->condition == JOINT_AND || reader->condition == JOINT_OR;
	if (reader->result == CALL_FAILED)
		return !is_conditional && reader->index + 1 < reader->outline.count;
	if (reader->result == CALL_PENDING || !is_conditional)
		return true;
	bool is_proven = reader->result == CALL_DONE && reader->index >= reader->outline.last_chain;
	return reader->condition == JOINT_AND && (reader->follows_success || is_proven);
}

static void read_command(const SimpleCommand *command, void *data)
{
	Reader *reader = data;
	const GArray *words = command->words;
	guint first = 0;
	while (first < words->len && is_assignment(g_array_index(words, ShellWord, first).text))
		first++;
	const char *word = first < words->len ? g_array_index(words, ShellWord, first).text : ":";
	reader->has_stopped |= word_list_has(CONFUSING, word);
	if (reader->has_stopped)
		return;

	reader->is_sure = has_surely_run(reader);
	for (guint i = 0; i < command->outputs->len; i++)
		send_write(reader, &g_array_index(command->outputs, ShellWord, i), NULL);
	read_program(reader, command, first, path_name(word));

	reader->index++;
	reader->follows_pipe = command->joint == JOINT_PIPE;
	if (reader->follows_pipe)
		return;
	reader->condition = command->joint;
	reader->follows_success = reader->is_sure && word_list_has(RELIABLE, path_name(word));
}

void shell_read(const char *script, const char *folder, CallResult result, EventVisitor visit,
		void *data)
{
	Reader reader = { g_strdup(folder), result, .visit = visit, .data = data };
	bool is_whole = false;
	if (strlen(script) <= SHELL_MAX_KIB << 10) {
		reader.outline = outline_script(script);
		is_whole = shell_split(script, read_command, &reader) && !reader.has_stopped;
	}
	visit(&(Event){ .type = EVENT_SHELL, .is_unread = reader.is_unread || !is_whole }, data);
	g_free(reader.folder);
}
