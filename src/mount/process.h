/* What a process must do to outlive the command that started it. Nothing here reports failure. */
#pragma once

/*
 * Leaves the terminal, and the pipes of a caller such as $(ctxfs mount): the standard streams
 * become /dev/null, and every other descriptor is closed except `keep` and `keep_too`, which may be
 * -1. The standard streams must be open.
 */
void process_detach(int keep, int keep_too);
