/* From arguments and surroundings to a resolver. */
#include "cli.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/source/git_layout.h"
#include "launch_options.h"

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

/* The disk has served to find the repository. From here on, the source shows the index. */
static bool change_to_index(Session *session, GError **error)
{
	session_forget(session);
	session->source = source_new_index(session->options.repository, error);
	if (session->source)
		session->resolver = resolver_new(session->source, &session->options);
	return session->source != NULL;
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
	    !launch_options_fill(session, arguments, error))
		return NULL;
	if (arguments->staged && !change_to_index(session, error))
		return NULL;
	if (options->project_only && !arguments->skips_work_tree &&
	    !source_confine(session->source, options->repository, options->client->is_personal,
			    error))
		return NULL;
	bool must_start = options->client->may_not_start && !arguments->takes_failure &&
			  !arguments->skips_work_tree;
	if (must_start && !launch_starts(resolver_launch(session->resolver)->launch, error))
		return NULL;
	if (options->agent && !arguments->finds_own_agent &&
	    !agent_is_known(session->resolver, error))
		return NULL;
	return g_steal_pointer(&session);
}

void session_forget(Session *session)
{
	g_autoptr(GError) error = NULL;
	if (session->source && !source_check_git(session->source, &error))
		complain("this answer may be wrong, as %s", error->message);
	g_clear_pointer(&session->resolver, resolver_free);
	g_clear_pointer(&session->source, source_free);
}

void session_free(Session *session)
{
	session_forget(session);
	launch_options_clear(&session->options);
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
