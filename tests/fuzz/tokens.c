#include "fuzz.h"
#include "tokens_plain.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Kept from one input to the next, since loading takes far longer than counting. */
	static PlainCounter *plain[TOKENS_V3 + 1];

	const char *text = (const char *)data;
	for (TokenFamily family = TOKENS_V4_7; family <= TOKENS_V3; family++) {
		if (!plain[family])
			plain[family] = plain_counter_new(family);
		size_t expected = plain_counter_count(plain[family], text, size);
		g_assert_cmpuint(tokens_count(family, text, size), ==, expected);
	}
	return 0;
}
