#include "sending.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Normalising a run of marks takes quadratic time, so text is taken in pieces. */
enum {
	PIECE_BYTES = 256,
	PIECE_MAX_BYTES = 1024,
};

/* It joins nothing, but utf8proc 2.8 drops it after a syllable. So it starts a piece. */
enum {
	HANGUL_VOWEL_O_YAE = 0x11a7
};

void sending_append_escaped(GString *out, Span text, const char *special)
{
	static const char *const entities[] = {
		['&'] = "&amp;",  ['<'] = "&lt;",    ['>'] = "&gt;",
		['"'] = "&quot;", ['\''] = "&apos;",
	};
	size_t copied = 0;
	for (size_t i = 0; i < text.length; i++) {
		guchar c = text.data[i];
		if (c >= G_N_ELEMENTS(entities) || !entities[c] || !text_is_one_of(c, special))
			continue;
		g_string_append_len(out, text.data + copied, i - copied);
		g_string_append(out, entities[c]);
		copied = i + 1;
	}
	g_string_append_len(out, text.data + copied, text.length - copied);
}

/* The joiner U+200D stays, which emoji need. */
static bool is_dropped(gunichar c)
{
	return c == 0xad || c == 0x180e || c == 0xfeff || c == 0xe0001 ||
	       (c >= 0x200b && c <= 0x200f && c != 0x200d) || (c >= 0x202a && c <= 0x202e) ||
	       (c >= 0x2060 && c <= 0x2069 && c != 0x2065) || (c >= 0xe0020 && c <= 0xe007f);
}

/* Whether `c` may become one character with the one before it, as Hangul's vowels do too. */
static bool may_combine(gunichar c)
{
	return g_unichar_ismark(c) || (c >= 0x1160 && c <= 0x11ff);
}

/* Moves `piece` to the end of `out`. */
static void append_normalized(GString *out, GString *piece)
{
	utf8proc_uint8_t *normal = NULL;
	utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)piece->str, piece->len,
					       &normal, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
	if (length < 0)
		g_error("out of memory"); /* the text is valid */
	g_string_append_len(out, (const char *)normal, length);
	free(normal);
	g_string_truncate(piece, 0);
}

static GString *clean(Span text)
{
	GString *out = g_string_sized_new(text.length);
	g_autoptr(GString) piece = g_string_new(NULL);
	while (text.length > 0) {
		size_t ascii = text_ascii_length(text);
		if (ascii > 1) { /* only the last of them can take a mark */
			if (piece->len > 0)
				append_normalized(out, piece);
			g_string_append_len(out, text.data, ascii - 1);
			text = text_skip(text, ascii - 1);
		}
		gunichar c = g_utf8_get_char(text.data);
		text = text_skip(text, g_utf8_next_char(text.data) - text.data);
		if (is_dropped(c))
			continue;
		if (c == HANGUL_VOWEL_O_YAE ||
		    piece->len >= (may_combine(c) ? PIECE_MAX_BYTES : PIECE_BYTES))
			append_normalized(out, piece);
		g_string_append_unichar(piece, c);
	}
	append_normalized(out, piece);
	return out;
}

GString *sending_prepare(Span text, Phase phase)
{
	g_autoptr(GString) cleaned = clean(text);
	if (phase == PHASE_LAUNCH)
		return g_steal_pointer(&cleaned);
	GString *escaped = g_string_sized_new(cleaned->len);
	sending_append_escaped(escaped, (Span){ cleaned->str, cleaned->len }, "&<>\"'");
	return escaped;
}
