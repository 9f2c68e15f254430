#include "pattern_advice.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"

#include <string.h>

static char *replaced(const char *text, const char *old, const char *new)
{
	GString *result = g_string_new(text);
	g_string_replace(result, old, new, 0);
	return g_string_free(result, FALSE);
}

static PatternAdvice advise(bool is_certain, const char *fault, const char *fix)
{
	return (PatternAdvice){ g_strdup(fault), g_strdup(fix), NULL, is_certain };
}

/* Takes over `rewritten`. Single quotes keep a backslash from YAML. */
static PatternAdvice rewrite(bool is_certain, const char *fault, char *rewritten)
{
	char quote = strchr(rewritten, '\\') ? '\'' : '"';
	return (PatternAdvice){ g_strdup(fault),
				display_printf("write %c%s%c", quote, rewritten, quote), rewritten,
				is_certain };
}

PatternAdvice advise_brackets(const Pattern *pattern)
{
	if (!strchr(pattern->written, '[') || strstr(pattern->written, "\\["))
		return (PatternAdvice){ 0 };
	return rewrite(false, "brackets make a character class",
		       replaced(pattern->expanded, "[", "\\["));
}

static PatternAdvice advise_sound_pattern(const char *text, const char *base)
{
	const char *inside = base[1] ? path_below(base, text) : NULL;
	if (inside)
		return rewrite(false, "a pattern is not an absolute path",
			       g_strconcat("/", inside, NULL));
	if (g_str_has_prefix(text, "/home/") || g_str_has_prefix(text, "/Users/"))
		return advise(false, "a pattern is not an absolute path",
			      "start it at the folder that holds .claude");
	if (strstr(text, " #"))
		return advise(false, "the comment after it became part of the pattern",
			      "put the pattern in double quotes");
	if (strchr(text, '|') && strchr(text, '('))
		return advise(false, "groups such as (a|b) are plain text here",
			      "use braces, as in {a,b}");
	if (strchr(text, '\\') && !strchr(text, '/') && !strstr(text, "\\["))
		return rewrite(false, "a backslash is no separator", replaced(text, "\\", "/"));
	return (PatternAdvice){ 0 };
}

PatternAdvice advise_pattern(const Pattern *pattern, const char *base)
{
	const char *text = pattern->expanded;
	if (strcmp(text, "./**") == 0)
		return advise(true, "a pattern cannot start with ./",
			      "write \"/**/*\", or remove the paths");
	if (g_str_has_prefix(text + pattern->negated, "./"))
		return rewrite(true, "a pattern cannot start with ./",
			       g_strconcat(pattern->negated ? "!" : "", text + pattern->negated + 1,
					   NULL));
	switch (pattern->flaw) {
	case PATTERN_NOT_RELATIVE:
		return advise(true, "a pattern cannot lead out of the folder that holds .claude",
			      "move the rule to the .claude/rules of a folder above those files");
	case PATTERN_COMMENT:
		return rewrite(true, "a leading # makes it a comment",
			       g_strconcat("**/", text, NULL));
	case PATTERN_BAD_CLASS:
		return advise(true, "its [ starts no valid character class",
			      "close the class, or write \\[ for a bracket");
	case PATTERN_NEGATED_CLASS:
		return advise(false, "[!a] and [^a] do not negate, but match those very characters",
			      "list the characters that it should match");
	case PATTERN_REGEX_ESCAPE:
		return rewrite(false, "a backslash starts an escape, as in a regular expression",
			       replaced(text, "\\", "/"));
	case PATTERN_EXTGLOB:
		return advise(false, "groups such as +(a|b) are plain text here",
			      "use braces, as in {a,b}");
	case PATTERN_LITERAL_BRACES:
		return advise(false,
			      "its braces are unclosed or expand to too much, and stay plain text",
			      "close the braces, or use fewer alternatives");
	default:
		return advise_sound_pattern(text, base);
	}
}

void pattern_advice_clear(PatternAdvice *advice)
{
	g_free(advice->fault);
	g_free(advice->fix);
	g_free(advice->rewritten);
}
