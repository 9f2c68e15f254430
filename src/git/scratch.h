/* Files that take git's input and output. The build takes scratch_linux.c or scratch_posix.c. */
#pragma once

/* Opens an empty file that has no name and is closed on exec. On failure: -1, with errno set. */
int scratch_open(void);
