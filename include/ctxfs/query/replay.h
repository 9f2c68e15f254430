/* What a past conversation held, missed and paid for. docs/conversations.md defines the terms. */
#pragma once

#include "ctxfs/engine/context.h"
#include "ctxfs/engine/resolver.h"
#include "ctxfs/engine/transcript.h"

/* Of each conversation. What is past a limit is only counted. */
#define REPLAY_MAX_LISTED 10000 /* misses; and likewise disagreements */
#define REPLAY_MAX_STAYS 200000

/* Keeps the launches and the names that replays share. It must outlive them. */
typedef struct Replayer Replayer;

/*
 * `options` say how conversations were launched, but for the folder and the agent. NULL, with
 * `error` set, if ctxfs cannot read their client's transcripts.
 */
Replayer *replayer_new(Source *source, const LaunchOptions *options, GError **error);

/* Frees `replayer`, with every name and context that it has handed out. */
void replayer_free(Replayer *replayer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replayer, replayer_free)

/*
 * A new list of the TranscriptFile of the repository's last `limit` conversations, the latest
 * first. Those in its worktrees are among them.
 */
GPtrArray *replayer_list(Replayer *replayer, guint limit);

/* The one conversation, of any repository, whose id starts with `prefix`; or NULL and `error`. */
TranscriptFile *replayer_find(Replayer *replayer, const char *prefix, GError **error);

/* Why a layer was missed. A miss has the first that holds. */
typedef enum {
	MISS_NEWER,
	MISS_OUTSIDE_LAUNCH,
	MISS_AGENT_OMITS,
	MISS_COMPACTED,
	MISS_SHELL_WRITE,
	MISS_ARRIVED_WITH_WRITE,
	MISS_NEVER_ARRIVED,
	MISS_CAUSE_COUNT,
} MissCause;

/* A change to `path` in answer to a request that lacked `layer`. */
typedef struct {
	const char *path; /* relative to its repository */
	const char *layer;
	MissCause cause;
	const char *agent; /* NULL for the main conversation */
	guint step;        /* of that agent */
} Miss;

/* A layer that the transcript and ctxfs decide differently. */
typedef struct {
	const char *path; /* relative to its repository; NULL for the launch */
	const char *layer;
	bool expected; /* by ctxfs */
} Disagreement;

/* Why a request did not find what it carried in the cache. */
typedef enum {
	REWRITE_LAUNCH,
	REWRITE_COMPACTION,
	REWRITE_MODEL,
	REWRITE_PAUSE,
	REWRITE_OTHER,
	REWRITE_CAUSE_COUNT,
} RewriteCause;

/* What was written to the cache again for one cause. */
typedef struct {
	size_t requests;
	size_t tokens;       /* by the API's counts */
	size_t layer_tokens; /* of the layers in those requests */
} Rewrite;

/* The main conversation, or one subagent. */
typedef struct {
	const char *name, *id; /* both NULL for the main conversation */
	Conversation *conversation;
	gint64 started_us;
} AgentReplay;

/* What one layer cost, over all agents. */
typedef struct {
	const char *file;
	Phase loads;
	size_t tokens;   /* of the last copy */
	size_t requests; /* that carried it */
	size_t paid;     /* the tokens of each copy, times the requests that carried that copy */
	size_t conversations, misses;
} LayerCost;

/* One conversation. Its strings belong to the replayer. */
typedef struct {
	const char *id;
	const LaunchOptions *options; /* of its last launch */
	TranscriptFacts facts;        /* the counts include the subagents' */
	GArray *agents;               /* of AgentReplay: the main conversation, then by time */
	GArray *layers;               /* of LayerCost, the highest `paid` first */
	GArray *misses;               /* of Miss */
	GArray *disagreements;        /* of Disagreement */
	size_t miss_count, disagreement_count;
	size_t requests;
	Usage usage;
	Rewrite rewrites[REWRITE_CAUSE_COUNT];
	size_t commands, unread_commands; /* of the shell */
	size_t left_out;                  /* events past a limit */
	bool assumes_launch;     /* the transcript lacks launch layers, so today's stand in */
	const char *gone_folder; /* a launch folder that is gone, "" if none is named; or NULL */
} Replay;

/* Replays `file` with its subagents; or NULL and `error`. The caller frees the result. */
Replay *replay_new(Replayer *replayer, const TranscriptFile *file, GError **error);

/* Frees `replay` with its lists. */
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* The name in JSON, which scripts rely on. */
const char *miss_cause_name(MissCause cause);

/* The same for the cause of a rewrite. */
const char *rewrite_cause_name(RewriteCause cause);

/* Adds `more` to `sum`. */
void usage_add(Usage *sum, Usage more);
