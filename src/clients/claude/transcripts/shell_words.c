/* Written by hand: GLib's splitter knows no operators, and wordexp() runs commands. */
#include "shell_words.h"

#include <string.h>

#define WORD_ENDS " \t\n;&|<>()"

/* A here-document whose text starts on the next line. */
typedef struct {
	char *end;
	bool strips_tabs;
} HereDocument;

typedef struct {
	const char *at;
	SimpleCommand command;
	GArray *documents; /* of HereDocument */
} Splitter;

static bool take(Splitter *splitter, const char *prefix)
{
	size_t length = strlen(prefix);
	if (strncmp(splitter->at, prefix, length) != 0)
		return false;
	splitter->at += length;
	return true;
}

static void skip_blanks(Splitter *splitter)
{
	do
		splitter->at += strspn(splitter->at, " \t");
	while (take(splitter, "\\\n"));
}

/* Whether what starts at `at` has quoting rules of its own, which this file does not follow. */
static bool starts_substitution(const char *at, char quote)
{
	if (*at != '$')
		return *at == '`';
	if (at[1] == '{')
		return at[2 + strcspn(at + 2, WORD_ENDS "}$'\"\\")] != '}';
	return at[1] == '(' || at[1] == '[' || (!quote && at[1] == '\'');
}

static bool read_word(Splitter *splitter, ShellWord *word)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const char *at = splitter->at;
	bool is_plain = *at != '~';
	char quote = '\0';
	for (; *at && (quote || !strchr(WORD_ENDS, *at)); at++) {
		if (quote ? *at == quote : *at == '\'' || *at == '"') {
			quote = quote ? '\0' : *at;
		} else if (quote == '\'') {
			g_string_append_c(text, *at);
		} else if (*at == '\\' && at[1] && (!quote || strchr("$`\"\\\n", at[1]))) {
			if (*++at != '\n')
				g_string_append_c(text, *at);
		} else if (starts_substitution(at, quote)) {
			return false;
		} else {
			is_plain &= !strchr(quote ? "$" : "$*?[{", *at);
			g_string_append_c(text, *at);
		}
	}
	if (quote || at == splitter->at)
		return false;
	splitter->at = at;
	*word = (ShellWord){ g_string_free(g_steal_pointer(&text), FALSE), is_plain };
	return true;
}

static bool is_digits(const char *text)
{
	return !text[strspn(text, "0123456789")];
}

/* With `is_of_stdout`, no other descriptor stands before it, as the 2 does in "2>". */
static bool read_redirection(Splitter *splitter, bool is_of_stdout)
{
	bool is_string = take(splitter, "<<<");
	bool strips_tabs = !is_string && take(splitter, "<<-");
	bool is_document = strips_tabs || (!is_string && take(splitter, "<<"));
	bool is_input = is_string || is_document || take(splitter, "<&") || take(splitter, "<");
	bool may_copy = !is_input && take(splitter, ">&");
	if (!is_input && !may_copy && !take(splitter, ">>") && !take(splitter, ">|"))
		take(splitter, ">");

	ShellWord word;
	skip_blanks(splitter);
	if (!read_word(splitter, &word))
		return false;
	if (is_document) {
		HereDocument document = { word.text, strips_tabs };
		g_array_append_val(splitter->documents, document);
	} else if (is_input ||
		   (may_copy && (is_digits(word.text) || strcmp(word.text, "-") == 0))) {
		g_free(word.text);
	} else {
		g_array_append_val(splitter->command.outputs, word);
		splitter->command.hides_output |= is_of_stdout;
	}
	return true;
}

static void skip_documents(Splitter *splitter)
{
	for (guint i = 0; i < splitter->documents->len; i++) {
		const HereDocument *document = &g_array_index(splitter->documents, HereDocument, i);
		for (bool has_ended = false; !has_ended && *splitter->at;) {
			splitter->at += document->strips_tabs ? strspn(splitter->at, "\t") : 0;
			size_t length = strcspn(splitter->at, "\n");
			has_ended = strncmp(splitter->at, document->end, length) == 0 &&
				    !document->end[length];
			splitter->at += length;
			take(splitter, "\n");
		}
	}
	g_array_set_size(splitter->documents, 0);
}

/* Takes what ends a simple command, if that is next. */
static bool read_joint(Splitter *splitter, Joint *joint)
{
	*joint = JOINT_ALWAYS;
	if (take(splitter, "&&"))
		*joint = JOINT_AND;
	else if (take(splitter, "&"))
		*joint = JOINT_BACKGROUND;
	else if (take(splitter, "||"))
		*joint = JOINT_OR;
	else if (take(splitter, "|&") || take(splitter, "|"))
		*joint = JOINT_PIPE;
	else if (take(splitter, "\n"))
		skip_documents(splitter);
	else
		return !*splitter->at || take(splitter, ";");
	return true;
}

static bool read_command(Splitter *splitter)
{
	for (;;) {
		skip_blanks(splitter);
		if (*splitter->at == '#')
			splitter->at += strcspn(splitter->at, "\n");
		size_t descriptor = *splitter->at == '&' && splitter->at[1] == '>'
					    ? 1
					    : strspn(splitter->at, "0123456789");
		ShellWord word;
		if (text_is_one_of(splitter->at[descriptor], "<>")) {
			bool is_of_stdout = descriptor == 0 || text_is_one_of(*splitter->at, "1&");
			splitter->at += descriptor;
			if (!read_redirection(splitter, is_of_stdout))
				return false;
		} else if (read_joint(splitter, &splitter->command.joint)) {
			return true;
		} else if (read_word(splitter, &word)) {
			g_array_append_val(splitter->command.words, word);
		} else {
			return false;
		}
	}
}

/* Frees the string that both a ShellWord and a HereDocument start with. */
static void free_first_string(void *item)
{
	g_free(*(char **)item);
}

static GArray *owning_array_new(guint item_size)
{
	GArray *array = g_array_new(FALSE, FALSE, item_size);
	g_array_set_clear_func(array, free_first_string);
	return array;
}

bool shell_split(const char *script, SimpleCommandVisitor visit, void *data)
{
	g_autoptr(GArray) words = owning_array_new(sizeof(ShellWord));
	g_autoptr(GArray) outputs = owning_array_new(sizeof(ShellWord));
	g_autoptr(GArray) documents = owning_array_new(sizeof(HereDocument));
	Splitter splitter = { script, { .words = words, .outputs = outputs }, documents };
	while (*splitter.at) {
		if (!read_command(&splitter))
			return false;
		if (words->len || outputs->len)
			visit(&splitter.command, data);
		g_array_set_size(words, 0);
		g_array_set_size(outputs, 0);
		splitter.command.hides_output = false;
	}
	return true;
}
