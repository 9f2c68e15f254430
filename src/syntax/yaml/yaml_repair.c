#include "yaml_repair.h"

#include "yaml_load.h"

#include <string.h>

/* The value of an unindented `key: value` line; empty for any other line. */
static Span value_of(Span line)
{
	const Span none = { line.data, 0 };
	size_t key = 0;
	while (key < line.length &&
	       (g_ascii_isalpha(line.data[key]) || text_is_one_of(line.data[key], "_-")))
		key++;
	if (!key || !text_starts_with(text_skip(line, key), ":"))
		return none;

	Span rest = text_skip(line, key + 1);
	Span value = text_trim_start(rest);
	bool has_line_end =
		text_find(value, "\r") || text_find(value, "\u2028") || text_find(value, "\u2029");
	return value.length == rest.length || has_line_end ? none : value;
}

static bool looks_special(Span value)
{
	for (size_t i = 0; i < value.length; i++) {
		if (text_is_one_of(value.data[i], "{}[]*&#!|>%@`"))
			return true;
	}
	return text_find(value, ": ") != NULL;
}

static bool parses_as(Span value, YamlValueType type)
{
	YamlProblem problem;
	g_autoptr(YamlValue) parsed =
		yaml_load(value, (YamlOrigin){ .file = value.data }, &problem);
	return parsed && parsed->type == type;
}

static bool needs_quotes(Span value)
{
	if (!looks_special(value))
		return false;
	char first = value.data[0];
	if (first == '"' || first == '\'')
		return value.data[value.length - 1] != first &&
		       !parses_as(value, YAML_VALUE_STRING);
	return first != '[' || !parses_as(value, YAML_VALUE_LIST);
}

static bool starts_with_alias(Span value)
{
	Span name = text_skip(value, strlen("*"));
	size_t length = 0;
	while (length < name.length &&
	       (g_ascii_isalnum(name.data[length]) || text_is_one_of(name.data[length], "_-")))
		length++;
	return length && (length == name.length || g_ascii_isspace(name.data[length]));
}

/* Whether the author may have meant `value` as YAML syntax rather than as text. */
static bool may_be_syntax(Span value)
{
	value = text_trim(value);
	if (text_find(value, " #") || text_find(value, "\t#"))
		return true;
	switch (value.data[0]) {
	case '[':
		return !text_ends_with(value, "]");
	case '{':
		return !text_find(value, "}") ||
		       (text_ends_with(value, "}") && parses_as(value, YAML_VALUE_MAP));
	case '*':
		return starts_with_alias(value);
	default:
		return text_is_one_of(value.data[0], "\"'!&|>#");
	}
}

typedef struct {
	const char *original;
	GString *repaired;
	OffsetMap *map;
} Writer;

/* Appends `text`, which the repair makes up. The original goes on at `next`. */
static void append_new(const Writer *writer, const char *text, const char *next)
{
	g_string_append(writer->repaired, text);
	offset_map_mark(writer->map, writer->repaired->len, next - writer->original);
}

static void append_quoted(const Writer *writer, Span line, Span value)
{
	g_string_append_len(writer->repaired, line.data, text_find(line, ":") - line.data);
	append_new(writer, ": ", value.data);
	append_new(writer, "\"", value.data);
	for (size_t i = 0; i < value.length; i++) {
		if (text_is_one_of(value.data[i], "\"\\"))
			append_new(writer, "\\", value.data + i);
		g_string_append_c(writer->repaired, value.data[i]);
	}
	append_new(writer, "\"", value.data + value.length);
}

static void append_without_tab_indent(const Writer *writer, Span line)
{
	for (; text_starts_with(line, "\t"); line = text_skip(line, 1))
		append_new(writer, "  ", line.data + 1);
	g_string_append_len(writer->repaired, line.data, line.length);
}

GString *yaml_repair(Span text, YamlRepair repair, OffsetMap *map)
{
	g_autoptr(GString) repaired = g_string_sized_new(text.length);
	const Writer writer = { text.data, repaired, map };
	for (Span line; text_next_line(&text, &line);) {
		if (repair == YAML_REPAIR_LAST && text_ends_with(line, "\r"))
			line.length--;
		Span value = value_of(line);
		if (!needs_quotes(value))
			append_without_tab_indent(&writer, line);
		else if (repair == YAML_REPAIR_LAST && may_be_syntax(value))
			return NULL;
		else
			append_quoted(&writer, line, value);
		append_new(&writer, "\n", text.data);
	}
	return g_steal_pointer(&repaired);
}
