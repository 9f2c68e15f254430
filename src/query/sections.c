#include "ctxfs/query/sections.h"

#include "ctxfs/engine/privacy.h"
#include "ctxfs/syntax/credential.h"
#include "ctxfs/syntax/headings.h"

static void section_clear(void *data)
{
	g_free(((Section *)data)->heading);
}

static GArray *sections_new(void)
{
	GArray *sections = g_array_new(FALSE, FALSE, sizeof(Section));
	g_array_set_clear_func(sections, section_clear);
	return sections;
}

/*
 * Counts add up across the start of a line, except where normalising joins characters across it.
 * The largest section takes that difference, so that the sum is always `total`.
 */
static void settle(GArray *sections, size_t total)
{
	Section *largest = &g_array_index(sections, Section, 0);
	size_t sum = 0;
	for (guint i = 0; i < sections->len; i++) {
		Section *section = &g_array_index(sections, Section, i);
		sum += section->tokens;
		largest = section->tokens > largest->tokens ? section : largest;
	}
	for (Section *next = largest; sum > total; next = &g_array_index(sections, Section, 0)) {
		while (next->tokens == 0)
			next++;
		size_t excess = MIN(sum - total, next->tokens);
		next->tokens -= excess;
		sum -= excess;
	}
	largest->tokens += total - sum;
}

static void add_section(GArray *sections, TokenFamily family, Section section, const char *start,
			const char *end)
{
	section.tokens = tokens_count(family, start, end - start);
	g_array_append_val(sections, section);
}

/* Cuts `text` at `headings`, which may be NULL. The lines count from `first_line` on. */
static GArray *cut(TokenFamily family, Span text, const GArray *headings, int first_line)
{
	GArray *sections = sections_new();
	Section open = { .line = 1 };
	const char *start = text.data;
	for (guint i = 0; headings && i < headings->len; i++) {
		const Heading *heading = &g_array_index(headings, Heading, i);
		/* White space before the first heading is not worth a section. */
		if (i > 0 || text_trim((Span){ start, heading->start - start }).length) {
			add_section(sections, family, open, start, heading->start);
			start = heading->start;
		}
		open = (Section){ first_line + (int)heading->lines_before,
				  credential_mask(text_of(heading->title)), heading->level, 0 };
	}
	add_section(sections, family, open, start, text.data + text.length);
	return sections;
}

/* The line on which the layer's body starts. Some clients send the front matter too. */
static int find_body_line(const Decision *layer)
{
	const Document *document = layer->document;
	bool has_front_matter =
		document && !document->markdown &&
		text_starts_with(text_skip_bom(content_span(layer->content)), "---");
	return has_front_matter ? document->front_matter->body_line : 1;
}

/* Adds a Section without tokens for each heading of `file`: at its own line, or else at `line`. */
static void add_written_headings(GArray *written, const Decision *file, int line)
{
	const FrontMatter *front_matter = file->document->front_matter;
	Span body = text_skip(text_span(file->document->text), front_matter->body_offset);
	g_autoptr(GArray) headings = headings_find(body, NULL);
	for (guint i = 0; headings && i < headings->len; i++) {
		const Heading *heading = &g_array_index(headings, Heading, i);
		Section section = {
			.line = line ? line : front_matter->body_line + (int)heading->lines_before,
			.heading = credential_mask(text_of(heading->title)),
		};
		g_array_append_val(written, section);
	}
}

/* The line of the layer's own file that brings in `part`, directly or through other imports. */
static int find_import_line(const Decision *part)
{
	while (part->importer->importer)
		part = part->importer;
	return part->mention->line;
}

static int by_line(const void *a, const void *b)
{
	return ((const Section *)a)->line - ((const Section *)b)->line;
}

/*
 * Inlined text moves the lines after it, so each heading is looked up by its title. One of an
 * inlined file gets the line of its import. One that is not found gets that of the section before.
 */
static void place_among_imports(GArray *sections, const Decision *layer)
{
	g_autoptr(GArray) written = sections_new();
	add_written_headings(written, layer, 0);
	for (guint i = 0; i < layer->inlined->len; i++) {
		const Decision *part = layer->inlined->pdata[i];
		add_written_headings(written, part, find_import_line(part));
	}
	g_array_sort(written, by_line);
	g_autoptr(GHashTable) by_title =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
	for (guint i = 0; i < written->len; i++) {
		Section *place = &g_array_index(written, Section, i);
		if (!g_hash_table_contains(by_title, place->heading))
			g_hash_table_insert(by_title, place->heading, g_queue_new());
		g_queue_push_tail(g_hash_table_lookup(by_title, place->heading), place);
	}

	int line = 1;
	for (guint i = 0; i < sections->len; i++) {
		Section *section = &g_array_index(sections, Section, i);
		GQueue *places =
			section->heading ? g_hash_table_lookup(by_title, section->heading) : NULL;
		const Section *place = NULL;
		while (places && (place = g_queue_pop_head(places)) && place->line < line)
			continue;
		section->line = line = place ? place->line : line;
	}
}

GArray *sections_of_layer(const Context *context, const Decision *layer, GError **problem)
{
	Span text = content_span(layer->content);
	Span body = text, line;
	int body_line = find_body_line(layer);
	for (int number = 1; number < body_line; number++)
		text_next_line(&body, &line);
	bool is_withheld = privacy_withholds_text(context->launch->options, layer);
	g_autoptr(GArray) headings = is_withheld ? NULL : headings_find(body, problem);
	GArray *sections = cut(context->launch->model.family, text, headings, body_line);
	settle(sections, context_tokens_of(context, layer));
	if (layer->inlined && !is_withheld) {
		place_among_imports(sections, layer);
		return sections;
	}

	g_autoptr(GArray) lines = document_lines(layer->document, layer->content);
	guint first = 0; /* the text starts at its first line that is not blank */
	while (first + 1 < lines->len &&
	       text_trim(g_array_index(lines, DocumentLine, first).text).length == 0)
		first++;
	for (guint i = 0; !is_withheld && lines->len && i < sections->len; i++) {
		Section *section = &g_array_index(sections, Section, i);
		guint index = section->heading ? (guint)section->line - 1 : first;
		section->line = g_array_index(lines, DocumentLine, index).number;
	}
	return sections;
}

GArray *sections_of_file(TokenFamily family, Span bytes, GError **problem)
{
	g_autoptr(GBytes) raw = g_bytes_new_static(bytes.data, bytes.length);
	g_autoptr(GBytes) decoded = text_decode(raw);
	Span text = text_span(decoded);
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text);
	g_autoptr(GArray) headings =
		headings_find(text_skip(text, front_matter->body_offset), problem);
	GArray *sections = cut(family, text, headings, front_matter->body_line);
	settle(sections, tokens_count(family, bytes.data, bytes.length));
	return sections;
}
