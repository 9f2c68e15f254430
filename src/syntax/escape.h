/* The `\uXXXX` escapes that JSON and YAML share. */
#pragma once

#include "ctxfs/base/text.h"

enum {
	ESCAPE_BYTES = 6
};

/* The UTF-16 unit of the escape that starts `text`, or -1 if none does. */
static inline int escape_unit(Span text)
{
	if (text.length < ESCAPE_BYTES || !text_starts_with(text, "\\u"))
		return -1;
	int unit = 0;
	for (size_t i = 2; i < ESCAPE_BYTES; i++) {
		if (!g_ascii_isxdigit(text.data[i]))
			return -1;
		unit = unit * 16 + g_ascii_xdigit_value(text.data[i]);
	}
	return unit;
}

/* Whether `unit` is one half of a character past U+FFFF. */
static inline bool escape_is_surrogate(int unit)
{
	return unit >= 0xd800 && unit <= 0xdfff;
}

/* The character of the escaped surrogate pair that starts `text`, or 0 if none does. */
static inline gunichar escape_pair(Span text)
{
	int high = escape_unit(text);
	if (high < 0xd800 || high > 0xdbff)
		return 0;
	int low = escape_unit(text_skip(text, ESCAPE_BYTES));
	if (low < 0xdc00 || low > 0xdfff)
		return 0;
	return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}
