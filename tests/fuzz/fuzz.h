/* A fuzz target takes any bytes, and aborts if a promise in the module's header is broken. */
#pragma once

#include "ctxfs/base/text.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What `range` covers in `text`. It must lie inside, and start and end between characters. */
static inline Span fuzz_text_of(Span text, TextRange range)
{
	g_assert_true(range.start <= range.end && range.end <= text.length);
	g_assert_true(range.start == text.length || (text.data[range.start] & 0xc0) != 0x80);
	g_assert_true(range.end == text.length || (text.data[range.end] & 0xc0) != 0x80);
	/* In YAML and Markdown a CR also ends a line when it stands alone. */
	if (range.start < range.end && !text_find(text, "\r"))
		g_assert_cmpint(range.line, ==, text_line_at(text, text.data + range.start));
	return (Span){ text.data + range.start, range.end - range.start };
}

/* Whether `written` is `meant`, but for the characters of `ignored` in either. */
static inline bool fuzz_equal_without(Span written, const char *meant, const char *ignored)
{
	for (size_t i = 0; i < written.length; i++) {
		meant += strspn(meant, ignored);
		if (!text_is_one_of(written.data[i], ignored) &&
		    (!*meant || written.data[i] != *meant++))
			return false;
	}
	return !meant[strspn(meant, ignored)];
}

/* The input as a parser gets it: decoded, and not followed by a NUL. */
static inline GBytes *fuzz_decode(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) raw = g_bytes_new(data, size);
	return text_decode(raw);
}
