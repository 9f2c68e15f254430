/*
 * The text is cut before each unindented line that follows an empty one. Such a line ends every
 * paragraph, quote and list item. Only a code fence or certain HTML can stay open across the cut,
 * and only the definition of a link has an effect at a distance.
 */
#include "markdown_passages.h"

#include <string.h>

/* What a passage is needed for. The order counts: a later one includes the earlier. */
typedef enum {
	NEED_NONE,
	NEED_FOR_LATER, /* it may open or close a code fence */
	NEED_ITSELF,
	NEED_ALL_THE_REST, /* it may open HTML that does not end at an empty line */
} Need;

bool markdown_may_matter(Span text)
{
	const char *end = text.data + text.length;
	for (const char *at = text.data; (at = memchr(at, '@', end - at)); at++) {
		if (at == text.data || !g_ascii_isalnum(at[-1]))
			return true;
	}
	return text_find(text, "<!--") != NULL;
}

/* `line` without what may be indentation, or the marks of quotes and list items. */
static Span skip_markers(Span line)
{
	static const bool is_marker[G_MAXUINT8 + 1] = {
		[' '] = true, ['\t'] = true, ['>'] = true, ['-'] = true,         ['+'] = true,
		['*'] = true, ['.'] = true,  [')'] = true, ['0' ... '9'] = true,
	};
	size_t length = 0;
	while (length < line.length && is_marker[(guchar)line.data[length]])
		length++;
	return text_skip(line, length);
}

/* `html` starts with a <. A comment may end in the lines below, which the caller sees to. */
static bool may_stay_open(Span html)
{
	static const char *const starts[] = {
		"<!", "<?", "<pre", "<script", "<style", "<textarea"
	};
	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
		size_t length = strlen(starts[i]);
		if (html.length >= length && g_ascii_strncasecmp(html.data, starts[i], length) == 0)
			return true;
	}
	return false;
}

static bool is_blank(Span line)
{
	for (size_t i = 0; i < line.length; i++)
		if (line.data[i] != ' ' && line.data[i] != '\t')
			return false;
	return true;
}

/* Takes the lines up to the next cut from `rest`, and adds their number to `lines`. */
static Need take_passage(Span *rest, int *lines)
{
	const char *start = rest->data;
	const char *last_comment = NULL;
	Need need = NEED_NONE;
	for (Span line; text_next_line(rest, &line);) {
		++*lines;
		Span text = skip_markers(line);
		char first = text.length ? text.data[0] : '\n';
		if ((first == '`' || first == '~') && text.length > 1 && text.data[1] == first)
			need = MAX(need, NEED_FOR_LATER);
		else if (first == '<' && text_starts_with(text, "<!--"))
			last_comment = text.data;
		else if (first == '<' && may_stay_open(text))
			need = NEED_ALL_THE_REST;
		if (is_blank(line) && rest->length && !text_is_one_of(rest->data[0], " \t\n"))
			break;
	}
	if (last_comment && !text_find((Span){ last_comment, rest->data - last_comment }, "-->"))
		return NEED_ALL_THE_REST;
	Span passage = { start, rest->data - start };
	bool matters = markdown_may_matter(passage) || text_find(passage, "]:");
	return matters ? MAX(need, NEED_ITSELF) : need;
}

GArray *markdown_find_passages(Span source)
{
	GArray *passages = g_array_new(FALSE, FALSE, sizeof(Passage));
	guint needed = 0;
	int line = 1;
	for (Span rest = source; rest.length;) {
		Passage passage = { rest.data - source.data, .first_line = line };
		Need need = take_passage(&rest, &line);
		if (need == NEED_ALL_THE_REST)
			rest = text_skip(rest, rest.length);
		passage.length = rest.data - source.data - passage.offset;
		if (need != NEED_NONE)
			g_array_append_val(passages, passage);
		if (need >= NEED_ITSELF)
			needed = passages->len;
	}
	return g_array_set_size(passages, needed);
}
