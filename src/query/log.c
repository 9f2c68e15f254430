/*
 * One source travels back through the commits. Each folder with instructions remembers which files
 * the resolver looked at for it, so its layers are worked out again only where a commit touches one
 * of those. A file is parsed and counted once for as long as it stays the same.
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

/* The launch folder, or one below it that has had instructions. */
typedef struct {
	char *path; /* relative to the repository */
	bool has_instructions;
	bool is_stale;    /* what follows is of a newer commit than the source shows */
	LayerSet *layers; /* NULL without instructions */
	Trail *trail;     /* likewise */
	bool lacks_submodule;
} Folder;

typedef struct {
	Log *log;
	int *commits_done;
	const GitCommit *last; /* that it has begun to undo */
	Source *source;
	Resolver *resolver;
	GTree *folders; /* path -> Folder, so each comes before those below it */
	Folder *top;
	bool has_stale;
	char *file_names; /* the launch's, by which the folders were reviewed; or NULL */

	size_t lacking; /* folders that lack a submodule */
	char *first_unknown;
	size_t left_out; /* commits with a submodule that is missing on one side only */
} Journey;

static void folder_free(void *data)
{
	Folder *folder = data;
	g_clear_pointer(&folder->layers, layer_set_free);
	g_clear_pointer(&folder->trail, trail_free);
	g_free(folder->path);
	g_free(folder);
}

static void journey_clear(Journey *journey)
{
	g_clear_pointer(&journey->folders, g_tree_unref);
	g_clear_pointer(&journey->resolver, resolver_free);
	g_clear_pointer(&journey->source, source_free);
	g_free(journey->first_unknown);
	g_free(journey->file_names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journey, journey_clear)

static FileList *files_of(const Journey *journey)
{
	return source_files(journey->source, journey->log->options->repository, NULL);
}

/* Notes that the folder at `path` has gained or lost instructions, which those below it load too.
 */
static Folder *set_folder(Journey *journey, const char *path, bool has_instructions)
{
	Folder *folder = g_tree_lookup(journey->folders, path);
	if (!folder) {
		folder = g_new0(Folder, 1);
		folder->path = g_strdup(path);
		g_tree_insert(journey->folders, folder->path, folder);
	}
	folder->has_instructions = has_instructions;
	for (GTreeNode *at = g_tree_lookup_node(journey->folders, path);
	     at && g_str_has_prefix(g_tree_node_key(at), path); at = g_tree_node_next(at))
		((Folder *)g_tree_node_value(at))->is_stale = true;
	journey->has_stale = true;
	return folder;
}

static FolderRole role_of(const Journey *journey, const char *folder)
{
	const Client *client = journey->log->options->client;
	return client->folder_role ? client->folder_role(journey->source, folder, folder)
				   : launch_folder_role(resolver_launch(journey->resolver)->launch,
							journey->source, folder);
}

/* Asks the client about each folder above `path` but not above `previous`, which may be NULL. */
static void review_folders(Journey *journey, const char *path, const char *previous)
{
	const LaunchOptions *options = journey->log->options;
	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		if (previous && strncmp(path, previous, slash + 1 - path) == 0)
			continue;
		g_autofree char *relative = g_strndup(path, slash - path);
		g_autofree char *absolute = path_join(options->repository, relative);
		const char *below = path_below(options->launch_dir, absolute);
		if (!below || !*below)
			continue;
		bool has_instructions = file_list_tracks_below(files_of(journey), relative) &&
					role_of(journey, absolute) == FOLDER_INSTRUCTIONS;
		const Folder *known = g_tree_lookup(journey->folders, relative);
		if (has_instructions != (known && known->has_instructions))
			set_folder(journey, relative, has_instructions);
	}
}

static void review_all_folders(Journey *journey)
{
	const char *previous = NULL;
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files_of(journey), i)); i++) {
		review_folders(journey, file->path, previous);
		previous = file->path;
	}
}

/* Returns whether the settings now choose other names for the instruction files. */
static bool note_file_names(Journey *journey)
{
	if (journey->log->options->client->folder_role)
		return false;
	const GPtrArray *names = resolver_launch(journey->resolver)->launch->file_names;
	GString *all = g_string_new(NULL);
	for (guint i = 0; i < names->len; i++)
		g_string_append_printf(all, "%s\n", (char *)names->pdata[i]);
	g_autofree char *before = journey->file_names;
	journey->file_names = g_string_free(all, FALSE);
	return g_strcmp0(before, journey->file_names) != 0;
}

