/*
 * Word processors and web pages put in no-break spaces, long dashes and curly quotes. They do no
 * harm in a description. This replaces them where they stand for YAML's own characters, and reports
 * them only if the front matter then parses, and says something else.
 */
#include "characters.h"

#include "ctxfs/syntax/json.h"

#include <string.h>

#define FENCE "---"

enum {
	MAX_LINES = 200,
	MAX_REPLACEMENTS = 1000,
	MAX_FENCE_BYTES = 32,
	MAX_START_BYTES = 128, /* of a line, before its value */
};

/* What other checks make of such front matter, without knowing why. */
static const FindingCode symptoms[] = {
	FINDING_FRONT_MATTER_BROKEN, FINDING_FRONT_MATTER_MISPLACED, FINDING_DEFINITION_BROKEN,
	FINDING_PATTERN_DEAD,        FINDING_RULE_UNMATCHED,         FINDING_RULE_IDLE,
};

typedef struct {
	TextRange range;
	const char *text;
	gunichar character; /* the first that is replaced */
} Replacement;

typedef struct {
	Span file;
	int line;
	GArray *replacements;
	bool in_patterns; /* the line is part of the value of `paths` */
} Repair;

static bool is_odd_space(gunichar c)
{
	return c > 0x7f && g_unichar_type(c) == G_UNICODE_SPACE_SEPARATOR;
}

static bool is_long_dash(gunichar c)
{
	return (c >= 0x2010 && c <= 0x2015) || c == 0x2212;
}

static const char *name_of(gunichar c)
{
	if (c == 0xa0 || c == 0x202f)
		return "a no-break space";
	if (c == 0xfeff)
		return "a stray byte order mark";
	if (is_odd_space(c))
		return "a special space";
	if (is_long_dash(c))
		return "a typographic dash";
	return character_is_invisible(c) ? "an invisible zero-width character" : "a curly quote";
}

static void replace(Repair *repair, Span old, gunichar character, const char *text)
{
	size_t start = old.data - repair->file.data;
	Replacement replacement = { { start, start + old.length, repair->line }, text, character };
	if (repair->replacements->len < MAX_REPLACEMENTS)
		g_array_append_val(repair->replacements, replacement);
}

/* Whether `line` is meant as a fence. If so, it is replaced by a true one where it is none. */
static bool repair_fence(Repair *repair, Span line)
{
	line.length -= text_ends_with(line, "\r");
	if (line.length > MAX_FENCE_BYTES)
		return false;
	size_t hyphens = 0;
	size_t dashes = 0;
	gunichar odd = 0;
	for (const char *at = line.data; at < line.data + line.length; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		hyphens += c == '-';
		dashes += is_long_dash(c);
		if (c != '-' && !is_long_dash(c) && !text_is_space(c) && !character_is_invisible(c))
			return false;
		odd = odd || c < 0x80 ? odd : c;
	}
	if (!dashes && hyphens != strlen(FENCE))
		return false;
	if (odd)
		replace(repair, line, odd, FENCE);
	return true;
}

/* What stands for `c` before a value starts: in the indentation, the key or the list's marker. */
static const char *plain_structure(gunichar c)
{
	if (is_odd_space(c))
		return " ";
	if (is_long_dash(c))
		return "-";
	return character_is_invisible(c) ? "" : NULL;
}

/* The same in a pattern. File names can hold odd spaces, dashes, joiners and apostrophes. */
static const char *plain_pattern(gunichar c, Span before, Span after)
{
	bool at_end = !text_trim(after).length;
	bool at_edge = at_end || text_is_one_of(*after.data, ",]") ||
		       text_is_one_of(before.data[before.length - 1], " [,") ||
		       text_ends_with(before, "\u00a0");
	if (is_odd_space(c) && at_edge)
		return at_end ? "" : " ";
	if (c >= 0x201c && c <= 0x201e && at_edge)
		return "\"";
	if ((c == 0x2018 || c == 0x2019) && at_edge)
		return "'";
	return c == 0x200b || c == 0x2060 || c == 0xfeff ? "" : NULL;
}

