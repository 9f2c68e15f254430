/* The clients that ctxfs knows. */
#pragma once

#include "ctxfs/engine/client.h"

/* The default comes first, and the list ends with NULL. */
extern const Client *const all_clients[];

/* The client called `name`, or for NULL the default. Fails, naming the choices, if there is none.
 */
const Client *client_find(const char *name, GError **error);
