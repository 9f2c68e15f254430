/*
 * The client turns these globs into regular expressions, and lets groups, `|` and
 * classes through as they are. This file does the same, and matches without backtracking.
 */
#include "ctxfs/syntax/exclude.h"

#include "../limit.h"
#include "ctxfs/base/text.h"

#include <string.h>

enum {
	GLOB_MAX_BYTES = 4096,
	GLOB_MAX_OPERATORS = 128,
	GLOB_MAX_NEGATIONS = 4,
};

struct Exclude {
	char *glob;
	GRegex *regex; /* NULL if the glob makes no valid one */
	bool negated;
};

typedef struct {
	const char *start;
	const char *at;
	GString *regex;
} Translator;

static void translate_until(Translator *translator, const char *stops);

static void emit(Translator *translator, const char *regex)
{
	g_string_append(translator->regex, regex);
}

static void emit_literal(Translator *translator, const char *text, size_t length)
{
	g_autofree char *escaped = g_regex_escape_string(text, (int)length);
	emit(translator, escaped);
}

static void translate_literal(Translator *translator)
{
	const char *next = g_utf8_next_char(translator->at);
	emit_literal(translator, translator->at, next - translator->at);
	translator->at = next;
}

/* The bracket that closes the one at `open`, or NULL. */
static const char *find_close(const char *open, char close)
{
	int depth = 0;
	for (const char *at = open; *at; at++) {
		depth += (*at == *open) - (*at == close);
		if (depth == 0)
			return at;
	}
	return NULL;
}

static void translate_stars(Translator *translator)
{
	const char *first = translator->at;
	size_t count = strspn(first, "*");
	if (count > 1 && first[count] == '(')
		count--;
	translator->at += count;

	bool follows_slash = first == translator->start || first[-1] == '/';
	bool starts_name = follows_slash || text_is_one_of(first[-1], "{,(");
	bool ends_name = !*translator->at || text_is_one_of(*translator->at, "/},)|");
	if (count != 2 || !starts_name || !ends_name) {
		emit(translator, "[^/]*");
	} else if (follows_slash && translator->at[0] == '/' && translator->at[1]) {
		emit(translator, "(?:.*/)?");
		translator->at++;
	} else {
		emit(translator, ".*");
	}
}

static void translate_slash(Translator *translator)
{
	if (strcmp(translator->at, "/**") == 0 && translator->at > translator->start &&
	    translator->at[-1] != '*') {
		emit(translator, "(?:/.*)?");
		translator->at += strlen("/**");
	} else {
		translate_literal(translator);
	}
}

static const char *find_class_end(const char *open)
{
	const char *at = open + 1 + (open[1] == '^');
	for (at += *at == ']'; *at && *at != ']'; at++) {
		const char *name_end = g_str_has_prefix(at, "[:") ? strstr(at, ":]") : NULL;
		if (name_end)
			at = name_end + 1;
	}
	return *at ? at : NULL;
}

static void translate_class(Translator *translator)
{
	const char *open = translator->at;
	const char *close = find_class_end(open);
	if (!close) {
		translate_literal(translator);
		return;
	}
	translator->at = close + 1;

	g_autofree char *members = g_strndup(open + 1, close - open - 1);
	if (members[0] == '^') {
		g_string_append_printf(translator->regex, "(?:(?!/)[%s])", members);
	} else if (strpbrk(members, "-*+?.^${}(|)[]")) {
		g_string_append_printf(translator->regex, "[%s]", members);
	} else {
		g_string_append_printf(translator->regex, "(?:[%s]|", members);
		emit_literal(translator, open, close + 1 - open);
		emit(translator, ")");
	}
	if (translator->at[0] == '+' && translator->at[1] != '(')
		g_string_append_c(translator->regex, *translator->at++);
}

/* `{1..3}` becomes the class `[1-3]`, whatever its ends are. */
static void translate_range(Translator *translator, const char *inside)
{
	g_auto(GStrv) ends = g_strsplit(inside, "..", 2);
	bool ascending = strcmp(ends[0], ends[1]) <= 0;
	g_string_append_printf(translator->regex, "[%s-%s]", ends[!ascending], ends[ascending]);
}

