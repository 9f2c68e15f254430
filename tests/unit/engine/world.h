/* A repository at /home/r that exists only in memory, with a resolver for it. */
#pragma once

#include "../syntax/common.h"

#include "ctxfs/base/path.h"
#include "ctxfs/clients/claude.h"
#include "ctxfs/engine/resolver.h"
#include "ctxfs/source/memory.h"

#define REPOSITORY "/home/r"

typedef struct {
	LaunchOptions options;
	Source *source;
	Resolver *resolver;
} World;

static inline World *world_new(void)
{
	static char *no_variables[] = { NULL };
	World *world = g_new(World, 1);
	world->options = (LaunchOptions){
		.client = &claude_client,
		.launch_dir = (char *)REPOSITORY,
		.repository = (char *)REPOSITORY,
		.home = (char *)"/home",
		.managed_dir = (char *)"/managed",
		.add_dirs = g_ptr_array_new(),
		.plugin_dirs = g_ptr_array_new(),
		.environment = no_variables,
		.with_extras = true,
		.with_guards = true,
	};
	world->source = source_new_empty();
	world->resolver = resolver_new(world->source, &world->options);
	memory_put_folder(source_memory(world->source), REPOSITORY);
	return world;
}

static inline void world_free(World *world)
{
	resolver_free(world->resolver);
	source_free(world->source);
	g_ptr_array_unref(world->options.add_dirs);
	g_ptr_array_unref(world->options.plugin_dirs);
	g_free(world);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* Makes changes, split by " & ": "PATH=TEXT", "PATH>TARGET", or "PATH" alone to remove it. */
static inline void world_change(World *world, const char *changes)
{
	Memory *memory = source_memory(world->source);
	g_auto(GStrv) list = g_strsplit(changes, " & ", -1);
	for (char **change = list; *change; change++) {
		const char *sign = *change + strcspn(*change, "=>");
		g_autofree char *name = g_strndup(*change, sign - *change);
		g_autofree char *path = path_resolve(REPOSITORY, name);
		if (*sign == '=')
			memory_put_text(memory, path, sign + 1);
		else if (*sign == '>')
			memory_put_link(memory, path, sign + 1);
		else
			memory_remove(memory, path);
	}
}

/* The context of `name`, which is relative to the repository, as that of a file that is there. */
static inline Context *world_resolve(World *world, const char *name)
{
	g_autofree char *path = path_resolve(REPOSITORY, name);
	bool is_link = source_peek(world->source, path) == SOURCE_LINK;
	return resolver_resolve_known(world->resolver, path, is_link ? SOURCE_LINK : SOURCE_FILE);
}
