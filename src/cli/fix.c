#include "fix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether the file is still a real one, with the text that the change was made to. */
static bool is_as_read(const FileChange *change, struct stat *status)
{
	g_autofree char *real = realpath(change->file, NULL);
	if (g_strcmp0(real, change->file) != 0 || lstat(real, status) < 0 ||
	    !S_ISREG(status->st_mode))
		return false;
	g_autoptr(GString) text = input_read(real, NULL);
	Span before = text_span(change->before);
	return text && text->len == before.length &&
	       memcmp(text->str, before.data, before.length) == 0;
}

static bool write_change(const FileChange *change, GError **error)
{
	struct stat status;
	if (!is_as_read(change, &status))
		return error_set(error, "it has changed since it was read; run this again");
	Span text = text_span(change->after);
	mode_t mode = status.st_mode & ACCESSPERMS;
	mode_t mask = umask(0);
	bool is_written =
		g_file_set_contents_full(change->file, text.data, (gssize)text.length,
					 G_FILE_SET_CONTENTS_CONSISTENT, (int)mode, error);
	umask(mask);
	/* Only root may give a file away, and only root's would otherwise lock its owner out. */
	return is_written &&
	       (lchown(change->file, status.st_uid, status.st_gid) == 0 || geteuid() != 0 ||
		error_set(error, "its owner is lost: %s", g_strerror(errno)));
}

bool fix_write(const Repair *repair, const LaunchOptions *options, GError **error)
{
	for (guint i = 0; i < repair->draft->len; i++) {
		const FileChange *change = repair->draft->pdata[i];
		g_autoptr(GError) failure = NULL;
		if (!write_change(change, &failure))
			return error_set(error, "cannot fix '%s' (%u of %u files are fixed): %s",
					 display_relative(options, change->file), i,
					 repair->draft->len, failure->message);
	}
	return true;
}
