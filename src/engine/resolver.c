/* Remembers the launch, each folder's state and each distinct context, for one generation. */
#include "ctxfs/engine/resolver.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/any_name.h"
#include "ctxfs/engine/client.h"
#include "folder_state.h"

#include <string.h>

struct Resolver {
	Source *source;
	const LaunchOptions *options;
	uint64_t generation; /* the source's, that all below was worked out in */
	const Launch *launch;
	GStringChunk *strings; /* of all decisions; the launch frees it */
	SourceNotes launch_notes;
	Plan *surroundings;      /* the decisions that only the launch's own report has; or NULL */
	GHashTable *folders;     /* their FolderState, by path */
	const FolderState *last; /* files tend to be asked about folder by folder */
	GHashTable *contexts;    /* by key */
	GArray *matches;         /* of the key in the making */
};

Resolver *resolver_new(Source *source, const LaunchOptions *options)
{
	Resolver *resolver = g_new0(Resolver, 1);
	resolver->source = source;
	resolver->options = options;
	resolver->folders = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						  (GDestroyNotify)folder_state_free);
	resolver->contexts = g_hash_table_new_full(context_key_hash, context_key_equal, NULL,
						   (GDestroyNotify)context_unref);
	resolver->matches = g_array_new(FALSE, FALSE, sizeof(Match));
	return resolver;
}

static void forget(Resolver *resolver)
{
	resolver->last = NULL;
	g_hash_table_remove_all(resolver->contexts);
	g_hash_table_remove_all(resolver->folders);
	g_clear_pointer(&resolver->surroundings, plan_unref);
	if (resolver->launch)
		launch_unref(g_steal_pointer(&resolver->launch));
	source_notes_clear(&resolver->launch_notes);
}

void resolver_free(Resolver *resolver)
{
	forget(resolver);
	g_hash_table_unref(resolver->contexts);
	g_hash_table_unref(resolver->folders);
	g_array_unref(resolver->matches);
	g_free(resolver);
}

Source *resolver_source(const Resolver *resolver)
{
	return resolver->source;
}

static bool is_current(const Resolver *resolver)
{
	return resolver->generation == source_generation(resolver->source);
}

static void update_launch(Resolver *resolver)
{
	Source *source = resolver->source;
	if (is_current(resolver))
		source_recheck(source, &resolver->launch_notes);
	while (!is_current(resolver)) {
		forget(resolver);
		resolver->generation = source_generation(source);
		SourceNotes *outer_notes = source_take_notes(source, &resolver->launch_notes);
		resolver->strings = g_string_chunk_new(4096);
		resolver->launch = launch_new(source, resolver->options, resolver->strings);
		source_take_notes(source, outer_notes);
	}
}

/* Whether the client walks down to `folder`, which is outside the launch folder, from above. */
static bool is_walked_to(const Resolver *resolver, const char *folder)
{
	if (!resolver->options->client->walks_real_path || !folder[1])
		return false;
	g_autofree char *above = g_path_get_dirname(folder);
	return launch_works_at(resolver->launch, above);
}

/* The state of the folder that the first `length` bytes of `path` name. */
static const FolderState *state_of(Resolver *resolver, const char *path, size_t length)
{
	const FolderState *last = resolver->last;
	if (last && strncmp(last->path, path, length) == 0 && !last->path[length])
		return last;

	g_autofree char *folder = g_strndup(path, MAX(length, 1));
	FolderState *state = g_hash_table_lookup(resolver->folders, folder);
	if (!state) {
		const char *launch_dir = resolver->options->launch_dir;
		const char *relative = path_below(launch_dir, folder);
		const FolderState *parent = NULL;
		if (!relative && !is_walked_to(resolver, folder))
			parent = state_of(resolver, launch_dir, strlen(launch_dir));
		else if (!relative || *relative)
			parent = state_of(resolver, folder, path_name(folder) - 1 - folder);
		state = folder_state_new(resolver->launch, resolver->source, resolver->strings,
					 parent, folder);
		g_hash_table_insert(resolver->folders, state->path, state);
	}
	return resolver->last = state;
}

static const FolderState *current_state_of(Resolver *resolver, const char *path, size_t length)
{
	const FolderState *state = state_of(resolver, path, length);
	for (const FolderState *at = state; at && is_current(resolver); at = at->parent)
		source_recheck(resolver->source, &at->notes);
	return state;
}

