#include "formats.h"

static char *no_head(G_GNUC_UNUSED const Context *context, G_GNUC_UNUSED const char *path)
{
	return g_strdup("");
}

static Rope *tokens_body(const Context *context, G_GNUC_UNUSED ReportCache *cache)
{
	Rope *rope = rope_new();
	g_string_printf(rope->own, "%zu\n", context_cost(context).total);
	return rope;
}

static const struct {
	char *(*head)(const Context *context, const char *path);
	Rope *(*body)(const Context *context, ReportCache *cache);
} formats[FORMAT_COUNT] = {
	[FORMAT_TEXT] = { context_text_head, context_text_body },
	[FORMAT_JSON] = { context_json_head, context_json_body },
	[FORMAT_TOKENS] = { no_head, tokens_body },
};

char *report_head(const Context *context, Format format, const char *path)
{
	return formats[format].head(context, path);
}

Rope *report_body(const Context *context, Format format, ReportCache *cache)
{
	return formats[format].body(context, cache);
}
