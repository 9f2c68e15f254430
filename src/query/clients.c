#include "ctxfs/query/clients.h"

#include "ctxfs/engine/client.h"
#include "trim/paragraphs.h"

#include <string.h>

#define SAME_TEXT_PERCENT 90 /* copies for two clients often differ in a name or a link */

typedef struct {
	LaunchOptions options; /* borrows its strings */
	Source *own_source;    /* or NULL */
	Resolver *resolver;
} ClientLaunch;

/* A row while it is compared. */
typedef struct {
	ClientRow row;    /* first, so that each is a pointer to the other */
	Paragraphs *text; /* NULL for a layer that is no file */
} Row;

static void client_launch_free(void *data)
{
	ClientLaunch *launch = data;
	resolver_free(launch->resolver);
	g_clear_pointer(&launch->own_source, source_free);
	g_free(launch);
}

static ClientLaunch *add_launch(ClientComparison *comparison, Source *source, LaunchOptions options)
{
	ClientLaunch *launch = g_new0(ClientLaunch, 1);
	launch->options = options;
	launch->resolver = resolver_new(source, &launch->options);
	g_ptr_array_add(comparison->launches, launch);
	return launch;
}

/* For a client that would not start for this user: fills its column as with --project-only. */
static void fall_back(ClientComparison *comparison, ClientColumn *column, const char *path,
		      SourceType type)
{
	LaunchOptions options = *column->context->launch->options;
	g_autoptr(Source) source = source_new();
	options.project_only = true;
	if (!source_confine(source, options.repository, options.client->is_personal, NULL))
		return;
	ClientLaunch *launch = add_launch(comparison, source, options);
	launch->own_source = g_steal_pointer(&source);
	const Context *context = resolver_resolve_known(launch->resolver, path, type);
	if (context->launch->failure)
		return;
	column->failure = column->context->launch->failure;
	column->context = context;
}

static void add_columns(ClientComparison *comparison, Source *source, const LaunchOptions *options,
			const char *path, SourceType type)
{
	for (const Client *const *client = options->clients; *client; client++) {
		g_assert(comparison->count < MAX_CLIENTS);
		LaunchOptions own = launch_options_for_client(options, *client);
		if (comparison->count > 0) /* one tokenizer for all */
			own.model = (char *)token_family_name(
				comparison->columns[0].context->launch->model.family);
		ClientColumn *column = &comparison->columns[comparison->count++];
		column->context = resolver_resolve_known(
			add_launch(comparison, source, own)->resolver, path, type);
		if (column->context->launch->failure && !own.project_only)
			fall_back(comparison, column, path, type);
	}
}

static void add_cell(ClientComparison *comparison, GHashTable *by_file, guint column,
		     const Decision *decision, size_t tokens)
{
	const char *file = decision->real ? decision->real : decision->file;
	Row *row = g_hash_table_lookup(by_file, file);
	if (!row) {
		row = g_new0(Row, 1);
		row->row.decision = decision;
		row->text = decision->document ? paragraphs_new(decision->document) : NULL;
		g_hash_table_insert(by_file, (char *)file, row);
		g_ptr_array_add(comparison->rows, row);
	}
	ClientCell *cell = &row->row.cells[column];
	cell->tokens += tokens;
	cell->copies++;
	cell->is_cut |= decision->cut;
	row->row.tokens = MAX(row->row.tokens, tokens);
}

/* The cells of a layer and of the files that are inlined in it add up to the layer's tokens. */
static void add_cells(ClientComparison *comparison, GHashTable *by_file, guint column)
{
	const Context *context = comparison->columns[column].context;
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		size_t left = context_tokens_of(context, layer);
		for (guint j = 0; layer->inlined && j < layer->inlined->len; j++) {
			const Decision *part = layer->inlined->pdata[j];
			Content *own = decision_written(part);
			size_t tokens =
				own ? MIN(left, content_tokens(own, context->launch->model.family))
				    : 0;
			add_cell(comparison, by_file, column, part, tokens);
			left -= tokens;
		}
		add_cell(comparison, by_file, column, layer, left);
	}
}

