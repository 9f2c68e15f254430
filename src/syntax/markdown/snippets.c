/* Reads by lines and without cmark, which does not tell where inline code and links are written. */
#include "ctxfs/syntax/snippets.h"

#include <string.h>

enum {
	MAX_LINE_BYTES = 16 * 1024,
	MAX_SNIPPETS = 20000,
	MIN_FENCE = 3,
};

typedef struct {
	GArray *snippets;
	Span line;
	int number;
	Span fence; /* the marks that opened the code that is being read; or empty */
	Span info;
	int fence_line;
	size_t open_backticks; /* of a code span that began on an earlier line; or 0 */
	bool in_comment;
} Reader;

static void add(Reader *reader, SnippetKind kind, Span text, Span label)
{
	bool is_fenced = kind == SNIPPET_CODE_LINE;
	Snippet snippet = {
		.kind = kind,
		.text = text_trim(text),
		.line = reader->number,
		.info = is_fenced ? reader->info : (Span){ "", 0 },
		.block_line = is_fenced ? reader->fence_line : reader->number,
		.label = label,
	};
	if (snippet.text.length && reader->snippets->len < MAX_SNIPPETS)
		g_array_append_val(reader->snippets, snippet);
}

/* The first run of exactly `length` backticks in `text`, or NULL. */
static const char *find_backticks(Span text, size_t length)
{
	for (const char *run; (run = memchr(text.data, '`', text.length));) {
		text = text_skip(text, run - text.data);
		size_t found = text_count_leading(text, "`");
		if (found == length)
			return run;
		text = text_skip(text, found);
	}
	return NULL;
}

/* Each function that is named read_… returns what is left of the line. */
static Span read_code_span(Reader *reader, Span rest)
{
	size_t length = text_count_leading(rest, "`");
	rest = text_skip(rest, length);
	const char *end = find_backticks(rest, length);
	if (!end) {
		reader->open_backticks = length;
		return text_skip(rest, rest.length);
	}
	add(reader, SNIPPET_CODE_SPAN, (Span){ rest.data, end - rest.data }, (Span){ 0 });
	return text_skip(rest, end + length - rest.data);
}

static Span read_end_of_code_span(Reader *reader, Span rest)
{
	const char *end = find_backticks(rest, reader->open_backticks);
	if (!end)
		return text_skip(rest, rest.length);
	rest = text_skip(rest, end + reader->open_backticks - rest.data);
	reader->open_backticks = 0;
	return rest;
}

static Span read_comment(Reader *reader, Span rest)
{
	const char *end = text_find(rest, "-->");
	reader->in_comment = !end;
	return text_skip(rest, end ? end - rest.data + strlen("-->") : rest.length);
}

static Span read_target(Reader *reader, Span rest, Span label)
{
	rest = text_trim_start(rest);
	bool in_angles = text_starts_with(rest, "<");
	rest = text_skip(rest, in_angles);
	size_t length = 0;
	for (int depth = 0; length < rest.length; length++) {
		char c = rest.data[length];
		depth += (c == '(') - (c == ')');
		if (in_angles ? c == '>' : depth < 0 || g_ascii_isspace(c))
			break;
	}
	Span after = text_trim_start(text_skip(rest, MIN(length + in_angles, rest.length)));
	if (!after.length || text_is_one_of(*after.data, ")\"'"))
		add(reader, SNIPPET_LINK, (Span){ rest.data, length }, label);
	return text_skip(rest, length);
}

/* `rest` starts with the `]` that closes `bracket`. */
static Span read_link(Reader *reader, Span rest, const char *bracket)
{
	bool is_definition = text_starts_with(rest, "]:") && bracket[1] != '^' &&
			     bracket == text_trim_start(reader->line).data;
	if (!is_definition && !text_starts_with(rest, "]("))
		return text_skip(rest, 1);
	GArray *snippets = reader->snippets;
	while (snippets->len &&
	       g_array_index(snippets, Snippet, snippets->len - 1).text.data > bracket)
		g_array_set_size(snippets, snippets->len - 1);
	Span label = { bracket + 1, rest.data - bracket - 1 };
	return read_target(reader, text_skip(rest, strlen("](")), label);
}

static Span skip_plain(Span text)
{
	static const bool is_markup[G_MAXUINT8 + 1] = {
		['`'] = true, ['['] = true, [']'] = true, ['<'] = true, ['\\'] = true,
	};
	size_t count = 0;
	while (count < text.length && !is_markup[(guchar)text.data[count]])
		count++;
	return text_skip(text, count);
}

static void scan_prose(Reader *reader)
{
	const char *bracket = NULL;
	for (Span rest = reader->line; rest.length;) {
		char c = *rest.data;
		if (reader->open_backticks) {
			rest = read_end_of_code_span(reader, rest);
		} else if (reader->in_comment || (c == '<' && text_starts_with(rest, "<!--"))) {
			rest = read_comment(reader, rest);
		} else if (c == '`') {
			rest = read_code_span(reader, rest);
		} else if (c == ']' && bracket) {
			rest = read_link(reader, rest, g_steal_pointer(&bracket));
		} else {
			bracket = c == '[' ? rest.data : bracket;
			rest = skip_plain(text_skip(rest, c == '\\' && rest.length > 1 ? 2 : 1));
		}
	}
}

/* The run of backticks or tildes that starts `text`, if it is long enough for a fence. */
static Span fence_of(Span text)
{
	size_t length = MAX(text_count_leading(text, "`"), text_count_leading(text, "~"));
	return (Span){ text.data, length < MIN_FENCE ? 0 : length };
}

static void scan_fenced(Reader *reader)
{
	Span text = text_trim(text_skip(reader->line, text_count_leading(reader->line, " \t>")));
	Span fence = fence_of(text);
	if (fence.length == text.length && fence.length >= reader->fence.length &&
	    *fence.data == *reader->fence.data)
		reader->fence.length = 0;
	else
		add(reader, SNIPPET_CODE_LINE, text, (Span){ 0 });
}

static void scan_unfenced(Reader *reader)
{
	Span markers = { reader->line.data,
			 text_count_leading(reader->line, " \t\r>-+*#|.)0123456789") };
	Span text = text_skip(reader->line, markers.length);
	if (!text.length || text_trim(markers).length) /* another paragraph starts */
		reader->open_backticks = 0;
	Span fence = fence_of(text);
	Span info = text_trim(text_skip(text, fence.length));
	if (!fence.length || reader->in_comment || memchr(info.data, '`', info.length)) {
		scan_prose(reader);
		return;
	}
	reader->fence = fence;
	reader->info = info;
	reader->fence_line = reader->number;
	reader->open_backticks = 0;
}

GArray *snippets_find(Span body, int first_line)
{
	Reader reader = { g_array_new(FALSE, FALSE, sizeof(Snippet)), .number = first_line };
	body = text_skip_bom(body);
	for (; text_next_line(&body, &reader.line); reader.number++) {
		if (reader.line.length > MAX_LINE_BYTES)
			continue;
		if (reader.fence.length)
			scan_fenced(&reader);
		else
			scan_unfenced(&reader);
	}
	return reader.snippets;
}
