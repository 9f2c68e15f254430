#include "ctxfs/query/hunks.h"

#include "ctxfs/base/word_list.h"
#include "ctxfs/syntax/credential.h"
#include "ctxfs/syntax/front_matter.h"
#include "ctxfs/syntax/json.h"

#include <string.h>

#define PRIVATE_KEYS "env headers"

static size_t start_of_line(Span text, size_t at)
{
	while (at > 0 && text.data[at - 1] != '\n')
		at--;
	return at;
}

static size_t end_of_line(Span text, size_t at)
{
	const char *end = memchr(text.data + at, '\n', text.length - at);
	return end ? (size_t)(end + 1 - text.data) : text.length;
}

/* `git apply` wants a line on each side. More would only show more. */
static Splice widen(Span text, Splice splice)
{
	size_t start = start_of_line(text, splice.old_start);
	start = start ? start_of_line(text, start - 1) : 0;
	size_t end = end_of_line(text, end_of_line(text, splice.old_end));
	return (Splice){ start, end, splice.new_start - (splice.old_start - start),
			 splice.new_end + (end - splice.old_end) };
}

GArray *hunks_of(const FileChange *change)
{
	GArray *hunks = g_array_new(FALSE, FALSE, sizeof(Splice));
	for (guint i = 0; i < change->splices->len; i++) {
		Splice hunk =
			widen(text_span(change->before), g_array_index(change->splices, Splice, i));
		Splice *last = hunks->len ? &g_array_index(hunks, Splice, hunks->len - 1) : NULL;
		if (last && hunk.old_start <= last->old_end) {
			last->old_end = hunk.old_end;
			last->new_end = hunk.new_end;
		} else {
			g_array_append_val(hunks, hunk);
		}
	}
	return hunks;
}

static bool overlap(TextRange one, TextRange other)
{
	return one.start < other.end && other.start < one.end;
}

/* Of a key that is written twice the parser keeps only the last. The first lies between values. */
static bool gap_has_private_key(Span text, TextRange gap)
{
	static const char *const spellings[] = { "\"env\"", "\"headers\"", "env:", "headers:" };
	for (size_t i = 0; gap.start < gap.end && i < G_N_ELEMENTS(spellings); i++)
		if (text_find((Span){ text.data + gap.start, gap.end - gap.start }, spellings[i]))
			return true;
	return false;
}

static bool shows_private_value(Span text, const JsonDocument *document, const cJSON *value,
				TextRange shown)
{
	bool is_private = value->string && word_list_has(PRIVATE_KEYS, value->string);
	TextRange gap = json_range_of(document, value);
	const cJSON *child = NULL;
	cJSON_ArrayForEach (child, value) {
		TextRange range = json_range_of(document, child);
		gap.end = range.start;
		if (!is_private && overlap(gap, shown) && gap_has_private_key(text, gap))
			return true;
		if (is_private ? overlap(range, shown)
			       : shows_private_value(text, document, child, shown))
			return true;
		gap.start = range.end;
	}
	return false;
}

static bool shows_binding_finding(const FileChange *change, const Splice *hunk,
				  const GPtrArray *findings)
{
	Span text = text_span(change->before);
	int first = text_line_at(text, text.data + hunk->old_start);
	int last = text_line_at(text, text.data + MAX(hunk->old_end, 1) - 1);
	for (guint i = 0; i < findings->len; i++) {
		const Finding *finding = findings->pdata[i];
		if (finding_code_describe(finding->code)->force == BINDING &&
		    finding->line >= first && finding->line <= last &&
		    strcmp(finding->file, change->file) == 0)
			return true;
	}
	return false;
}

/* The file's values, as JSON or as front matter; or NULL. */
static JsonDocument *parse_values(GBytes *text)
{
	JsonDocument *document = json_document_parse(text, NULL, NULL);
	g_autoptr(FrontMatter) front_matter = document ? NULL : front_matter_parse(text_span(text));
	return front_matter && front_matter->root ? json_document_from_yaml(front_matter->root)
						  : document;
}

/* Whether `hunks` show a secret of `bytes`, which is the file before them or else after them. */
static bool side_shows_secret(GBytes *bytes, const GArray *hunks, bool is_after)
{
	Span text = text_span(bytes);
	g_autoptr(JsonDocument) values = parse_values(bytes);
	g_autofree char *masked = credential_mask(text);
	for (guint i = 0; i < hunks->len; i++) {
		const Splice *hunk = &g_array_index(hunks, Splice, i);
		TextRange shown = { .start = is_after ? hunk->new_start : hunk->old_start,
				    .end = is_after ? hunk->new_end : hunk->old_end };
		if (memcmp(text.data + shown.start, masked + shown.start,
			   shown.end - shown.start) != 0 ||
		    (values && shows_private_value(text, values, values->root, shown)))
			return true;
	}
	return false;
}

bool hunks_show_secret(const FileChange *change, const GPtrArray *findings)
{
	g_autoptr(GArray) hunks = hunks_of(change);
	for (guint i = 0; i < hunks->len; i++)
		if (shows_binding_finding(change, &g_array_index(hunks, Splice, i), findings))
			return true;
	/* Front matter that is broken or misplaced has values only after its fix. */
	return side_shows_secret(change->before, hunks, false) ||
	       side_shows_secret(change->after, hunks, true);
}
