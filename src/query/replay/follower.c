#include "follower.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

#include <string.h>

static void move_to(Follower *follower, const Place *place)
{
	follower->place = follower->agent_place = place;
	if (!follower->agent)
		return;
	const Place *own =
		replayer_place(follower->replayer, place->options.launch_dir, follower->agent);
	follower->agent_place = own && resolver_launch(own->resolver)->launch->agent ? own : NULL;
}

static const Place *home_place(Replayer *replayer)
{
	return replayer_place(replayer, replayer->options->launch_dir, NULL);
}

Follower follower_start(Replayer *replayer, const char *agent, const TranscriptFacts *facts)
{
	Follower follower = {
		.replayer = replayer,
		.agent = agent,
		.facts = facts,
		.conversation = conversation_new(),
		.seen = g_hash_table_new(g_str_hash, g_str_equal),
		.copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.awaits_launch = true,
	};
	move_to(&follower, home_place(replayer));
	return follower;
}

void follower_clear(Follower *follower)
{
	g_clear_pointer(&follower->conversation, conversation_free);
	g_clear_pointer(&follower->seen, g_hash_table_unref);
	g_clear_pointer(&follower->copies, g_hash_table_unref);
}

const char *follower_agent_name(const Follower *follower)
{
	const Place *own = follower->agent_place;
	return own ? resolver_launch(own->resolver)->launch->agent : follower->agent;
}

static const char *intern(Follower *follower, const char *name)
{
	const char *lasting = replayer_intern(follower->replayer, name);
	follower->left_out += !lasting;
	return lasting;
}

/* A worktree that is gone is judged by its checkout, and any other folder by the repository. */
static void take_folder(Follower *follower, const Event *event)
{
	if (!intern(follower, event->path))
		return;
	follower->has_folder = true;
	const Place *place = replayer_place(follower->replayer, event->path, NULL);
	follower->gone = place ? NULL : intern(follower, event->path);
	if (!place && event->name)
		place = replayer_place(follower->replayer, event->name, NULL);
	move_to(follower, place ? place : home_place(follower->replayer));
}

const char *follower_path(Follower *follower, const Event *event)
{
	const char *inside = follower->gone ? path_below(follower->gone, event->path) : NULL;
	g_autofree char *moved =
		inside ? path_resolve(follower->place->options.launch_dir, inside) : NULL;
	const char *path = intern(follower, moved ? moved : event->path);
	if (!path || event->type != EVENT_SHELL_WRITE || !event->name ||
	    source_find(follower->replayer->source, path)->type != SOURCE_FOLDER)
		return path;
	g_autofree char *copy = path_resolve(path, event->name);
	return intern(follower, copy);
}

static void add_stay(Follower *follower, Stay stay)
{
	if (follower->conversation->stays->len < REPLAY_MAX_STAYS)
		conversation_add(follower->conversation, stay);
	else
		follower->left_out++;
}

static size_t tokens_of(const Follower *follower, const Decision *layer)
{
	return follower->counts_tokens ? content_tokens(layer->content, follower->family) : 0;
}

static void take_layer(Follower *follower, const Event *event)
{
	Stay stay = { .file = follower_path(follower, event), .loads = event->phase };
	follower->logs_launch |= event->phase == PHASE_LAUNCH;
	if (!stay.file)
		return;
	if (event->name)
		g_hash_table_insert(follower->copies, g_strdup(event->name), (char *)stay.file);
	if (follower->counts_tokens)
		stay.tokens = tokens_count(follower->family, event->text.data, event->text.length);
	add_stay(follower, stay);
}

/* If the agent has read the file of `layer`, by any of its names, it has held the layer since. */
static bool hold_if_seen(Follower *follower, const Decision *layer)
{
	bool has_added = false;
	const char *const names[] = { layer->file, layer->spelled, layer->real };
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (!names[i] || (i > 0 && g_strcmp0(names[i], layer->file) == 0))
			continue;
		guint step = GPOINTER_TO_UINT(g_hash_table_lookup(follower->seen, names[i]));
		if (!step || conversation_holds(follower->conversation, layer->file, step))
			continue;
		add_stay(follower, (Stay){ layer->file, layer->phase, true,
					   tokens_of(follower, layer), .first = step });
		has_added = true;
	}
	return has_added;
}

/* The context of `path` at the root of its own worktree; or if it is elsewhere, the launch's. */
static const Context *context_at_root(Follower *follower, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_auto(GitLayout) git = git_layout_find(follower->replayer->source, folder);
	const Place *root = strcmp(git.checkout, follower->place->git.checkout) == 0
				    ? replayer_place(follower->replayer, git.work_tree, NULL)
				    : NULL;
	return root ? resolver_resolve_known(root->resolver, path, SOURCE_FILE)
		    : resolver_launch(follower->place->resolver);
}

/* The decision by which `path` is a layer for the files beside it, or of the launch; or NULL. */
static const Decision *find_layer(Follower *follower, const char *path)
{
	if (!document_name_is_markdown(path))
		return NULL;
	const Context *context = context_at_root(follower, path);
	const Decision *layer = plan_find_layer(context->key.plan, path);
	if (layer)
		return layer;
	for (guint i = 0; i < context->layers->len; i++)
		if (strcmp(context_layer(context, i)->file, path) == 0)
			return context_layer(context, i);
	return NULL;
}

