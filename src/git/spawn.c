#include "spawn.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* These would make git look at another repository, or read paths and settings in another way. */
static const char *const never_passed[] = {
	"GIT_DIR",    "GIT_WORK_TREE",       "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR",
	"GIT_PREFIX", "GIT_CONFIG",          "GIT_LITERAL_PATHSPECS",  "GIT_GLOB_PATHSPECS",
	"GIT_FLUSH",  "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS",
};

/* Git sets these for a hook. They describe the hook's repository, and are wrong for any other. */
static const char *const of_one_repository[] = {
	"GIT_INDEX_FILE",      "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	"GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE",     "GIT_GRAFT_FILE",
	"GIT_NAMESPACE",       "GIT_REPLACE_REF_BASE", "GIT_NO_REPLACE_OBJECTS",
};

static GStrv plain_environment(void)
{
	GStrv environment = g_get_environ();
	for (size_t i = 0; i < G_N_ELEMENTS(never_passed); i++)
		environment = g_environ_unsetenv(environment, never_passed[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(of_one_repository); i++)
		environment = g_environ_unsetenv(environment, of_one_repository[i]);
	/* A partial clone would fetch what it lacks, through programs that its configuration names.
	 */
	environment = g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
	environment = g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "none", TRUE);
	environment = g_environ_setenv(environment, "GIT_OPTIONAL_LOCKS", "0", TRUE);
	environment = g_environ_setenv(environment, "LANGUAGE", "C", TRUE);
	return g_environ_setenv(environment, GIT_EMPTY_VARIABLE, "", TRUE);
}

static bool has_entry(const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	return access(path, F_OK) == 0;
}

static GStrv make_command(const char *repository, const char *const *arguments)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "git", "-C", repository, "-c", "core.fsmonitor=false",
				"-c", "core.hooksPath=/dev/null", "--no-pager", NULL);
	/* The git directory of a submodule may name a work tree that is gone. */
	if (!has_entry(repository, ".git") && has_entry(repository, "HEAD"))
		g_strv_builder_add_many(builder, "--git-dir=.", "--work-tree=.", NULL);
	g_strv_builder_addv(builder, (const char **)arguments);
	return g_strv_builder_end(builder);
}

/* The real git directory of `repository`, or NULL. */
static char *find_git_dir(const char *repository, GStrv environment)
{
	g_auto(GStrv) command = make_command(
		repository, (const char *const[]){ "rev-parse", "--absolute-git-dir", NULL });
	g_autofree char *output = NULL;
	if (!g_spawn_sync(NULL, command, environment,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
			  NULL, NULL, NULL))
		return NULL;
	return realpath(g_strchomp(output), NULL);
}

/* Whether the path in the environment's `variable`, less `levels` names at its end, is `folder`. */
static bool variable_leads_to(const char *variable, int levels, const char *folder)
{
	g_autofree char *path = g_strdup(g_getenv(variable));
	for (; path && levels > 0; levels--) {
		g_autofree char *below = path;
		path = g_path_get_dirname(below);
	}
	g_autofree char *real = path ? realpath(path, NULL) : NULL;
	return real && strcmp(real, folder) == 0;
}

/* Git sets GIT_DIR for only some hooks. For the others, the index or the objects tell. */
static bool is_repository_of_hook(const char *repository, GStrv environment)
{
	if (!g_getenv("GIT_DIR") && !g_getenv("GIT_INDEX_FILE") &&
	    !g_getenv("GIT_OBJECT_DIRECTORY"))
		return false;
	g_autofree char *git_dir = find_git_dir(repository, environment);
	return git_dir && (variable_leads_to("GIT_DIR", 0, git_dir) ||
			   variable_leads_to("GIT_INDEX_FILE", 1, git_dir) ||
			   variable_leads_to("GIT_OBJECT_DIRECTORY", 2, git_dir));
}

static GStrv environment_for(const char *repository)
{
	GStrv environment = plain_environment();
	if (!is_repository_of_hook(repository, environment))
		return environment;
	for (size_t i = 0; i < G_N_ELEMENTS(of_one_repository); i++) {
		const char *value = g_getenv(of_one_repository[i]);
		if (value)
			environment =
				g_environ_setenv(environment, of_one_repository[i], value, TRUE);
	}
	return environment;
}

/* Held while git starts, and while there is a descriptor that it would inherit by mistake. */
static GMutex spawning;

bool git_spawn(const char *repository, const char *const *arguments, const int stdio[3], GPid *pid,
	       GError **error)
{
	g_auto(GStrv) command = make_command(repository, arguments);
	g_auto(GStrv) environment = environment_for(repository);
	/* What ctxfs opens is closed on exec. Told so, GLib need not copy this process. */
	GSpawnFlags flags =
		G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_DO_NOT_REAP_CHILD;
	if (stdio[STDERR_FILENO] < 0)
		flags |= G_SPAWN_STDERR_TO_DEV_NULL;
	g_autoptr(GError) failure = NULL;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&spawning);
	return g_spawn_async_with_fds(NULL, command, environment, flags, NULL, NULL, pid, stdio[0],
				      stdio[1], stdio[2], &failure) ||
	       error_set(error, "cannot run git: %s", failure->message);
}

/* macOS has no SOCK_CLOEXEC. */
static bool open_socket_pair(int ends[2], GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&spawning);
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
		return error_set(error, "cannot run git: %s", g_strerror(errno));
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return true;
}

int git_spawn_on_socket(const char *repository, const char *const *arguments, GPid *pid,
			GError **error)
{
	int ends[2];
	if (!open_socket_pair(ends, error))
		return -1;
	bool has_started =
		git_spawn(repository, arguments, (int[]){ ends[1], ends[1], -1 }, pid, error);
	close(ends[1]);
	if (has_started)
		return ends[0];
	close(ends[0]);
	return -1;
}

int git_wait(GPid pid)
{
	int status = -1;
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return status;
}
