/*
 * Of several names for one file, the first that the client finds is the one that loads. It finds
 * the user's files, those of extensions, the project's and the memory, in this order. It sends them
 * in another.
 */
#include "launch.h"

#include "ctxfs/base/path.h"
#include "extensions.h"
#include "layer.h"
#include "places.h"
#include "project_dir.h"
#include "trust.h"
#include "variables.h"

#include <string.h>

/* For --project-only, which knows no user. Only its length matters: see result.h. */
#define ANY_PROJECT_DIR "/home/user/.gemini/tmp/repo"

typedef struct {
	Scope scope;
	const char *path;
	const char *real; /* NULL unless it is a file */
	bool is_repeat;   /* the file was found before, under another name */
} Candidate;

typedef struct {
	Collector *collector;
	GeminiState *state;
	GArray *candidates;
	GHashTable *paths, *reals; /* of the candidates; the collector keeps each string once */
} Search;

static void consider(Search *search, Scope scope, const char *path)
{
	Collector *collector = search->collector;
	const LaunchOptions *options = collector->options;
	if (options->project_only && !path_below(options->repository, path))
		return;
	Candidate candidate = { scope, .path = collector_keep(collector, path) };
	if (!g_hash_table_add(search->paths, (char *)candidate.path))
		return;
	const SourceFile *found = source_find(collector->source, path);
	if (found->type == SOURCE_FILE) {
		candidate.real = collector_keep(collector, found->path);
		candidate.is_repeat = !g_hash_table_add(search->reals, (char *)candidate.real);
	}
	g_array_append_val(search->candidates, candidate);
}

static void search_folder(Search *search, Scope scope, const char *folder)
{
	const GPtrArray *names = search->state->settings->names;
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *path = path_resolve(folder, names->pdata[i]);
		consider(search, scope, path);
	}
}

static void search_from_root(Search *search, const char *working_dir)
{
	g_autofree char *root =
		places_find_root(search->collector, search->state->settings, working_dir);
	search_folder(search, SCOPE_PROJECT, root);
	g_autoptr(GPtrArray) chain = path_chain(working_dir);
	for (guint i = 0; i < chain->len; i++)
		if (path_below(root, chain->pdata[i]))
			search_folder(search, SCOPE_PROJECT, chain->pdata[i]);
}

static void search_extensions(Search *search)
{
	g_autoptr(GPtrArray) files = extensions_find_files(search->collector);
	for (guint i = 0; i < files->len; i++)
		consider(search, SCOPE_PLUGIN, files->pdata[i]);
}

/* Without a MEMORY.md, the usual names count there. */
static void search_memory(Search *search)
{
	g_autofree char *folder = path_join(search->state->project_dir, "memory");
	g_autofree char *index = path_join(folder, "MEMORY.md");
	if (source_find(search->collector->source, index)->type == SOURCE_ABSENT)
		search_folder(search, SCOPE_MEMORY, folder);
	else
		consider(search, SCOPE_MEMORY, index);
}

/* Its place in the order of sending. */
static int rank_of(const Candidate *candidate)
{
	static const int ranks[] = {
		[SCOPE_USER] = 0, [SCOPE_MEMORY] = 1, [SCOPE_PLUGIN] = 2, [SCOPE_PROJECT] = 3
	};
	return candidate->is_repeat ? 4 : ranks[candidate->scope]; /* after their twins */
}

/* The sort is stable, so the user's files stay in the order of their names in the settings. */
static int by_sending_order(const void *a, const void *b)
{
	const Candidate *one = a;
	const Candidate *other = b;
	if (rank_of(one) != rank_of(other) || one->is_repeat)
		return rank_of(one) - rank_of(other);
	bool is_sorted = one->scope == SCOPE_PROJECT || one->scope == SCOPE_PLUGIN;
	return is_sorted ? strcmp(one->path, other->path) : 0;
}

static void load_layers(const Launch *launch, Collector *collector, GeminiState *state)
{
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
	g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) reals = g_hash_table_new(NULL, NULL);
	Search search = { collector, state, candidates, paths, reals };
	if (!launch->options->project_only) {
		search_folder(&search, SCOPE_USER, variables_user_dir(collector));
		search_extensions(&search);
	}
	for (guint i = 0; i < launch->working_dirs->len; i++)
		search_from_root(&search, launch->working_dirs->pdata[i]);
	if (!launch->options->project_only)
		search_memory(&search);

	g_array_sort(candidates, by_sending_order);
	for (guint i = 0; i < candidates->len; i++) {
		const Candidate *candidate = &g_array_index(candidates, Candidate, i);
		const Decision *twin = candidate->real
					       ? g_hash_table_lookup(state->loaded, candidate->real)
					       : NULL;
		Decision *layer = gemini_layer_load(collector, state->settings, candidate->scope,
						    candidate->path, twin);
		if (layer && layer->real && !twin)
			g_hash_table_insert(state->loaded, (char *)layer->real, layer);
	}
}

static char *find_failure(Collector *collector, const GeminiSettings *settings)
{
	if (!gemini_settings_stop_client(settings, collector->options))
		return trust_find_objection(collector, settings->needs_trust);
	Cause cause = settings->fault.cause;
	g_autofree char *place = display_position(collector->options, cause.file, cause.line);
	return g_strdup_printf("%s: %s; %s", place, cause.text, settings->fault.remedy);
}

static void add_working_dirs(Launch *launch, Collector *collector, const GeminiSettings *settings)
{
	g_ptr_array_extend(launch->working_dirs, settings->included, NULL, NULL);
	const GPtrArray *added = launch->options->add_dirs;
	for (guint i = 0; i < added->len; i++) {
		const SourceFile *found = source_find(collector->source, added->pdata[i]);
		if (found->type == SOURCE_FOLDER)
			g_ptr_array_add(launch->working_dirs,
					(char *)collector_keep(collector, found->path));
	}
}

void gemini_decide_launch(Launch *launch, Collector *collector)
{
	const LaunchOptions *options = launch->options;
	GeminiState *state = g_new(GeminiState, 1);
	launch->state = state;
	*state = (GeminiState){
		.settings = gemini_settings_load(collector),
		.project_dir =
			options->project_only ? ANY_PROJECT_DIR : project_dir_find(collector),
		.loaded = g_hash_table_new(g_str_hash, g_str_equal),
	};
	state->ignores =
		ignores_new(state->settings, places_is_in_git(collector, options->launch_dir));
	state->root = places_find_root(collector, state->settings, options->launch_dir);
	g_autofree char *failure = find_failure(collector, state->settings);
	if (failure) {
		launch->failure = collector_keep(collector, failure);
		return;
	}
	g_ptr_array_extend(launch->file_names, state->settings->names, NULL, NULL);
	add_working_dirs(launch, collector, state->settings);
	load_layers(launch, collector, state);
}

void gemini_free_state(void *data)
{
	GeminiState *state = data;
	ignores_free(state->ignores);
	gemini_settings_free(state->settings);
	g_hash_table_unref(state->loaded);
	g_free(state->root);
	g_free(state);
}
