#include "fix.h"

#include "ctxfs/render/patch.h"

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

static bool write_all(const Repair *repair, const LaunchOptions *options, GError **error)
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

static char *name_finding(const LaunchOptions *options, const Finding *finding)
{
	g_autofree char *at = display_position(options, finding->file, finding->line);
	return g_strdup_printf("%s [%s]", at, finding_code_describe(finding->code)->name);
}

static void append_patch(const Repair *repair, const LaunchOptions *options, GString *out)
{
	g_autoptr(GString) patch = g_string_new(NULL);
	patch_append(patch, options, repair->draft);
	if (output_screen().is_terminal)
		display_append_document(out, (Span){ patch->str, patch->len });
	else
		g_string_append_len(out, patch->str, (gssize)patch->len);
	for (guint i = 0; i < repair->unshown->len; i++) {
		g_autofree char *name = name_finding(options, repair->unshown->pdata[i]);
		complain("the patch leaves out the fix of %s, whose lines could show a secret; "
			 "--fix makes it",
			 name);
	}
}

bool fix_carry_out(const Repair *repair, const Arguments *arguments, const LaunchOptions *options,
		   GString *out, GError **error)
{
	if (arguments->dry_run) {
		append_patch(repair, options, out);
		return true;
	}
	if (!write_all(repair, options, error))
		return false;
	bool is_for_people =
		!arguments->json && (!arguments->format || strcmp(arguments->format, "text") == 0);
	for (guint i = 0; i < repair->fixed->len; i++) {
		g_autofree char *name = name_finding(options, repair->fixed->pdata[i]);
		if (is_for_people)
			g_string_append_printf(out, "Fixed %s\n%s", name,
					       i + 1 == repair->fixed->len ? "\n" : "");
		else
			complain("fixed %s", name);
	}
	return true;
}
