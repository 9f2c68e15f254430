/*
 * The client does not read a file as Markdown, so syntax/markdown.h is of no use here. It knows
 * only white space and backticks, and it pairs those across paragraphs and in runs of unequal
 * length.
 */
#include "mentions.h"

#include <string.h>

#define WHITE_SPACE " \t\r\n"
#define OPENING_PUNCTUATION "([*"
#define CLOSING_PUNCTUATION ".,;:!?)]*\"'"

/* Backticks in a row. */
typedef struct {
	size_t start, length;
	size_t longest_after; /* of the runs that follow */
} Run;

static GArray *find_runs(Span text)
{
	GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
	for (size_t at = 0; at < text.length; at++) {
		Run run = { .start = at };
		for (; at < text.length && text.data[at] == '`'; at++)
			run.length++;
		if (run.length)
			g_array_append_val(runs, run);
	}
	for (guint i = runs->len; i-- > 1;) {
		Run *run = &g_array_index(runs, Run, i);
		run[-1].longest_after = MAX(run->length, run->longest_after);
	}
	return runs;
}

/*
 * A new array with the TextRange of each piece of code. As many backticks as possible open one, and
 * the next as many close it, even in the same run. What is left of a run opens the next piece.
 */
static GArray *find_code(Span text)
{
	g_autoptr(GArray) runs = find_runs(text);
	GArray *code = g_array_new(FALSE, FALSE, sizeof(TextRange));
	for (guint i = 0; i < runs->len;) {
		Run *opener = &g_array_index(runs, Run, i);
		size_t width = MIN(opener->length, opener->longest_after);
		if (width <= opener->length / 2) { /* it closes itself, but for an odd one */
			opener->start += opener->length / 2 * 2;
			opener->length %= 2;
			i += !opener->length || !opener->longest_after;
			continue;
		}
		Run *closer = &g_array_index(runs, Run, ++i);
		while (closer->length < width)
			closer = &g_array_index(runs, Run, ++i);
		closer->start += width;
		closer->length -= width;
		g_array_append_vals(code, &(TextRange){ opener->start, closer->start, 0 }, 1);
	}
	return code;
}

size_t gemini_mention_bare_length(Span path)
{
	while (path.length && text_is_one_of(path.data[path.length - 1], CLOSING_PUNCTUATION))
		path.length--;
	return path.length;
}

static bool may_start_import(char first)
{
	return g_ascii_isalpha(first) || text_is_one_of(first, "./");
}

char *gemini_mention_for(const char *path)
{
	return g_strconcat(may_start_import(*path) ? "@" : "@./", path, NULL);
}

/* The mention whose @ is at `offset`, without its line. NULL if no one would take it for one. */
static Mention *mention_at(Span text, size_t offset)
{
	bool follows_space = offset == 0 || text_is_one_of(text.data[offset - 1], WHITE_SPACE);
	bool follows_bom = text_skip_bom(text).length == text.length - offset;
	if (!follows_space && !follows_bom &&
	    !text_is_one_of(text.data[offset - 1], OPENING_PUNCTUATION))
		return NULL;
	Span path = { text.data + offset + 1, 0 };
	for (size_t at = offset + 1; at < text.length; at++, path.length++)
		if (text_is_one_of(text.data[at], WHITE_SPACE) ||
		    (!follows_space && text.data[at] == '@'))
			break;

	MentionKind kind = follows_space ? MENTION_FIRST_CHAR : MENTION_NO_SPACE;
	if (follows_space && path.length && may_start_import(*path.data))
		kind = MENTION_IMPORT;
	else
		path.length = gemini_mention_bare_length(path);
	if (!path.length)
		return NULL;
	Mention mention = { kind, g_strndup(path.data, path.length),
			    .range = { offset, offset + 1 + path.length, 0 } };
	return g_memdup2(&mention, sizeof(mention));
}

static void mention_free(void *data)
{
	g_free(((Mention *)data)->path);
	g_free(data);
}

static GPtrArray *find_mentions(Span text)
{
	GPtrArray *mentions = g_ptr_array_new_with_free_func(mention_free);
	if (!memchr(text.data, '@', text.length))
		return mentions;
	g_autoptr(GArray) code = find_code(text);
	guint next_code = 0;
	int line = 1;
	for (size_t at = 0, free_from = 0; at < text.length; at++) {
		line += text.data[at] == '\n';
		if (text.data[at] != '@' || at < free_from)
			continue;
		while (next_code < code->len && g_array_index(code, TextRange, next_code).end <= at)
			next_code++;
		if (next_code < code->len && g_array_index(code, TextRange, next_code).start <= at)
			continue;
		Mention *mention = mention_at(text, at);
		if (!mention)
			continue;
		mention->line = mention->range.line = line;
		free_from = mention->range.end;
		g_ptr_array_add(mentions, mention);
	}
	return mentions;
}

static void *parse(GBytes *bytes)
{
	Document *document = document_new_verbatim(bytes);
	document->own = find_mentions(text_span(document->text));
	document->free_own = (GDestroyNotify)g_ptr_array_unref;
	return document;
}

const SourceReader *gemini_document_reader(void)
{
	static const SourceReader reader = { DOCUMENT_MAX_BYTES, parse,
					     .unref = (GDestroyNotify)document_unref };
	return &reader;
}

const GPtrArray *gemini_mentions(const Document *document)
{
	return document->own;
}
