#include "ctxfs/engine/extras.h"

#include "ctxfs/engine/privacy.h"

#include <string.h>

static void extra_clear(void *data)
{
	Extra *extra = data;
	g_free(extra->name);
	content_unref(extra->content);
}

Extras *extras_new(void)
{
	Extras *extras = g_array_new(FALSE, FALSE, sizeof(Extra));
	g_array_set_clear_func(extras, extra_clear);
	return extras;
}

void extras_add(Extras *extras, const Decision *decision, const char *name, Content *content)
{
	Extra extra = { decision, g_strdup(name), .content = content };
	if (text_trim(content_span(content)).length > 0)
		g_array_append_val(extras, extra);
	else
		extra_clear(&extra);
}

void extras_find_withheld(const Extras *extras, const LaunchOptions *options, GPtrArray *withheld)
{
	for (guint i = 0; i < extras->len; i++) {
		const Decision *decision = g_array_index(extras, Extra, i).decision;
		if (privacy_withholds_text(options, decision))
			g_ptr_array_add(withheld, (void *)decision);
	}
}

size_t extras_tokens(const Extras *extras, TokenFamily family)
{
	size_t tokens = 0;
	for (guint i = 0; i < extras->len; i++)
		tokens += content_tokens(g_array_index(extras, Extra, i).content, family);
	return tokens;
}

bool extra_is_name_only(const Extra *extra)
{
	Span line = content_span(extra->content);
	const char *name = *extra->name ? text_find(line, extra->name) : NULL;
	return name && !text_find(text_skip(line, name - line.data + strlen(extra->name)), ": ");
}

const Extra *extras_find(const Extras *extras, const Decision *decision)
{
	for (guint i = 0; i < extras->len; i++)
		if (g_array_index(extras, Extra, i).decision == decision)
			return &g_array_index(extras, Extra, i);
	return NULL;
}
