/*
 * This goes by lines, and not by a Markdown parser: an import may be any kind of text, and a
 * passage must be cut in the same way whatever list or indentation it has been moved into.
 */
#include "paragraphs.h"

#include <string.h>

#define COMMENT_START "<!--"
#define COMMENT_END "-->"
#define MAX_CLOSERS 6 /* quotes and the like after a full stop */
#define MIN_FENCE 3
#define MAX_HEADING_LEVEL 6

typedef struct {
	Paragraphs *result;
	Paragraph open; /* its line is 0 between paragraphs */
	char *sentence; /* the one in hand, in the result's strings */
	size_t length;  /* of that, so far */
	size_t words;   /* of the open paragraph */
	bool has_letters;
	Span fence; /* that has opened the block, or empty */
} Cutter;

/* Takes from `loaded` the characters of `text`, white space aside, if it starts with them. */
static bool take_same(Span *loaded, Span text)
{
	Span rest = *loaded;
	for (size_t i = 0; i < text.length; i++) {
		if (g_ascii_isspace(text.data[i]))
			continue;
		while (rest.length > 0 && g_ascii_isspace(*rest.data))
			rest = text_skip(rest, 1);
		if (rest.length == 0 || *rest.data != text.data[i])
			return false;
		rest = text_skip(rest, 1);
	}
	*loaded = rest;
	return true;
}

/* Overwrites with spaces each comment of `body` that the text as it loads does not have. */
static void blank_comments(GString *body, Span loaded)
{
	Span rest = { body->str, body->len };
	for (const char *start; (start = text_find(rest, COMMENT_START));) {
		take_same(&loaded, (Span){ rest.data, start - rest.data });
		rest = text_skip(rest, start - rest.data);
		const char *end = text_find(rest, COMMENT_END);
		if (!end)
			return;
		Span comment = { start, end + strlen(COMMENT_END) - start };
		rest = text_skip(rest, comment.length);
		if (take_same(&loaded, comment))
			continue;
		for (char *at = body->str + (start - body->str); at < rest.data; at++)
			*at = text_is_one_of(*at, "\r\n") ? *at : ' ';
	}
}

static bool is_word_end(Span text, size_t length)
{
	return length > 0 && (length == text.length || g_ascii_isspace(text.data[length]));
}

/* The length of the bullet, number or task box that `line` starts with; or 0. */
static size_t item_mark_length(Span line)
{
	size_t digits = text_count_leading(line, "0123456789");
	size_t length = digits ? digits + 1 : 1;
	if (line.length >= length && text_is_one_of(line.data[digits], digits ? ".)" : "-*+") &&
	    is_word_end(line, length))
		return length;
	bool is_box = text_starts_with(line, "[ ] ") || text_starts_with(line, "[x] ");
	return is_box ? strlen("[ ]") : 0;
}

/* A line without the marks before its text. */
typedef struct {
	Span text;
	bool is_item, is_heading;
} Line;

static Line strip_marks(Span whole)
{
	Line line = { .text = text_trim(whole) };
	for (;;) {
		size_t level = text_count_leading(line.text, "#");
		size_t length = item_mark_length(line.text);
		line.is_item |= length > 0;
		if (level <= MAX_HEADING_LEVEL && is_word_end(line.text, level)) {
			line.is_heading = true;
			length = level;
		}
		length += text_starts_with(line.text, ">");
		if (length == 0)
			break;
		line.text = text_trim_start(text_skip(line.text, length));
	}
	size_t end = line.text.length;
	while (line.is_heading && end > 0 && line.text.data[end - 1] == '#')
		end--;
	if (end > 0 && line.text.data[end - 1] == ' ')
		line.text.length = end;
	return line;
}

static void end_sentence(Cutter *cutter)
{
	if (cutter->length == 0)
		return;
	cutter->sentence[cutter->length] = '\0';
	for (const char *at = cutter->sentence; *at && !cutter->has_letters;
	     at = g_utf8_next_char(at))
		cutter->has_letters = g_unichar_isalnum(g_utf8_get_char(at));
	g_ptr_array_add(cutter->result->sentences, cutter->sentence);
	cutter->open.sentence_count++;
	cutter->sentence += cutter->length + 1;
	cutter->length = 0;
}

static void end_paragraph(Cutter *cutter)
{
	bool is_import = cutter->words == 1 && cutter->length > 0 && *cutter->sentence == '@';
	end_sentence(cutter);
	if (cutter->has_letters && !is_import)
		g_array_append_val(cutter->result->paragraphs, cutter->open);
	cutter->open = (Paragraph){ .first_sentence = cutter->result->sentences->len };
	cutter->words = 0;
	cutter->has_letters = false;
}

