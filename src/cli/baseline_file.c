#include "baseline_file.h"

#include "cli.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_LINKS 40 /* as in the kernel */

static bool fail(int code, GError **error)
{
	return error_set(error, "%s", g_strerror(code));
}

/* Sets `text` to that of the file, or to NULL if there is none. */
static bool read_if_there(const char *path, GString **text, struct stat *status, GError **error)
{
	if (stat(path, status) < 0)
		return errno == ENOENT || fail(errno, error);
	if (!S_ISREG(status->st_mode))
		return error_set(error, "it is not a regular file");
	*text = input_read(strcmp(path, "-") == 0 ? "./-" : path, error);
	return *text != NULL;
}

/* The same from `index`, if it has the file. */
static bool read_if_staged(const char *path, Source *index, GString **text, GError **error)
{
	static const SourceReader reader = SOURCE_BYTES_READER(INPUT_MAX_MIB << 20);
	g_autofree char *named = path_resolve(NULL, path);
	const SourceFile *file = source_find(index, named);
	if (file->type != SOURCE_FILE) { /* the path may reach the repository through a link */
		g_autofree char *real = realpath(path, NULL);
		file = real ? source_find(index, real) : file;
	}
	if (file->type != SOURCE_FILE)
		return true;
	GBytes *bytes = source_load(index, file, &reader, error);
	if (bytes)
		*text = g_string_new_len(text_span(bytes).data, (gssize)g_bytes_get_size(bytes));
	return bytes != NULL;
}

static bool may_replace(const GString *text)
{
	return !text || baseline_may_replace((Span){ text->str, text->len });
}

Baseline *baseline_file_read(const char *path, Source *index, const Launch *launch, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GString) text = NULL;
	bool is_read = (!index || read_if_staged(path, index, &text, &failure)) &&
		       (text || read_if_there(path, &text, &(struct stat){ 0 }, &failure));
	if (is_read && !text)
		error_set(&failure, "there is no such file");
	Baseline *baseline =
		text ? baseline_parse((Span){ text->str, text->len }, launch, &failure) : NULL;
	if (!baseline)
		error_set(error, "cannot use the baseline '%s': %s; %s", path, failure->message,
			  is_read && may_replace(text) ? "--update-baseline writes it anew"
						       : "name another file");
	return baseline;
}

/* A new string with the path that the links at the end of `path` lead to. It need not exist. */
static char *follow_links(const char *path)
{
	char *end = g_strdup(path);
	for (int links = 0; links < MAX_LINKS; links++) {
		g_autofree char *target = g_file_read_link(end, NULL);
		if (!target)
			break;
		g_autofree char *folder = g_path_get_dirname(end);
		g_free(end);
		end = *target == '/' ? g_strdup(target) : path_join(folder, target);
	}
	return end;
}

/*
 * A clone can bring a link to any name that the user has no file of yet, such as a shell's start-up
 * file, and a baseline holds names that the clone's author chose.
 */
static bool check_link(const char *path, const char *end, bool is_new, const LaunchOptions *options,
		       GError **error)
{
	g_autofree char *folder = g_path_get_dirname(end);
	g_autofree char *real_folder = realpath(folder, NULL);
	if (!real_folder)
		return fail(errno, error);
	g_autofree char *real = path_join(real_folder, path_name(end));
	g_autofree char *named = path_resolve(NULL, path);
	if (strcmp(named, real) == 0 || !path_below(options->repository, named))
		return true;
	if (privacy_of_path(options, real) == PRIVACY_SECRET)
		return error_set(error, "it is a link to a place for secrets");
	return !is_new || path_below(options->repository, real) ||
	       error_set(error, "it is a link that leads out of the repository, to no file");
}

static bool check_replaceable(const char *path, const char *end, const LaunchOptions *options,
			      int *mode, GError **error)
{
	struct stat status;
	g_autoptr(GString) text = NULL;
	if (!read_if_there(end, &text, &status, error))
		return false;
	if (!may_replace(text))
		return error_set(error, "it is not a baseline that this ctxfs knows");
	*mode = text ? (int)(status.st_mode & ACCESSPERMS) : DEFFILEMODE;
	return check_link(path, end, !text, options, error);
}

bool baseline_file_write(const char *path, const Survey *survey, GError **error)
{
	g_autoptr(GString) text = baseline_record(survey, error);
	if (!text)
		return false;
	g_autoptr(GError) failure = NULL;
	g_autofree char *end = follow_links(path);
	int mode = 0;
	if (check_replaceable(path, end, survey->options, &mode, &failure) &&
	    g_file_set_contents_full(end, text->str, (gssize)text->len,
				     G_FILE_SET_CONTENTS_CONSISTENT, mode, &failure))
		return true;
	return error_set(error, "cannot write the baseline '%s': %s; name another file", path,
			 failure->message);
}