/* Whether `sentences` has nearly all that `row` says. */
static bool holds(GHashTable *sentences, const Row *row)
{
	size_t bytes = 0, held = 0;
	for (guint i = 0; i < row->text->sentences->len; i++) {
		const char *sentence = row->text->sentences->pdata[i];
		bytes += strlen(sentence);
		held += g_hash_table_contains(sentences, sentence) ? strlen(sentence) : 0;
	}
	return 100 * held >= SAME_TEXT_PERCENT * bytes;
}

static void hold(GHashTable *sentences, const Row *row)
{
	for (guint i = 0; i < row->text->sentences->len; i++)
		g_hash_table_add(sentences, row->text->sentences->pdata[i]);
}

/* An index, or a file that only imports others, says nothing of its own. */
static bool says_something(const Row *row)
{
	return row->text && row->text->paragraphs->len > 0;
}

static void find_repeats(ClientColumn *column, guint index, const GPtrArray *rows,
			 GHashTable *sentences)
{
	column->repeats = g_ptr_array_new();
	for (guint i = 0; i < rows->len; i++) {
		Row *row = rows->pdata[i];
		ClientCell cell = row->row.cells[index];
		if (cell.copies == 0 || !says_something(row))
			continue;
		guint repeats = cell.copies - !holds(sentences, row);
		hold(sentences, row);
		if (repeats > 0)
			g_ptr_array_add(column->repeats, row);
		column->repeated_tokens += cell.tokens * repeats / cell.copies;
	}
}

/* `sentences` are those that the client gets. Of two copies that it lacks, only one counts. */
static void find_lacks(ClientColumn *column, guint index, const GPtrArray *rows,
		       GHashTable *sentences)
{
	column->lacks = g_ptr_array_new();
	for (guint i = 0; i < rows->len; i++) {
		Row *row = rows->pdata[i];
		ClientCell cell = row->row.cells[index];
		if (!says_something(row) || (!cell.is_cut && holds(sentences, row)))
			continue;
		hold(sentences, row);
		g_ptr_array_add(column->lacks, row);
		column->lacking_tokens += row->row.tokens - MIN(row->row.tokens, cell.tokens);
	}
}

static int largest_first(const void *a, const void *b)
{
	const ClientRow *one = *(ClientRow *const *)a;
	const ClientRow *other = *(ClientRow *const *)b;
	return (one->tokens < other->tokens) - (one->tokens > other->tokens);
}

static void row_free(void *data)
{
	Row *row = data;
	g_clear_pointer(&row->text, paragraphs_free);
	g_free(row);
}

ClientComparison *client_comparison_new(Source *source, const LaunchOptions *options,
					const char *path, SourceType type)
{
	ClientComparison *comparison = g_new0(ClientComparison, 1);
	comparison->launches = g_ptr_array_new_with_free_func(client_launch_free);
	comparison->rows = g_ptr_array_new_with_free_func(row_free);
	add_columns(comparison, source, options, path, type);

	g_autoptr(GHashTable) by_file = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < comparison->count; i++)
		add_cells(comparison, by_file, i);
	g_ptr_array_sort(comparison->rows, largest_first);
	for (guint i = 0; i < comparison->count; i++) {
		g_autoptr(GHashTable) sentences = g_hash_table_new(g_str_hash, g_str_equal);
		find_repeats(&comparison->columns[i], i, comparison->rows, sentences);
		find_lacks(&comparison->columns[i], i, comparison->rows, sentences);
	}
	return comparison;
}

void client_comparison_free(ClientComparison *comparison)
{
	for (guint i = 0; i < comparison->count; i++) {
		g_ptr_array_unref(comparison->columns[i].lacks);
		g_ptr_array_unref(comparison->columns[i].repeats);
	}
	g_ptr_array_unref(comparison->rows);
	g_ptr_array_unref(comparison->launches);
	g_free(comparison);
}