static Context *intern(Resolver *resolver, ContextKey *key)
{
	key->matches = resolver->matches;
	Context *context = g_hash_table_lookup(resolver->contexts, key);
	if (!context) {
		context = context_new(resolver->launch, key);
		g_hash_table_insert(resolver->contexts, &context->key, context);
	}
	return context;
}

/* Has the client find what the path, which leads to a file in the folder of `state`, loses. */
static void find_loss(Resolver *resolver, const FolderState *state, Access access, ContextKey *key)
{
	const Launch *launch = resolver->launch;
	Collector collector = { resolver->source, launch->options, resolver->strings,
				.phase = PHASE_ACCESS };
	if (!key->outside && plan_may_have_layer_in(state->plan, NULL))
		launch->options->client->find_loss(launch, &collector, access, key);
}

/* `access` has its `real` path only if the file itself is a link. */
static Context *resolve_in(Resolver *resolver, const FolderState *state, Target target,
			   Access access)
{
	const Launch *launch = resolver->launch;
	g_autofree char *behind_links =
		state->is_behind_link ? path_join(state->real, path_name(access.path)) : NULL;
	if (!access.real)
		access.real = behind_links;

	const char *real = access.real;
	if (real && launch->options->client->walks_real_path)
		state = current_state_of(resolver, real, path_name(real) - 1 - real);

	ContextKey key = { state->plan, .target = target };
	key.outside = state->is_outside || (access.real && !launch_works_at(launch, access.real));
	if (state->holds_layers && launch->options->client->skips_self)
		key.self = plan_find_layer(state->plan, access.path);
	if (launch->options->client->find_guards)
		launch->options->client->find_guards(launch, state->guard_filter, access, &key);
	if (launch->options->client->find_loss)
		find_loss(resolver, state, access, &key);
	if (target == TARGET_FOLDER)
		folder_state_match_any_file(state, resolver->matches);
	else
		folder_state_match_file(state, access.path, resolver->matches);

	Context *context = intern(resolver, &key);
	guard_clear(&key.read);
	guard_clear(&key.edit);
	return context;
}

static Target target_of(SourceType type)
{
	if (type == SOURCE_FOLDER)
		return TARGET_FOLDER;
	return type == SOURCE_ABSENT ? TARGET_NEW_FILE : TARGET_FILE;
}

static Context *resolve(Resolver *resolver, const char *path, SourceType type)
{
	const SourceFile *end =
		type == SOURCE_LINK ? source_find_any(resolver->source, path) : NULL;
	Target target = target_of(end ? end->type : type);
	if (target == TARGET_FOLDER) {
		const FolderState *state = current_state_of(resolver, path, strlen(path));
		g_autofree char *any_file = path_join(state->path, ANY_NAME);
		return resolve_in(resolver, state, target, (Access){ any_file, NULL });
	}
	const FolderState *state = current_state_of(resolver, path, path_name(path) - 1 - path);
	return resolve_in(resolver, state, target,
			  (Access){ path, end && *end->path ? end->path : NULL });
}

Context *resolver_resolve_known(Resolver *resolver, const char *path, SourceType type)
{
	/* Where files are not watched, a change comes to light only as they are looked at. */
	for (;;) {
		update_launch(resolver);
		Context *context = resolve(resolver, path, type);
		if (is_current(resolver))
			return context;
	}
}

Context *resolver_resolve(Resolver *resolver, const char *path)
{
	return resolver_resolve_known(resolver, path, source_peek(resolver->source, path));
}

/* Apart from the launch, since they may come from large files that change all the time. */
static Plan *plan_surroundings(Resolver *resolver)
{
	const Launch *launch = resolver->launch;
	Collector collector = { resolver->source, launch->options, resolver->strings, PHASE_LAUNCH,
				.decisions = decisions_new() };
	SourceNotes *outer_notes = source_take_notes(resolver->source, &resolver->launch_notes);
	if (launch->options->with_extras && launch->options->client->decide_surroundings)
		launch->options->client->decide_surroundings(launch, &collector);
	source_take_notes(resolver->source, outer_notes);
	return plan_new(collector.decisions);
}

Context *resolver_launch(Resolver *resolver)
{
	do {
		update_launch(resolver);
		if (!resolver->surroundings)
			resolver->surroundings = plan_surroundings(resolver);
	} while (!is_current(resolver));
	g_array_set_size(resolver->matches, 0);
	return intern(resolver,
		      &(ContextKey){ .plan = resolver->surroundings, .target = TARGET_LAUNCH });
}
