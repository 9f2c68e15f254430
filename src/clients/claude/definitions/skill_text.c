#include "skill_text.h"

#include "definitions.h"

#include <string.h>

/* Lengths are in UTF-16 units. */
#define FIRST_LINE_MAX_LENGTH 100
#define SUMMARY_MAX_LENGTH 1536

#define ZERO_WIDTH_NON_JOINER 0x200c
#define ZERO_WIDTH_JOINER 0x200d
#define EMOJI_SELECTOR 0xfe0f

/* If `text` is longer than `most`, ends it with `mark` so that it is that long. */
static void shorten(GString *text, size_t most, const char *mark)
{
	if (text->len <= most || text_utf16_length((Span){ text->str, text->len }) <= most)
		return;
	size_t room = most - MIN(most, text_utf16_length(text_of(mark)));
	const char *end = text->str;
	for (size_t units = 0; (units += g_utf8_get_char(end) > 0xffff ? 2 : 1) <= room;)
		end = g_utf8_next_char(end);
	g_string_append(g_string_truncate(text, end - text->str), mark);
}

static Span body_of(const Decision *skill)
{
	const Content *text = definition_text(skill);
	return text ? content_span(text) : text_of("");
}

static GString *first_line_of(const Decision *skill)
{
	Span rest = body_of(skill);
	Span line = rest;
	text_next_line(&rest, &line);
	line = text_trim(line);
	size_t marks = 0;
	while (marks < line.length && line.data[marks] == '#')
		marks++;
	Span title = text_trim_start(text_skip(line, marks));
	if (marks > 0 && title.length < line.length - marks)
		line = title;
	GString *text = g_string_new_len(line.data, (gssize)line.length);
	shorten(text, FIRST_LINE_MAX_LENGTH, "...");
	return text;
}

Span skill_given_description(const Decision *skill)
{
	if (skill->description)
		return text_trim(text_of(skill->description));
	const YamlValue *value = document_field(skill->document, "description");
	bool is_scalar = value && value->text && value->type != YAML_VALUE_NULL;
	return text_trim(text_of(is_scalar ? value->text : ""));
}

static GString *description_of(const Decision *skill)
{
	Span given = skill_given_description(skill);
	GString *text = given.length ? g_string_new_len(given.data, (gssize)given.length)
				     : first_line_of(skill);
	if (text->len == 0)
		g_string_append(text, skill->kind == KIND_SKILL ? "Skill" : "Custom command");
	return text;
}

static void append_when_to_use(GString *text, const YamlValue *value)
{
	if (!value || value->type == YAML_VALUE_NULL)
		return;
	g_autoptr(GString) when = g_string_new(value->text);
	for (guint i = 0; value->type == YAML_VALUE_LIST && i < value->items->len; i++) {
		const YamlValue *item = value->items->pdata[i];
		g_string_append_printf(when, "%s%s", i ? "," : "", item->text ? item->text : "");
	}
	if (when->len)
		g_string_append_printf(text, " - %s", when->str);
}

static bool is_invisible(gunichar c, gunichar before)
{
	if (c < 0x80)
		return c < ' ' || c == 0x7f;
	GUnicodeType kind_before = g_unichar_type(before);
	bool follows_emoji = kind_before == G_UNICODE_OTHER_SYMBOL || before == EMOJI_SELECTOR ||
			     (before > 0x2000 && g_unichar_ispunct(before));
	bool follows_joining_script = before >= 0x600 && before < 0xe00;
	if (c == EMOJI_SELECTOR)
		return !follows_emoji && !g_ascii_isdigit(MIN(before, 0x7f));
	if (c == ZERO_WIDTH_JOINER || c == ZERO_WIDTH_NON_JOINER)
		return !follows_joining_script && !(follows_emoji && c == ZERO_WIDTH_JOINER);

	GUnicodeType kind = g_unichar_type(c);
	return kind == G_UNICODE_CONTROL || kind == G_UNICODE_FORMAT ||
	       kind == G_UNICODE_LINE_SEPARATOR || kind == G_UNICODE_PARAGRAPH_SEPARATOR ||
	       (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0xe0100 && c <= 0xe01ef);
}

/* The length of the start of `text` that is safe as it is: printable ASCII, but for < and >. */
static size_t safe_length(const char *text)
{
	size_t length = 0;
	while (g_ascii_isprint(text[length]) && text[length] != '<' && text[length] != '>')
		length++;
	return length;
}

