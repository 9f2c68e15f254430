/* Auto memory that is not where the client looks for it. */
#pragma once

#include "../settings/config.h"

/* Adds a decision about a setting that fails to move it, and about memory that was left behind. */
void unread_memory(Collector *collector, const Config *config);
