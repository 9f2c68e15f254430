/* What a repository's package.json files and makefiles offer to run. */
#pragma once

#include "ctxfs/engine/checker.h"

typedef enum {
	TASK_SCRIPT, /* of a package.json */
	TASK_TARGET, /* of a makefile */
	TASK_KIND_COUNT,
} TaskKind;

/* It reads each file when it first needs it. */
typedef struct Tasks Tasks;

/* The caller frees the result, before `checker`. */
Tasks *tasks_new(Checker *checker);
void tasks_free(Tasks *tasks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tasks, tasks_free)

/* The tasks of one folder. */
typedef struct {
	char *file;        /* absolute */
	GHashTable *names; /* a set; a "*" in a name stands for any text */
} TaskList;

/* The tasks of the absolute `folder`, which belong to `tasks`; NULL if it has no such file. */
const TaskList *tasks_of_folder(Tasks *tasks, TaskKind kind, const char *folder);

/*
 * Whether it is sure that the task `name` is neither in `list` nor, by name, anywhere else in the
 * repository. The `text` that names it need not say which of a monorepo's folders it speaks of.
 */
bool tasks_lack(Tasks *tasks, TaskKind kind, const TaskList *list, const char *name, Span text);
