/* Tells findings apart whose messages must not quote their text. */
#pragma once

#include "ctxfs/base/text.h"

/* A new string: `message` and a short checksum of `text`, so that --since sees new text as new. */
static inline char *message_with_checksum(const char *message, Span text)
{
	g_autofree char *sum =
		g_compute_checksum_for_string(G_CHECKSUM_SHA256, text.data, (gssize)text.length);
	return g_strdup_printf("%s (checksum #%.6s)", message, sum);
}
