#include "unicode_space.h"

enum {
	NEXT_LINE = 0x85,
	BYTE_ORDER_MARK = 0xfeff,
};

bool unicode_is_space(const char *character)
{
	gunichar c = g_utf8_get_char(character);
	return c == NEXT_LINE || (c != BYTE_ORDER_MARK && text_is_space(c));
}

Span unicode_trim_start(Span text)
{
	while (text.length > 0 && unicode_is_space(text.data))
		text = text_skip(text, g_utf8_next_char(text.data) - text.data);
	return text;
}

Span unicode_trim_end(Span text)
{
	while (text.length > 0) {
		const char *last = g_utf8_prev_char(text.data + text.length);
		if (!unicode_is_space(last))
			break;
		text.length = last - text.data;
	}
	return text;
}

Span unicode_trim(Span text)
{
	return unicode_trim_end(unicode_trim_start(text));
}
