/* The inside of a Replayer: today's launches in the folders that transcripts name. */
#pragma once

#include "ctxfs/query/replay.h"
#include "ctxfs/source/git_layout.h"
#include "ctxfs/source/log_file.h"

/* One launch. It belongs to the replayer. */
typedef struct {
	LaunchOptions options; /* borrows its strings */
	GitLayout git;
	Resolver *resolver;
} Place;

struct Replayer {
	Source *source;
	const LaunchOptions *options;
	const Transcripts *transcripts;
	GHashTable *places; /* by folder and agent */
	GHashTable *names;  /* a set that owns its strings */
	size_t name_bytes;
	GHashTable *modified; /* a lasting name -> its time, as a gint64 */
};

/* A lasting copy of `name`, at one address for equal names. NULL if it is past a limit. */
const char *replayer_intern(Replayer *replayer, const char *name);

/* As file_modified_us(), but it asks once for each `file`, whose name must last. */
gint64 replayer_modified_us(Replayer *replayer, const char *file);

/* The launch of `agent`, which may be NULL, in `folder`. NULL if that is gone, or past a limit. */
const Place *replayer_place(Replayer *replayer, const char *folder, const char *agent);

/*
 * Gives `reader` the lines of `log` up to its end, or until `stop`, if not NULL, becomes true. With
 * `is_growing`, an unfinished last line is left for the next call. False, with errno, on failure.
 */
bool replayer_feed(const Replayer *replayer, LogFile *log, TranscriptReader *reader,
		   TranscriptFacts *facts, bool is_growing, const bool *stop);
