/*
 * One source travels back through the commits. It knows which files the resolver has looked at, so
 * the layers are worked out again only where a commit touches one of those, or brings instructions
 * to a folder. A file is parsed and counted once for as long as it stays the same.
 */
#include "ctxfs/query/log.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/any_name.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/git/objects.h"
#include "ctxfs/query/survey.h"
#include "ctxfs/source/travel.h"

#include <string.h>

#define STEPS_A_RUN 512 /* of git, whose output is held in memory */

typedef struct {
	Log *log;
	int *commits_done;
	const GitCommit *last; /* that it has begun to undo */
	Source *source;
	Resolver *resolver;
	GTree *folders; /* the set of those with instructions, relative to the repository */

	/* Of the commit that the source shows. */
	LayerSet *layers;
	uint64_t generation; /* in which they were worked out */
	bool lacks_submodule;

	char *first_unknown;
	size_t left_out; /* commits with a submodule that is missing on one side only */
} Journey;

static void journey_clear(Journey *journey)
{
	g_clear_pointer(&journey->layers, layer_set_free);
	g_clear_pointer(&journey->resolver, resolver_free);
	g_clear_pointer(&journey->source, source_free);
	g_clear_pointer(&journey->folders, g_tree_unref);
	g_free(journey->first_unknown);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journey, journey_clear)

static FileList *files_of(const Journey *journey)
{
	return source_files(journey->source, journey->log->options->repository, NULL);
}

/*
 * Asks the client about each folder above `path`, but for those above `previous`, which is NULL or
 * was just asked about. Returns whether the set of folders has changed.
 */
static bool review_folders(Journey *journey, const char *path, const char *previous)
{
	const LaunchOptions *options = journey->log->options;
	bool changed = false;
	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		if (previous && strncmp(path, previous, slash + 1 - path) == 0)
			continue;
		g_autofree char *relative = g_strndup(path, slash - path);
		g_autofree char *folder = path_join(options->repository, relative);
		bool has_instructions = path_below(options->launch_dir, folder) &&
					file_list_tracks_below(files_of(journey), relative) &&
					options->client->folder_role(journey->source, folder,
								     folder) == FOLDER_INSTRUCTIONS;
		if (has_instructions == (g_tree_lookup_node(journey->folders, relative) != NULL))
			continue;
		changed = true;
		if (has_instructions)
			g_tree_insert(journey->folders, g_steal_pointer(&relative), NULL);
		else
			g_tree_remove(journey->folders, relative);
	}
	return changed;
}

static void add_folder(LayerSet *layers, SurveyRun *run, const char *folder)
{
	g_autofree char *path = g_strconcat(folder, *folder ? "/" : "", ANY_NAME, NULL);
	SurveyAnswer answer = survey_resolve(run, &(RepoFile){ path, .type = SOURCE_FILE });
	if (answer.context)
		layer_set_add_folder(layers, answer.context);
}

/* Works out the layers of the commit that the source shows, in place of those before. */
static bool find_layers(Journey *journey, GError **error)
{
	const LaunchOptions *options = journey->log->options;
	SurveyGaps gaps = { 0 };
	Survey survey = { journey->resolver, options, &(int){ 0 }, SURVEY_LENIENT, .gaps = &gaps };
	g_autoptr(SurveyRun) run = survey_start(&survey);
	journey->layers = layer_set_new(resolver_launch(journey->resolver), journey->log->names);
	add_folder(journey->layers, run, path_below(options->repository, options->launch_dir));
	for (GTreeNode *at = g_tree_node_first(journey->folders); at; at = g_tree_node_next(at))
		add_folder(journey->layers, run, g_tree_node_key(at));
	journey->generation = source_generation(journey->source);

	bool finished = survey_finish(run, error);
	journey->lacks_submodule = gaps.unknown != NULL;
	if (!journey->first_unknown)
		journey->first_unknown = g_steal_pointer(&gaps.unknown);
	g_free(gaps.unknown);
	return finished;
}

static bool set_out(Journey *journey, const char *commit, GError **error)
{
	const LaunchOptions *options = journey->log->options;
	journey->source =
		source_new_revision(options->repository, commit, REVISION_AS_STORED, error);
	if (!journey->source || !source_confine(journey->source, options->repository,
						options->client->is_personal, error))
		return false;
	journey->resolver = resolver_new(journey->source, options);
	journey->folders = paths_tree_new(g_free, NULL);
	const char *previous = NULL;
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files_of(journey), i)); i++) {
		review_folders(journey, file->path, previous);
		previous = file->path;
	}
	return find_layers(journey, error);
}

static bool lacks_objects(const Journey *journey)
{
	return source_status(journey->source).not_fetched > 0;
}

/* `step` undoes `commit`. */
static bool take_step(Journey *journey, const GitStep *step, const GitCommit *commit,
		      GError **error)
{
	source_travel(journey->source, step);
	const char *previous = NULL;
	for (guint i = 0; i < step->changes->len; i++) {
		const char *path = g_array_index(step->changes, GitChange, i).path;
		if (review_folders(journey, path, previous))
			source_renew(journey->source);
		previous = path;
	}
	if (journey->generation == source_generation(journey->source))
		return true;

	g_autoptr(LayerSet) after = g_steal_pointer(&journey->layers);
	bool lacked_submodule = journey->lacks_submodule;
	if (!find_layers(journey, error))
		return false;
	if (lacks_objects(journey))
		return true;
	if (lacked_submodule != journey->lacks_submodule) {
		journey->left_out++;
		return true;
	}
	LogEntry entry = { *commit, layer_set_launch(journey->layers), layer_set_launch(after),
			   layer_set_compare(journey->layers, after, files_of(journey)) };
	if (entry.layers->len > 0)
		g_array_append_val(journey->log->entries, entry);
	else
		g_array_unref(entry.layers);
	return true;
}