/* Whether the sentence ends in a full stop or the like, perhaps inside quotes or emphasis. */
static bool has_stop(const Cutter *cutter)
{
	for (size_t closers = 0; closers < cutter->length && closers <= MAX_CLOSERS; closers++) {
		char c = cutter->sentence[cutter->length - 1 - closers];
		if (c != '*' && c != '_' && c != ')' && c != '"' && c != '\'')
			return c == '.' || c == '!' || c == '?';
	}
	return false;
}

/* These need no space after them. */
static bool is_wide_stop(gunichar c)
{
	return c == 0x3002 || c == 0xff01 || c == 0xff1f;
}

static bool is_visible_ascii(char c)
{
	return (guchar)c > ' ' && (guchar)c < 0x80;
}

/* Adds the word that `text` starts with, which may be empty, and returns what follows it. */
static Span add_word(Cutter *cutter, Span text)
{
	const char *at = text.data, *end = at + text.length;
	for (;;) {
		char *out = cutter->sentence + cutter->length;
		while (at < end && is_visible_ascii(*at))
			*out++ = *at++;
		cutter->length = out - cutter->sentence;
		gunichar c = at < end && *at && *at != ' ' ? g_utf8_get_char(at) : 0;
		if (!c || text_is_space(c))
			return (Span){ at, end - at };
		cutter->length += g_unichar_to_utf8(c, out);
		at = g_utf8_next_char(at);
		if (is_wide_stop(c) && !cutter->fence.length)
			end_sentence(cutter);
	}
}

/* A fenced block is one sentence, since its lines mean little alone. */
static void add_text(Cutter *cutter, Span text)
{
	while (text.length) {
		Span rest = add_word(cutter, text);
		if (rest.data > text.data) {
			cutter->words++;
			if (!cutter->fence.length && has_stop(cutter))
				end_sentence(cutter);
		}
		text = rest.length ? text_skip(rest, g_utf8_next_char(rest.data) - rest.data)
				   : rest;
	}
}

static Span find_fence(Span text)
{
	size_t length = MAX(text_count_leading(text, "`"), text_count_leading(text, "~"));
	bool is_code_span = length && *text.data == '`' && text_find(text_skip(text, length), "`");
	return (Span){ text.data, length >= MIN_FENCE && !is_code_span ? length : 0 };
}

static void extend(Cutter *cutter, TextRange line)
{
	if (!cutter->open.range.line)
		cutter->open.range = line;
	cutter->open.range.end = line.end;
	cutter->open.last_line = line.line;
}

static void add_code(Cutter *cutter, Span whole, TextRange range)
{
	Span text = text_trim(text_skip(whole, text_count_leading(whole, " \t>")));
	Span fence = find_fence(text);
	extend(cutter, range);
	if (fence.length < MAX(cutter->fence.length, text.length) ||
	    *fence.data != *cutter->fence.data) {
		add_text(cutter, text);
		return;
	}
	cutter->fence.length = 0;
	end_paragraph(cutter);
}

static void add_prose(Cutter *cutter, Span whole, TextRange range)
{
	Line line = strip_marks(whole);
	Span fence = find_fence(line.text);
	bool is_blank = text_count_leading(line.text, "-=*_ \t") == line.text.length;
	bool stands_alone = line.is_heading || text_starts_with(line.text, "|");
	if (is_blank || stands_alone || line.is_item || fence.length)
		end_paragraph(cutter);
	if (is_blank)
		return;
	extend(cutter, range);
	cutter->open.is_heading = line.is_heading;
	cutter->fence = fence;
	if (!fence.length)
		add_text(cutter, line.text);
	if (stands_alone)
		end_paragraph(cutter);
}

Paragraphs *paragraphs_new(const Document *document)
{
	size_t offset = document->front_matter->body_offset;
	Span text = text_skip(text_span(document->text), offset);
	g_autoptr(GString) body = g_string_new_len(text.data, (gssize)text.length);
	if (document->markdown)
		blank_comments(body, text_span(document->markdown->text));

	Paragraphs *result = g_new(Paragraphs, 1);
	/* At worst, each byte is a sentence, and a NUL follows it. */
	*result = (Paragraphs){ g_array_new(FALSE, FALSE, sizeof(Paragraph)), g_ptr_array_new(),
				g_malloc(2 * body->len + 1) };
	Cutter cutter = { result, .sentence = result->strings };
	Span rest = { body->str, body->len }, line;
	for (int number = document->front_matter->body_line; markdown_next_line(&rest, &line);
	     number++) {
		size_t start = offset + (line.data - body->str);
		TextRange range = { start, start + line.length, number };
		(cutter.fence.length ? add_code : add_prose)(&cutter, line, range);
	}
	end_paragraph(&cutter);
	return result;
}

void paragraphs_free(Paragraphs *paragraphs)
{
	g_array_unref(paragraphs->paragraphs);
	g_ptr_array_unref(paragraphs->sentences);
	g_free(paragraphs->strings);
	g_free(paragraphs);
}
