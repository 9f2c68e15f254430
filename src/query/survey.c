#include "ctxfs/survey.h"

#include <string.h>

const Context *survey_resolve(const Survey *survey, const RepoFile *file, GString *scratch)
{
	const char *repository = survey->options->repository;
	g_string_assign(scratch, repository[1] ? repository : "");
	g_string_append(g_string_append_c(scratch, '/'), file->path);
	g_atomic_int_inc(survey->paths_done);
	SourceType end = file->type;
	if (end == SOURCE_LINK)
		end = source_find_any(resolver_source(survey->resolver), scratch->str)->type;
	return end == SOURCE_FILE
		       ? resolver_resolve_known(survey->resolver, scratch->str, file->type)
		       : NULL;
}

bool survey_run(const Survey *survey, SurveyVisitor visit, void *data, GError **error)
{
	FileList *files =
		source_files(resolver_source(survey->resolver), survey->options->repository, error);
	if (!files)
		return false;
	g_autoptr(GString) scratch = g_string_new(NULL);
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files, i)); i++) {
		const Context *context = survey_resolve(survey, file, scratch);
		if (context)
			visit(file->path, context, data);
	}
	return file_list_complete(files, error);
}

/* The strings of one launch are interned, so their addresses tell them apart. */
static guint decision_hash(const void *data)
{
	return g_direct_hash(((const Decision *)data)->spelled);
}

static gboolean decision_equal(const void *a, const void *b)
{
	const Decision *one = a;
	const Decision *other = b;
	return one->spelled == other->spelled && one->code == other->code &&
	       one->phase == other->phase && one->kind == other->kind && one->base == other->base &&
	       one->mention == other->mention && one->cause.text == other->cause.text &&
	       decision_origin(one)->spelled == decision_origin(other)->spelled;
}

static void add_decisions(Inventory *inventory, const GPtrArray *decisions)
{
	for (guint i = 0; i < decisions->len; i++)
		if (g_hash_table_add(inventory->kinds, decisions->pdata[i]))
			g_ptr_array_add(inventory->decisions, decisions->pdata[i]);
}

Inventory *inventory_new(Resolver *resolver)
{
	Inventory *inventory = g_new(Inventory, 1);
	inventory->launch = resolver_launch(resolver);
	inventory->contexts = g_ptr_array_new();
	inventory->decisions = g_ptr_array_new();
	inventory->seen = g_hash_table_new(NULL, NULL);
	inventory->kinds = g_hash_table_new(decision_hash, decision_equal);
	add_decisions(inventory, inventory->launch->launch->decisions);
	add_decisions(inventory, inventory->launch->key.plan->decisions);
	inventory_add(NULL,
		      resolver_resolve(resolver, inventory->launch->launch->options->launch_dir),
		      inventory);
	return inventory;
}

void inventory_free(Inventory *inventory)
{
	g_ptr_array_unref(inventory->contexts);
	g_ptr_array_unref(inventory->decisions);
	g_hash_table_unref(inventory->seen);
	g_hash_table_unref(inventory->kinds);
	g_free(inventory);
}

void inventory_add(G_GNUC_UNUSED const char *path, const Context *context, void *data)
{
	Inventory *inventory = data;
	if (!g_hash_table_add(inventory->seen, (void *)context))
		return;
	g_ptr_array_add(inventory->contexts, (void *)context);
	if (g_hash_table_add(inventory->seen, context->key.plan))
		add_decisions(inventory, context->key.plan->decisions);
}

/* The first by name; but people know their source files better than their dot files. */
bool is_better_example(const char *path, const char *example)
{
	if (!example || (*path == '.') != (*example == '.'))
		return !example || *example == '.';
	return strcmp(path, example) < 0;
}
