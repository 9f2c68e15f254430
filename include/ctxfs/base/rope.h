/* A text made of pieces, so that thousands of reports can share each layer's bytes. */
#pragma once

#include "ctxfs/base/text.h"

typedef struct {
	GString *own;   /* the rope's own text: append to it freely */
	GArray *shared; /* the pieces that go between that */
	size_t shared_size;
} Rope;

Rope *rope_new(void);
void rope_free(Rope *rope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rope, rope_free)

/* Appends `bytes` by reference. */
void rope_share(Rope *rope, GBytes *bytes);

size_t rope_size(const Rope *rope);

/* The text, as Span, in order. They hold for as long as the rope is left alone. */
GArray *rope_spans(const Rope *rope);

GBytes *rope_flatten(const Rope *rope);

bool rope_equal(const Rope *a, const Rope *b);
