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
	Paragraph open;    /* its line is 0 between paragraphs */
	GString *sentence; /* so far */
	size_t words;      /* of the open paragraph */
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

static size_t count_leading(Span text, const char *set)
{
	size_t count = 0;
	while (count < text.length && text_is_one_of(text.data[count], set))
		count++;
	return count;
}

static bool is_word_end(Span text, size_t length)
{
	return length > 0 && (length == text.length || g_ascii_isspace(text.data[length]));
}

/* The length of the bullet, number or task box that `line` starts with; or 0. */
static size_t item_mark_length(Span line)
{
	size_t digits = count_leading(line, "0123456789");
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
		size_t level = count_leading(line.text, "#");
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
	if (cutter->sentence->len == 0)
		return;
	g_ptr_array_add(cutter->result->sentences,
			g_string_chunk_insert(cutter->result->strings, cutter->sentence->str));
	cutter->open.sentence_count++;
	g_string_truncate(cutter->sentence, 0);
}

static void end_paragraph(Cutter *cutter)
{
	bool is_import = cutter->words == 1 && *cutter->sentence->str == '@';
	end_sentence(cutter);
	if (cutter->has_letters && !is_import)
		g_array_append_val(cutter->result->paragraphs, cutter->open);
	cutter->open = (Paragraph){ .first_sentence = cutter->result->sentences->len };
	cutter->words = 0;
	cutter->has_letters = false;
}

/* Whether `sentence` ends in a full stop or the like, perhaps inside quotes or emphasis. */
static bool has_stop(const GString *sentence)
{
	size_t end = sentence->len;
	while (end > 0 && sentence->len - end < MAX_CLOSERS &&
	       text_is_one_of(sentence->str[end - 1], "*_)\"'"))
		end--;
	return end > 0 && text_is_one_of(sentence->str[end - 1], ".!?");
}

/* These need no space after them. */
static bool is_wide_stop(gunichar c)
{
	return c == 0x3002 || c == 0xff01 || c == 0xff1f;
}

/* How many of the first bytes of `text` are ASCII and no white space. Most words are all such. */
static size_t count_plain(Span text)
{
	size_t count = 0;
	while (count < text.length && (guchar)text.data[count] > ' ' &&
	       (guchar)text.data[count] < 0x80)
		count++;
	return count;
}

/* Adds a part of a word, or all of it. */
static void add_piece(Cutter *cutter, Span piece)
{
	g_string_append_len(cutter->sentence, piece.data, (gssize)piece.length);
	for (const char *at = piece.data; !cutter->has_letters && at < piece.data + piece.length;
	     at = g_utf8_next_char(at))
		cutter->has_letters = g_unichar_isalnum(g_utf8_get_char(at));
}

/* A fenced block is one sentence, since its lines mean little alone. */
static void add_text(Cutter *cutter, Span text)
{
	bool is_prose = cutter->fence.length == 0;
	bool in_word = false;
	const char *end = text.data + text.length;
	for (Span piece = { text.data, 0 }; (piece.data += piece.length) <= end;) {
		const char *at = piece.data;
		gunichar c = at < end && *at ? g_utf8_get_char(at) : ' ';
		bool is_space = text_is_space(c);
		size_t plain = count_plain((Span){ at, end - at });
		piece.length = plain ? plain : (size_t)g_unichar_to_utf8(c, NULL);
		if (!is_space) {
			add_piece(cutter, piece);
			cutter->words += !in_word;
		}
		if (is_prose &&
		    (is_space ? in_word && has_stop(cutter->sentence) : is_wide_stop(c)))
			end_sentence(cutter);
		in_word = !is_space;
	}
}

static Span find_fence(Span text)
{
	size_t length = MAX(count_leading(text, "`"), count_leading(text, "~"));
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
	Span text = text_trim(text_skip(whole, count_leading(whole, " \t>")));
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
	bool is_blank = count_leading(line.text, "-=*_ \t") == line.text.length;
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
	Paragraphs *result = g_new(Paragraphs, 1);
	*result = (Paragraphs){ g_array_new(FALSE, FALSE, sizeof(Paragraph)), g_ptr_array_new(),
				g_string_chunk_new(4096) };
	size_t offset = document->front_matter->body_offset;
	Span text = text_skip(text_span(document->text), offset);
	g_autoptr(GString) body = g_string_new_len(text.data, (gssize)text.length);
	if (document->markdown)
		blank_comments(body, text_span(document->markdown->text));

	g_autoptr(GString) sentence = g_string_new(NULL);
	Cutter cutter = { result, .sentence = sentence };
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
	g_string_chunk_free(paragraphs->strings);
	g_free(paragraphs);
}
