/* Opens the connection to the kernel, or says what the user can do to allow it. */
#pragma once

#include "request.h"

/* Fails, with the remedy, if this user cannot open /dev/fuse. */
bool connect_check_device(GError **error);

/*
 * Mounts at the folder of `server`, which must outlive the session. The caller unmounts and
 * destroys the result. Returns NULL and sets `error` if the mount is refused.
 */
struct fuse_session *connect_mount(Server *server, GError **error);
