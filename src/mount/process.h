/* What a process must do to outlive the command that started it. Nothing here reports failure. */
#pragma once

/*
 * Opens /dev/null on each standard stream that is closed. Otherwise a file of ours could get that
 * number, and process_detach() would replace it.
 */
void process_fill_standard_streams(void);

/*
 * Leaves the terminal, and the pipes of a caller such as $(ctxfs mount): the standard streams
 * become /dev/null, and every other descriptor is closed except `keep` and `keep_too`, which may be
 * -1.
 */
void process_detach(int keep, int keep_too);
