/* A note is a symbolic link to "STEP CALL", because one system call makes it with its content. */
#include "refusals.h"

#include "ctxfs/base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/*
 * For how long the other calls of the same answer are refused too. The limit frees the agent if a
 * transcript does not show where a new answer starts.
 */
#define ANSWER_MAX_S 20

static bool is_recent(const char *path)
{
	struct stat status;
	return lstat(path, &status) == 0 && llabs(time(NULL) - status.st_mtime) <= ANSWER_MAX_S;
}

static char *note_path(const char *state_dir, const Refusal *refusal)
{
	g_autofree char *key = g_strdup_printf("%s\n%u\n%s", refusal->transcript,
					       refusal->compactions, refusal->layer);
	g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
	return path_join(state_dir, name);
}

bool refusal_is_spent(const char *state_dir, const Refusal *refusal)
{
	g_autofree char *path = note_path(state_dir, refusal);
	g_autofree char *note = g_file_read_link(path, NULL);
	return note && strtoul(note, NULL, 10) < refusal->step;
}

bool refusal_claim(const char *state_dir, const Refusal *refusal)
{
	g_autofree char *path = note_path(state_dir, refusal);
	g_autofree char *ours = g_strdup_printf("%u %s", refusal->step, refusal->call_id);
	if (g_mkdir_with_parents(state_dir, 0700) != 0)
		return false;
	if (symlink(ours, path) == 0)
		return true;
	g_autofree char *note = errno == EEXIST ? g_file_read_link(path, NULL) : NULL;
	return note && refusal->step && strtoul(note, NULL, 10) == refusal->step &&
	       strcmp(note, ours) != 0 && is_recent(path);
}
