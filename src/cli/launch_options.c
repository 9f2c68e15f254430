#include "launch_options.h"

#include "ctxfs/base/path.h"
#include "ctxfs/clients/clients.h"

char *real_folder(Source *source, const char *current_dir, const char *operand, GError **error)
{
	g_autofree char *path =
		*operand == '/' ? g_strdup(operand) : path_join(current_dir, operand);
	const SourceFile *found = source_find(source, path);
	if (found->type == SOURCE_FOLDER)
		return g_strdup(found->path);
	if (found->type == SOURCE_MOUNT)
		error_set(error, "'%s' is inside a ctxfs mount; use the repository itself", path);
	else if (found->type == SOURCE_UNREADABLE)
		error_set(error, "cannot open '%s': %s", operand, g_strerror(found->error));
	else
		error_set(error, "'%s' is not a folder; name one that exists", operand);
	return NULL;
}

static bool find_folders(const Session *session, const GPtrArray *operands, GPtrArray **folders,
			 GError **error)
{
	*folders = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < operands->len; i++) {
		g_autofree char *real = real_folder(session->source, session->current_dir,
						    operands->pdata[i], error);
		if (!real)
			return false;
		g_ptr_array_add(*folders, path_resolve(session->current_dir, operands->pdata[i]));
	}
	return true;
}

/* A relative name starts at the current folder if a file is there, and else where the client's
 * does. */
static char *find_settings(const Session *session, const char *operand)
{
	if (!operand)
		return NULL;
	g_autofree char *text = g_strstrip(g_strdup(operand));
	if (*text == '{')
		return g_steal_pointer(&text);
	g_autofree char *path = path_resolve(session->current_dir, operand);
	if (source_find(session->source, path)->type != SOURCE_ABSENT)
		return g_steal_pointer(&path);
	return path_resolve(session->options.launch_dir, operand);
}

bool launch_options_fill(Session *session, const Arguments *arguments, GError **error)
{
	LaunchOptions *options = &session->options;
	const Client *client = client_find(arguments->client, error);
	if (!client || !arguments_suit_client(arguments, client, error))
		return false;
	TokenFamily family;
	if (arguments->model && !token_family_of_model(arguments->model, &family))
		return error_set(
			error,
			"unknown model '%s'; name a Claude model, an alias such as sonnet, or "
			"v3 or v4.7",
			arguments->model);
	options->client = client;
	options->clients = all_clients;
	options->client_is_named = arguments->client != NULL;
	options->home = path_resolve("/", g_get_home_dir());
	options->managed_dir = arguments->managed_dir
				       ? path_resolve(session->current_dir, arguments->managed_dir)
				       : g_strdup(client->managed_dir);
	options->environment = g_get_environ();
	options->agent = g_strdup(arguments->agent);
	options->model = g_strdup(arguments->model);
	options->settings = find_settings(session, arguments->settings);
	options->setting_sources = g_strdup(arguments->setting_sources);
	options->bare = arguments->bare;
	options->safe_mode = arguments->safe_mode;
	options->project_only = arguments->project_only || arguments->staged || arguments->since;
	options->after_compact = arguments->after_compact;
	options->reveal = arguments->reveal;
	options->with_extras = arguments->with_extras;
	options->with_guards = arguments->with_guards;
	options->with_costs = arguments->with_extras && arguments->with_guards; /* a whole report */
	options->with_agents = arguments->with_agents;
	options->plugin_dirs = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < arguments->plugin_dirs->len; i++)
		g_ptr_array_add(
			options->plugin_dirs,
			path_resolve(session->current_dir, arguments->plugin_dirs->pdata[i]));
	return find_folders(session, arguments->add_dirs, &options->add_dirs, error) &&
	       (!client->check_options || client->check_options(session->source, options, error));
}

void launch_options_clear(LaunchOptions *options)
{
	g_free(options->launch_dir);
	g_free(options->repository);
	g_free(options->home);
	g_free(options->managed_dir);
	g_clear_pointer(&options->add_dirs, g_ptr_array_unref);
	g_clear_pointer(&options->plugin_dirs, g_ptr_array_unref);
	g_strfreev(options->environment);
	g_free(options->agent);
	g_free(options->model);
	g_free(options->settings);
	g_free(options->setting_sources);
}
