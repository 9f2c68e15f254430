/* ctxfs mount and unmount, in a build without the mount. */
#include "cli.h"

#define ABSENCE "this ctxfs was built without the mount, which needs Linux; use 'ctxfs show'"

const Command mount_command = { .name = "mount", .absence = ABSENCE };
const Command unmount_command = { .name = "unmount", .absence = ABSENCE };
