/*
 * The baseline file. It has a line for each layer, with its tokens and where it loads, rather than
 * a total for each path: so it is small, two branches that change different layers merge cleanly,
 * and a new source file is held to what it would have cost. A path whose cost is not that sum has a
 * line too.
 */
#include "ctxfs/query/baseline.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/inventory.h"

#include <string.h>

#define HEADER "# ctxfs baseline "
#define VERSION "1"

enum {
	FIELD_TYPE,
	FIELD_NAME,
	FIELD_TOKENS,
	FIELD_FOLDER,
	FIELD_PATTERNS
};

/* A layer that loads on access. */
typedef struct {
	const char *file;
	size_t tokens;
	const char *folder; /* with a slash at its end, or empty for the root */
	PatternList *paths; /* NULL if it loads for all of the folder */
} Share;

struct Baseline {
	GStringChunk *strings;
	size_t launch;
	GArray *shares;         /* those of one file are neighbours, as the lines are sorted */
	GHashTable *exceptions; /* path -> tokens */
	const char *tokenizer;
};

static void share_clear(void *data)
{
	g_clear_pointer(&((Share *)data)->paths, pattern_list_free);
}

void baseline_free(Baseline *baseline)
{
	g_array_unref(baseline->shares);
	g_hash_table_unref(baseline->exceptions);
	g_string_chunk_free(baseline->strings);
	g_free(baseline);
}

static bool share_covers(const Share *share, const char *path)
{
	size_t length = strlen(share->folder);
	if (strncmp(share->folder, path, length) != 0 || strcmp(share->file, path) == 0)
		return false;
	const Pattern *pattern =
		share->paths ? pattern_list_decide(share->paths, path + length) : NULL;
	return !share->paths || (pattern && !pattern->negated);
}

size_t baseline_cost(Baseline *baseline, const char *path)
{
	void *exception = NULL;
	if (g_hash_table_lookup_extended(baseline->exceptions, path, NULL, &exception))
		return GPOINTER_TO_SIZE(exception);
	size_t cost = baseline->launch;
	const char *counted = NULL;
	for (guint i = 0; i < baseline->shares->len; i++) {
		const Share *share = &g_array_index(baseline->shares, Share, i);
		if (share->file != counted && share_covers(share, path)) {
			cost += share->tokens;
			counted = share->file;
		}
	}
	return cost;
}

static const char *keep_field(Baseline *baseline, const char *field)
{
	size_t length = strlen(field);
	if (length < 2 || *field != '"')
		return g_string_chunk_insert_const(baseline->strings, field);
	g_autofree char *inside = g_strndup(field + 1, length - 2);
	g_autofree char *plain = g_strcompress(inside);
	return g_string_chunk_insert_const(baseline->strings, plain);
}

static PatternList *compile(Baseline *baseline, char **fields)
{
	g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
	for (; *fields; fields++) {
		g_autofree char *valid = g_utf8_make_valid(keep_field(baseline, *fields), -1);
		YamlValue item = { YAML_VALUE_STRING,
				   .text = g_string_chunk_insert(baseline->strings, valid) };
		g_ptr_array_add(items, g_memdup2(&item, sizeof(item)));
	}
	return pattern_list_new(&(YamlValue){ YAML_VALUE_LIST, .items = items }, NULL);
}

static void add_share(Baseline *baseline, char **fields, size_t tokens)
{
	const char *folder = keep_field(baseline, fields[FIELD_FOLDER]);
	Share share = { keep_field(baseline, fields[FIELD_NAME]), tokens,
			strcmp(folder, "./") == 0 ? "" : folder,
			compile(baseline, fields + FIELD_PATTERNS) };
	g_array_append_val(baseline->shares, share);
}

static bool parse_line(Baseline *baseline, const char *line)
{
	g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
	guint count = g_strv_length(fields);
	if (count == 2 && strcmp(fields[FIELD_TYPE], "tokenizer") == 0) {
		baseline->tokenizer = keep_field(baseline, fields[FIELD_NAME]);
		return true;
	}
	guint64 tokens = 0;
	if (count <= FIELD_TOKENS ||
	    !g_ascii_string_to_unsigned(fields[FIELD_TOKENS], 10, 0, G_MAXINT32, &tokens, NULL))
		return false;

	if (count == FIELD_FOLDER && strcmp(fields[FIELD_TYPE], "launch") == 0)
		baseline->launch += tokens;
	else if (count == FIELD_FOLDER && strcmp(fields[FIELD_TYPE], "path") == 0)
		g_hash_table_insert(baseline->exceptions,
				    (char *)keep_field(baseline, fields[FIELD_NAME]),
				    GSIZE_TO_POINTER(tokens));
	else if (count > FIELD_FOLDER && strcmp(fields[FIELD_TYPE], "access") == 0)
		add_share(baseline, fields, tokens);
	else
		return false;
	return true;
}

