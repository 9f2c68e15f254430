#include "ctxfs/syntax/pattern.h"

#include "../limit.h"
#include "../yaml/yaml_cursor.h"
#include "braces.h"
#include "pattern_program.h"

#include <string.h>

enum {
	EXPANSION_BUDGET = 1000, /* the client's, for all the patterns of a rule */
	PATTERN_MAX_BYTES = 4096,
	PATTERN_MAX_BRACES = 32,
	LIST_MAX_PATTERNS = 4096,
	LIST_MAX_BYTES = 256 * 1024,
};

struct PatternList {
	GArray *patterns; /* of Pattern */
	size_t bytes;     /* after expansion */
	size_t budget;    /* what is left of EXPANSION_BUDGET */
};

static size_t count_of(Span text, char c)
{
	size_t count = 0;
	for (size_t i = 0; i < text.length; i++)
		count += text.data[i] == c;
	return count;
}

static void clear_pattern(gpointer data)
{
	Pattern *pattern = data;
	g_free(pattern->written);
	g_free(pattern->expanded);
	pattern_program_free(pattern->program);
}

static PatternList *list_new(void)
{
	PatternList *list = g_new0(PatternList, 1);
	list->patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
	g_array_set_clear_func(list->patterns, clear_pattern);
	list->budget = EXPANSION_BUDGET;
	return list;
}

/* What the client matches of an expanded pattern. */
static Span effective_text(const char *expanded)
{
	Span text = text_of(expanded);
	if (text_ends_with(text, "/**"))
		text.length -= strlen("/**");
	return text;
}

static void add_pattern(PatternList *list, Span written, const char *expanded, TextRange range,
			PatternFlaw flaw)
{
	Span text = effective_text(expanded);
	if (!text.length)
		return;
	Pattern pattern = {
		.written = g_strndup(written.data, written.length),
		.expanded = g_strdup(expanded),
		.line = range.line,
		.range = range,
		.flaw = flaw,
	};
	pattern_compile(&pattern, text);
	g_array_append_val(list->patterns, pattern);
	list->bytes += text.length;
}

static bool check_pattern_limits(Span written, GError **error)
{
	return limit_check("a pattern", written.length, PATTERN_MAX_BYTES, "bytes", error) &&
	       limit_check("a pattern", count_of(written, '{'), PATTERN_MAX_BRACES,
			   "pairs of braces", error);
}

static bool add_written(PatternList *list, Span written, TextRange range, GError **error)
{
	if (!check_pattern_limits(written, error))
		return false;

	g_autoptr(GPtrArray) expansions = g_ptr_array_new_with_free_func(g_free);
	if (braces_present(written) && braces_count(written, list->budget) <= list->budget) {
		braces_expand(written, expansions);
		list->budget -= expansions->len;
	} else {
		g_ptr_array_add(expansions, g_strndup(written.data, written.length));
	}

	for (guint i = 0; i < expansions->len; i++) {
		const char *expanded = expansions->pdata[i];
		add_pattern(list, written, expanded, range,
			    strchr(expanded, '{') ? PATTERN_LITERAL_BRACES : PATTERN_SOUND);
		if (!limit_check("'paths'", list->patterns->len, LIST_MAX_PATTERNS, "patterns",
				 error) ||
		    !limit_check("'paths'", list->bytes, LIST_MAX_BYTES, "bytes after expansion",
				 error))
			return false;
	}
	return true;
}

static bool add_value(PatternList *list, const YamlValue *value, GError **error)
{
	for (guint i = 0; value->type == YAML_VALUE_LIST && i < value->items->len; i++) {
		if (!add_value(list, value->items->pdata[i], error))
			return false;
	}
	if (value->type != YAML_VALUE_STRING)
		return true;
	YamlCursor cursor = yaml_cursor_start(value);
	for (Span rest = text_of(value->text), part; braces_next_part(&rest, &part);) {
		if (part.length && !add_written(list, part, yaml_cursor_find(&cursor, part), error))
			return false;
	}
	return true;
}

static bool is_scoped(const PatternList *list)
{
	for (size_t i = 0; i < pattern_list_length(list); i++) {
		Span text = effective_text(pattern_list_get(list, i)->expanded);
		if (text.length != strlen("**") || !text_starts_with(text, "**"))
			return true;
	}
	return false;
}

PatternList *pattern_list_new(const YamlValue *paths, GError **error)
{
	if (!paths)
		return NULL;
	g_autoptr(PatternList) list = list_new();
	if (!add_value(list, paths, error) || !is_scoped(list))
		return NULL;
	return g_steal_pointer(&list);
}

PatternList *pattern_list_new_single(const char *pattern)
{
	PatternList *list = list_new();
	g_autofree char *valid = g_utf8_make_valid(pattern, -1);
	/* Dropping the end of this one would leave nothing, but it stands for everything. */
	const char *expanded = strcmp(valid, "/**") == 0 ? "/*" : valid;
	add_pattern(list, text_of(valid), expanded, (TextRange){ 0 }, PATTERN_SOUND);
	return list;
}

