#include "version_range.h"

#include "ctxfs/base/text.h"

#include <string.h>

#define PLACES 3

typedef struct {
	guint64 numbers[PLACES];
	int given; /* how many of them are written; the others stand for any number */
} Version;

/* Reads a version from the start of `*text`, and moves past it. False if none is there. */
static bool read_version(const char **text, Version *version)
{
	const char *at = *text + (**text == 'v');
	*version = (Version){ 0 };
	for (int place = 0; place < PLACES && (place == 0 || *at == '.'); place++) {
		at += place > 0;
		if (text_is_one_of(*at, "xX*")) {
			at++;
			continue;
		}
		if (!g_ascii_isdigit(*at))
			return false;
		char *end = NULL;
		version->numbers[place] = g_ascii_strtoull(at, &end, 10);
		version->given += version->given == place;
		at = end;
	}
	*text = at + (text_is_one_of(*at, "-+") ? strcspn(at, " |") : 0);
	return true;
}

/* Compares the first `places` numbers. */
static int compare(const Version *one, const Version *other, int places)
{
	for (int i = 0; i < places; i++)
		if (one->numbers[i] != other->numbers[i])
			return one->numbers[i] < other->numbers[i] ? -1 : 1;
	return 0;
}

static bool meets(const Version *version, Span sign, const Version *bound)
{
	int order = compare(version, bound, bound->given);
	if (text_starts_with(sign, "~"))
		return order >= 0 && compare(version, bound, MIN(bound->given, 2)) == 0;
	if (text_starts_with(sign, "^")) {
		int fixed = MIN(bound->given, 1); /* up to the first number that is not zero */
		while (fixed < bound->given && bound->numbers[fixed - 1] == 0)
			fixed++;
		return order >= 0 && compare(version, bound, fixed) == 0;
	}
	if (order == 0)
		return sign.length == 0 || text_ends_with(sign, "=");
	return text_starts_with(sign, order < 0 ? "<" : ">");
}

/* `bounds` has no "||". */
static bool meets_all(const Version *version, const char *bounds)
{
	bool is_upper = false; /* as in "1.0 - 2.0" */
	for (const char *at = bounds; *(at += strspn(at, " "));) {
		Span sign = { at, strspn(at, "<>=~^") };
		at += sign.length;
		at += strspn(at, " ");
		Version bound;
		if (!read_version(&at, &bound))
			return false;
		bool is_lower = strncmp(at, " - ", strlen(" - ")) == 0;
		if (is_lower || is_upper)
			sign = text_of(is_lower ? ">=" : "<=");
		if (!meets(version, sign, &bound))
			return false;
		at += is_lower ? strlen(" - ") : 0;
		is_upper = is_lower;
	}
	return true;
}

bool version_is_in_range(const char *version, const char *range)
{
	Version actual;
	if (!read_version(&version, &actual) || actual.given == 0)
		return false;
	g_auto(GStrv) choices = g_strsplit(range, "||", -1);
	for (char **choice = choices; *choice; choice++)
		if (meets_all(&actual, *choice))
			return true;
	return !*range;
}
