/* Why the client never looks at a file, by the file's name and place alone. */
#pragma once

#include "ctxfs/engine/context.h"

/* As `classify_unseen` in the client's table. */
DecisionCode claude_classify_unseen(const LaunchOptions *options, const char *path);
