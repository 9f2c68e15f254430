/* From arguments and surroundings to a resolver. */
#include "cli.h"

#include "ctxfs/base/path.h"
#include "ctxfs/clients/claude.h"
#include "ctxfs/source/git_layout.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static char *find_current_dir(GError **error)
{
	char *folder = getcwd(NULL, 0);
	if (!folder)
		error_set(error, "the current folder is gone; change to another");
	return folder;
}

static char *real_folder(Source *source, const char *current_dir, const char *operand,
			 GError **error)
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

static char *choose_folder(Source *source, const char *current_dir, const char *operand,
			   GError **error)
{
	g_autofree char *folder =
		real_folder(source, current_dir, operand ? operand : current_dir, error);
	if (!folder || operand)
		return g_steal_pointer(&folder);
	g_auto(GitLayout) git = git_layout_find(source, folder);
	return g_strdup(git.work_tree);
}

char *folder_from_operand(const char *operand, GError **error)
{
	g_autoptr(Source) source = source_new();
	g_autofree char *current_dir = find_current_dir(error);
	return current_dir ? choose_folder(source, current_dir, operand, error) : NULL;
}

static bool locate(Session *session, const char *from, GError **error)
{
	LaunchOptions *options = &session->options;
	session->current_dir = find_current_dir(error);
	if (!session->current_dir)
		return false;
	options->launch_dir = choose_folder(session->source, session->current_dir, from, error);
	if (!options->launch_dir)
		return false;
	session->spelled_launch_dir = from ? path_resolve(session->current_dir, from) : NULL;
	g_auto(GitLayout) git = git_layout_find(session->source, options->launch_dir);
	options->repository = g_strdup(git.work_tree);
	return true;
}

static bool describe_launch(Session *session, const Arguments *arguments, GError **error)
{
	LaunchOptions *options = &session->options;
	TokenFamily family;
	if (arguments->model && !token_family_of_model(arguments->model, &family))
		return error_set(
			error,
			"unknown model '%s'; name a Claude model, an alias such as sonnet, or "
			"v3 or v4.7",
			arguments->model);
	options->client = &claude_client;
	options->home = path_resolve("/", g_get_home_dir());
	options->managed_dir = path_resolve(session->current_dir,
					    arguments->managed_dir ? arguments->managed_dir
								   : options->client->managed_dir);
	options->environment = g_get_environ();
	options->agent = g_strdup(arguments->agent);
	options->model = g_strdup(arguments->model);
	options->project_only = arguments->project_only;
	options->after_compact = arguments->after_compact;
	options->reveal = arguments->reveal;
	options->with_extras = arguments->with_extras;
	options->with_guards = arguments->with_guards;
	options->with_agents = arguments->with_agents;

	options->add_dirs = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < arguments->add_dirs->len; i++) {
		const char *operand = arguments->add_dirs->pdata[i];
		g_autofree char *real =
			real_folder(session->source, session->current_dir, operand, error);
		if (!real)
			return false;
		g_ptr_array_add(options->add_dirs, path_resolve(session->current_dir, operand));
	}
	return true;
}

bool agent_is_known(Resolver *resolver, GError **error)
{
	const Launch *launch = resolver_launch(resolver)->launch;
	if (launch->agent)
		return true;
	g_autoptr(GString) names = g_string_new(NULL);
	for (guint i = 0; i < launch->agent_names->len; i++)
		g_string_append_printf(names, "%s%s", i ? ", " : "",
				       (char *)launch->agent_names->pdata[i]);
	return error_set(error, "unknown agent '%s'; choose one of: %s", launch->options->agent,
			 names->str);
}

Session *session_open(const Arguments *arguments, const char *folder, GError **error)
{
	g_autoptr(Session) session = g_new0(Session, 1);
	const LaunchOptions *options = &session->options;
	session->source = source_new();
	if (arguments->stays_fresh)
		source_watch(session->source, -1);
	session->resolver = resolver_new(session->source, options);
	if (!locate(session, arguments->from ? arguments->from : folder, error) ||
	    !describe_launch(session, arguments, error))
		return NULL;
	if (options->project_only && !source_confine(session->source, options->repository, error))
		return NULL;
	if (options->agent && !arguments->finds_own_agent &&
	    !agent_is_known(session->resolver, error))
		return NULL;
	return g_steal_pointer(&session);
}

void session_forget(Session *session)
{
	g_clear_pointer(&session->resolver, resolver_free);
	g_clear_pointer(&session->source, source_free);
}

void session_free(Session *session)
{
	LaunchOptions *options = &session->options;
	session_forget(session);
	g_free(options->launch_dir);
	g_free(options->repository);
	g_free(options->home);
	g_free(options->managed_dir);
	g_clear_pointer(&options->add_dirs, g_ptr_array_unref);
	g_strfreev(options->environment);
	g_free(options->agent);
	g_free(options->model);
	g_free(session->current_dir);
	g_free(session->spelled_launch_dir);
	g_free(session);
}

/* The part of `path` below a name for the launch folder, such as a shell's $PWD may be; or NULL. */
static const char *below_launch_dir(const Session *session, const char *path)
{
	const char *launch_dir = session->options.launch_dir;
	if (session->spelled_launch_dir)
		return path_below(session->spelled_launch_dir, path);
	if (path_below(launch_dir, path))
		return NULL;
	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i < chain->len; i++)
		if (strcmp(source_find_any(session->source, chain->pdata[i])->path, launch_dir) ==
		    0)
			return path_below(chain->pdata[i], path);
	return NULL;
}

char *session_path(const Session *session, const char *operand, GError **error)
{
	if (!*operand || strlen(operand) >= PATH_MAX) {
		error_set(error, "%s",
			  *operand ? "a path is too long to name a file" : "a path is empty");
		return NULL;
	}
	/* The client works in the real launch folder, however it was spelled on the way there. */
	g_autofree char *path = path_resolve(session->current_dir, operand);
	const char *inside = below_launch_dir(session, path);
	return inside ? path_resolve(session->options.launch_dir, inside) : g_steal_pointer(&path);
}
