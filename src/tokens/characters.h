/* How the tokenizer sorts characters and changes their case. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Decides where the tokenizer puts its markers. */
typedef enum {
	CHARACTER_PLAIN,  /* never marked: white space, ASCII digits, Han, Hangul, emoji */
	CHARACTER_LETTER, /* forms words */
	CHARACTER_EDGE,   /* marked only beside a space: punctuation, symbols, most accents */
} CharacterClass;

/* The class of any code point. */
CharacterClass character_class(gunichar c);

/* Whether `c` is in one of the general categories Mn, Mc and Me. */
bool character_is_mark(gunichar c);

/* The one character that `c` becomes after a case marker. */
gunichar character_lower(gunichar c);

/* Whether `c` counts as a capital in choosing a case marker. */
bool character_is_capital(gunichar c);
