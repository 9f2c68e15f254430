/* The back end over the real file system. */
#pragma once

#include "backend.h"

/* A new back end, for the caller to free. */
Backend *disk_new(void);

/* As open(), but it follows no link, so that a folder swapped for one cannot lead into a mount. */
int disk_open(const char *path, int flags);
