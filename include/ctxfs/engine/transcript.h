/*
 * A client's log of a conversation, as a stream of events. No event has the text of a prompt, a
 * reply, a command or a tool's result, so nothing outside the client can print one.
 */
#pragma once

#include "ctxfs/engine/decision.h"
#include "ctxfs/engine/options.h"

/* Tokens, as the API reported them. */
typedef struct {
	size_t input, cache_write, cache_read, output;
} Usage;

/* Each comment names the fields of Event that are set. */
typedef enum {
	EVENT_FOLDER,  /* the client works in `path`, which in a worktree is a copy of `name` */
	EVENT_MODEL,   /* `name` */
	EVENT_REQUEST, /* the next step, which was answered at `time_us` */
	EVENT_USAGE,   /* `usage` of the last step, once that is over */
	EVENT_CALL,    /* the last step's answer has a call; `text` is its id */
	EVENT_LAYER,   /* `path` loads in `phase`, with `text`; `name` is as above */
	EVENT_SEEN,    /* the model has the text of the file `path` */
	EVENT_READ,    /* a tool has read `path`, which brings its layers */
	EVENT_CHANGE,  /* a tool has changed `path`, which brings its layers */
	EVENT_SHELL,   /* a shell command has run; `is_unread` if not all that it did is known */
	EVENT_SHELL_WRITE, /* it changed `path`; or if that is a folder, the file `name` in it */
	EVENT_COMPACTION,  /* only what came after the request `step` stays */
	EVENT_REWIND,      /* the person went back to the answer of `step` */
} EventType;

/* Its strings last until the visitor returns. A `name` may be NULL. */
typedef struct {
	EventType type;
	const char *path, *name;
	Span text;
	Phase phase;
	guint step;
	gint64 time_us;
	Usage usage;
	bool is_unread;
} Event;

typedef void (*EventVisitor)(const Event *event, void *data);

/* What a reader has learned of a transcript as a whole. */
typedef struct {
	char *version;     /* of the client that wrote its last record; or NULL */
	gint64 started_us; /* 0 if it is not known */
	size_t skipped;    /* lines that are broken or past a limit */
	size_t unknown;    /* records of a type that the reader does not know */
	size_t inherited;  /* requests that a fork copied from its origin; they are no steps */
} TranscriptFacts;

/* One transcript on disk. */
typedef struct {
	char *path, *id;
	char *agent; /* the type of a subagent, which is "" if it is not known; else NULL */
} TranscriptFile;

/* Frees `file` with its strings. */
void transcript_file_free(TranscriptFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TranscriptFile, transcript_file_free)

/* A call that the client is about to make, as it tells a hook. */
typedef struct {
	TranscriptFile *transcript; /* of the agent that makes it */
	char *id;
} PendingCall;

/* A client's state while it reads one transcript. */
typedef struct TranscriptReader TranscriptReader;

/* The part of a client's table that is about its transcripts. The caller frees each result. */
typedef struct {
	/* The TranscriptFile of every main conversation of the user, in any repository. */
	GPtrArray *(*list)(Source *source, const LaunchOptions *options);

	/* That of the main conversation at `path`, and those of its subagents. */
	TranscriptFile *(*describe)(const char *path);
	GPtrArray *(*list_subagents)(Source *source, const TranscriptFile *main);

	/* A reader that sends the events of `file` to `visit`, and keeps `facts` up to date. */
	TranscriptReader *(*reader_new)(const TranscriptFile *file, TranscriptFacts *facts,
					EventVisitor visit, void *data);

	/* Takes the next line. Returns false, and does nothing, if it is not a whole record. */
	bool (*read_line)(TranscriptReader *reader, Span line);

	/* Sends what it has held back, and frees the reader. */
	void (*reader_finish)(TranscriptReader *reader);

	/*
	 * Reads a hook's `input` into `call`, and sends the events that the call would make.
	 * Returns false, with nothing to free, if it is not about a call that is yet to be made.
	 */
	bool (*read_pending_call)(Span input, PendingCall *call, EventVisitor visit, void *data);

	/* Appends the hook's output that refuses the call, and gives the model `reason`. */
	void (*append_refusal)(GString *out, const char *reason);
} Transcripts;
