/* The ranges here were measured against the API by ctok. No Unicode category reproduces them. */
#include "characters.h"

#include <stdlib.h>
#include <utf8proc.h>

enum {
	FIRST_ASTRAL = 0x10000
};

typedef struct {
	uint16_t first, last;
} Range;

/* Numerals and circled letters that form words, and letters newer than Unicode 15. */
static const Range extra_letters[] = {
	{ 0x16EE, 0x16F0 }, { 0x1C89, 0x1C8A }, { 0x2160, 0x2188 }, { 0x24B6, 0x24E9 },
	{ 0xA6E6, 0xA6EF }, { 0xA7CB, 0xA7CD }, { 0xA7DA, 0xA7DC },
};

static const Range cjk_punctuation = { 0x3001, 0x303F };

/* Han and Hangul. */
static const Range unmarked_letters[] = {
	{ 0x3400, 0x4DBF },
	{ 0x4E00, 0x9FFF },
	{ 0xAC00, 0xD7A3 },
	{ 0xF900, 0xFAFF },
};

/* A mark in these ranges lacks the property Alphabetic, which utf8proc does not carry. */
static const Range edge_marks[] = {
	{ 0x0300, 0x0344 }, { 0x0346, 0x0362 }, { 0x0483, 0x05AF }, { 0x0658, 0x0658 },
	{ 0x06DF, 0x06E0 }, { 0x06EA, 0x06EC }, { 0x0740, 0x074A }, { 0x07EB, 0x07FD },
	{ 0x0818, 0x0819 }, { 0x082D, 0x08D3 }, { 0x08E0, 0x08E1 }, { 0x08EA, 0x08EF },
	{ 0x093C, 0x093C }, { 0x094D, 0x094D }, { 0x0951, 0x0954 }, { 0x09BC, 0x09BC },
	{ 0x09CD, 0x09CD }, { 0x09FE, 0x09FE }, { 0x0A3C, 0x0A3C }, { 0x0A4D, 0x0A4D },
	{ 0x0ABC, 0x0ABC }, { 0x0ACD, 0x0ACD }, { 0x0AFD, 0x0AFF }, { 0x0B3C, 0x0B3C },
	{ 0x0B4D, 0x0B55 }, { 0x0BCD, 0x0BCD }, { 0x0C3C, 0x0C3C }, { 0x0C4D, 0x0C4D },
	{ 0x0CBC, 0x0CBC }, { 0x0CCD, 0x0CCD }, { 0x0D3B, 0x0D3C }, { 0x0D4D, 0x0D4D },
	{ 0x0DCA, 0x0DCA }, { 0x0E47, 0x0E4C }, { 0x0E4E, 0x0E4E }, { 0x0EBA, 0x0EBA },
	{ 0x0EC8, 0x0ECC }, { 0x0ECE, 0x0F3F }, { 0x0F84, 0x0F87 }, { 0x0FC6, 0x0FC6 },
	{ 0x1037, 0x1037 }, { 0x1039, 0x103A }, { 0x135D, 0x135F }, { 0x1714, 0x1715 },
	{ 0x1734, 0x1734 }, { 0x17B4, 0x17B5 }, { 0x17C9, 0x180F }, { 0x1939, 0x193B },
	{ 0x1A60, 0x1A60 }, { 0x1A75, 0x1ABE }, { 0x1AC1, 0x1ACB }, { 0x1B34, 0x1B34 },
	{ 0x1B44, 0x1B73 }, { 0x1BAA, 0x1BAB }, { 0x1BE6, 0x1BE6 }, { 0x1BF2, 0x1BF3 },
	{ 0x1C37, 0x1DD2 }, { 0x1DF5, 0x2D7F }, { 0x302A, 0xA672 }, { 0xA67C, 0xA67D },
	{ 0xA6F0, 0xA6F1 }, { 0xA806, 0xA806 }, { 0xA82C, 0xA82C }, { 0xA8C4, 0xA8C4 },
	{ 0xA8E0, 0xA8F1 }, { 0xA92B, 0xA92D }, { 0xA953, 0xA953 }, { 0xA9B3, 0xA9B3 },
	{ 0xA9C0, 0xA9C0 }, { 0xAABF, 0xAAC1 }, { 0xAAF6, 0xAAF6 }, { 0xABEC, 0xABED },
	{ 0xFE00, 0xFE2F },
};

static int compare_with_range(const void *key, const void *element)
{
	gunichar c = *(const gunichar *)key;
	const Range *range = element;
	return (c > range->last) - (c < range->first);
}

#define IN_RANGES(c, sorted)                                                                       \
	(bsearch(&(c), sorted, G_N_ELEMENTS(sorted), sizeof(Range), compare_with_range) != NULL)

CharacterClass character_class(gunichar c)
{
	if (c >= FIRST_ASTRAL || (c >= '0' && c <= '9') ||
	    compare_with_range(&c, &cjk_punctuation) == 0)
		return CHARACTER_PLAIN;
	if (IN_RANGES(c, extra_letters))
		return CHARACTER_LETTER;

	switch (utf8proc_category(c)) {
	case UTF8PROC_CATEGORY_LU:
	case UTF8PROC_CATEGORY_LL:
	case UTF8PROC_CATEGORY_LT:
	case UTF8PROC_CATEGORY_LM:
	case UTF8PROC_CATEGORY_LO:
		return IN_RANGES(c, unmarked_letters) ? CHARACTER_PLAIN : CHARACTER_LETTER;
	case UTF8PROC_CATEGORY_MN:
	case UTF8PROC_CATEGORY_MC:
	case UTF8PROC_CATEGORY_ME:
		return IN_RANGES(c, edge_marks) ? CHARACTER_EDGE : CHARACTER_LETTER;
	case UTF8PROC_CATEGORY_NL:
	case UTF8PROC_CATEGORY_ZS:
	case UTF8PROC_CATEGORY_ZL:
	case UTF8PROC_CATEGORY_ZP:
	case UTF8PROC_CATEGORY_CC:
	case UTF8PROC_CATEGORY_CS:
	case UTF8PROC_CATEGORY_CO:
		return CHARACTER_PLAIN;
	default:
		return CHARACTER_EDGE;
	}
}

bool character_is_mark(gunichar c)
{
	utf8proc_category_t category = utf8proc_category(c);
	return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

gunichar character_lower(gunichar c)
{
	switch (c) {
	/* Capitals that could not be restored from their lower case. */
	case 0x0130:
	case 0x03F4:
	case 0x1E9E:
		return c;
	/* Capitals newer than Unicode 15. */
	case 0x1C89:
	case 0xA7CC:
	case 0xA7DA:
		return c + 1;
	case 0xA7CB:
		return 0x0264;
	case 0xA7DC:
		return 0x019B;
	default:
		return utf8proc_tolower(c);
	}
}

bool character_is_capital(gunichar c)
{
	return character_lower(c) != c && utf8proc_category(c) != UTF8PROC_CATEGORY_LT;
}
