/*
 * Emoji, Persian, Hindi and others need joiners, selectors and marks of direction. They need few in
 * a row, and none between two ASCII characters.
 */
#include "characters.h"

#include "checksum.h"

enum {
	MAX_FINDINGS = 20, /* in one file */
	MIN_RUN = 4,
	MIN_STRAYS = 8,    /* in one line */
	MAX_FLAG_TAGS = 6, /* the letters of a region, as in "gbsct" for Scotland */
	BLACK_FLAG = 0x1f3f4,
	TAG_BASE = 0xe0000,
	CANCEL_TAG = 0xe007f,
};

/* What one line has. */
typedef struct {
	size_t tags;
	size_t longest_run;
	size_t strays;     /* invisible, and after an ASCII character that has no use for them */
	gunichar override; /* forces a direction on the letters after it */
	gunichar reversal; /* starts right-to-left text */
	bool has_right_to_left;
} Tally;

static bool is_in(gunichar c, gunichar first, gunichar last)
{
	return c >= first && c <= last;
}

bool character_is_invisible(gunichar c)
{
	if (g_unichar_type(c) == G_UNICODE_FORMAT)
		return true;
	bool is_selector = is_in(c, 0xfe00, 0xfe0f) || is_in(c, 0xe0100, 0xe01ef);
	bool is_filler = c == 0x34f || is_in(c, 0x115f, 0x1160) || c == 0x3164 || c == 0xffa0;
	return is_selector || is_filler;
}

static bool is_right_to_left(gunichar c)
{
	return g_unichar_isalpha(c) && (is_in(c, 0x590, 0x8ff) || is_in(c, 0xfb1d, 0xfefc) ||
					is_in(c, 0x10800, 0x10fff) || is_in(c, 0x1e800, 0x1efff));
}

/* Where the tags of a region's flag end, if `at` starts with them; else `at`. */
static const char *skip_flag_tags(const char *at, const char *end)
{
	const char *tag = at;
	for (int count = 0; tag < end && count <= MAX_FLAG_TAGS; count++) {
		gunichar c = g_utf8_get_char(tag);
		tag = g_utf8_next_char(tag);
		if (c == CANCEL_TAG)
			return tag;
		if (!is_in(c, TAG_BASE + 'a', TAG_BASE + 'z') &&
		    !is_in(c, TAG_BASE + '0', TAG_BASE + '9'))
			break;
	}
	return at;
}

static Tally tally_line(Span line)
{
	Tally tally = { 0 };
	size_t run = 0;
	bool after_letter = false;
	for (const char *at = line.data, *end = at + line.length; at < end;) {
		if (!(*at & 0x80)) {
			at += text_ascii_length((Span){ at, end - at });
			after_letter = g_ascii_isalpha(at[-1]);
			run = 0;
			continue;
		}
		gunichar c = g_utf8_get_char(at);
		at = c == BLACK_FLAG ? skip_flag_tags(g_utf8_next_char(at), end)
				     : g_utf8_next_char(at);
		bool is_invisible = character_is_invisible(c);
		bool is_about_direction = is_in(c, 0x200e, 0x200f) || is_in(c, 0x202a, 0x202e) ||
					  is_in(c, 0x2066, 0x2069);
		run = is_invisible ? run + 1 : 0;
		tally.longest_run = MAX(tally.longest_run, run);
		tally.strays += is_invisible && after_letter && !is_about_direction && c != 0xad;
		tally.tags += is_in(c, TAG_BASE, CANCEL_TAG);
		tally.has_right_to_left |= is_right_to_left(c);
		if (c == 0x202d || c == 0x202e)
			tally.override = c;
		else if (c == 0x202b || c == 0x2067)
			tally.reversal = c;
		after_letter = false;
	}
	return tally;
}

/* A new message about what `line` hides, or NULL. */
static char *describe(Span line)
{
	if (text_ascii_length(line) == line.length)
		return NULL;
	Tally tally = tally_line(line);
	if (tally.tags)
		return g_strdup_printf("this line has %s, which the model can read and a reviewer "
				       "cannot see",
				       display_count(tally.tags, "Unicode tag character").text);
	if (tally.override || (tally.reversal && !tally.has_right_to_left))
		return g_strdup_printf("this line has the bidirectional control U+%04X, so a "
				       "reviewer sees its text in another order than the model",
				       tally.override ? tally.override : tally.reversal);
	if (tally.longest_run >= MIN_RUN || tally.strays >= MIN_STRAYS)
		return g_strdup_printf(
			"this line has %s, which can carry text that a reviewer "
			"cannot see",
			display_count(MAX(tally.longest_run, tally.strays), "zero-width character")
				.text);
	return NULL;
}

void check_hidden_text(Checker *checker, const Decision *decision)
{
	Span rest = text_span(decision->document->text);
	Span line;
	for (int number = 1, count = 0; count < MAX_FINDINGS && text_next_line(&rest, &line);
	     number++) {
		g_autofree char *hidden = describe(line);
		if (!hidden)
			continue;
		char *message = message_with_checksum(hidden, line);
		checker_report(
			checker, FINDING_TEXT_HIDDEN, decision->real, number, message,
			g_strdup("delete the line and type again what should stay; git blame "
				 "tells who added it"));
		count++;
	}
}
