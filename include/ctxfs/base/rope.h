/* A text made of pieces, so that thousands of reports can share each layer's bytes. */
#pragma once

#include "ctxfs/base/text.h"

/* Text of its own, with references to shared bytes in between. */
typedef struct {
	GString *own;   /* the rope's own text: append to it freely */
	GArray *shared; /* the pieces that go between that */
	size_t shared_size;
} Rope;

/* An empty rope. The caller frees it. */
Rope *rope_new(void);

/* Frees `rope`, and drops its references to shared bytes. */
void rope_free(Rope *rope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rope, rope_free)

/* Appends `bytes` without a copy. The rope takes a reference of its own. */
void rope_share(Rope *rope, GBytes *bytes);

/* The length of the whole text in bytes. */
size_t rope_size(const Rope *rope);

/* The pieces in order, as an array of Span that the caller owns. Valid until the rope changes. */
GArray *rope_spans(const Rope *rope);

/* A copy of the whole text in one piece. The caller owns it. */
GBytes *rope_flatten(const Rope *rope);

/* Whether both have the same text, cut into the same pieces. */
bool rope_equal(const Rope *a, const Rope *b);
