#include "frames.h"

#include "ctxfs/base/error.h"

#include <string.h>

#define LENGTH_HEADER "Content-Length:"
#define MAX_HEADER_BYTES 4096
#define MAX_BODY_MIB 64
#define KEPT_ROOM_BYTES (1 << 20)

void frame_reader_clear(FrameReader *reader)
{
	if (reader->pending)
		g_string_free(g_steal_pointer(&reader->pending), TRUE);
	reader->used = 0;
}

void frame_reader_add(FrameReader *reader, Span bytes)
{
	if (!reader->pending)
		reader->pending = g_string_new(NULL);
	g_string_erase(reader->pending, 0, (gssize)reader->used);
	reader->used = 0;
	g_string_append_len(reader->pending, bytes.data, (gssize)bytes.length);
}

static Span unused(const FrameReader *reader)
{
	return text_skip((Span){ reader->pending->str, reader->pending->len }, reader->used);
}

static bool starts_with_length(Span text)
{
	return text.length >= strlen(LENGTH_HEADER) &&
	       g_ascii_strncasecmp(text.data, LENGTH_HEADER, strlen(LENGTH_HEADER)) == 0;
}

static bool read_length(Span line, size_t *length, GError **error)
{
	Span value = text_skip(line, strlen(LENGTH_HEADER));
	g_autofree char *digits = g_strstrip(g_strndup(value.data, value.length));
	if (!*digits || digits[strspn(digits, G_CSET_DIGITS)])
		return error_set(error, "Content-Length is not a number");
	guint64 number = 0;
	if (!g_ascii_string_to_unsigned(digits, 10, 0, MAX_BODY_MIB << 20, &number, NULL))
		return error_set(error, "a message is over %d MiB", MAX_BODY_MIB);
	*length = number;
	return true;
}

static bool is_header(Span line)
{
	size_t name = 0;
	while (name < line.length && (g_ascii_isalnum(line.data[name]) || line.data[name] == '-'))
		name++;
	return name > 0 && name < line.length && line.data[name] == ':';
}

/* Sets `body`, which may end after `text`. False if the headers are bad, or have not ended yet. */
static bool read_headers(Span text, Span *body, GError **error)
{
	Span rest = { text.data, MIN(text.length, MAX_HEADER_BYTES) };
	size_t length = G_MAXSIZE;
	for (Span line; memchr(rest.data, '\n', rest.length) && text_next_line(&rest, &line);) {
		line.length -= text_ends_with(line, "\r");
		if (line.length == 0 && length == G_MAXSIZE)
			return error_set(error, "a message has no Content-Length");
		if (line.length == 0) {
			*body = (Span){ rest.data, length };
			return true;
		}
		if (!is_header(line))
			return error_set(error, "a line before a message is no header");
		if (starts_with_length(line) && !read_length(line, &length, error))
			return false;
	}
	if (text.length >= MAX_HEADER_BYTES)
		error_set(error, "the headers of a message are over %d bytes", MAX_HEADER_BYTES);
	return false;
}

/* Drops all before the next Content-Length. Returns false if none has come yet. */
static bool find_length(FrameReader *reader)
{
	for (; unused(reader).length >= strlen(LENGTH_HEADER); reader->used++)
		if (starts_with_length(unused(reader)))
			return true;
	return false;
}

static GBytes *take_body(FrameReader *reader, Span body)
{
	size_t end = (size_t)(body.data - reader->pending->str) + body.length;
	if (end > reader->pending->len)
		return NULL;
	GBytes *bytes = g_bytes_new(body.data, body.length);
	reader->used = end;
	if (end == reader->pending->len && end > KEPT_ROOM_BYTES)
		frame_reader_clear(reader);
	return bytes;
}

GBytes *frame_reader_next(FrameReader *reader, GError **error)
{
	while (reader->pending && (!reader->is_lost || find_length(reader))) {
		/* Some programs end a body with a line end that they do not count. */
		reader->used += strspn(unused(reader).data, "\r\n");
		g_autoptr(GError) fault = NULL;
		Span body = { 0 };
		if (read_headers(unused(reader), &body, &fault)) {
			reader->is_lost = false;
			return take_body(reader, body);
		}
		if (!fault)
			return NULL;
		reader->used++;
		if (!reader->is_lost) {
			reader->is_lost = true;
			g_propagate_error(error, g_steal_pointer(&fault));
			return NULL;
		}
	}
	return NULL;
}

void frame_append(GString *out, const cJSON *message)
{
	g_autofree char *body = cJSON_PrintUnformatted(message);
	g_string_append_printf(out, LENGTH_HEADER " %zu\r\n\r\n", strlen(body));
	g_string_append(out, body);
}
