/*
 * The baseline file. It has a line for each layer, with its tokens and where it loads, rather than
 * a total for each path: so it is small, two branches that change different layers merge cleanly,
 * and a new source file is held to what it would have cost. A path whose cost is not that sum has a
 * line too.
 */
#include "ctxfs/query/baseline.h"

#include "baseline_index.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/inventory.h"
#include "ctxfs/query/layer_set.h"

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

struct Baseline {
	GStringChunk *strings;
	GHashTable *layers[2]; /* by Phase: file -> BaselineLayer */
	GPtrArray *at_launch;  /* of BaselineLayer */
	size_t launch;
	BaselineIndex *index;
	GHashTable *exceptions; /* path -> tokens */
	const char *tokenizer;
	const char *client;   /* NULL for the default */
	const Client *reader; /* in whose dialect the patterns are read */

	GHashTable *entries; /* the set of those that have been asked for */
	GPtrArray *found;    /* the layers of the entry in the making */
};

static guint entry_hash(const void *data)
{
	const BaselineEntry *entry = data;
	guint hash = (guint)entry->tokens;
	for (guint i = 0; i < entry->layers->len; i++)
		hash = hash * 1000003 + g_direct_hash(entry->layers->pdata[i]);
	return hash;
}

static gboolean entry_equal(const void *a, const void *b)
{
	const BaselineEntry *one = a;
	const BaselineEntry *other = b;
	guint count = one->layers->len;
	return one->tokens == other->tokens && count == other->layers->len &&
	       (count == 0 ||
		memcmp(one->layers->pdata, other->layers->pdata, count * sizeof(void *)) == 0);
}

static void entry_free(void *data)
{
	g_ptr_array_unref(((BaselineEntry *)data)->layers);
	g_free(data);
}

static Baseline *baseline_new(void)
{
	Baseline *baseline = g_new(Baseline, 1);
	*baseline = (Baseline){
		.strings = g_string_chunk_new(4096),
		.layers = { g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
			    g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free) },
		.at_launch = g_ptr_array_new(),
		.index = baseline_index_new(),
		.exceptions = g_hash_table_new(g_str_hash, g_str_equal),
		.entries = g_hash_table_new_full(entry_hash, entry_equal, entry_free, NULL),
		.found = g_ptr_array_new(),
	};
	return baseline;
}

void baseline_free(Baseline *baseline)
{
	g_ptr_array_unref(baseline->found);
	g_hash_table_unref(baseline->entries);
	g_hash_table_unref(baseline->exceptions);
	baseline_index_free(baseline->index);
	g_ptr_array_unref(baseline->at_launch);
	g_hash_table_unref(baseline->layers[PHASE_LAUNCH]);
	g_hash_table_unref(baseline->layers[PHASE_ACCESS]);
	g_string_chunk_free(baseline->strings);
	g_free(baseline);
}

const BaselineEntry *baseline_find(Baseline *baseline, const char *path)
{
	BaselineEntry wanted = { baseline->found, .sum = baseline->launch };
	g_ptr_array_set_size(wanted.layers, 0);
	baseline_index_find(baseline->index, path, wanted.layers);
	for (guint i = 0; i < wanted.layers->len; i++)
		wanted.sum += ((const BaselineLayer *)wanted.layers->pdata[i])->tokens;
	void *own = NULL;
	bool has_own = g_hash_table_size(baseline->exceptions) > 0 &&
		       g_hash_table_lookup_extended(baseline->exceptions, path, NULL, &own);
	wanted.tokens = has_own ? GPOINTER_TO_SIZE(own) : wanted.sum;

	BaselineEntry *entry = g_hash_table_lookup(baseline->entries, &wanted);
	if (!entry) {
		wanted.layers = g_ptr_array_copy(wanted.layers, NULL, NULL);
		entry = g_memdup2(&wanted, sizeof(wanted));
		g_hash_table_add(baseline->entries, entry);
	}
	return entry;
}

const GPtrArray *baseline_launch(const Baseline *baseline)
{
	return baseline->at_launch;
}

const BaselineLayer *baseline_layer(const Baseline *baseline, const char *file)
{
	const BaselineLayer *layer = g_hash_table_lookup(baseline->layers[PHASE_LAUNCH], file);
	return layer ? layer : g_hash_table_lookup(baseline->layers[PHASE_ACCESS], file);
}

static const char *keep_field(Baseline *baseline, const char *field)
{
	size_t length = strlen(field);
	if (length < 2 || *field != '"')
		return g_string_chunk_insert(baseline->strings, field);
	g_autofree char *inside = g_strndup(field + 1, length - 2);
	g_autofree char *plain = g_strcompress(inside);
	return g_string_chunk_insert(baseline->strings, plain);
}

