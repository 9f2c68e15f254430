/* Follows the events of one agent: where it works, what it holds, and what it should hold. */
#pragma once

#include "replayer.h"

typedef struct {
	Replayer *replayer;
	const char *agent; /* NULL for the main conversation */
	const TranscriptFacts *facts;
	Conversation *conversation;
	const Place *place;       /* where a main conversation would be launched */
	const Place *agent_place; /* the same for the agent; NULL if ctxfs does not know it */
	const char *gone;   /* a launch folder that is gone, for which `place` is used; or NULL */
	GHashTable *seen;   /* each file that was read -> the first step that had it */
	GHashTable *copies; /* a layer of the checkout -> its copy in a worktree, if that loaded */
	TokenFamily family;
	bool counts_tokens;
	bool has_folder;     /* the transcript has named one; until then, `place` is a guess */
	bool logs_launch;    /* the transcript has shown a launch layer */
	bool awaits_launch;  /* the next request is the first, or the first after a compaction */
	bool assumes_launch; /* it has taken today's launch layers for those that were held */
	guint compactions;
	size_t left_out; /* events past a limit */
} Follower;

/* A follower with a new conversation. `agent` and `facts` must outlive it. */
Follower follower_start(Replayer *replayer, const char *agent, const TranscriptFacts *facts);

/* Frees what it holds, with the conversation unless that was taken from it. */
void follower_clear(Follower *follower);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Follower, follower_clear)

/* The name to print for its agent, which may have been taken from a withheld file; or NULL. */
const char *follower_agent_name(const Follower *follower);

/* Takes in one event. */
void follower_take(Follower *follower, const Event *event);

/* The lasting name that the file of `event` has today. NULL if it is past a limit. */
const char *follower_path(Follower *follower, const Event *event);

/* Whether the request `step` had `layer`, and the agent still has it. */
bool follower_holds(Follower *follower, const Decision *layer, guint step);

/* What an agent should hold when it changes `path`. */
typedef struct {
	const Context *context; /* NULL if the path has nothing to do with the repository */
	bool is_outside; /* the launch folder, so this is the context of a launch at the root */
} Wanted;

/* The context belongs to the replayer. */
Wanted follower_wants(Follower *follower, const char *path);
