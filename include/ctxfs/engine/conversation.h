/*
 * What the model holds as a conversation goes on: a launch, then accesses and compactions. A step
 * is one request to the model, and the first is 1.
 */
#pragma once

#include "ctxfs/engine/decision.h"

/* The `last` step of a layer that is still held. */
#define STILL_HELD G_MAXUINT

/* A run of steps whose requests carry one copy of a layer. It is empty if `last` < `first`. */
typedef struct {
	const char *file; /* must outlive the conversation */
	Phase loads;
	bool was_read; /* the agent read the file itself; the client did not load it */
	size_t tokens;
	guint first, last;
} Stay;

typedef struct {
	GArray *stays;    /* of Stay, in the order in which they were added */
	guint steps;      /* so far */
	size_t tokens;    /* of all that is held now */
	GArray *open;     /* of guint: the indexes of the stays that are still held */
	GHashTable *held; /* file -> the first step of the oldest copy that is held */
	GHashTable *lost; /* the files that a compaction has dropped */
} Conversation;

/* A conversation that holds nothing yet. The caller frees it. */
Conversation *conversation_new(void);

/* Frees `conversation`, but not the names of its files. */
void conversation_free(Conversation *conversation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conversation, conversation_free)

/* Adds a copy of a layer, even if one is held. A `first` of 0 means the next step. */
void conversation_add(Conversation *conversation, Stay stay);

/* Takes a step. */
void conversation_request(Conversation *conversation);

/*
 * Drops every layer, but for those that came after the request `kept_step`; with STILL_HELD, none
 * stays. The client then loads the launch layers anew.
 */
void conversation_compact(Conversation *conversation, guint kept_step);

/* Goes back to holding what the request `step` did. The steps go on counting up. */
void conversation_rewind(Conversation *conversation, guint step);

/* Whether `file` is held now, and has been since `step` or before. */
bool conversation_holds(const Conversation *conversation, const char *file, guint step);

/* How many requests have carried `stay`. */
guint conversation_requests_of(const Conversation *conversation, const Stay *stay);
