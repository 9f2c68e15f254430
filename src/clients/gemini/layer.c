#include "layer.h"

#include "ctxfs/base/path.h"
#include "imports.h"
#include "mentions.h"
#include "names.h"

static Kind kind_of(Scope scope, const char *path)
{
	if (scope == SCOPE_MEMORY)
		return KIND_MEMORY;
	if (g_str_equal(path_name(path), "AGENTS.md"))
		return KIND_AGENTS_MD;
	return g_str_equal(path_name(path), "CLAUDE.md") ? KIND_CLAUDE_MD : KIND_INSTRUCTIONS;
}

static bool is_named_by_repository(const GeminiSettings *settings, Scope scope, const char *path)
{
	if (scope == SCOPE_PLUGIN)
		return false;
	return (settings->repository_names && !g_str_equal(path_name(path), GEMINI_MD)) ||
	       (settings->repository_includes && scope == SCOPE_PROJECT);
}

/* The user's files join the client's own prompt, which never has two empty lines in a row. */
static void squeeze_empty_lines(Decision *layer)
{
	Span rest = content_span(layer->content);
	if (!text_find(rest, "\n\n\n"))
		return;
	g_autoptr(GString) text = g_string_new(NULL);
	for (; rest.length; rest = text_skip(rest, 1))
		if (!text_starts_with(rest, "\n\n\n"))
			g_string_append_c(text, *rest.data);
	content_unref(layer->content);
	layer->content = content_new((Span){ text->str, text->len });
}

Decision *gemini_layer_load(Collector *collector, const GeminiSettings *settings, Scope scope,
			    const char *path, const Decision *twin)
{
	Kind kind = kind_of(scope, path);
	if (!collector_has_name(collector, scope, kind, path))
		return NULL;
	const SourceFile *found = source_find(collector->source, path);
	Decision *layer = collector_propose(collector, scope, kind, path);
	if (!layer)
		return NULL;
	layer->is_named_by_repository = is_named_by_repository(settings, scope, path);
	if (twin) {
		layer->code = DECISION_VISITED;
		layer->twin = twin;
		layer->real = twin->real;
	} else if (collector_read_with(collector, layer, found, gemini_document_reader())) {
		gemini_imports_expand(collector, settings, layer);
	}
	if (layer->content && (scope == SCOPE_USER || scope == SCOPE_MEMORY))
		squeeze_empty_lines(layer);
	return layer;
}
