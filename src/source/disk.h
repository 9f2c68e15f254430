/* The back end over the real file system. */
#pragma once

#include "backend.h"

/* A new back end, for the caller to free. */
Backend *disk_new(void);
