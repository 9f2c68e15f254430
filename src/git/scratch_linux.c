#include "scratch.h"

#include <sys/mman.h>

int scratch_open(void)
{
	return memfd_create("git", MFD_CLOEXEC);
}
