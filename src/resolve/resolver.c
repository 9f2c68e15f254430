/* Remembers the launch, each folder's place and each distinct context, for one generation. */
#include "ctxfs/resolver.h"

#include "ctxfs/path.h"
#include "pass.h"
#include "place.h"

#include <string.h>

struct Resolver {
	Source *source;
	const LaunchOptions *options;
	uint64_t generation; /* the source's, that all below was worked out in */
	Launch *launch;
	SourceNotes launch_notes;
	Plan *no_access;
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
	resolver->no_access = plan_new(decisions_new());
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
	g_clear_pointer(&resolver->launch, launch_unref);
	source_notes_clear(&resolver->launch_notes);
}

void resolver_free(Resolver *resolver)
{
	forget(resolver);
	g_hash_table_unref(resolver->contexts);
	g_hash_table_unref(resolver->places);
	g_array_unref(resolver->matches);
	plan_unref(resolver->no_access);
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

/* The place of the folder that the first `length` bytes of `path` name, in the launch folder. */
static const Place *place_of(Resolver *resolver, const char *path, size_t length)
{
	const Place *last = resolver->last;
	if (last && strncmp(last->path, path, length) == 0 && !last->path[length])
		return last;

	g_autofree char *folder = g_strndup(path, MAX(length, 1));
	Place *place = g_hash_table_lookup(resolver->places, folder);
	if (!place) {
		const Place *parent = NULL;
		if (strcmp(folder, resolver->options->launch_dir) != 0)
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

static const PermissionRule *find_denial(const Resolver *resolver, Target target, const char *path,
					 const char *real)
{
	const Permissions *permissions = resolver->launch->permissions;
	const PermissionRule *rule =
		permissions_find(permissions, EFFECT_DENY, TOOL_READ, path, real);
	if (rule || target != TARGET_NEW_FILE)
		return rule;
	return permissions_find(permissions, EFFECT_DENY, TOOL_EDIT, path, real);
}

/* Fills in what `key` needs to know of the file `path`; `real` is NULL unless that is a link. */
static void describe_access(Resolver *resolver, ContextKey *key, const Place *place,
			    const char *path, const char *real)
{
	g_autofree char *behind_links = NULL;
	if (!real && strcmp(place->real, place->path) != 0)
		real = behind_links = path_join(place->real, path_name(path));
	key->plan = place->plan;
	key->outside = real && !path_below(resolver->options->launch_dir, real);
	key->self = g_hash_table_lookup(place->plan->by_file, path);
	key->denial = find_denial(resolver, key->target, path, real);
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
	ContextKey key = { resolver->no_access, target_of(end ? end->type : type),
			   .outside = true };
	g_array_set_size(resolver->matches, 0);

	const char *relative = path_below(resolver->options->launch_dir, path);
	if (relative && key.target == TARGET_FOLDER) {
		const Place *place = current_place_of(resolver, path, strlen(path));
		g_autofree char *any_file = place_nameless_file(place);
		describe_access(resolver, &key, place, any_file, NULL);
		place_match_any_file(place, resolver->matches);
	} else if (relative && *relative) {
		const Place *place = current_place_of(resolver, path, path_name(path) - 1 - path);
		describe_access(resolver, &key, place, path, end && *end->path ? end->path : NULL);
		place_match_file(place, path, resolver->matches);
	}
	return intern(resolver, &key);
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

Context *resolver_launch(Resolver *resolver)
{
	update_launch(resolver);
	g_array_set_size(resolver->matches, 0);
	return intern(resolver,
		      &(ContextKey){ .plan = resolver->no_access, .target = TARGET_LAUNCH });
}
