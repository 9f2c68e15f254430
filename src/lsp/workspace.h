/*
 * A repository as an editor has it: the disk with unsaved text over it, and the results of the last
 * check. A check is rough if it reuses older results, to be quick while the user types. A trial
 * applies a fix in memory and takes it back, which starts a new generation of the source.
 */
#pragma once

#include "buffers.h"
#include "carried.h"
#include "ctxfs/lsp/server.h"
#include "ctxfs/query/check.h"
#include "positions.h"

#define WORKSPACE_NEWS_COUNT 2

/* The other files of this folder read it, and change it only through the functions below. */
typedef struct {
	LspHost host;
	char *folder, *real_folder; /* as the editor spells it, and where that leads */
	Source *source;
	Source *lookout;                /* tells when git must be asked again: see git_keeping.h */
	int news[WORKSPACE_NEWS_COUNT]; /* readable when the disk has changed; or -1 */
	GPtrArray *buffers;             /* of Buffer, the last one edited last */

	/* A check and a report each need their own parts of a launch. */
	LaunchOptions check_options, report_options;
	LaunchOptions one_client_options; /* `check_options`, but no other client is checked */
	Survey survey;                    /* with `check_options` */
	Resolver *reporter;

	/* What is kept through edits. */
	uint64_t lookout_generation; /* in which git was last asked; 0 if it is to be asked again */
	unsigned checks_since_git;
	EffectMemo effects;
	Carried carried;

	/* What holds until the next change. */
	uint64_t changes;    /* how many there have been */
	uint64_t generation; /* of the source, since the last one */
	bool is_checked;
	bool is_rough; /* the check has taken something from `effects` or `carried` */
	int64_t checked_at;
	Findings *findings;          /* NULL if the check has failed */
	GError *failure;             /* why it has failed or is incomplete; or NULL */
	GError *configuration_fault; /* or NULL */
	Inventory *inventory;        /* NULL until it is needed */
	GHashTable *asked_paths;     /* whose context the editor was given */
	GHashTable *actions;         /* actions.c's: JSON by the finding that it fixes */

	int paths_done;
	SurveyGaps gaps;
} Workspace;

/* Opens `folder`, or the current one for NULL. NULL, with `error` set, if the host or git fails. */
Workspace *workspace_new(LspHost host, const char *folder, GError **error);
void workspace_free(Workspace *workspace);

/*
 * Files
 */

/* A new string with the absolute path that `uri` names; NULL if that is NULL or no local file. */
char *path_from_uri(const char *uri);

/* The same, with the real folder of the workspace in place of a link to it. */
char *workspace_path(const Workspace *workspace, const char *uri);

/* A new string with the URI by which the editor knows the file at `path`, or would. */
char *workspace_uri(const Workspace *workspace, const char *path);

/* The open file that has this URI, or NULL. */
Buffer *workspace_buffer(const Workspace *workspace, const char *uri);

/* The positions in the file at `path`, for the caller to free. An unreadable file is empty. */
Positions *workspace_positions(const Workspace *workspace, const char *path);

/*
 * Changes
 */

/* Gives the buffer to change, which it opens if need be; NULL if `uri` names no local file. */
Buffer *workspace_edit(Workspace *workspace, const char *uri);

/* Goes back to the saved text of the file, if it is open. */
void workspace_close(Workspace *workspace, const char *uri);

/* Takes in what has changed on disk. Returns whether anything has that may matter. */
bool workspace_refresh(Workspace *workspace);

/* Whether workspace_refresh() can find changes that `news` does not tell of. */
bool workspace_needs_polling(const Workspace *workspace);

/* Takes in the edits and what a refresh has found. Call it before any of the questions below. */
void workspace_update(Workspace *workspace);

/*
 * Questions. Each answer belongs to the workspace, and lasts until the next change or trial.
 */

/* Sets `findings` and the two errors, unless that is done. After an edit, they may be rough. */
void workspace_check(Workspace *workspace);

/* The same, but the findings are exactly those of `ctxfs check`. */
void workspace_check_exactly(Workspace *workspace);

/* Every decision about the repository. */
const Inventory *workspace_inventory(Workspace *workspace);

/* The most telling decision about the file at the real `path`; NULL if the client reads none. */
const Decision *workspace_decision(Workspace *workspace, const char *path);

/* Whether a decision or a finding is about the file at the real `path`. */
bool workspace_knows(Workspace *workspace, const char *path);

/* The context of the absolute `path`, for a report. */
const Context *workspace_context(Workspace *workspace, const char *path);

/* Checks again after a trial, so that its new generation is not taken for a change of a file. */
void workspace_end_trial(Workspace *workspace);

/* Work for a pause in typing: makes the findings exact, and frees what only older text needed. */
void workspace_tidy(Workspace *workspace);
