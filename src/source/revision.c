/*
 * The back end over git's objects: a revision where the work tree is, or a sparse checkout's gaps.
 */
#include "../git/spawn.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "disk.h"
#include "file_list.h"
#include "node.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
	Backend backend;
	Backend *disk; /* for what is_on_disk() */
	FileList *files;
	char *name;    /* NULL for a sparse checkout */
	GPid reader;   /* git cat-file, started when it is first needed */
	FILE *answers; /* its socket, or NULL */
} Revision;

static bool start_reader(Revision *revision, GError **error)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return error_set(error, "%s", g_strerror(errno));
	bool started = git_spawn(revision->files->repository, GIT_ARGUMENTS("cat-file", "--batch"),
				 (int[]){ ends[1], ends[1], -1 }, &revision->reader, error);
	close(ends[1]);
	if (started)
		revision->answers = fdopen(ends[0], "r");
	else
		close(ends[0]);
	return started;
}

static void stop_reader(Revision *revision)
{
	if (!revision->answers)
		return;
	fclose(g_steal_pointer(&revision->answers));
	waitpid(revision->reader, NULL, 0);
}

/* Asks for an object and reads "NAME blob SIZE". Returns the size, or -1. */
static ssize_t request_blob(Revision *revision, const char *object)
{
	g_autofree char *request = g_strdup_printf("%.*s\n", (int)strcspn(object, " \t"), object);
	char header[128];
	if (send(fileno(revision->answers), request, strlen(request), MSG_NOSIGNAL) < 0 ||
	    !fgets(header, sizeof(header), revision->answers))
		return -1;
	const char *size = strstr(header, " blob ");
	return size ? strtol(size + strlen(" blob "), NULL, 10) : -1;
}

static GBytes *read_blob(Revision *revision, const char *object, size_t max_bytes, GError **error)
{
	if (!revision->answers && !start_reader(revision, error))
		return NULL;
	ssize_t size = request_blob(revision, object);
	if (size > (ssize_t)max_bytes) {
		stop_reader(revision); /* quicker than to read past it */
		return backend_refuse_size(max_bytes, error);
	}
	g_autofree char *data = size < 0 ? NULL : g_malloc(size + 1);
	if (data && fread(data, size + 1, 1, revision->answers) == 1) /* a line feed follows */
		return g_bytes_new_take(g_steal_pointer(&data), size);

	stop_reader(revision);
	g_clear_error(&revision->files->error);
	error_set(&revision->files->error,
		  "git lacks the object %.12s; if this is a partial clone, fetch it whole", object);
	g_propagate_error(error, g_error_copy(revision->files->error));
	return NULL;
}

static const RepoFile *find_file(const Revision *revision, const char *path)
{
	const char *relative = path_below(revision->files->repository, path);
	return relative ? file_list_find(revision->files, relative) : NULL;
}

/* `file` is what the list has for a path, and may be NULL. */
static bool is_on_disk(const Revision *revision, const RepoFile *file)
{
	if (revision->files->is_sparse)
		return !file || !file->is_sparse;
	return file && file->type == SOURCE_FOLDER; /* a submodule */
}

static Probe probe_link(Revision *revision, const RepoFile *file)
{
	g_autoptr(GBytes) target = read_blob(revision, file->object, PATH_MAX, NULL);
	if (!target)
		return (Probe){ .type = SOURCE_UNREADABLE, .error = EIO };
	return (Probe){ .type = SOURCE_LINK,
			.target = g_strndup(g_bytes_get_data(target, NULL),
					    g_bytes_get_size(target)) };
}

