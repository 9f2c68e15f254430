/* Finds the misses and the disagreements of one agent, a step at a time. */
#pragma once

#include "follower.h"

/* What a call, or a mention in a prompt, did to a path. */
typedef struct {
	const char *path;
	EventType type;
} Touch;

typedef struct {
	Replay *replay;
	Follower *follower;
	GHashTable *first_loaded; /* a layer's file -> when any agent first had it, as a gint64 */
	GArray *touches;          /* of Touch, since the last request */
	guint first_new_stay;     /* the index of the first stay that was added since then */
	guint calls;              /* since then */
	bool has_unclear_cause;   /* something has happened since then that may bring any layer */
	gint64 time_us;           /* of that request */
} Judge;

/* Takes in an event that the follower is yet to take. */
void judge_take(Judge *judge, const Event *event);

/* Judges the last step, once the transcript has ended. */
void judge_finish(Judge *judge);