static gboolean check_trail(G_GNUC_UNUSED void *path, void *value, void *data)
{
	Folder *folder = value;
	Journey *journey = data;
	/* The launch, which is in the top folder's trail, bears on every folder. */
	folder->is_stale = folder->trail && (journey->top->is_stale || !trail_holds(folder->trail));
	journey->has_stale |= folder->is_stale;
	return FALSE;
}

/* Works out the layers of `folder`, which has instructions and neither layers nor trail. */
static bool find_layers(Journey *journey, Folder *folder, GError **error)
{
	SurveyGaps gaps = { 0 };
	Survey survey = { journey->resolver, journey->log->options, &(int){ 0 }, SURVEY_LENIENT,
			  .gaps = &gaps };
	g_autofree char *path = g_strconcat(folder->path, *folder->path ? "/" : "", ANY_NAME, NULL);
	source_begin_trail(journey->source);
	g_autoptr(SurveyRun) run = survey_start(&survey);
	const Context *context =
		survey_resolve(run, &(RepoFile){ path, .type = SOURCE_FILE }).context;
	folder->trail = source_end_trail(journey->source);
	if (context)
		folder->layers =
			layer_set_new(context, folder == journey->top, journey->log->names);

	bool finished = survey_finish(run, error);
	folder->lacks_submodule = gaps.unknown != NULL;
	if (!journey->first_unknown)
		journey->first_unknown = g_steal_pointer(&gaps.unknown);
	g_free(gaps.unknown);
	return finished;
}

/* Brings each stale folder up to date. Adds a pair for every folder; `replaced` takes old sets. */
static bool update_folders(Journey *journey, GArray *pairs, GPtrArray *replaced, GError **error)
{
	source_renew(journey->source); /* or what the resolver remembers would leave no trail */
	journey->has_stale = false;
	journey->lacking = 0;
	for (GTreeNode *at = g_tree_node_first(journey->folders); at; at = g_tree_node_next(at)) {
		Folder *folder = g_tree_node_value(at);
		LayerSetPair pair = { .after = folder->layers };
		if (folder->is_stale) {
			if (folder->layers)
				g_ptr_array_add(replaced, g_steal_pointer(&folder->layers));
			g_clear_pointer(&folder->trail, trail_free);
			folder->is_stale = folder->lacks_submodule = false;
			if (folder->has_instructions && !find_layers(journey, folder, error))
				return false;
		}
		pair.before = folder->layers;
		g_array_append_val(pairs, pair);
		journey->lacking += folder->lacks_submodule;
	}
	return true;
}

static bool lacks_objects(const Journey *journey)
{
	return source_status(journey->source).not_fetched > 0;
}

/* Updates the folders. `commit`, unless it is NULL, was just undone: it is logged if it mattered.
 */
static bool arrive(Journey *journey, const GitCommit *commit, GError **error)
{
	g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(LayerSetPair));
	g_autoptr(GPtrArray) replaced =
		g_ptr_array_new_with_free_func((GDestroyNotify)layer_set_free);
	bool lacked_submodule = journey->lacking > 0;
	if (!update_folders(journey, pairs, replaced, error))
		return false;
	if (!commit || lacks_objects(journey))
		return true;
	if (lacked_submodule != (journey->lacking > 0)) {
		journey->left_out++;
		return true;
	}
	const LayerSetPair *top = (LayerSetPair *)pairs->data;
	LogEntry entry = { *commit, layer_set_launch(top->before), layer_set_launch(top->after),
			   layer_sets_compare(pairs, files_of(journey)) };
	if (entry.layers->len > 0)
		g_array_append_val(journey->log->entries, entry);
	else
		g_array_unref(entry.layers);
	return true;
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
	journey->folders = paths_tree_new(NULL, folder_free);
	journey->top =
		set_folder(journey, path_below(options->repository, options->launch_dir), true);
	note_file_names(journey);
	review_all_folders(journey);
	return arrive(journey, NULL, error);
}

/* `step` undoes `commit`. */
static bool take_step(Journey *journey, const GitStep *step, const GitCommit *commit,
		      GError **error)
{
	if (source_travel(journey->source, step))
		g_tree_foreach(journey->folders, check_trail, journey);
	if (journey->top->is_stale && note_file_names(journey))
		review_all_folders(journey);
	const char *previous = NULL;
	for (guint i = 0; i < step->changes->len; i++) {
		const char *path = g_array_index(step->changes, GitChange, i).path;
		review_folders(journey, path, previous);
		previous = path;
	}
	return !journey->has_stale || arrive(journey, commit, error);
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
