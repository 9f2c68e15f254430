#include "workspace.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/source/git_keeping.h"
#include "ctxfs/source/git_layout.h"

#include <limits.h>
#include <string.h>

/* Git's answers are kept for each path that the user types. They are dropped to bound memory. */
#define MAX_CHECKS_ON_KEPT_GIT 1000

/* What has made a check fail, such as a lack of processes, may pass without an event. */
#define RETRY_US (3 * G_TIME_SPAN_SECOND)

static void prepare_surveys(Workspace *workspace, const LaunchOptions *options)
{
	LaunchOptions *check = &workspace->check_options, *report = &workspace->report_options;
	*check = *report = *options;
	check->with_extras = check->with_agents = true;
	report->with_extras = report->with_guards = report->with_costs = true;
	workspace->one_client_options = *check;
	workspace->one_client_options.client_is_named = true;
	workspace->survey = (Survey){ resolver_new(workspace->source, check), check,
				      &workspace->paths_done, .gaps = &workspace->gaps };
	workspace->reporter = resolver_new(workspace->source, report);
}

Workspace *workspace_new(LspHost host, const char *folder, GError **error)
{
	const LaunchOptions *options = host.open(folder, host.data, error);
	if (!options)
		return NULL;
	Workspace *workspace = g_new0(Workspace, 1);
	workspace->host = host;
	workspace->source = host.new_source();
	workspace->lookout = host.new_source();
	workspace->news[0] = source_watch(workspace->source, -1);
	workspace->news[1] = source_watch(workspace->lookout, -1);
	workspace->folder = g_strdup(folder ? folder : options->repository);
	const char *real = source_find_any(workspace->source, workspace->folder)->path;
	workspace->real_folder = g_strdup(*real ? real : workspace->folder);
	workspace->buffers = g_ptr_array_new_with_free_func((GDestroyNotify)buffer_free);
	workspace->asked_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	workspace->actions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)cJSON_Delete);
	prepare_surveys(workspace, options);
	if (options->project_only && !source_confine(workspace->source, options->repository,
						     options->client->is_personal, error))
		g_clear_pointer(&workspace, workspace_free);
	return workspace;
}

static void forget_check(Workspace *workspace)
{
	workspace->is_checked = false;
	g_clear_pointer(&workspace->findings, findings_free);
	g_clear_pointer(&workspace->inventory, inventory_free);
	g_clear_pointer(&workspace->gaps.unknown, g_free);
	g_clear_error(&workspace->failure);
	g_clear_error(&workspace->configuration_fault);
}

void workspace_free(Workspace *workspace)
{
	forget_check(workspace);
	effect_memo_clear(&workspace->effects);
	carried_clear(&workspace->carried);
	g_hash_table_unref(workspace->actions);
	g_hash_table_unref(workspace->asked_paths);
	g_clear_pointer(&workspace->survey.history, git_history_free);
	resolver_free(workspace->reporter);
	resolver_free(workspace->survey.resolver);
	g_ptr_array_unref(workspace->buffers);
	source_free(workspace->lookout);
	source_free(workspace->source);
	g_free(workspace->real_folder);
	g_free(workspace->folder);
	g_free(workspace);
}

/*
 * Files
 */

char *path_from_uri(const char *uri)
{
	g_autofree char *host = NULL;
	g_autofree char *path = uri ? g_filename_from_uri(uri, &host, NULL) : NULL;
	if (!path || strlen(path) >= PATH_MAX || (host && strcmp(host, "localhost") != 0))
		return NULL;
	return path_resolve("/", path);
}

/* A new string with `path`, which starts with `to` if it started with `from`. */
static char *move_path(const char *path, const char *from, const char *to)
{
	const char *inside = path_below(from, path);
	return inside ? path_resolve(to, inside) : g_strdup(path);
}

char *workspace_path(const Workspace *workspace, const char *uri)
{
	g_autofree char *path = path_from_uri(uri);
	return path ? move_path(path, workspace->folder, workspace->real_folder) : NULL;
}

/* The buffer whose text the source shows at `path`, or NULL. */
static const Buffer *buffer_at(const Workspace *workspace, const char *path)
{
	const char *real = source_find_any(workspace->source, path)->path;
	for (guint i = workspace->buffers->len; i-- > 0;) {
		const Buffer *buffer = workspace->buffers->pdata[i];
		if (g_strcmp0(buffer->real, real) == 0)
			return buffer;
	}
	return NULL;
}

char *workspace_uri(const Workspace *workspace, const char *path)
{
	const Buffer *buffer = buffer_at(workspace, path);
	if (buffer)
		return g_strdup(buffer->uri);
	g_autofree char *spelled = move_path(path, workspace->real_folder, workspace->folder);
	return g_filename_to_uri(spelled, NULL, NULL);
}

Buffer *workspace_buffer(const Workspace *workspace, const char *uri)
{
	for (guint i = 0; i < workspace->buffers->len; i++) {
		Buffer *buffer = workspace->buffers->pdata[i];
		if (g_strcmp0(buffer->uri, uri) == 0)
			return buffer;
	}
	return NULL;
}

