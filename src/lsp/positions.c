#include "positions.h"

#include "ctxfs/syntax/json.h"
#include "ctxfs/syntax/markdown.h"

#include <string.h>

struct Positions {
	GBytes *text, *shown;
	GArray *lines, *shown_lines; /* of Span, without line ends; each has at least one */
};

/* Markdown's lines end where the protocol's do. */
static GArray *split_lines(Span text)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(Span));
	Span rest = text;
	for (Span line; markdown_next_line(&rest, &line);)
		g_array_append_val(lines, line);
	if (text.length == 0 || text_is_one_of(text.data[text.length - 1], "\r\n"))
		g_array_append_vals(lines, &(Span){ text.data + text.length, 0 }, 1);
	return lines;
}

static bool has_bom(GBytes *text)
{
	return text_skip_bom(text_span(text)).length < text_span(text).length;
}

Positions *positions_new(GBytes *text, GBytes *shown)
{
	Positions *positions = g_new0(Positions, 1);
	positions->text = g_bytes_ref(text);
	positions->shown = shown ? g_bytes_ref(shown) : NULL;
	Span span = text_span(text);
	positions->lines = split_lines(shown && has_bom(shown) ? span : text_skip_bom(span));
	positions->shown_lines =
		shown ? split_lines(text_span(shown)) : g_array_ref(positions->lines);
	return positions;
}

void positions_free(Positions *positions)
{
	g_array_unref(positions->shown_lines);
	g_array_unref(positions->lines);
	g_clear_pointer(&positions->shown, g_bytes_unref);
	g_bytes_unref(positions->text);
	g_free(positions);
}

static Span line_at(const GArray *lines, guint index)
{
	return g_array_index(lines, Span, MIN(index, lines->len - 1));
}

static bool is_ascii(char c)
{
	return c > 0 && (guchar)c < 0x80;
}

/*
 * The place in the line `to` that `offset` is in the line `from`. Where they are two decodings of
 * the same bytes, only their ASCII characters are sure to agree.
 */
static size_t carry_over(Span from, size_t offset, Span to)
{
	if (from.length == to.length && memcmp(from.data, to.data, to.length) == 0)
		return offset;
	size_t ascii = 0, at = 0;
	for (size_t i = 0; i < offset; i++)
		ascii += is_ascii(from.data[i]);
	for (; at < to.length && ascii > 0; at++)
		ascii -= is_ascii(to.data[at]);
	if (offset > 0 && !is_ascii(from.data[offset - 1]))
		while (at < to.length && !is_ascii(to.data[at]))
			at++;
	return at;
}

static cJSON *position_of(const Positions *positions, size_t offset)
{
	Span text = text_span(positions->text);
	const char *at = text.data + MIN(offset, text.length);
	guint index = 0;
	for (guint end = positions->lines->len; index + 1 < end;) {
		guint middle = index + (end - index) / 2;
		if (line_at(positions->lines, middle).data <= at)
			index = middle;
		else
			end = middle;
	}
	Span line = line_at(positions->lines, index);
	Span shown = line_at(positions->shown_lines, index);
	size_t column = at < line.data ? 0 : MIN((size_t)(at - line.data), line.length);
	shown.length = carry_over(line, column, shown);

	cJSON *position = cJSON_CreateObject();
	json_add_count(position, "line", MIN(index, positions->shown_lines->len - 1));
	json_add_count(position, "character", text_utf16_length(shown));
	return position;
}

cJSON *positions_range(const Positions *positions, TextRange range)
{
	cJSON *object = cJSON_CreateObject();
	cJSON_AddItemToObjectCS(object, "start", position_of(positions, range.start));
	cJSON_AddItemToObjectCS(object, "end", position_of(positions, range.end));
	return object;
}

TextRange positions_clip(const Positions *positions, TextRange range)
{
	Span text = text_span(positions->text);
	size_t end = range.start;
	while (end < MIN(range.end, text.length) && !text_is_one_of(text.data[end], "\r\n"))
		end++;
	return (TextRange){ range.start, end, range.line };
}

static TextRange range_of_words(const Positions *positions, Span line, int number)
{
	Span words = text_trim(line);
	size_t start = (words.length ? words.data : line.data) - text_span(positions->text).data;
	return positions_clip(positions, (TextRange){ start, start + words.length, number });
}

TextRange positions_line(const Positions *positions, int line)
{
	Span rest = text_span(positions->text), found = { rest.data, 0 };
	for (int number = 0; number < line && text_next_line(&rest, &found);)
		number++;
	return range_of_words(positions, found, line);
}

TextRange positions_markdown_line(const Positions *positions, int line)
{
	return range_of_words(positions, line_at(positions->lines, (guint)MAX(line, 1) - 1), line);
}

static bool read_number(const cJSON *object, const char *key, guint *number)
{
	const cJSON *value = json_get(object, key);
	if (!cJSON_IsNumber(value) || value->valuedouble < 0)
		return false;
	*number = (guint)MIN(value->valuedouble, G_MAXINT);
	return true;
}

/* The bytes that the first `units` of `line` take. A pair of surrogates is not split. */
static size_t bytes_of_units(Span line, size_t units)
{
	size_t at = 0;
	while (at < line.length) {
		Span character = { line.data + at, g_utf8_skip[(guchar)line.data[at]] };
		if (text_utf16_length(character) > units)
			break;
		units -= text_utf16_length(character);
		at += character.length;
	}
	return at;
}

bool positions_read(const Positions *positions, const cJSON *position, size_t *offset)
{
	guint index = 0, units = 0;
	if (!read_number(position, "line", &index) || !read_number(position, "character", &units))
		return false;
	Span text = text_span(positions->text);
	Span line = line_at(positions->lines, index);
	Span shown = line_at(positions->shown_lines, index);
	*offset = index < positions->lines->len
			  ? (size_t)(line.data - text.data) +
				    carry_over(shown, bytes_of_units(shown, units), line)
			  : text.length;
	return true;
}

bool positions_read_range(const Positions *positions, const cJSON *json, TextRange *range)
{
	return positions_read(positions, json_get(json, "start"), &range->start) &&
	       positions_read(positions, json_get(json, "end"), &range->end) &&
	       range->start <= range->end;
}
