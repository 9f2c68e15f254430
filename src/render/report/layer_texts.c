/*
 * The end of a .context file: each layer's own text. It stands between two fences that are longer
 * than any in it, so to a reader of Markdown nothing in a layer is a heading of the report.
 */
#include "ctxfs/engine/privacy.h"
#include "parts.h"

#include <string.h>

#define FENCE_MARK '~'
#define MIN_FENCE_LENGTH 50 /* long enough to be a rule across the page */

static size_t longest_run(Span text, char c)
{
	size_t longest = 0;
	const char *end = text.data + text.length;
	for (const char *at = text.data; (at = memchr(at, c, end - at));) {
		const char *start = at;
		while (at < end && *at == c)
			at++;
		longest = MAX(longest, (size_t)(at - start));
	}
	return longest;
}

/* It is shared like the text, since it can be as long. */
static GBytes *fence_of(Content *content)
{
	if (!content->fence) {
		size_t length = longest_run(content_span(content), FENCE_MARK) + 1;
		length = MAX(length, MIN_FENCE_LENGTH);
		content->fence = g_bytes_new_take(g_strnfill(length, FENCE_MARK), length);
	}
	return content->fence;
}

static void append_layer(Rope *rope, const Context *context, guint index)
{
	const Decision *layer = context_layer(context, index);
	g_autofree char *name = display_path(context->launch->options, layer->file);
	g_string_append_printf(rope->own, "\n# Layer %u of %u: %s\n\n%s in %s, %s.\n\n", index + 1,
			       context->layers->len, name,
			       display_count(context_tokens_of(context, layer), "token").text,
			       display_count(content_lines(layer->content), "line").text,
			       layer->phase == PHASE_LAUNCH ? "at launch" : "on access");
	if (privacy_withholds_text(context->launch->options, layer)) {
		g_string_append(rope->own, "(withheld)\n");
		return;
	}
	rope_share(rope, fence_of(layer->content));
	g_string_append(rope->own, " markdown\n");
	rope_share(rope, layer->content->bytes);
	if (!text_ends_with(content_span(layer->content), "\n"))
		g_string_append_c(rope->own, '\n');
	rope_share(rope, fence_of(layer->content));
	g_string_append_c(rope->own, '\n');
}

void layer_texts_append(Rope *rope, const Context *context)
{
	for (guint i = 0; i < context->layers->len; i++)
		append_layer(rope, context, i);
}