static void translate_braces(Translator *translator)
{
	const char *close = find_close(translator->at, '}');
	g_autofree char *inside =
		close ? g_strndup(translator->at + 1, close - translator->at - 1) : NULL;
	if (inside && strchr(inside, ',')) {
		emit(translator, "(?:");
		do {
			translator->at++;
			translate_until(translator, ",}");
			emit(translator, *translator->at == ',' ? "|" : ")");
		} while (*translator->at == ',');
		translator->at += *translator->at == '}';
	} else if (inside && strstr(inside, "..")) {
		translate_range(translator, inside);
		translator->at = close + 1;
	} else {
		if (!close)
			emit(translator, "(*FAIL)");
		translate_literal(translator);
	}
}

/* `kind` is the character before the parenthesis of an extglob, or '@' for a bare group. */
static void translate_group(Translator *translator, char kind)
{
	emit(translator, kind == '!' ? "(?:(?!(?:" : "(?:");
	translator->at++;
	translate_until(translator, ")");
	translator->at += *translator->at == ')';
	if (kind == '!')
		emit(translator, *translator->at ? "))[^/]*)" : ")$)[^/]*)");
	else
		emit(translator, ")");

	if (text_is_one_of(kind, "?*+"))
		g_string_append_c(translator->regex, kind);
	else if (text_is_one_of(translator->at[0], "?+") && translator->at[1] != '(')
		g_string_append_c(translator->regex, *translator->at++);
}

static bool opens_group(const char *at)
{
	return *at == '(' && find_close(at, ')');
}

static void translate_next(Translator *translator)
{
	char c = *translator->at;
	if (text_is_one_of(c, "?*+@!") && opens_group(translator->at + 1)) {
		translator->at++;
		translate_group(translator, c);
	} else if (opens_group(translator->at)) {
		translate_group(translator, '@');
	} else if (c == '?' || c == '|') {
		emit(translator, c == '?' ? "[^/]" : "|");
		translator->at++;
	} else if (c == '*') {
		translate_stars(translator);
	} else if (c == '/') {
		translate_slash(translator);
	} else if (c == '[') {
		translate_class(translator);
	} else if (c == '{') {
		translate_braces(translator);
	} else {
		translate_literal(translator);
	}
}

static void translate_until(Translator *translator, const char *stops)
{
	while (*translator->at && !strchr(stops, *translator->at))
		translate_next(translator);
}

static GRegex *compile(const char *glob)
{
	g_autoptr(GString) regex = g_string_new("^(?:");
	Translator translator = { .start = glob, .at = glob, .regex = regex };
	translate_until(&translator, "");
	emit(&translator, ")$");
	return g_regex_new(regex->str, G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

static bool is_within_limits(const char *glob, GError **error)
{
	int operators = 0;
	int negations = 0;
	for (const char *at = glob; *at; at++) {
		operators += text_is_one_of(*at, "*?[{(,|");
		negations += g_str_has_prefix(at, "!(");
	}
	return limit_check("a glob", strlen(glob), GLOB_MAX_BYTES, "bytes", error) &&
	       limit_check("a glob", operators, GLOB_MAX_OPERATORS, "wildcards and choices",
			   error) &&
	       limit_check("a glob", negations, GLOB_MAX_NEGATIONS, "negated groups", error);
}

Exclude *exclude_new(const char *glob, GError **error)
{
	if (!is_within_limits(glob, error))
		return NULL;

	Exclude *exclude = g_new0(Exclude, 1);
	/* A backslash escapes nothing: the client takes it for Windows's slash. */
	exclude->glob = g_strdelimit(g_utf8_make_valid(glob, -1), "\\", '/');
	const char *rest = exclude->glob;
	for (; rest[0] == '!' && rest[1] != '('; rest++)
		exclude->negated = !exclude->negated;
	exclude->regex = compile(g_str_has_prefix(rest, "./") ? rest + strlen("./") : rest);
	return exclude;
}

void exclude_free(Exclude *exclude)
{
	if (!exclude)
		return;
	g_free(exclude->glob);
	g_clear_pointer(&exclude->regex, g_regex_unref);
	g_free(exclude);
}

bool exclude_matches(const Exclude *exclude, const char *path)
{
	g_autofree char *text = g_strdelimit(g_utf8_make_valid(path, -1), "\\", '/');
	if (strcmp(text, exclude->glob) == 0)
		return true;
	return exclude->regex &&
	       (bool)g_regex_match_all(exclude->regex, text, 0, NULL) != exclude->negated;
}