static GString *made_safe(const GString *text)
{
	GString *safe = g_string_sized_new(text->len);
	gunichar before = 0;
	bool in_run = false;
	for (const char *at = text->str; at < text->str + text->len; at = g_utf8_next_char(at)) {
		size_t length = safe_length(at);
		if (length > 1) { /* all but the last, which the next character may depend on */
			g_string_append_len(safe, at, (gssize)length - 1);
			at += length - 1;
		}
		gunichar c = g_utf8_get_char(at);
		bool invisible = is_invisible(c, before);
		if (c == '<' || c == '>')
			g_string_append(safe, c == '<' ? "&lt;" : "&gt;");
		else if (!invisible || !in_run)
			g_string_append_unichar(safe, invisible ? ' ' : c);
		in_run = invisible;
		before = c;
	}
	return safe;
}

char *skill_summary(const Config *config, const Decision *skill, const char *note)
{
	g_autoptr(GString) text = description_of(skill);
	g_string_append(text, note ? note : "");
	append_when_to_use(text, document_field(skill->document, "when_to_use"));
	GString *safe = made_safe(text);
	shorten(safe,
		(size_t)settings_number(config->settings, "skillListingMaxDescChars",
					SUMMARY_MAX_LENGTH),
		"…");
	return g_string_free(safe, FALSE);
}

/* The length of the placeholder at `rest`, which follows a $, if it is left empty; else 0. */
static size_t empty_placeholder(Span rest, const GPtrArray *names)
{
	if (text_starts_with(rest, "ARGUMENTS"))
		return text_starts_with(rest, "ARGUMENTS[") ? 0 : strlen("ARGUMENTS");
	for (guint i = 0; i < names->len; i++) {
		size_t length = strlen(names->pdata[i]);
		if (!text_starts_with(rest, names->pdata[i]))
			continue;
		char next = length < rest.length ? rest.data[length] : ' ';
		if (!g_ascii_isalnum(next) && next != '_' && next != '[')
			return length;
	}
	return 0;
}

Content *skill_preloaded_text(const Config *config, const Decision *skill)
{
	g_autoptr(GPtrArray) names = definition_list(skill->document, "arguments");
	g_autofree char *folder = g_path_get_dirname(skill->spelled);
	g_autoptr(GString) text = g_string_new(NULL);
	Span rest = body_of(skill);
	while (rest.length > 0) {
		Span after = text_skip(rest, 1);
		size_t taken = *rest.data == '$' ? empty_placeholder(after, names) : 0;
		bool escapes = text_starts_with(rest, "\\$ARGUMENTS") ||
			       (text_starts_with(rest, "\\$") && rest.length > 2 &&
				g_ascii_isdigit(rest.data[2]));
		if (!taken)
			g_string_append_c(text, escapes ? '$' : *rest.data);
		rest = text_skip(after, taken + escapes);
	}
	definition_fill_in(text, "${CLAUDE_PROJECT_DIR}", config->options->launch_dir);
	if (skill->kind == KIND_SKILL)
		definition_fill_in(text, "${CLAUDE_SKILL_DIR}", folder);
	return content_new((Span){ text->str, text->len });
}

/* ICU's root order: punctuation, digits, then letters without their case and accents. */
static gunichar next_weight(const char **text)
{
	static const char punctuation[] = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
	gunichar c = g_utf8_get_char(*text);
	*text = g_utf8_next_char(*text);
	const char *mark = c < 0x80 ? strchr(punctuation, (int)c) : NULL;
	if (mark)
		return mark - punctuation;
	gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = { c };
	if (c >= 0x80 && c < 0x2000)
		g_unichar_fully_decompose(c, FALSE, parts, G_N_ELEMENTS(parts));
	return sizeof(punctuation) + g_unichar_tolower(parts[0]);
}

int skill_names_collate(const char *a, const char *b)
{
	const char *one = a, *other = b;
	while (*one && *other) {
		gunichar first = next_weight(&one);
		gunichar second = next_weight(&other);
		if (first != second)
			return first < second ? -1 : 1;
	}
	if (*one || *other)
		return *one ? 1 : -1;
	int by_accent = g_ascii_strcasecmp(a, b);
	return by_accent ? by_accent : strcmp(b, a); /* lower case first */
}

int skills_compare(const void *a, const void *b)
{
	return skill_names_collate((*(Decision *const *)a)->name, (*(Decision *const *)b)->name);
}
