/* The protocol's framing: headers with a Content-Length, an empty line, and that many bytes. */
#pragma once

#include "ctxfs/base/json_out.h"

/* Cuts a stream into messages. Starts as zeroes. */
typedef struct {
	GString *pending; /* the bytes that have come; NULL before the first ones */
	size_t used;      /* how many bytes at its start have been taken */
	bool is_lost;     /* after bad headers, until good ones are found */
} FrameReader;

/* Frees what `reader` holds. */
void frame_reader_clear(FrameReader *reader);

/* Adds the next bytes of the stream. */
void frame_reader_add(FrameReader *reader, Span bytes);

/*
 * The next body, for the caller to free; or NULL if it has not come in full. For bad headers or a
 * length past the limit, it is NULL with `error` set, and the reader goes on at the next good ones.
 */
GBytes *frame_reader_next(FrameReader *reader, GError **error);

/* Appends `message` to `out`, with its header. */
void frame_append(GString *out, const cJSON *message);
