#include "scoping.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

/*
 * `paths` in other letter cases, its usual misspellings, and the keys of Cursor, Copilot and Kiro.
 */
#define SCOPE_KEYS "paths path globs glob applyto apply_to appliesto applies_to filematchpattern"

/* Whether `value` holds a pattern that leaves some files out. */
static bool narrows(const YamlValue *value)
{
	if (value && value->type == YAML_VALUE_LIST) {
		for (guint i = 0; i < value->items->len; i++)
			if (narrows(value->items->pdata[i]))
				return true;
		return false;
	}
	if (value && (value->tag || value->type == YAML_VALUE_MAP))
		return true;
	const char *text = yaml_value_string(value);
	return text && text[strspn(text, "*/, ")];
}

static bool always_applies(const Document *rule)
{
	const YamlValue *always = document_field(rule, "alwaysApply");
	return always && g_strcmp0(always->text, "true") == 0;
}

static Scoping scoping_by(const Document *rule, const FrontMatterKey *key)
{
	const FrontMatter *front_matter = rule->front_matter;
	if (front_matter->status == FRONT_MATTER_BROKEN)
		return (Scoping){ SCOPING_BROKEN, front_matter->problem_line, key->name };
	if (front_matter->status == FRONT_MATTER_MISPLACED)
		return (Scoping){ SCOPING_MISPLACED, front_matter->problem_line, key->name };
	if (front_matter->status == FRONT_MATTER_UNCLOSED)
		return (Scoping){ SCOPING_UNCLOSED, front_matter->problem_line, key->name };
	if (front_matter->cut_line && front_matter->cut_line <= key->line)
		return (Scoping){ SCOPING_CUT_SHORT, front_matter->cut_line, key->name };
	if (!narrows(document_field(rule, key->name)))
		return (Scoping){ 0 };
	if (strcmp(key->name, "paths") == 0)
		return (Scoping){ SCOPING_NO_PATTERNS, key->line, key->name };
	return (Scoping){ always_applies(rule) ? SCOPING_AS_MEANT : SCOPING_FOREIGN_KEY, key->line,
			  key->name };
}

/*
 * The line of an indented `paths:` in the front matter, or else of one in the first paragraph; or
 * 0.
 */
static int find_stray_paths(const Document *rule)
{
	const FrontMatter *front_matter = rule->front_matter;
	Span rest = text_skip_bom(text_span(rule->text));
	bool has_block = front_matter->status != FRONT_MATTER_NONE;
	if (!has_block && !text_starts_with(rest, "paths:") && !text_starts_with(rest, "--") &&
	    !text_starts_with(rest, "description:"))
		return 0;
	Span line;
	for (int number = 1; text_next_line(&rest, &line); number++) {
		if (has_block ? number >= front_matter->body_line : text_trim(line).length == 0)
			break;
		if (text_starts_with(text_trim_start(line), "paths:"))
			return number;
	}
	return 0;
}

static Scoping scoping_by_stray_paths(const Document *rule)
{
	const FrontMatter *front_matter = rule->front_matter;
	int line = front_matter_key_line(front_matter, "paths") ? 0 : find_stray_paths(rule);
	if (!line)
		return (Scoping){ 0 };
	return (Scoping){ front_matter->status == FRONT_MATTER_NONE ? SCOPING_UNOPENED
								    : SCOPING_NESTED,
			  line, "paths" };
}

Scoping scoping_of(const Document *rule)
{
	const GPtrArray *keys = rule->front_matter->keys;
	for (guint i = 0; !rule->paths && i < keys->len; i++) {
		const FrontMatterKey *key = keys->pdata[i];
		Scoping scoping = word_list_has_any_case(SCOPE_KEYS, key->name)
					  ? scoping_by(rule, key)
					  : (Scoping){ 0 };
		if (scoping.fault)
			return scoping;
	}
	return rule->paths ? (Scoping){ 0 } : scoping_by_stray_paths(rule);
}