static void repair_line(Repair *repair, Span line)
{
	g_autoptr(GString) start = g_string_new(NULL); /* the repaired line, up to its value */
	bool in_value = false;
	for (const char *at = line.data, *end = at + line.length; at < end;) {
		gunichar c = g_utf8_get_char(at);
		Span old = { at, g_utf8_next_char(at) - at };
		at += old.length;
		const char *plain = c > 0x7f && !in_value ? plain_structure(c) : NULL;
		bool after_marker = g_str_has_suffix(start->str, ": ") ||
				    g_str_has_suffix(start->str, "- ") ||
				    g_str_has_suffix(start->str, " ");
		if (!in_value && !plain && c != ' ' && after_marker &&
		    (c != '-' || strchr(start->str, ':')))
			in_value = true;
		if (!in_value && c == ':' && !g_ascii_isspace(*start->str))
			repair->in_patterns = strcmp(start->str, "paths") == 0;
		if (in_value && !repair->in_patterns)
			return;
		if (in_value && c > 0x7f)
			plain = plain_pattern(c, (Span){ line.data, old.data - line.data },
					      (Span){ at, end - at });
		if (plain)
			replace(repair, old, c, plain);
		if (!in_value && start->len < MAX_START_BYTES)
			g_string_append_len(start, plain ? plain : old.data,
					    plain ? -1 : (gssize)old.length);
	}
}

/* Finds the replacements. Returns where the block ends, or 0 if the file does not start with one.
 */
static size_t repair_block(Repair *repair)
{
	Span rest = text_skip_bom(repair->file);
	Span line;
	for (repair->line = 1; repair->line < MAX_LINES && text_next_line(&rest, &line);
	     repair->line++) {
		bool is_fence = repair_fence(repair, line);
		if (is_fence != (repair->line == 1))
			return is_fence ? rest.data - repair->file.data : 0;
		if (!is_fence && !text_starts_with(line, "description: "))
			repair_line(repair, line);
		else
			repair->in_patterns = false;
	}
	return 0;
}

static FrontMatter *parse_repaired(const Repair *repair, size_t end)
{
	g_autoptr(GString) text = g_string_new_len(repair->file.data, (gssize)end);
	for (guint i = repair->replacements->len; i-- > 0;) {
		const Replacement *replacement =
			&g_array_index(repair->replacements, Replacement, i);
		TextRange range = replacement->range;
		g_string_erase(text, (gssize)range.start, (gssize)(range.end - range.start));
		g_string_insert(text, (gssize)range.start, replacement->text);
	}
	return front_matter_parse((Span){ text->str, text->len });
}

/* Whether `repaired` has a key that `read` lacks, or other patterns. Either may be NULL. */
static bool says_more(const YamlValue *repaired, const YamlValue *read, bool only_patterns)
{
	for (guint i = 0; repaired && repaired->keys && i < repaired->keys->len; i++) {
		const char *key = yaml_value_string(repaired->keys->pdata[i]);
		bool is_patterns = g_strcmp0(key, "paths") == 0;
		if (!key || (only_patterns && !is_patterns))
			continue;
		const YamlValue *meant = repaired->items->pdata[i];
		const YamlValue *value = yaml_value_get(read, key);
		if (!value || value->type != meant->type)
			return true;
		if (!is_patterns)
			continue;
		g_autoptr(JsonDocument) one = json_document_from_yaml(meant);
		g_autoptr(JsonDocument) other = json_document_from_yaml(value);
		return !cJSON_Compare(one->root, other->root, true);
	}
	return false;
}

void check_front_matter_characters(Checker *checker, const Decision *decision)
{
	bool is_rule = decision->kind == KIND_RULE;
	if (!is_rule && !kind_is_definition(decision->kind))
		return;
	g_autoptr(GArray) replacements = g_array_new(FALSE, FALSE, sizeof(Replacement));
	Repair repair = { text_span(decision->document->text), .replacements = replacements };
	size_t end = repair_block(&repair);
	g_autoptr(FrontMatter) repaired =
		end && replacements->len ? parse_repaired(&repair, end) : NULL;
	if (!repaired ||
	    !says_more(repaired->root, decision->document->front_matter->root, is_rule))
		return;

	for (size_t i = 0; i < G_N_ELEMENTS(symptoms); i++)
		checker_withdraw(checker, symptoms[i], decision->real);
	const Replacement *first = &g_array_index(replacements, Replacement, 0);
	Finding *finding = checker_report_at(
		checker, FINDING_FRONT_MATTER_CHARACTER, decision->real, first->range,
		g_strdup_printf(
			"%s (U+%04X) spoils the front matter, so this %s's %s not read as written",
			name_of(first->character), first->character, kind_name(decision->kind),
			is_rule ? "paths are" : "keys are"),
		g_strdup("type the front matter again with plain spaces, hyphens and quotes"));
	for (guint i = 0; i < replacements->len; i++) {
		const Replacement *replacement = &g_array_index(replacements, Replacement, i);
		/* The keys of a skill or an agent can allow tools, so a person must bring them
		 * back. */
		(is_rule ? finding_add_fix : finding_suggest_edit)(
			finding, decision->real, replacement->range, replacement->text);
	}
}