static void step_clear(void *data)
{
	g_array_unref(((GitStep *)data)->changes);
}

/* Undoes `count` commits, of which each is the parent of the one before. */
static bool take_steps(Journey *journey, const GitCommit *commits, guint count, GError **error)
{
	g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(GitStep));
	g_array_set_clear_func(steps, step_clear);
	for (guint i = 0; i < count; i++) {
		GitStep step = { commits[i].name, commits[i].parent,
				 g_array_new(FALSE, FALSE, sizeof(GitChange)) };
		g_array_append_val(steps, step);
	}
	g_autofree char *strings = git_steps_compare(journey->log->options->repository,
						     (GitStep *)steps->data, count, error);
	if (!strings)
		return false;
	for (guint i = 0; i < count && !lacks_objects(journey); i++) {
		journey->last = &commits[i];
		if (!take_step(journey, &g_array_index(steps, GitStep, i), &commits[i], error))
			return false;
		journey->log->commits_read += !lacks_objects(journey);
		g_atomic_int_inc(journey->commits_done);
	}
	return true;
}

static void note_unknowns(Journey *journey)
{
	GPtrArray *unknowns = journey->log->unknowns;
	if (lacks_objects(journey)) {
		g_ptr_array_add(
			unknowns,
			g_strdup_printf(
				"this partial clone lacks instructions of %s or its parent, "
				"so the log ends there; run: " GIT_FETCH_ALL_OBJECTS,
				journey->last->short_name));
		return;
	}
	if (journey->left_out)
		g_ptr_array_add(unknowns,
				g_strdup_printf("%s left out (a submodule is missing)",
						display_count(journey->left_out, "commit").text));
	if (journey->first_unknown)
		g_ptr_array_add(unknowns, g_steal_pointer(&journey->first_unknown));
}

/* Follows `count` commits, of which each is the parent of the one before. */
static bool follow_line(Log *log, const GitCommit *commits, guint count, int *commits_done,
			GError **error)
{
	const GitCommit *oldest = &commits[count - 1];
	if (git_commit_is_cut_off(log->options->repository, oldest)) {
		g_ptr_array_add(
			log->unknowns,
			g_strdup_printf("this shallow clone ends at %s; for that commit and "
					"older ones, run: git fetch --unshallow",
					oldest->short_name));
		count--;
	}
	g_auto(Journey) journey = { .log = log, .commits_done = commits_done, .last = commits };
	if (!set_out(&journey, commits->name, error))
		return false;
	for (guint done = 0; done < count && !lacks_objects(&journey); done += STEPS_A_RUN)
		if (!take_steps(&journey, commits + done, MIN(count - done, STEPS_A_RUN), error))
			return false;
	note_unknowns(&journey);
	return true;
}

/* Git lists several lines by date, in turns. This takes the line of `first` out of `unread`. */
static GArray *take_line(const GitCommit *first, GHashTable *unread)
{
	GArray *line = g_array_new(FALSE, FALSE, sizeof(GitCommit));
	for (const GitCommit *at = first; at && g_hash_table_remove(unread, at->name);
	     at = at->parent ? g_hash_table_lookup(unread, at->parent) : NULL)
		g_array_append_val(line, *at);
	return line;
}

/* The names of the commits lie in one text, in git's order. */
static int newest_first(const void *a, const void *b)
{
	const char *one = ((const LogEntry *)a)->commit.name;
	const char *other = ((const LogEntry *)b)->commit.name;
	return (one > other) - (one < other);
}

static void entry_clear(void *data)
{
	g_array_unref(((LogEntry *)data)->layers);
}

Log *log_new(const LaunchOptions *options, const GPtrArray *revisions, int *commits_done,
	     GError **error)
{
	GitCommits *commits = git_commits_list(options->repository, revisions, error);
	if (!commits)
		return NULL;
	g_autoptr(Log) log = g_new(Log, 1);
	*log = (Log){ options, g_array_new(FALSE, FALSE, sizeof(LogEntry)),
		      g_ptr_array_new_with_free_func(g_free), .commits = commits,
		      .names = g_string_chunk_new(4096) };
	g_array_set_clear_func(log->entries, entry_clear);
	GitCommit *all = (GitCommit *)commits->commits->data;
	g_autoptr(GHashTable) unread = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < commits->commits->len; i++)
		g_hash_table_insert(unread, (char *)all[i].name, &all[i]);
	for (guint i = 0; g_hash_table_size(unread) > 0; i++) {
		g_autoptr(GArray) line = take_line(&all[i], unread);
		if (line->len > 0 &&
		    !follow_line(log, (GitCommit *)line->data, line->len, commits_done, error))
			return NULL;
	}
	g_array_sort(log->entries, newest_first);
	return g_steal_pointer(&log);
}

void log_free(Log *log)
{
	g_array_unref(log->entries);
	g_ptr_array_unref(log->unknowns);
	git_commits_free(log->commits);
	g_string_chunk_free(log->names);
	g_free(log);
}
