#include "scratch.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

int scratch_open(void)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "ctxfs-XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (fd >= 0)
		unlink(path);
	return fd;
}
