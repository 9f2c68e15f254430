/* What the commands that look at a whole repository share. */
#pragma once

#include "cli.h"

#include "ctxfs/query/layer_name.h"

/*
 * progress.c: a count of paths on stderr, once a run has taken a second and if that is a terminal.
 */
typedef struct Progress Progress;

/* Clears the count from the terminal. */
#define WIPE_LINE "\r\033[K"

/* Starts the display, which the caller ends. A hidden one only counts. */
Progress *progress_start(bool is_hidden);

/* A survey with the session's resolver that counts towards `progress`. */
Survey progress_survey(Progress *progress, const Session *session);

/* A count of commits, for the caller to raise atomically, that is shown in place of the paths. */
int *progress_commits(Progress *progress);

/* Wipes the count, so call it before anything is printed. */
void progress_end(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_end)

/* A command's work on the whole repository. It writes to `out`, or sets `error`. */
typedef ExitStatus (*Question)(const Arguments *arguments, const Session *session,
			       const Survey *survey, GString *out, GError **error);

/*
 * Opens a session, asks `question` with a display of progress, and prints the answer. What the
 * survey could not see goes to stderr. With --quiet, a success prints neither.
 */
ExitStatus survey_answer(const Arguments *arguments, Question question);

/* The same for a gate, which must not pass if it lacks instructions: see SURVEY_GATE. */
ExitStatus survey_judge(const Arguments *arguments, Question question);

/*
 * layer_operand.c: sets `layer` to the file that `operand` names, as a path or as a short name.
 * Returns a new string that must outlive `layer`, or NULL with `error` set.
 */
char *layer_from_operand(const Session *session, const Survey *survey, const char *operand,
			 LayerName *layer, GError **error);
