/* Whether a call that is about to be made would be a miss. */
#pragma once

#include "ctxfs/query/replay.h"

/*
 * A new list of the files that the agent should read before it makes the call in a hook's `input`.
 * It is empty if the call may go ahead, and on any trouble. A file is listed for only one answer of
 * an agent until the next compaction: a note in `state_dir` sees to that.
 */
GPtrArray *replay_find_unread_layers(Replayer *replayer, Span input, const char *state_dir);