Positions *workspace_positions(const Workspace *workspace, const char *path)
{
	GBytes *bytes = read_saved_bytes(workspace->source, path);
	g_autoptr(GBytes) text = bytes ? text_decode(bytes) : g_bytes_new_static("", 0);
	const Buffer *buffer = buffer_at(workspace, path);
	return positions_new(text, buffer ? buffer->text : NULL);
}

/*
 * Changes
 */

Buffer *workspace_edit(Workspace *workspace, const char *uri)
{
	Buffer *buffer = workspace_buffer(workspace, uri);
	guint index = 0;
	if (buffer && g_ptr_array_find(workspace->buffers, buffer, &index)) {
		g_ptr_array_steal_index(workspace->buffers, index);
	} else {
		char *path = workspace_path(workspace, uri);
		if (!path)
			return NULL;
		buffer = buffer_new(uri, path);
	}
	buffer->is_laid = false;
	g_ptr_array_add(workspace->buffers, buffer);
	return buffer;
}

void workspace_close(Workspace *workspace, const char *uri)
{
	Buffer *closed = workspace_buffer(workspace, uri);
	if (!closed)
		return;
	for (guint i = 0; i < workspace->buffers->len; i++) {
		Buffer *other = workspace->buffers->pdata[i]; /* may be the same file, by a link */
		other->is_laid &= g_strcmp0(other->real, closed->real) != 0;
	}
	buffer_lift(closed, workspace->source);
	g_ptr_array_remove(workspace->buffers, closed);
}

static bool git_may_differ(const Workspace *workspace)
{
	return workspace->lookout_generation != source_generation(workspace->lookout);
}

bool workspace_refresh(Workspace *workspace)
{
	if (workspace->is_checked && !workspace->findings &&
	    g_get_monotonic_time() - workspace->checked_at > RETRY_US)
		workspace->lookout_generation = 0;
	source_refresh(workspace->lookout);
	source_recheck_all(workspace->lookout);
	if (git_may_differ(workspace))
		source_keep_git(workspace->source);
	source_refresh(workspace->source);
	source_recheck_all(workspace->source);
	return workspace->generation != source_generation(workspace->source);
}

bool workspace_needs_polling(const Workspace *workspace)
{
	return source_status(workspace->source).unwatched ||
	       source_status(workspace->lookout).unwatched;
}

static void ask_git_again(Workspace *workspace)
{
	const char *repository = workspace->check_options.repository;
	source_renew(workspace->lookout);
	source_watch_git(workspace->lookout, workspace->source, repository);
	workspace->lookout_generation = source_generation(workspace->lookout);
	source_sweep(workspace->lookout);
	g_clear_pointer(&workspace->survey.history, git_history_free);
	workspace->survey.history = git_history_new(repository);
	workspace->checks_since_git = 0;
}

static bool is_other_clients_file(const LaunchOptions *options, const char *path)
{
	const char *relative = path_below(options->repository, path);
	for (const Client *const *client = options->clients; relative && *client; client++)
		if (*client != options->client && (*client)->is_own_file &&
		    (*client)->is_own_file(relative))
			return true;
	return false;
}

static void lay(Workspace *workspace, Buffer *buffer, Source *disk)
{
	Source *source = workspace->source;
	Carried *carried = &workspace->carried;
	if (carried->findings && is_other_clients_file(&workspace->check_options, buffer->path)) {
		carried_clear(carried);
		source_renew(source); /* a rough check has not looked at the file */
	}
	g_autofree char *real = carried->findings ? real_file_path(disk, buffer->path) : NULL;
	bool has_carried = real && carried_is_in(carried, source, real);
	GBytes *shown = has_carried ? read_saved_bytes(source, real) : NULL;
	g_autoptr(GBytes) before = shown ? g_bytes_ref(shown) : NULL;
	buffer_lay(buffer, source, disk);
	if (has_carried)
		carried_follow_edit(carried, source, real, before, read_saved_bytes(source, real));
}

void workspace_update(Workspace *workspace)
{
	bool asks_git = git_may_differ(workspace);
	if (asks_git || workspace->generation != source_generation(workspace->source))
		carried_clear(&workspace->carried); /* the change comes from the disk */
	/* A link may lead elsewhere now, and a folder that was only in memory may be real. */
	for (guint i = 0; asks_git && i < workspace->buffers->len; i++)
		buffer_lift(workspace->buffers->pdata[i], workspace->source);
	g_autoptr(Source) disk = NULL;
	for (guint i = 0; i < workspace->buffers->len; i++) {
		Buffer *buffer = workspace->buffers->pdata[i];
		if (buffer->is_laid)
			continue;
		disk = disk ? disk : workspace->host.new_source();
		lay(workspace, buffer, disk);
	}
	if (asks_git)
		ask_git_again(workspace);
	if (workspace->generation == source_generation(workspace->source))
		return;
	workspace->generation = source_generation(workspace->source);
	workspace->changes++;
	forget_check(workspace);
	g_hash_table_remove_all(workspace->asked_paths);
	g_hash_table_remove_all(workspace->actions);
}

/*
 * Questions
 */

