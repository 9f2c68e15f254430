#include "markdown_limits.h"

#include "../limit.h"

enum {
	MAX_LINES = 250000, /* each is checked against every open list */
	MAX_MARKER_COLUMN = 128,
	MAX_MARKUP = 400000,                /* each character may become a node or two */
	MAX_IMAGE_BRACKET_PAIRS = 25000000, /* each link revisits the open images before it */
};

typedef struct {
	size_t lines;
	size_t marker_column; /* the greatest so far */
	size_t markup;
	size_t images; /* since the last empty line */
	size_t image_bracket_pairs;
} Tally;

/* Tallies the list and quote markers that start `line`. Their column bounds their depth. */
static void tally_markers(Tally *tally, Span line)
{
	size_t column = 0;
	for (size_t i = 0; i < line.length; i++) {
		char c = line.data[i];
		bool spaced = i + 1 == line.length || g_ascii_isspace(line.data[i + 1]);
		if (c == '>' || (spaced && text_is_one_of(c, "-+*.)"))) {
			tally->marker_column = MAX(tally->marker_column, column);
			tally->markup++;
		} else if (!g_ascii_isspace(c) && !g_ascii_isdigit(c)) {
			break;
		}
		column += c == '\t' ? 4 : 1;
	}
}

static void tally_inlines(Tally *tally, Span line)
{
	static const bool is_markup[G_MAXUINT8 + 1] = {
		['*'] = true, ['_'] = true, ['['] = true,  [']'] = true, ['<'] = true,
		['!'] = true, ['&'] = true, ['\\'] = true, ['`'] = true, ['@'] = true,
	};
	if (!line.length)
		tally->images = 0;
	for (size_t i = 0; i < line.length; i++) {
		guchar c = line.data[i];
		if (!is_markup[c])
			continue;
		tally->markup++;
		if (c == ']')
			tally->image_bracket_pairs += tally->images;
		else if (c == '[' && i > 0 && line.data[i - 1] == '!')
			tally->images++;
	}
}

bool markdown_within_limits(Span source, GError **error)
{
	Tally tally = { 0 };
	bool may_have_too_many = source.length > MAX_MARKUP / 2 || text_find(source, "![");
	for (Span line; text_next_line(&source, &line); tally.lines++) {
		tally_markers(&tally, line);
		if (may_have_too_many)
			tally_inlines(&tally, line);
	}
	return limit_check("Markdown", tally.lines, MAX_LINES, "lines", error) &&
	       limit_check("Markdown", tally.marker_column, MAX_MARKER_COLUMN,
			   "columns of nested lists or quotes", error) &&
	       limit_check("Markdown", tally.markup, MAX_MARKUP, "markup characters", error) &&
	       limit_check("Markdown", tally.image_bracket_pairs, MAX_IMAGE_BRACKET_PAIRS,
			   "pairs of an image and a later ] in its paragraph", error);
}
