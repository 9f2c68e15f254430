#include "ctxfs/base/rope.h"

typedef struct {
	size_t after; /* the bytes of the rope's own text that come before it */
	GBytes *bytes;
} Piece;

static void piece_clear(void *data)
{
	g_bytes_unref(((Piece *)data)->bytes);
}

Rope *rope_new(void)
{
	Rope *rope = g_new0(Rope, 1);
	rope->own = g_string_new(NULL);
	rope->shared = g_array_new(FALSE, FALSE, sizeof(Piece));
	g_array_set_clear_func(rope->shared, piece_clear);
	return rope;
}

void rope_free(Rope *rope)
{
	g_string_free(rope->own, TRUE);
	g_array_unref(rope->shared);
	g_free(rope);
}

void rope_share(Rope *rope, GBytes *bytes)
{
	Piece piece = { rope->own->len, g_bytes_ref(bytes) };
	g_array_append_val(rope->shared, piece);
	rope->shared_size += g_bytes_get_size(bytes);
}

size_t rope_size(const Rope *rope)
{
	return rope->own->len + rope->shared_size;
}

static void add_span(GArray *spans, Span span)
{
	if (span.length)
		g_array_append_val(spans, span);
}

GArray *rope_spans(const Rope *rope)
{
	GArray *spans = g_array_sized_new(FALSE, FALSE, sizeof(Span), 2 * rope->shared->len + 2);
	size_t done = 0;
	for (guint i = 0; i < rope->shared->len; i++) {
		const Piece *piece = &g_array_index(rope->shared, Piece, i);
		add_span(spans, (Span){ rope->own->str + done, piece->after - done });
		add_span(spans, text_span(piece->bytes));
		done = piece->after;
	}
	add_span(spans, (Span){ rope->own->str + done, rope->own->len - done });
	return spans;
}

GBytes *rope_flatten(const Rope *rope)
{
	GString *text = g_string_sized_new(rope_size(rope));
	g_autoptr(GArray) spans = rope_spans(rope);
	for (guint i = 0; i < spans->len; i++)
		g_string_append_len(text, g_array_index(spans, Span, i).data,
				    (gssize)g_array_index(spans, Span, i).length);
	return g_string_free_to_bytes(text);
}

/* Reports with the same text have the same pieces, so it is enough to compare piece by piece. */
bool rope_equal(const Rope *a, const Rope *b)
{
	if (!g_string_equal(a->own, b->own) || a->shared->len != b->shared->len)
		return false;
	for (guint i = 0; i < a->shared->len; i++) {
		const Piece *one = &g_array_index(a->shared, Piece, i);
		const Piece *other = &g_array_index(b->shared, Piece, i);
		if (one->after != other->after ||
		    (one->bytes != other->bytes && !g_bytes_equal(one->bytes, other->bytes)))
			return false;
	}
	return true;
}
