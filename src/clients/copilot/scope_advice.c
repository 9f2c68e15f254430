#include "scope_advice.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "reading.h"

#include <string.h>

/* In lower case. */
#define FOREIGN_KEYS "applyto apply_to apply-to appliesto applies_to applies-to paths globs glob"

/* Whether YAML gives no string for `value`, as for {a,b} or !a without quotes. */
static bool is_misread(const YamlValue *value)
{
	return value && (value->type == YAML_VALUE_MAP || value->tag);
}

/* The key under which the author has written patterns, or NULL. The client's own come first. */
static const FrontMatterKey *find_key(const FrontMatter *front_matter)
{
	const FrontMatterKey *found = NULL;
	for (guint i = 0; i < front_matter->keys->len; i++) {
		const FrontMatterKey *key = front_matter->keys->pdata[i];
		if (word_list_has(APPLY_TO_KEY " " PATHS_KEY, key->name))
			return key;
		if (word_list_has_any_case(FOREIGN_KEYS, key->name))
			found = key;
	}
	return found;
}

/* Whether the line of `key` says that the rule is for every file, so that nothing is lost. */
static bool takes_all(const Document *rule, const FrontMatterKey *key)
{
	Span rest = text_skip(text_span(rule->text), key->range.end), line = { 0 };
	text_next_line(&rest, &line);
	g_autofree char *value = g_strndup(line.data, line.length);
	g_strstrip(g_strdelimit(value, ":\"'[]", ' '));
	return word_list_has("* ** **/*", value) ||
	       (!*value && !text_starts_with(text_trim_start(rest), "- "));
}

LostScope scope_find_loss(const Document *rule)
{
	const FrontMatter *front_matter = rule->front_matter;
	const char *read_key = reading_of(rule)->scope_key;
	const FrontMatterKey *key = find_key(front_matter);
	if (rule->paths || !key || takes_all(rule, key))
		return (LostScope){ 0 };
	if (read_key)
		return is_misread(document_field(rule, read_key))
			       ? (LostScope){ "YAML reads no string in its patterns",
					      "put the patterns in quotes", key->line,
					      FINDING_FRONT_MATTER_BROKEN }
			       : (LostScope){ 0 };
	if (front_matter->status == FRONT_MATTER_MISPLACED)
		return (LostScope){ "its front matter does not start on the first line",
				    "move the front matter to the top of the file",
				    front_matter->problem_line, FINDING_FRONT_MATTER_MISPLACED };
	if (front_matter->status == FRONT_MATTER_UNCLOSED)
		return (LostScope){ "its front matter has no closing ---",
				    "add a line of --- after the last key", key->line,
				    FINDING_FRONT_MATTER_BROKEN };
	if (!word_list_has(APPLY_TO_KEY " " PATHS_KEY, key->name))
		return (LostScope){ "its patterns are not under " APPLY_TO_KEY " or " PATHS_KEY,
				    "rename the key to " APPLY_TO_KEY, key->line,
				    FINDING_FRONT_MATTER_FOREIGN };
	return (LostScope){ "its front matter is not valid YAML",
			    "put quotes around each value that starts with * or holds a colon, and "
			    "write each key once, with a space after it",
			    front_matter->problem_line, FINDING_FRONT_MATTER_BROKEN };
}

PatternList *scope_compile(const char *pattern)
{
	g_autoptr(GPtrArray) items = g_ptr_array_new();
	YamlValue item = { YAML_VALUE_STRING, .text = (char *)pattern };
	g_ptr_array_add(items, &item);
	return pattern_list_new_exact(&(YamlValue){ YAML_VALUE_LIST, .items = items }, NULL);
}

const char *scope_skip_root(const char *pattern)
{
	const char *start = pattern + (g_str_has_prefix(pattern, "./") ? strlen("./") : 0);
	return start + strspn(start, "/");
}

/* Next.js has brackets in the names of folders. */
static char *escape_brackets(const char *pattern)
{
	g_auto(GStrv) parts = g_strsplit(pattern, "[", -1);
	return g_strjoinv("[[]", parts);
}

GPtrArray *scope_guess_meanings(const char *pattern, const char *folder)
{
	GPtrArray *meanings = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *plain = g_strdup(scope_skip_root(pattern));
	size_t length = strlen(plain);
	if (length == 0 || *plain == '!')
		return meanings;
	if (plain[length - 1] == '/')
		plain[length - 1] = '\0';
	else if (*pattern == '/')
		g_ptr_array_add(meanings, g_strdup(plain));
	if (g_str_has_suffix(pattern, "/") ||
	    !(g_str_has_suffix(plain, "*") || path_extension(plain)))
		g_ptr_array_add(meanings, g_strconcat(plain, "/**", NULL));
	if (folder && *folder)
		g_ptr_array_add(meanings, g_strconcat(folder, "/", plain, NULL));
	if (strchr(plain, '['))
		g_ptr_array_add(meanings, escape_brackets(plain));
	if (strchr(plain, '\\'))
		g_ptr_array_add(meanings, g_strdelimit(g_strdup(plain), "\\", '/'));
	return meanings;
}

const char *scope_explain_meaning(const char *pattern, const char *meaning)
{
	if (*pattern == '/')
		return "no path starts with a slash";
	if (g_str_has_suffix(meaning, "/**") && !g_str_has_suffix(pattern, "**"))
		return "a pattern matches files, and not their folder";
	if (strstr(meaning, "[[]") && !strstr(pattern, "[[]"))
		return "brackets are a class of characters";
	if (strchr(pattern, '\\') && !strchr(meaning, '\\'))
		return "a backslash is no slash";
	return "patterns start at the repository's root";
}

char *scope_quote(const char *pattern)
{
	g_auto(GStrv) parts = g_strsplit(pattern, "'", -1);
	g_autofree char *doubled = g_strjoinv("''", parts);
	return g_strconcat("'", doubled, "'", NULL);
}
