/* Remembers the launch, each folder's place and each distinct context, for one generation. */
#include "ctxfs/engine/resolver.h"

#include "../clients/claude/definitions/definitions.h"
#include "ctxfs/base/path.h"
#include "folder_state.h"

#include <string.h>

struct Resolver {
	Source *source;
	const LaunchOptions *options;
	uint64_t generation; /* the source's, that all below was worked out in */
	Launch *launch;
	SourceNotes launch_notes;
	Plan *surroundings;   /* the decisions that only the launch's own report has; or NULL */
	GHashTable *places;   /* by path */
	const Place *last;    /* files tend to be asked about folder by folder */
	GHashTable *contexts; /* by key */
	GArray *matches;      /* of the key in the making */
};

Resolver *resolver_new(Source *source, const LaunchOptions *options)
{
	Resolver *resolver = g_new0(Resolver, 1);
	resolver->source = source;
	resolver->options = options;
	resolver->places =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)place_free);
	resolver->contexts = g_hash_table_new_full(context_key_hash, context_key_equal, NULL,
						   (GDestroyNotify)context_unref);
	resolver->matches = g_array_new(FALSE, FALSE, sizeof(Match));
	return resolver;
}

static void forget(Resolver *resolver)
{
	resolver->last = NULL;
	g_hash_table_remove_all(resolver->contexts);
	g_hash_table_remove_all(resolver->places);
	g_clear_pointer(&resolver->surroundings, plan_unref);
	g_clear_pointer(&resolver->launch, launch_unref);
	source_notes_clear(&resolver->launch_notes);
}

void resolver_free(Resolver *resolver)
{
	forget(resolver);
	g_hash_table_unref(resolver->contexts);
	g_hash_table_unref(resolver->places);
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
		resolver->launch = launch_new(source, resolver->options);
		source_take_notes(source, outer_notes);
	}
}

/* The place of the folder that the first `length` bytes of `path` name. */
static const Place *place_of(Resolver *resolver, const char *path, size_t length)
{
	const Place *last = resolver->last;
	if (last && strncmp(last->path, path, length) == 0 && !last->path[length])
		return last;

	g_autofree char *folder = g_strndup(path, MAX(length, 1));
	Place *place = g_hash_table_lookup(resolver->places, folder);
	if (!place) {
		const char *launch_dir = resolver->options->launch_dir;
		const char *relative = path_below(launch_dir, folder);
		const Place *parent = NULL;
		if (!relative)
			parent = place_of(resolver, launch_dir, strlen(launch_dir));
		else if (*relative)
			parent = place_of(resolver, folder, path_name(folder) - 1 - folder);
		place = place_new(resolver->launch, resolver->source, parent, folder);
		g_hash_table_insert(resolver->places, place->path, place);
	}
	return resolver->last = place;
}

static const Place *current_place_of(Resolver *resolver, const char *path, size_t length)
{
	const Place *place = place_of(resolver, path, length);
	for (const Place *at = place; at && is_current(resolver); at = at->parent)
		source_recheck(resolver->source, &at->notes);
	return place;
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

static void find_guards(const Launch *launch, const Place *place, ContextKey *key, Access access)
{
	bool creates = key->target == TARGET_NEW_FILE;
	if (launch->options->with_guards) {
		key->read = guard_find(launch, TOOL_READ, access);
		key->edit = guard_find(launch, creates ? TOOL_WRITE : TOOL_EDIT, access);
	} else if (creates) {
		key->edit = guard_find_denial(launch, TOOL_WRITE, access);
	} else if (access.real || launch->tools != ALL_TOOLS ||
		   read_screen_suspects(&place->screen, access.path)) {
		Guard denial = guard_find_denial(launch, TOOL_READ, access);
		key->read = denial.ground ? denial : key->read;
	}
}

/* `access` has its `real` path only if the file itself is a link. */
static Context *resolve_in(Resolver *resolver, const Place *place, Target target, Access access)
{
	const LaunchOptions *options = resolver->options;
	g_autofree char *behind_links =
		place->is_behind_link ? path_join(place->real, path_name(access.path)) : NULL;
	if (!access.real)
		access.real = behind_links;

	ContextKey key = { place->plan, .target = target };
	key.outside =
		place->is_outside || (access.real && !is_in_working_folder(options, access.real));
	key.self =
		place->holds_layers ? g_hash_table_lookup(place->plan->by_file, access.path) : NULL;
	find_guards(resolver->launch, place, &key, access);
	g_array_set_size(resolver->matches, 0);
	if (target == TARGET_FOLDER)
		place_match_any_file(place, resolver->matches);
	else
		place_match_file(place, access.path, resolver->matches);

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
		const Place *place = current_place_of(resolver, path, strlen(path));
		g_autofree char *any_file = place_nameless_file(place);
		return resolve_in(resolver, place, target, (Access){ any_file, NULL });
	}
	const Place *place = current_place_of(resolver, path, path_name(path) - 1 - path);
	return resolve_in(resolver, place, target,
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

/* Apart from the launch, since they need .claude.json, which is large and changes all the time. */
static Plan *survey_surroundings(Resolver *resolver)
{
	GPtrArray *decisions = decisions_new();
	SourceNotes *outer_notes = source_take_notes(resolver->source, &resolver->launch_notes);
	g_auto(Pass) pass = pass_begin(resolver->launch, resolver->source, PHASE_LAUNCH, decisions);
	if (resolver->options->with_extras) {
		mcp_load(&pass);
		output_style_load(&pass);
	}
	source_take_notes(resolver->source, outer_notes);
	return plan_new(decisions);
}

Context *resolver_launch(Resolver *resolver)
{
	do {
		update_launch(resolver);
		if (!resolver->surroundings)
			resolver->surroundings = survey_surroundings(resolver);
	} while (!is_current(resolver));
	g_array_set_size(resolver->matches, 0);
	return intern(resolver,
		      &(ContextKey){ .plan = resolver->surroundings, .target = TARGET_LAUNCH });
}
