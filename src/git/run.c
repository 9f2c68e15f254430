#include "ctxfs/git/git.h"

#include "ctxfs/base/error.h"
#include "spawn.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct GitJob {
	GPid pid;
	int output, messages; /* files in memory, so that git never waits for us to read */
	GError *error;
};

static GStrv safe_environment(void)
{
	GStrv environment = g_get_environ();
	/*
	 * A partial clone would fetch what it lacks, through programs that its configuration names.
	 */
	environment = g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
	environment = g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "none", TRUE);
	environment = g_environ_setenv(environment, "GIT_OPTIONAL_LOCKS", "0", TRUE);
	/* Set for git's hooks, where they may name another repository than the one asked about. */
	environment = g_environ_unsetenv(environment, "GIT_DIR");
	return g_environ_unsetenv(environment, "GIT_WORK_TREE");
}

bool git_spawn(const char *repository, const char *const *arguments, const int stdio[3], GPid *pid,
	       GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "git", "-C", repository, "-c", "core.fsmonitor=false",
				"-c", "core.hooksPath=/dev/null", "--no-pager", NULL);
	g_strv_builder_addv(builder, (const char **)arguments);
	g_auto(GStrv) command = g_strv_builder_end(builder);
	g_auto(GStrv) environment = safe_environment();
	GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
	if (stdio[STDERR_FILENO] < 0)
		flags |= G_SPAWN_STDERR_TO_DEV_NULL;
	return g_spawn_async_with_fds(NULL, command, environment, flags, NULL, NULL, pid, stdio[0],
				      stdio[1], stdio[2], error);
}

static GitJob *start(const char *repository, const char *const *arguments, int input)
{
	GitJob *job = g_new0(GitJob, 1);
	job->output = memfd_create("git-output", MFD_CLOEXEC);
	job->messages = memfd_create("git-messages", MFD_CLOEXEC);
	if (job->output < 0 || job->messages < 0)
		error_set(&job->error, "cannot run git: %s", g_strerror(errno));
	else
		git_spawn(repository, arguments, (int[]){ input, job->output, job->messages },
			  &job->pid, &job->error);
	return job;
}

GitJob *git_start(const char *repository, const char *const *arguments)
{
	return start(repository, arguments, -1);
}

static GBytes *read_back(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char *data = g_malloc(MAX(size, 0) + 1);
	ssize_t length = pread(fd, data, MAX(size, 0), 0);
	data[MAX(length, 0)] = '\0';
	return g_bytes_new_take(data, MAX(length, 0));
}

static GBytes *await(GitJob *job, GError **error)
{
	if (job->error) {
		g_propagate_error(error, job->error);
		return NULL;
	}
	int status = -1;
	TEMP_FAILURE_RETRY(waitpid(job->pid, &status, 0));
	if (status == 0)
		return read_back(job->output);

	g_autoptr(GBytes) messages = read_back(job->messages);
	const char *message = g_bytes_get_data(messages, NULL);
	error_set(error, "git failed: %.*s", (int)strcspn(message, "\n"), message);
	return NULL;
}

GBytes *git_finish(GitJob *job, GError **error)
{
	GBytes *output = await(job, error);
	close(job->output);
	close(job->messages);
	g_free(job);
	return output;
}

GBytes *git_run(const char *repository, const char *const *arguments, GError **error)
{
	return git_finish(git_start(repository, arguments), error);
}

GHashTable *git_find_ignored(const char *repository, const GList *paths)
{
	int input = memfd_create("git-input", MFD_CLOEXEC);
	for (; paths; paths = paths->next) /* "./" keeps a leading colon from meaning anything */
		dprintf(input, "./%s%c", (const char *)paths->data, '\0');
	lseek(input, 0, SEEK_SET);
	g_autoptr(GBytes) output = git_finish(
		start(repository, GIT_ARGUMENTS("check-ignore", "-z", "--stdin", "--no-index"),
		      input),
		NULL);
	close(input);

	GHashTable *ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	size_t size = 0;
	const char *found = output ? g_bytes_get_data(output, &size) : "";
	for (const char *end = found + size; found < end; found += strlen(found) + 1)
		g_hash_table_add(ignored, g_strdup(found + strlen("./")));
	return ignored;
}
