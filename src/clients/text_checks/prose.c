#include "prose.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* These count anywhere in the sentence, and in the one that introduces its list. */
#define WORDS_OF_ABSENCE                                                                           \
	"remove removed delete deleted retired renamed moved replaced replaces superseded "        \
	"migrated "                                                                                \
	"former formerly previously historical obsolete longer was were nonexistent exist exists " \
	"guessed wrong incorrect"

/* These count only shortly before the snippet. */
#define WORDS_OF_EXAMPLES                                                                          \
	"e.g example like such create creates creating generate generates not no never instead"

enum {
	MAX_SENTENCE_BYTES = 400, /* that are read on each side */
	NEAR_WORDS = 4,
	MAX_WORD_BYTES = 16,
};

static void *find_snippets(void *data)
{
	const Document *document = data;
	Span body = text_skip(text_span(document->text), document->front_matter->body_offset);
	return snippets_find(body, document->front_matter->body_line);
}

const GArray *prose_snippets(const Document *document)
{
	static const Derivation snippets = { find_snippets, (GDestroyNotify)g_array_unref };
	return document_derive(document, &snippets);
}

Prose *prose_new(const Checker *checker, const Decision *decision)
{
	Prose *prose = g_new(Prose, 1);
	*prose = (Prose){ decision, prose_snippets(decision->document),
			  g_ptr_array_new_with_free_func(g_free) };
	const char *repository = checker->options->repository;
	for (const char *path = decision->real; strcmp(path, repository) != 0;) {
		path = g_path_get_dirname(path);
		g_ptr_array_add(prose->folders, (char *)path);
	}
	return prose;
}

void prose_free(Prose *prose)
{
	g_ptr_array_unref(prose->folders);
	g_free(prose);
}

TextRange prose_range(const Prose *prose, const Snippet *snippet, Span part)
{
	size_t start = part.data - text_span(prose->decision->document->text).data;
	return (TextRange){ start, start + part.length, snippet->line };
}

bool prose_next_word(Span *rest, Span *word)
{
	while (rest->length && g_ascii_isspace(*rest->data))
		*rest = text_skip(*rest, 1);
	*word = (Span){ rest->data, 0 };
	while (word->length < rest->length && !g_ascii_isspace(word->data[word->length]))
		word->length++;
	*rest = text_skip(*rest, word->length);
	return word->length > 0;
}

/* Whether `word`, without the punctuation around it, is one of `words`. Code never is. */
static bool is_among(Span word, const char *words)
{
	while (word.length && text_is_one_of(*word.data, "(*_\""))
		word = text_skip(word, 1);
	while (word.length && text_is_one_of(word.data[word.length - 1], ")*_\".,:;"))
		word.length--;
	char copy[MAX_WORD_BYTES] = "";
	if (word.length && word.length < sizeof(copy))
		memcpy(copy, word.data, word.length);
	return *copy && word_list_has_any_case(words, copy);
}

/* What the words so far say of a snippet that would come next. */
typedef struct {
	bool is_absent;
	bool list_is_absent; /* by the sentence that introduces the list */
	int near_words;      /* how many more words a word such as "example" applies to */
	bool in_heading;
} Sentence;

/* Whether `word` starts a list's item, a table's row or a heading, if it starts a line. */
static bool is_marker(Span word)
{
	return text_is_one_of(*word.data, "#|") ||
	       (word.length == 1 && text_is_one_of(*word.data, "-+*")) ||
	       (g_ascii_isdigit(*word.data) && text_ends_with(word, "."));
}

/* Moves from the word `previous` to `word`. Returns whether another sentence starts there. */
static bool sentence_advance(Sentence *sentence, Span previous, Span word)
{
	const char *gap = previous.data + previous.length;
	int line_ends = text_line_at((Span){ gap, word.data - gap }, word.data) - 1;
	bool starts_block =
		line_ends > 1 || (line_ends && (is_marker(word) || sentence->in_heading));
	if (line_ends)
		sentence->in_heading = *word.data == '#';
	if (!starts_block && (!text_ends_with(previous, ".") || is_among(previous, "e.g i.e") ||
			      is_marker(previous)))
		return false;
	if (starts_block && text_ends_with(previous, ":"))
		sentence->list_is_absent = sentence->is_absent;
	else if (line_ends > 1 || sentence->in_heading)
		sentence->list_is_absent = false;
	sentence->is_absent = sentence->list_is_absent;
	sentence->near_words = 0;
	return true;
}

bool prose_disowns(const Prose *prose, const Snippet *snippet)
{
	if (snippet->kind == SNIPPET_CODE_LINE)
		return false;
	Span text = text_span(prose->decision->document->text);
	size_t start = snippet->text.data - text.data;
	size_t end = MIN(start + snippet->text.length + MAX_SENTENCE_BYTES, text.length);
	start -= MIN(start, MAX_SENTENCE_BYTES);
	Span rest = { text.data + start, end - start };
	Sentence sentence = { .in_heading = text_starts_with(rest, "#") };
	for (Span word, previous = { rest.data, 0 }; prose_next_word(&rest, &word);
	     previous = word) {
		Sentence next = sentence;
		if (sentence_advance(&next, previous, word) && word.data > snippet->text.data)
			break;
		sentence = next;
		sentence.is_absent |= is_among(word, WORDS_OF_ABSENCE);
		if (rest.data > snippet->text.data || memchr(word.data, '`', word.length))
			continue;
		sentence.near_words = is_among(word, WORDS_OF_EXAMPLES)
					      ? NEAR_WORDS
					      : MAX(sentence.near_words - 1, 0);
	}
	return sentence.is_absent || sentence.near_words > 0;
}
