/* A fuzz target takes any bytes, and aborts if a promise in the module's header is broken. */
#pragma once

#include "ctxfs/base/text.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input as a parser gets it: decoded, and not followed by a NUL. */
static inline GBytes *fuzz_decode(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) raw = g_bytes_new(data, size);
	return text_decode(raw);
}