static char *next_line(Span *rest)
{
	Span line;
	if (!text_next_line(rest, &line))
		return NULL;
	return g_strndup(line.data, line.length - text_ends_with(line, "\r"));
}

static bool parse_lines(Baseline *baseline, Span text, GError **error)
{
	g_autofree char *header = next_line(&text);
	if (!header || !g_str_has_prefix(header, HEADER))
		return error_set(error, "it does not start with \"" HEADER VERSION "\"");
	if (strcmp(header, HEADER VERSION) != 0)
		return error_set(error, "its format is not version " VERSION
					", so it may need a newer ctxfs");
	for (int number = 2;; number++) {
		g_autofree char *line = next_line(&text);
		if (!line)
			return baseline->tokenizer ||
			       error_set(error, "its last line, the tokenizer, is missing");
		if (*line && *line != '#' && !parse_line(baseline, line))
			return error_set(error, "line %d is damaged", number);
	}
}

Baseline *baseline_parse(Span text, TokenFamily family, GError **error)
{
	g_autoptr(Baseline) baseline = g_new0(Baseline, 1);
	baseline->strings = g_string_chunk_new(4096);
	baseline->shares = g_array_new(FALSE, FALSE, sizeof(Share));
	g_array_set_clear_func(baseline->shares, share_clear);
	baseline->exceptions = g_hash_table_new(g_str_hash, g_str_equal);
	if (!parse_lines(baseline, text_skip_bom(text), error))
		return NULL;
	if (g_strcmp0(baseline->tokenizer, token_family_name(family)) != 0) {
		error_set(error, "it counts for %s, not %s", baseline->tokenizer,
			  token_family_name(family));
		return NULL;
	}
	return g_steal_pointer(&baseline);
}

bool baseline_may_replace(Span text)
{
	text = text_skip_bom(text);
	if (text_trim(text).length == 0)
		return true;
	g_autofree char *header = next_line(&text);
	return strcmp(header, HEADER VERSION) == 0;
}

typedef struct {
	GPtrArray *lines;
	Baseline *sums; /* what the layers' lines come to */
} Recording;

static void add_field(GString *line, const char *field)
{
	g_autofree char *quoted = display_quoted(field);
	g_string_append(g_string_append_c(line, '\t'), quoted);
}

static GString *line_new(const char *type, const char *name, size_t tokens)
{
	GString *line = g_string_new(type);
	add_field(line, name);
	g_string_append_printf(line, "\t%zu", tokens);
	return line;
}

static char *line_of_layer(const Context *launch, const Decision *layer)
{
	const LaunchOptions *options = launch->launch->options;
	GString *line = line_new(phase_name(layer->phase), display_relative(options, layer->file),
				 context_tokens_of(launch, layer));
	if (layer->phase == PHASE_LAUNCH)
		return g_string_free(line, FALSE);

	g_autofree char *owner = options->client->folder_of(decision_origin(layer)->spelled);
	g_autofree char *folder = g_strconcat(
		display_relative(options, layer->base ? layer->base : owner), "/", NULL);
	add_field(line, folder);
	g_autoptr(GPtrArray) patterns =
		layer->base ? document_written_patterns(layer->document) : NULL;
	for (guint i = 0; patterns && i < patterns->len; i++)
		add_field(line, patterns->pdata[i]);
	return g_string_free(line, FALSE);
}

/* Git merges changes to two lines only if another stands between them. */
static GString *join_lines(GPtrArray *lines)
{
	GString *text = g_string_new(HEADER VERSION "\n");
	paths_sort(lines);
	for (guint i = 0; i < lines->len; i++)
		if (i == 0 || strcmp(lines->pdata[i], lines->pdata[i - 1]) != 0)
			g_string_append_printf(text, "\n%s\n", (char *)lines->pdata[i]);
	return text;
}

static void note_exception(const char *path, const Context *context, void *data)
{
	Recording *recording = data;
	size_t cost = context_cost(context).total;
	if (cost != baseline_cost(recording->sums, path))
		g_ptr_array_add(recording->lines,
				g_string_free(line_new("path", path, cost), FALSE));
}

GString *baseline_record(const Survey *survey, GError **error)
{
	g_autoptr(Inventory) inventory = inventory_new(survey->resolver);
	if (!survey_run(survey, inventory_add, inventory, error))
		return NULL;
	TokenFamily family = inventory->launch->launch->model.family;
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(lines, g_strconcat("tokenizer\t", token_family_name(family), NULL));
	for (guint i = 0; i < inventory->decisions->len; i++) {
		const Decision *decision = inventory->decisions->pdata[i];
		if (decision_is_layer(decision))
			g_ptr_array_add(lines, line_of_layer(inventory->launch, decision));
	}

	g_autoptr(GString) layers = join_lines(lines);
	g_autoptr(Baseline) sums =
		baseline_parse((Span){ layers->str, layers->len }, family, error);
	if (!sums || !survey_run(survey, note_exception, &(Recording){ lines, sums }, error))
		return NULL;
	return join_lines(lines);
}
