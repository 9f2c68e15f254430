#include "markdown_inlines.h"

#include "ctxfs/base/text.h"

#include <string.h>

enum {
	MAX_CODE_TICKS = 32, /* each number of backticks can cost one search to the end */
};

/* What emphasis asks about the character on each side of a run of * or _. */
typedef enum {
	SIDE_SPACE,
	SIDE_PUNCTUATION,
	SIDE_WORD,
} Side;

/* Symbols count. So do the gaps among them, which are filled in a newer Unicode than GLib's. */
static Side side_of(gunichar c)
{
	if (text_is_space(c))
		return SIDE_SPACE;
	bool among_symbols = (c >= 0x2000 && c < 0x3000) || (c >= 0x1f000 && c < 0x1fc00);
	return g_unichar_ispunct(c) || (among_symbols && !g_unichar_isdefined(c)) ? SIDE_PUNCTUATION
										  : SIDE_WORD;
}

static Side side_before(const GString *text, const char *at)
{
	return at > text->str ? side_of(g_utf8_get_char(g_utf8_prev_char(at))) : SIDE_SPACE;
}

static Side side_after(const GString *text, const char *at)
{
	return at < text->str + text->len ? side_of(g_utf8_get_char(at)) : SIDE_SPACE;
}

/* Overwrites the character at `at` with one of the same length that every cmark takes for `side`.
 */
static void put_stand_in(char *at, Side side)
{
	static const char *const stand_ins[][5] = {
		[SIDE_SPACE] = { [2] = "\u00a0", [3] = "\u2003" },
		[SIDE_PUNCTUATION] = { [2] = "\u00a1", [3] = "\u2014", [4] = "\U00010100" },
		[SIDE_WORD] = { [2] = "xx", [3] = "xxx", [4] = "xxxx" },
	};
	size_t length = g_utf8_next_char(at) - at;
	if (*at == '\v')
		*at = '\f';
	else if (length > 1 && !g_unichar_isalpha(g_utf8_get_char(at)))
		memcpy(at, stand_ins[side][length], length);
}

/*
 * cmark 0.30 does not count symbols as punctuation. The client does, but for one case: it sees only
 * half of a character past U+FFFF, such as most emoji, that stands before an opening run.
 */
static void respell_sides(GString *text)
{
	for (char *run = text->str; (run = strpbrk(run, "*_"));) {
		char *end = run + strspn(run, *run == '*' ? "*" : "_");
		Side after = side_after(text, end);
		if (run > text->str) {
			char *before = g_utf8_prev_char(run);
			bool is_halved = run - before == 4 && after == SIDE_PUNCTUATION;
			put_stand_in(before, is_halved ? SIDE_WORD : side_before(text, run));
		}
		put_stand_in(end, after);
		run = end;
	}
}

/*
 * A run of _ between two punctuation marks may open or close, and then runs of one and of two do
 * not pair. After such a miss cmark 0.30 forgets every earlier _, though not every earlier *. So
 * where it could happen, the runs of two become stars.
 */
static void respell_underscores(GString *text)
{
	g_autoptr(GPtrArray) doubles = g_ptr_array_new();
	bool has_single = false;
	bool has_two_sided = false;
	size_t length = 0;
	for (char *run = text->str; (run = strpbrk(run, "_\\")); run += length) {
		if (*run == '\\') {
			length = g_ascii_ispunct(run[1]) ? 2 : 1;
			continue;
		}
		length = strspn(run, "_");
		Side before = side_before(text, run);
		bool is_balanced = before == side_after(text, run + length);
		if (is_balanced && before != SIDE_PUNCTUATION)
			continue;
		has_two_sided |= is_balanced;
		has_single |= length % 3 == 1;
		if (length % 3 == 2)
			g_ptr_array_add(doubles, run);
	}
	for (guint i = 0; has_single && has_two_sided && i < doubles->len; i++)
		memset(doubles->pdata[i], '*', strspn(doubles->pdata[i], "_"));
}

