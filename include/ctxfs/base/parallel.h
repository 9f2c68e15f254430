/* Uses a second core, for two pieces of work that share nothing which either changes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * Calls `first(first_data)` and `second(second_data)`, and returns when both are done. The first
 * gets a thread of its own, if one can be had.
 */
void parallel_run(void (*first)(void *), void *first_data, void (*second)(void *),
		  void *second_data);

/* Takes over the errors of the two, and passes on the first that is set. True if neither is. */
bool parallel_pass_error(GError **error, GError *first, GError *second);