static Probe revision_probe(Backend *backend, const char *path, const Probe *parent)
{
	Revision *revision = (Revision *)backend;
	const RepoFile *file = find_file(revision, path);
	bool on_disk = is_on_disk(revision, file);
	Probe probe = on_disk ? revision->disk->probe(revision->disk, path, parent) : (Probe){ 0 };
	if (on_disk && (file || probe.type != SOURCE_ABSENT))
		return probe;
	if (file)
		return file->type == SOURCE_LINK ? probe_link(revision, file)
						 : (Probe){ .type = file->type };

	const char *relative = path_below(revision->files->repository, path);
	bool is_folder = path_below(path, revision->files->repository) ||
			 (relative && file_list_tracks_below(revision->files, relative));
	return (Probe){ .type = is_folder ? SOURCE_FOLDER : SOURCE_ABSENT };
}

static GBytes *revision_read(Backend *backend, const char *path, const Probe *probe,
			     size_t max_bytes, GError **error)
{
	Revision *revision = (Revision *)backend;
	const RepoFile *file = find_file(revision, path);
	if (!file || is_on_disk(revision, file))
		return revision->disk->read(revision->disk, path, probe, max_bytes, error);
	return read_blob(revision, file->object, max_bytes, error);
}

static void revision_list(Backend *backend, const char *path, const Probe *folder, Listing *listing)
{
	Revision *revision = (Revision *)backend;
	const char *relative = path_below(revision->files->repository, path);
	if (!relative)
		return;
	g_autoptr(Listing) on_disk = listing_new();
	if (is_on_disk(revision, find_file(revision, path)))
		revision->disk->list(revision->disk, path, folder, on_disk);
	for (guint i = 0; i < on_disk->entries->len; i++) {
		const ListingEntry *entry = &g_array_index(on_disk->entries, ListingEntry, i);
		listing_add(listing, entry->name, entry->type);
	}

	const GArray *files = revision->files->tracked;
	g_autofree char *prefix = g_strconcat(relative, *relative ? "/" : "", NULL);
	for (guint i = file_list_lower_bound(files, prefix); i < files->len;) {
		const RepoFile *file = &g_array_index(files, RepoFile, i);
		if (!g_str_has_prefix(file->path, prefix))
			break;
		const char *rest = file->path + strlen(prefix);
		g_autofree char *name = g_strndup(rest, strcspn(rest, "/"));
		bool is_folder = strchr(rest, '/');
		if (listing_type_of(on_disk, name) == SOURCE_ABSENT)
			listing_add(listing, name, is_folder ? SOURCE_FOLDER : file->type);

		/* "0" follows "/", so this skips all that is in the folder. */
		g_autofree char *past = g_strconcat(prefix, name, "0", NULL);
		i = is_folder ? file_list_lower_bound(files, past) : i + 1;
	}
}

static FileList *revision_list_files(Backend *backend, const GitLayout *layout, GError **error)
{
	Revision *revision = (Revision *)backend;
	if (revision->name)
		return file_list_of_revision(revision->files->repository, revision->name, error);
	return revision->disk->list_files(revision->disk, layout, error);
}

static void revision_refresh(Backend *backend)
{
	Revision *revision = (Revision *)backend;
	revision->disk->refresh(revision->disk);
}

static void revision_free(Backend *backend)
{
	Revision *revision = (Revision *)backend;
	stop_reader(revision);
	revision->disk->free(revision->disk);
	if (!revision->name)
		file_list_free(revision->files);
	g_free(revision->name);
	g_free(revision);
}

Backend *revision_new(Backend *disk, FileList *files, const char *name)
{
	Revision *revision = g_new0(Revision, 1);
	revision->backend = (Backend){ revision_probe,      revision_read,    revision_list,
				       revision_list_files, revision_refresh, revision_free };
	revision->name = g_strdup(name);
	revision->disk = disk;
	revision->files = files;
	return &revision->backend;
}

Source *source_new_revision(const char *repository, const char *name, GError **error)
{
	FileList *files = file_list_of_revision(repository, name, error);
	if (!files)
		return NULL;
	Source *source = source_new_over(revision_new(disk_new(), files, name));
	source->files = files;
	return source;
}
