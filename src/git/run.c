#include "ctxfs/git/git.h"

#include "ctxfs/base/error.h"
#include "scratch.h"
#include "spawn.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_MESSAGE_BYTES 4096

struct GitJob {
	GPid pid;
	int stdio[3];       /* files, so that neither side ever waits for the other */
	bool one_is_answer; /* exit status 1 means "no" */
	GError *error;      /* why it has not started */
};

static bool open_streams(GitJob *job, const GString *input)
{
	for (int fd = input ? STDIN_FILENO : STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		job->stdio[fd] = scratch_open();
		if (job->stdio[fd] < 0)
			return false;
	}
	return !input ||
	       pwrite(job->stdio[STDIN_FILENO], input->str, input->len, 0) == (ssize_t)input->len;
}

static GitJob *start(const char *repository, const char *const *arguments, const GString *input)
{
	GitJob *job = g_new(GitJob, 1);
	*job = (GitJob){ .stdio = { -1, -1, -1 } };
	if (open_streams(job, input))
		git_spawn(repository, arguments, job->stdio, &job->pid, &job->error);
	else
		error_set(&job->error, "cannot run git: %s", g_strerror(errno));
	return job;
}

GitJob *git_start(const char *repository, const char *const *arguments)
{
	return start(repository, arguments, NULL);
}

static GBytes *read_back(int fd, GError **error)
{
	off_t size = lseek(fd, 0, SEEK_END);
	g_autofree char *data = g_malloc(MAX(size, 0) + 1);
	if (size < 0 || pread(fd, data, size, 0) != size) {
		error_set(error, "cannot read git's output: %s", g_strerror(errno));
		return NULL;
	}
	data[size] = '\0';
	return g_bytes_new_take(g_steal_pointer(&data), size);
}

static char *join_lines(const char *text)
{
	GString *joined = g_string_new(NULL);
	g_autofree char *start = g_strndup(text, MAX_MESSAGE_BYTES);
	g_auto(GStrv) lines = g_strsplit(start, "\n", -1);
	for (char **line = lines; *line; line++) {
		if (!*g_strstrip(*line))
			continue;
		if (joined->len)
			g_string_append(joined,
					strchr(":.", joined->str[joined->len - 1]) ? " " : "; ");
		g_string_append(joined, *line);
	}
	return g_string_free(joined, FALSE);
}

static GBytes *await(GitJob *job, GError **error)
{
	if (job->error) {
		g_propagate_error(error, job->error);
		return NULL;
	}
	int status = git_wait(job->pid);
	if (status == 0)
		return read_back(job->stdio[STDOUT_FILENO], error);

	g_autoptr(GBytes) messages = read_back(job->stdio[STDERR_FILENO], error);
	if (!messages)
		return NULL;
	g_autofree char *message = join_lines(g_bytes_get_data(messages, NULL));
	bool exited_one = WIFEXITED(status) && WEXITSTATUS(status) == 1;
	if (job->one_is_answer && exited_one && !strstr(message, "fatal:") &&
	    !strstr(message, "error:"))
		return read_back(job->stdio[STDOUT_FILENO], error);
	error_set(error, "git failed: %s", *message ? message : "it gave no reason");
	return NULL;
}

GBytes *git_finish(GitJob *job, GError **error)
{
	GBytes *output = await(job, error);
	for (size_t i = 0; i < G_N_ELEMENTS(job->stdio); i++)
		if (job->stdio[i] >= 0)
			close(job->stdio[i]);
	g_free(job);
	return output;
}

void git_abandon(GitJob *job)
{
	if (!job->error)
		kill(job->pid, SIGKILL);
	g_bytes_unref(git_finish(job, NULL));
}

GBytes *git_run(const char *repository, const char *const *arguments, GError **error)
{
	return git_finish(git_start(repository, arguments), error);
}

GBytes *git_ask(const char *repository, const char *const *arguments, const GString *input,
		GError **error)
{
	GitJob *job = start(repository, arguments, input);
	job->one_is_answer = true;
	return git_finish(job, error);
}

GPtrArray *git_split(GBytes *output)
{
	GPtrArray *records = g_ptr_array_new();
	size_t size = 0;
	const char *record = g_bytes_get_data(output, &size);
	for (const char *end = record + size; record < end; record += strlen(record) + 1)
		g_ptr_array_add(records, (char *)record);
	return records;
}

GHashTable *git_find_ignored(const char *repository, const GList *paths, GError **error)
{
	g_autoptr(GString) input = g_string_new(NULL);
	for (; paths; paths = paths->next) /* "./" keeps a leading colon from meaning anything */
		g_string_append_c(g_string_append(g_string_append(input, "./"), paths->data), '\0');
	g_autoptr(GBytes) output =
		git_ask(repository, GIT_ARGUMENTS("check-ignore", "-z", "--stdin", "--no-index"),
			input, error);
	if (!output)
		return NULL;

	GHashTable *ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) found = git_split(output);
	for (guint i = 0; i < found->len; i++)
		g_hash_table_add(ignored, g_strdup((char *)found->pdata[i] + strlen("./")));
	return ignored;
}