static void take_seen(Follower *follower, const Event *event)
{
	const char *path = follower_path(follower, event);
	if (!path || g_hash_table_contains(follower->seen, path))
		return;
	g_hash_table_insert(follower->seen, (char *)path,
			    GUINT_TO_POINTER(follower->conversation->steps + 1));
	const Decision *layer = follower->counts_tokens ? find_layer(follower, path) : NULL;
	if (layer)
		hold_if_seen(follower, layer);
}

/* Compares the numbers of two versions such as "1.2.30", from the left. */
static bool is_older(const char *version, const char *other)
{
	for (char *rest, *other_rest; *other; version = rest + 1, other = other_rest + 1) {
		guint64 number = g_ascii_strtoull(version, &rest, 10);
		guint64 other_number = g_ascii_strtoull(other, &other_rest, 10);
		if (number != other_number)
			return number < other_number;
		if (*rest != '.' || *other_rest != '.')
			return *other_rest == '.';
	}
	return false;
}

/* The client that ctxfs models logs its launch layers. Some older ones do not. */
static void assume_launch(Follower *follower)
{
	const char *version = follower->facts->version;
	bool would_log = version && follower->agent_place &&
			 !is_older(version, follower->place->options.client->version);
	if (follower->logs_launch || would_log)
		return;
	const Place *place = follower->agent_place ? follower->agent_place : follower->place;
	const Context *launch = resolver_launch(place->resolver);
	for (guint i = 0; i < launch->layers->len; i++) {
		const Decision *layer = context_layer(launch, i);
		add_stay(follower,
			 (Stay){ layer->file, layer->phase, .tokens = tokens_of(follower, layer) });
		follower->assumes_launch = true;
	}
}

/* For the entries of `seen`. */
static gboolean is_at_or_before(G_GNUC_UNUSED void *path, void *step, void *limit)
{
	return GPOINTER_TO_UINT(step) <= GPOINTER_TO_UINT(limit);
}

static gboolean is_after(void *path, void *step, void *limit)
{
	return !is_at_or_before(path, step, limit);
}

void follower_take(Follower *follower, const Event *event)
{
	switch (event->type) {
	case EVENT_FOLDER:
		take_folder(follower, event);
		break;
	case EVENT_MODEL:
		token_family_of_model(event->name, &follower->family);
		break;
	case EVENT_REQUEST:
		if (follower->awaits_launch)
			assume_launch(follower);
		follower->awaits_launch = false;
		conversation_request(follower->conversation);
		break;
	case EVENT_LAYER:
		take_layer(follower, event);
		break;
	case EVENT_SEEN:
		take_seen(follower, event);
		break;
	case EVENT_COMPACTION:
		conversation_compact(follower->conversation, event->step);
		g_hash_table_foreach_remove(follower->seen, is_at_or_before,
					    GUINT_TO_POINTER(event->step));
		follower->awaits_launch = true;
		follower->compactions++;
		break;
	case EVENT_REWIND:
		if (follower->conversation->stays->len < REPLAY_MAX_STAYS)
			conversation_rewind(follower->conversation, event->step);
		else
			follower->left_out++;
		g_hash_table_foreach_remove(follower->seen, is_after,
					    GUINT_TO_POINTER(event->step));
		break;
	default:
		break;
	}
}

/* A new string with the name of `file` in the main checkout, if it is in a worktree; or NULL. */
static char *find_original(const Follower *follower, const char *file)
{
	const GitLayout *git = &follower->place->git;
	const char *inside = path_below(git->work_tree, file);
	if (!inside || strcmp(git->work_tree, git->checkout) == 0)
		return NULL;
	return path_join(git->checkout, inside);
}

/* A layer of the main checkout and its copy in a worktree count as the same. */
bool follower_holds(Follower *follower, const Decision *layer, guint step)
{
	const Conversation *conversation = follower->conversation;
	if (conversation_holds(conversation, layer->file, step) ||
	    (hold_if_seen(follower, layer) && conversation_holds(conversation, layer->file, step)))
		return true;
	g_autofree char *original = find_original(follower, layer->file);
	const char *copy = original ? original : g_hash_table_lookup(follower->copies, layer->file);
	return copy && conversation_holds(conversation, copy, step);
}

/* A file is taken to exist: its layers are those that reading it brings. */
Wanted follower_wants(Follower *follower, const char *path)
{
	const Place *place = follower->place;
	bool is_in_repository = path_below(place->git.work_tree, path);
	if (!is_in_repository && !launch_works_at(resolver_launch(place->resolver)->launch, path))
		return (Wanted){ 0 };
	bool is_outside = is_in_repository && !path_below(place->options.launch_dir, path);
	const Place *root =
		is_outside ? replayer_place(follower->replayer, place->git.work_tree, NULL) : NULL;
	return (Wanted){ resolver_resolve_known((root ? root : place)->resolver, path, SOURCE_FILE),
			 is_outside };
}
