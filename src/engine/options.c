#include "ctxfs/engine/options.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

LaunchOptions launch_options_in_full(const LaunchOptions *options)
{
	LaunchOptions full = *options;
	full.with_extras = full.with_guards = full.with_costs = true;
	return full;
}

LaunchOptions launch_options_for_client(const LaunchOptions *options, const Client *client)
{
	static GPtrArray no_folders;
	if (client == options->client)
		return *options;
	bool is_moved = g_strcmp0(options->managed_dir, options->client->managed_dir) != 0;
	return (LaunchOptions){
		.client = client,
		.clients = options->clients,
		.client_is_named = true,
		.launch_dir = options->launch_dir,
		.repository = options->repository,
		.home = options->home,
		.managed_dir = is_moved ? options->managed_dir : (char *)client->managed_dir,
		.add_dirs = &no_folders,
		.plugin_dirs = &no_folders,
		.environment = options->environment,
		.model = options->model,
		.project_only = options->project_only,
		.reveal = options->reveal,
		.with_extras = options->with_extras,
		.with_guards = options->with_guards,
		.with_costs = options->with_costs,
	};
}

const char *display_relative(const LaunchOptions *options, const char *path)
{
	const char *relative = path_below(options->repository, path);
	if (!relative)
		return path;
	return *relative ? relative : ".";
}

char *display_path(const LaunchOptions *options, const char *path)
{
	const char *relative = display_relative(options, path);
	const char *from_home =
		*relative == '/' && options->home[1] ? path_below(options->home, path) : NULL;
	if (!from_home)
		return display_text(relative);
	g_autofree char *shortened = g_strconcat(*from_home ? "~/" : "~", from_home, NULL);
	return display_text(shortened);
}

char *display_position(const LaunchOptions *options, const char *file, int line)
{
	g_autofree char *name = display_path(options, file);
	return line ? g_strdup_printf("%s:%d", name, line) : g_steal_pointer(&name);
}