/* `written` is a part of the text of `value`, which `cursor` has not passed. */
static bool add_exact(PatternList *list, const YamlValue *value, YamlCursor *cursor, Span written,
		      GError **error)
{
	list->bytes += written.length;
	if (!check_pattern_limits(written, error) ||
	    !limit_check("a rule", list->patterns->len + 1, LIST_MAX_PATTERNS, "patterns", error) ||
	    !limit_check("a rule", list->bytes, LIST_MAX_BYTES, "bytes of patterns", error))
		return false;
	Pattern pattern = {
		.written = g_strndup(written.data, written.length),
		.expanded = g_strndup(written.data, written.length),
		.range = yaml_cursor_find(cursor, written),
	};
	pattern.line = pattern.range.line = MAX(pattern.range.line, value->line);
	pattern_compile_exact(&pattern, written);
	g_array_append_val(list->patterns, pattern);
	return true;
}

PatternList *pattern_list_new_exact(const YamlValue *value, GError **error)
{
	if (!value)
		return NULL;
	g_autoptr(PatternList) list = list_new();
	for (guint i = 0; value->type == YAML_VALUE_LIST && i < value->items->len; i++) {
		const YamlValue *item = value->items->pdata[i];
		const char *text = yaml_value_string(item);
		bool is_bare_tag = text && !*text && item->tag;
		if (!text || is_bare_tag)
			continue;
		YamlCursor cursor = yaml_cursor_start(item);
		if (!add_exact(list, item, &cursor, text_of(text), error))
			return NULL;
	}
	const char *text = yaml_value_string(value);
	YamlCursor cursor = text ? yaml_cursor_start(value) : (YamlCursor){ 0 };
	for (Span rest = text_of(text ? text : ""), part; exact_glob_next_part(&rest, &part);)
		if (part.length && !add_exact(list, value, &cursor, part, error))
			return NULL;

	for (size_t i = 0; i < pattern_list_length(list); i++) {
		const char *written = pattern_list_get(list, i)->written;
		if (!g_strv_contains((const char *[]){ "*", "**", "**/*", NULL }, written))
			return g_steal_pointer(&list);
	}
	return NULL;
}

void pattern_list_free(PatternList *list)
{
	if (!list)
		return;
	g_array_unref(list->patterns);
	g_free(list);
}

size_t pattern_list_length(const PatternList *list)
{
	return list->patterns->len;
}

const Pattern *pattern_list_get(const PatternList *list, size_t index)
{
	return &g_array_index(list->patterns, Pattern, index);
}

bool pattern_lists_equal(const PatternList *one, const PatternList *other)
{
	if (one == other || !one || !other)
		return one == other;
	size_t length = pattern_list_length(one);
	bool same = length == pattern_list_length(other);
	for (size_t i = 0; same && i < length; i++)
		same = strcmp(pattern_list_get(one, i)->expanded,
			      pattern_list_get(other, i)->expanded) == 0;
	return same;
}

/* The last pattern to match a level wins it; the first level won without negation decides. */
static const Pattern *decide(const Pattern *patterns, size_t count, Span path)
{
	size_t depth = 0;
	g_autofree const Pattern **levels = NULL; /* for most paths, no pattern comes near */
	for (size_t i = 0; i < count; i++) {
		if (!pattern_program_may_match_above(patterns[i].program, path))
			continue;
		if (!levels) {
			depth = count_of(path, '/') + 1;
			levels = g_new0(const Pattern *, depth);
		}
		pattern_mark_levels(&patterns[i], path, levels);
	}

	const Pattern *decider = NULL;
	for (size_t i = 0; i < depth && (!decider || decider->negated); i++)
		decider = levels[i] ? levels[i] : decider;
	return decider;
}

const Pattern *pattern_list_decide(const PatternList *list, const char *path)
{
	size_t count = pattern_list_length(list);
	return count ? decide(pattern_list_get(list, 0), count, text_of(path)) : NULL;
}

bool pattern_matches(const Pattern *pattern, const char *path)
{
	return decide(pattern, 1, text_of(path)) != NULL;
}

static const Pattern *match_level(const PatternList *list, Span path, bool is_folder)
{
	for (size_t i = pattern_list_length(list); i-- > 0;) {
		const Pattern *pattern = pattern_list_get(list, i);
		if (pattern_program_matches(pattern->program, path, is_folder))
			return pattern->negated ? NULL : pattern;
	}
	return NULL;
}

const Pattern *pattern_list_match_folder(const PatternList *list, const char *path)
{
	return *path ? match_level(list, text_of(path), true) : NULL;
}

bool pattern_list_may_match_below(const PatternList *list, const char *path)
{
	Span folder = text_of(path);
	for (size_t i = 0; i < pattern_list_length(list); i++) {
		const Pattern *pattern = pattern_list_get(list, i);
		if (!pattern->negated && pattern_program_may_match_below(pattern->program, folder))
			return true;
	}
	return false;
}

const Pattern *pattern_list_match_file(const PatternList *list, const char *path, size_t length)
{
	return match_level(list, (Span){ path, length }, false);
}