static const Context *resolve(Workspace *workspace, const char *path)
{
	/* Listing the folder makes the source report when the file is made or removed. */
	g_autofree char *above = g_path_get_dirname(path);
	const SourceFile *folder = source_find_any(workspace->source, above);
	if (folder->type == SOURCE_FOLDER)
		listing_unref(source_list(workspace->source, folder));
	return resolver_resolve(workspace->reporter, path);
}

const Context *workspace_context(Workspace *workspace, const char *path)
{
	g_hash_table_add(workspace->asked_paths, g_strdup(path));
	return resolve(workspace, path);
}

/* If the client would not start, nothing loads. This says why, unless a finding does. */
static void note_launch_failure(Workspace *workspace)
{
	const GPtrArray *all = workspace->findings->all;
	for (guint i = 0; i < all->len; i++) {
		const Finding *finding = all->pdata[i];
		if (finding->code == FINDING_SETTINGS_FATAL)
			return;
	}
	launch_starts(resolver_launch(workspace->survey.resolver)->launch, &workspace->failure);
}

static void check_once(Workspace *workspace)
{
	forget_check(workspace);
	const GPtrArray *carried = workspace->carried.findings;
	bool has_other_clients = false;
	Survey survey = workspace->survey;
	survey.has_other_clients = &has_other_clients;
	if (carried)
		survey.options = &workspace->one_client_options;
	g_autoptr(Configuration) configuration =
		configuration_load(&survey, &workspace->configuration_fault);
	workspace->findings = findings_new_quickly(&survey, configuration, &workspace->effects,
						   &workspace->failure);
	workspace->is_rough = carried || workspace->effects.is_used;
	if (workspace->findings && carried)
		g_ptr_array_extend(workspace->findings->findings, (GPtrArray *)carried, NULL, NULL);
	else if (workspace->findings && has_other_clients)
		carried_take(&workspace->carried, workspace->findings);
	source_check_git(workspace->source, workspace->failure ? NULL : &workspace->failure);
	g_autofree char *left_out = survey_gaps_describe(&workspace->gaps);
	if (!workspace->failure && (workspace->gaps.unknown || left_out))
		error_set(&workspace->failure, "%s",
			  workspace->gaps.unknown ? workspace->gaps.unknown : left_out);
	if (!workspace->failure && workspace->findings && survey.options->client->may_not_start)
		note_launch_failure(workspace);
	workspace->is_checked = true;
	workspace->checked_at = g_get_monotonic_time();
	workspace->checks_since_git++;
}

void workspace_check(Workspace *workspace)
{
	if (workspace->is_checked)
		return;
	uint64_t generation = source_generation(workspace->source);
	bool is_whole = !workspace->carried.findings;
	check_once(workspace);
	/*
	 * A source reports changes only to files that its present generation has looked at. If a
	 * trial has started a new one, the check must look at them all again.
	 */
	if (generation != source_generation(workspace->source)) {
		bool is_rough = workspace->is_rough;
		if (is_whole)
			carried_clear(&workspace->carried);
		check_once(workspace);
		workspace->is_rough = is_rough;
	}
	GHashTableIter paths;
	g_hash_table_iter_init(&paths, workspace->asked_paths);
	for (void *path; g_hash_table_iter_next(&paths, &path, NULL);)
		resolve(workspace, path);
	workspace->generation = source_generation(workspace->source);
}

void workspace_check_exactly(Workspace *workspace)
{
	if (!workspace->is_checked || workspace->is_rough) {
		forget_check(workspace);
		effect_memo_clear(&workspace->effects);
		carried_clear(&workspace->carried);
	}
	workspace_check(workspace);
}

const Inventory *workspace_inventory(Workspace *workspace)
{
	if (!workspace->inventory) {
		workspace->inventory = inventory_new(workspace->survey.resolver);
		/* If it fails, so does the check, which says why. */
		survey_run(&workspace->survey, inventory_add, workspace->inventory, NULL);
	}
	return workspace->inventory;
}

const Decision *workspace_decision(Workspace *workspace, const char *path)
{
	const GPtrArray *decisions = workspace_inventory(workspace)->decisions;
	const Decision *best = NULL;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->document && g_strcmp0(decision->real, path) == 0 &&
		    (!best || decision_code_tells_more(decision->code, best->code)))
			best = decision;
	}
	return best;
}

bool workspace_knows(Workspace *workspace, const char *path)
{
	if (workspace_decision(workspace, path))
		return true;
	workspace_check(workspace);
	for (guint i = 0; workspace->findings && i < workspace->findings->findings->len; i++)
		if (strcmp(((Finding *)workspace->findings->findings->pdata[i])->file, path) == 0)
			return true;
	return false;
}

void workspace_end_trial(Workspace *workspace)
{
	forget_check(workspace);
	carried_clear(&workspace->carried);
	workspace_check(workspace);
	workspace->is_rough = false; /* the effects are of this very state */
}

void workspace_tidy(Workspace *workspace)
{
	if (workspace->checks_since_git >= MAX_CHECKS_ON_KEPT_GIT) {
		workspace->lookout_generation = 0;
		workspace_update(workspace);
	}
	workspace_check_exactly(workspace);
	source_sweep(workspace->source);
}
