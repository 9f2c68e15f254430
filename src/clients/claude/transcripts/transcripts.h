/* Claude Code's transcripts, and its protocol for a hook that runs before a tool call. */
#pragma once

#include "ctxfs/engine/transcript.h"

/* The part of the client's table that is about them. */
extern const Transcripts claude_transcripts;