static PatternList *compile(Baseline *baseline, char **fields)
{
	if (!*fields || !baseline->reader->compile_patterns)
		return NULL;
	g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
	for (; *fields; fields++) {
		g_autofree char *valid = g_utf8_make_valid(keep_field(baseline, *fields), -1);
		YamlValue item = { YAML_VALUE_STRING,
				   .text = g_string_chunk_insert(baseline->strings, valid) };
		g_ptr_array_add(items, g_memdup2(&item, sizeof(item)));
	}
	return baseline->reader->compile_patterns(&(YamlValue){ YAML_VALUE_LIST, .items = items },
						  NULL);
}

static void add_layer(Baseline *baseline, Phase phase, char **fields, size_t tokens)
{
	const char *file = keep_field(baseline, fields[FIELD_NAME]);
	BaselineLayer *layer = g_hash_table_lookup(baseline->layers[phase], file);
	if (!layer) {
		layer = g_memdup2(&(BaselineLayer){ file, tokens, phase, 0 }, sizeof(*layer));
		g_hash_table_insert(baseline->layers[phase], (char *)file, layer);
	}
	layer->lines++;
	if (phase == PHASE_ACCESS) {
		const char *folder = keep_field(baseline, fields[FIELD_FOLDER]);
		baseline_index_add(baseline->index, layer, strcmp(folder, "./") == 0 ? "" : folder,
				   compile(baseline, fields + FIELD_PATTERNS));
		return;
	}
	baseline->launch += tokens;
	if (layer->lines == 1)
		g_ptr_array_add(baseline->at_launch, layer);
}

static bool parse_line(Baseline *baseline, const char *line)
{
	g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
	guint count = g_strv_length(fields);
	if (count == 2 && strcmp(fields[FIELD_TYPE], "tokenizer") == 0) {
		baseline->tokenizer = keep_field(baseline, fields[FIELD_NAME]);
		return true;
	}
	if (count == 2 && strcmp(fields[FIELD_TYPE], "client") == 0) {
		baseline->client = keep_field(baseline, fields[FIELD_NAME]);
		return true;
	}
	guint64 tokens = 0;
	if (count <= FIELD_TOKENS ||
	    !g_ascii_string_to_unsigned(fields[FIELD_TOKENS], 10, 0, G_MAXINT32, &tokens, NULL))
		return false;

	if (count == FIELD_FOLDER && strcmp(fields[FIELD_TYPE], "launch") == 0)
		add_layer(baseline, PHASE_LAUNCH, fields, tokens);
	else if (count == FIELD_FOLDER && strcmp(fields[FIELD_TYPE], "path") == 0)
		g_hash_table_insert(baseline->exceptions,
				    (char *)keep_field(baseline, fields[FIELD_NAME]),
				    GSIZE_TO_POINTER(tokens));
	else if (count > FIELD_FOLDER && strcmp(fields[FIELD_TYPE], "access") == 0)
		add_layer(baseline, PHASE_ACCESS, fields, tokens);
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

Baseline *baseline_parse(Span text, const Launch *launch, GError **error)
{
	const LaunchOptions *options = launch->options;
	TokenFamily family = launch->model.family;
	g_autoptr(Baseline) baseline = baseline_new();
	baseline->reader = options->client;
	if (!parse_lines(baseline, text_skip_bom(text), error))
		return NULL;
	const char *client = baseline->client ? baseline->client : options->clients[0]->name;
	if (strcmp(client, options->client->name) != 0) {
		error_set(error, "it is for --client %s, not %s", client, options->client->name);
		return NULL;
	}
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

	g_autofree char *owner = layer_folder(options, layer);
	g_autofree char *folder = g_strconcat(display_relative(options, owner), "/", NULL);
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
	if (cost != baseline_find(recording->sums, path)->tokens)
		g_ptr_array_add(recording->lines,
				g_string_free(line_new("path", path, cost), FALSE));
}

GString *baseline_record(const Survey *survey, GError **error)
{
	g_autoptr(Inventory) inventory = inventory_new(survey->resolver);
	if (!survey_run(survey, inventory_add, inventory, error))
		return NULL;
	const Launch *launch = inventory->launch->launch;
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(lines,
			g_strconcat("tokenizer\t", token_family_name(launch->model.family), NULL));
	if (launch->options->client != launch->options->clients[0])
		g_ptr_array_add(lines,
				g_strconcat("client\t", launch->options->client->name, NULL));
	for (guint i = 0; i < inventory->decisions->len; i++) {
		const Decision *decision = inventory->decisions->pdata[i];
		if (decision_is_layer(decision))
			g_ptr_array_add(lines, line_of_layer(inventory->launch, decision));
	}

	g_autoptr(GString) layers = join_lines(lines);
	g_autoptr(Baseline) sums =
		baseline_parse((Span){ layers->str, layers->len }, launch, error);
	if (!sums || !survey_run(survey, note_exception, &(Recording){ lines, sums }, error))
		return NULL;
	return join_lines(lines);
}
