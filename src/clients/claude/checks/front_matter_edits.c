/* These work on lines, since the front matter is often no valid YAML. */
#include "front_matter_edits.h"

#include <string.h>

#define YAML_MARKS "*!{[&%@`|>" /* that start something other than a string */

/* A rule that is being edited. */
typedef struct {
	Finding *finding;
	const char *file;
	Span text;
} Editor;

static Editor editor_for(Finding *finding, const Decision *rule)
{
	if (finding)
		finding->moves_layers = true;
	return (Editor){ finding, rule->real, text_span(rule->document->text) };
}

/* `old` is part of the editor's text. */
static void replace(const Editor *editor, Span old, const char *new)
{
	size_t start = old.data - editor->text.data;
	finding_add_fix(editor->finding, editor->file, (TextRange){ start, start + old.length, 0 },
			new);
}

static void insert(const Editor *editor, const char *at, const char *text)
{
	replace(editor, (Span){ at, 0 }, text);
}

static const char *line_end_of(Span text)
{
	const char *end = text_find(text, "\n");
	return end && end > text.data && end[-1] == '\r' ? "\r\n" : "\n";
}

/* The text from the start of the line `number` on. */
static Span from_line(Span text, int number)
{
	for (Span line; number > 1 && text_next_line(&text, &line);)
		number--;
	return text;
}

static bool is_fence(Span line)
{
	return text_starts_with(line, "---") && text_trim(line).length == strlen("---");
}

/* The first line of `text`, which has a key, and the lines after it that hold its value. */
static Span take_entry(Span text)
{
	Span rest = text, line;
	text_next_line(&rest, &line);
	const char *end = rest.data;
	while (text_next_line(&rest, &line) && !is_fence(line)) {
		Span content = text_trim(line);
		if (content.length == 0 || *content.data == '#')
			continue;
		if (!text_is_one_of(*line.data, " \t-]"))
			break;
		end = rest.data;
	}
	return (Span){ text.data, end - text.data };
}

static Span without_comment(Span value)
{
	const char *comment = text_find(value, " #");
	return text_trim(comment ? (Span){ value.data, comment - value.data } : value);
}

static void quote(const Editor *editor, Span value)
{
	if (value.length == 0 || text_is_one_of(*value.data, "\"'#"))
		return;
	const char *mark = text_find(value, "\\") || text_find(value, "\"") ? "'" : "\"";
	insert(editor, value.data, mark);
	insert(editor, value.data + value.length, mark);
}

/* `items` is what stands between the brackets of a list. */
static void quote_each(const Editor *editor, Span items)
{
	int depth = 0;
	const char *start = items.data;
	for (const char *at = start, *end = start + items.length; at <= end; at++) {
		if (at < end)
			depth += (*at == '{') - (*at == '}');
		if (at < end && (*at != ',' || depth > 0))
			continue;
		quote(editor, text_trim((Span){ start, at - start }));
		start = at + 1;
	}
}

static void quote_value(const Editor *editor, Span value)
{
	value = without_comment(value);
	if (text_starts_with(value, "[") && text_ends_with(value, "]"))
		quote_each(editor, (Span){ value.data + 1, value.length - 2 });
	else if (value.length > 1 && text_is_one_of(*value.data, YAML_MARKS) &&
		 !text_is_one_of(*value.data, "|>"))
		quote(editor, value);
}

static void quote_entry(const Editor *editor, int key_line)
{
	Span rest = take_entry(from_line(editor->text, key_line)), line;
	const char *colon = text_next_line(&rest, &line) ? text_find(line, ":") : NULL;
	if (!colon)
		return;
	Span value = text_skip(line, colon + 1 - line.data);
	if (value.length > 0 && !g_ascii_isspace(*value.data))
		insert(editor, value.data, " "); /* the next round of fixes adds the quotes */
	else
		quote_value(editor, value);
	while (text_next_line(&rest, &line)) {
		Span item = text_trim_start(line);
		if (text_starts_with(item, "- "))
			quote_value(editor, text_skip(item, 1));
	}
}

void front_matter_add_quotes(Finding *finding, const Decision *rule)
{
	Editor editor = editor_for(finding, rule);
	int line = front_matter_key_line(rule->document->front_matter, "paths");
	if (line)
		quote_entry(&editor, line);
}

static void move_to_top(const Editor *editor, int first_line)
{
	Span top = text_skip_bom(editor->text);
	Span block = from_line(top, first_line), rest = block, line;
	Span before = { top.data, text_trim_start(block).data - top.data };
	if (text_trim(before).length == 0) {
		replace(editor, before, "");
		return;
	}
	text_next_line(&rest, &line);
	while (text_next_line(&rest, &line) && !is_fence(line))
		continue;
	block.length = rest.data - block.data;
	if (!is_fence(line) || memchr(block.data, '\0', block.length))
		return;
	g_autofree char *moved =
		g_strdup_printf("%.*s%s", (int)block.length, block.data,
				text_ends_with(block, "\n") ? "" : line_end_of(top));
	insert(editor, top.data, moved);
	replace(editor, block, "");
}

/* The other key stays, for the tools that read it. */
static void copy_as_paths(const Editor *editor, int key_line)
{
	Span entry = take_entry(from_line(editor->text, key_line));
	const char *colon = text_find(entry, ":");
	if (!colon)
		return;
	const char *end = entry.data + entry.length;
	g_autofree char *copy = g_strdup_printf("paths%.*s", (int)(end - colon), colon);
	insert(editor, end, copy);
}

void front_matter_add_fix(Finding *finding, const Decision *rule, Scoping scoping)
{
	Editor editor = editor_for(finding, rule);
	const FrontMatter *front_matter = rule->document->front_matter;
	int key_line = front_matter_key_line(front_matter, scoping.key);
	if ((scoping.fault == SCOPING_BROKEN || scoping.fault == SCOPING_NO_PATTERNS) && key_line)
		quote_entry(&editor, key_line);
	else if (scoping.fault == SCOPING_MISPLACED)
		move_to_top(&editor, scoping.line);
	else if (scoping.fault == SCOPING_FOREIGN_KEY &&
		 !front_matter_key_line(front_matter, "paths"))
		copy_as_paths(&editor, scoping.line);
}

static bool is_double_quoted(const YamlValue *value, Span text, size_t at)
{
	for (guint i = 0; value->items && i < value->items->len; i++)
		if (is_double_quoted(value->items->pdata[i], text, at))
			return true;
	return !value->items && value->range.start <= at && at < value->range.end &&
	       text.data[value->range.start] == '"';
}

void front_matter_insert(Finding *finding, const Decision *rule, size_t at, const char *text)
{
	Editor editor = editor_for(finding, rule);
	bool escapes = is_double_quoted(document_field(rule->document, "paths"), editor.text, at);
	g_autofree char *escaped = escapes ? g_strescape(text, NULL) : g_strdup(text);
	insert(&editor, editor.text.data + at, escaped);
}
