#include "process.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

void process_detach(int keep, int keep_too)
{
	setsid();
	int null = open("/dev/null", O_RDWR);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);

	int highest = MAX(STDERR_FILENO, MAX(keep, keep_too));
	for (int fd = STDERR_FILENO + 1; fd < highest; fd++)
		if (fd != keep && fd != keep_too)
			close(fd);
	closefrom(highest + 1);
}