/*
 * Skips one byte, an escape or a whole code span. `unclosed` has a bit for each number of backticks
 * that is known not to come again.
 */
static char *skip_unit(char *at, guint64 *unclosed)
{
	if (*at != '`')
		return at + (at[0] == '\\' && g_ascii_ispunct(at[1]) ? 2 : 1);
	size_t ticks = strspn(at, "`");
	if (ticks > MAX_CODE_TICKS || *unclosed >> ticks & 1)
		return at + ticks;
	for (char *run = at + ticks; (run = strchr(run, '`'));) {
		size_t length = strspn(run, "`");
		run += length;
		if (length == ticks)
			return run;
	}
	*unclosed |= (guint64)1 << ticks;
	return at + ticks;
}

/* `close` is the --> of the comment that starts at `open`. The two may share dashes. */
static void respell_comment(char *open, char *close)
{
	char *inside = open + strlen("<!--");
	if (close < inside)
		memset(open + 1, 'x', close + strlen("--") - (open + 1));
	for (; inside < close; inside++) {
		if (*inside == '-' || *inside == '!')
			*inside = ',';
	}
}

static bool starts_declaration(const char *name)
{
	const char *end = name;
	while (g_ascii_isalpha(*end))
		end++;
	return end > name && g_ascii_isspace(*end);
}

/*
 * To the client a comment ends at the first -->, whatever it holds, and a declaration has white
 * space after its name. Any other <! is made plain text, but for the start of CDATA.
 */
static void respell_html(GString *text)
{
	const char *last_close = g_strrstr(text->str, "-->");
	char *next_unit = text->str;
	guint64 unclosed = 0;
	for (char *open = text->str; (open = strstr(open, "<!")); open++) {
		while (next_unit < open)
			next_unit = skip_unit(next_unit, &unclosed);
		char *name = open + strlen("<!");
		if (next_unit == open && strncmp(name, "--", 2) == 0 && last_close &&
		    name <= last_close) {
			next_unit = strstr(name, "-->");
			respell_comment(open, next_unit);
		} else if (*name != '[' && !starts_declaration(name)) {
			open[1] = '.';
		}
	}
}

/* A [ whose ] has not come yet. */
typedef struct {
	char *at;
	guint inner; /* where its inner brackets start in the list of those that have closed */
} Bracket;

/*
 * A link in the text of another spoils the outer one for cmark, unless, in 0.31, a further [ comes
 * after it. So of the brackets in what may be a link's text, only the first pair is left.
 */
static void respell_brackets(GString *text)
{
	g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Bracket));
	g_autoptr(GPtrArray) closed = g_ptr_array_new(); /* the [ and ] of each pair */
	guint64 unclosed = 0;
	for (char *at = text->str; *at; at = skip_unit(at, &unclosed)) {
		if (*at == '[')
			g_array_append_val(open, ((Bracket){ at, closed->len }));
		if (*at != ']' || !open->len)
			continue;
		Bracket bracket = g_array_index(open, Bracket, open->len - 1);
		g_array_set_size(open, open->len - 1);
		if (bracket.at > text->str && bracket.at[-1] == '!')
			continue;
		while (text_is_one_of(at[1], "([") && closed->len > bracket.inner + 2)
			*(char *)g_ptr_array_steal_index(closed, closed->len - 1) = '.';
		g_ptr_array_add(closed, bracket.at);
		g_ptr_array_add(closed, at);
	}
}

void markdown_inlines_respell(GString *lines)
{
	/* NUL would end the string. Like U+0001, it is no space and no punctuation to the client.
	 */
	for (char *at = lines->str; (at += strlen(at)) < lines->str + lines->len;)
		*at = '\1';
	respell_sides(lines);
	respell_underscores(lines);
	respell_html(lines);
	if (strchr(lines->str, '[') != strrchr(lines->str, '['))
		respell_brackets(lines);
}
