/* The clients that ctxfs knows. */
#pragma once

#include "ctxfs/engine/client.h"

/* The default comes first, and the list ends with NULL. */
extern const Client *const all_clients[];

/* The client called `name`; the default for NULL. If there is none, `error` names the choices. */
const Client *client_find(const char *name, GError **error);
