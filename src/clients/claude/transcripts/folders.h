/*
 * Where the client keeps its transcripts: projects/SLUG/ID.jsonl in the user's folder, and those of
 * subagents in ID/subagents beside it. The caller frees each result.
 */
#pragma once

#include "ctxfs/engine/transcript.h"

/* The main conversations in every project folder. */
GPtrArray *transcripts_list(Source *source, const LaunchOptions *options);

/* The main conversation at `path`, or the one that started the subagent whose file that is. */
TranscriptFile *transcripts_describe(const char *path);

/* The subagents of `main`, each with the type that its .meta.json gives. */
GPtrArray *transcripts_list_subagents(Source *source, const TranscriptFile *main);

/* The transcript of the subagent `id`, of the type `agent`, that `main` has started. */
TranscriptFile *transcripts_subagent(const TranscriptFile *main, const char *id, const char *agent);

/* The launch folder of `file`, whose shell was in `current`: that folder, or one above it. */
char *transcripts_launch_folder(const TranscriptFile *file, const char *current);

/* What `path` is a copy of, if it is in a worktree that the client made; or NULL. */
char *transcripts_original_path(const char *path);
