#include "index.h"

#include "ctxfs/engine/privacy.h"
#include "names.h"

Index index_begin(void)
{
	return (Index){ .rows = g_string_new(NULL) };
}

void index_clear(Index *index)
{
	g_string_free(index->rows, TRUE);
}

static void append_cell(GString *rows, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	for (const char *at = valid; *at; at++) {
		if (*at == '\\' || *at == '|')
			g_string_append_c(rows, '\\');
		g_string_append_c(rows, *at == '\n' ? ' ' : *at);
	}
}

static void add_row(Index *index, const char *scope, const char *name, const char *description)
{
	append_cell(g_string_append(index->rows, "| "), scope);
	append_cell(g_string_append(index->rows, " | '"), name);
	append_cell(g_string_append(index->rows, "' | "), description);
	g_string_append(index->rows, " |\n");
}

void index_add_rule(Index *index, const LaunchOptions *options, const Decision *rule,
		    const char *name)
{
	const PatternList *paths = rule->document->paths;
	g_autoptr(GString) patterns = g_string_new(NULL);
	for (size_t i = 0; i < pattern_list_length(paths); i++)
		g_string_append_printf(patterns, "%s%s", i ? ", " : "",
				       pattern_list_get(paths, i)->written);
	const char *written = yaml_value_string(document_field(rule->document, "description"));
	Span trimmed = text_trim(text_of(written ? written : ""));
	g_autofree char *description = g_strndup(trimmed.data, trimmed.length);
	add_row(index, patterns->str, name, description);
	if (privacy_is_strict(privacy_of(options, rule)))
		index->secret = rule;
}

void index_add_folder(Index *index, const char *folder)
{
	g_autofree char *scope = g_strconcat(folder, "/", NULL);
	g_autofree char *name = g_strconcat(scope, AGENTS_MD, NULL);
	g_autofree char *description = g_strconcat("Agent instructions for ", scope, "**/*", NULL);
	add_row(index, scope, name, description);
}

void index_send(const Index *index, Collector *collector, const char *subject)
{
	if (index->rows->len == 0)
		return;
	Decision *layer = collector_propose(collector, SCOPE_PROJECT, KIND_INDEX, INDEX_NAME);
	if (!layer)
		return;
	layer->content = content_new((Span){ index->rows->str, index->rows->len });
	layer->cause.text = subject;
	layer->quoted = index->secret;
}
