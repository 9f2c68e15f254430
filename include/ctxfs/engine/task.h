/* One conversation that touches several paths in turn, as a context that reports can show. */
#pragma once

#include "ctxfs/engine/context.h"

typedef struct {
	Context *context; /* its own, with the layers of all paths so far */
	Conversation *conversation;
} Task;

/* A task that has touched no path yet. The caller clears it. */
Task task_start(const Context *launch);

/* Drops its reference to the context, and frees the conversation. */
void task_clear(Task *task);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Task, task_clear)

/* Touches the absolute `path`, whose context is `part`. The task keeps the strictest guards. */
void task_access(Task *task, const char *path, Context *part);
