#include "git_exclude.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/text.h"
#include "ctxfs/source/git_layout.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *pattern_for(const char *relative)
{
	GString *pattern = g_string_new("/");
	for (; *relative; relative++) {
		if (strchr("\\*?[ ", *relative))
			g_string_append_c(pattern, '\\');
		g_string_append_c(pattern, *relative == '\n' ? '?' : *relative);
	}
	return g_string_free(pattern, FALSE);
}

static bool has_line(Span text, const char *wanted)
{
	for (Span line; text_next_line(&text, &line);) {
		line.length -= text_ends_with(line, "\r");
		if (line.length == strlen(wanted) && text_starts_with(line, wanted))
			return true;
	}
	return false;
}

/*
 * Appends all of `text`, or else nothing and sets errno: half a pattern would hide other files.
 * Unlike a rename over the file, this keeps its owner, and lines that others add meanwhile.
 */
static bool append_whole(int fd, const char *text)
{
	size_t length = strlen(text);
	size_t written = 0;
	for (ssize_t step;
	     written < length && (step = write(fd, text + written, length - written)) > 0;)
		written += step;
	if (written == length && fsync(fd) == 0) /* NFS reports a full disk only now */
		return true;

	int failure = errno;
	off_t end = lseek(fd, 0, SEEK_CUR);
	if (written > 0 && ftruncate(fd, end - (off_t)written) < 0)
		return false;
	errno = failure;
	return false;
}

static bool add_line(int fd, const char *line)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	if (!file)
		return false;
	g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
	Span text = text_span(bytes);
	if (has_line(text, line))
		return true;
	bool ends_open = text.length > 0 && !text_ends_with(text, "\n");
	g_autofree char *addition = g_strconcat(ends_open ? "\n" : "", line, "\n", NULL);
	return append_whole(fd, addition);
}

bool git_exclude(const char *path, GError **error)
{
	g_autoptr(Source) source = source_new();
	g_autofree char *above = g_path_get_dirname(path);
	g_auto(GitLayout) git = git_layout_find(source, above);
	if (!git.common_dir)
		return true;

	g_autofree char *info = path_join(git.common_dir, "info");
	g_autofree char *exclude = path_join(info, "exclude");
	g_autofree char *pattern = pattern_for(path_below(git.work_tree, path));
	mkdir(info, 0777);
	int fd = open(exclude, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
		      0666);
	bool added = fd >= 0 && add_line(fd, pattern);
	if (!added)
		error_set(error, "cannot write '%s': %s; name a mount point outside the repository",
			  exclude, g_strerror(errno));
	if (fd >= 0)
		close(fd);
	return added;
}
