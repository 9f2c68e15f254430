/* What loads for a path. All paths with the same answer share one context. */
#pragma once

#include "ctxfs/engine/conversation.h"
#include "ctxfs/engine/launch.h"
#include "ctxfs/engine/plan.h"

/* What was asked about. */
typedef enum {
	TARGET_FILE,
	TARGET_NEW_FILE, /* it does not exist, so it is about to be created */
	TARGET_FOLDER,   /* any file in it, whatever its name */
	TARGET_LAUNCH,   /* no path at all */
	TARGET_PATHS,    /* several, in one conversation: see task.h */
} Target;

/* A scoped decision, and the pattern by which it matches. */
typedef struct {
	const Decision *decision;
	const Pattern *pattern;
} Match;

/*
 * What a path does not get of its plan, because of what is in the file or how it is named. The lost
 * layers are `first` and those after it. All zeroes stand for no loss.
 */
typedef struct {
	const Decision *first;
	size_t kept_bytes; /* at the start of its content, which arrive all the same */
	guint kept_parts;  /* how many of its inlined files start within those */
	DecisionCode code; /* of the layers that are lost altogether */
	Cause cause;       /* its strings are constants, or kept once each by the launch */
} Loss;

/* What sets one context apart from the others of its launch. */
typedef struct {
	Plan *plan;
	Target target;
	bool outside;         /* the path is, or leads, outside the working folders */
	const Decision *self; /* the layer that the path itself is, if any */
	Guard read, edit;     /* in full only if the options ask for guards */
	GArray *matches;      /* of Match, in the plan's order */
	Loss loss;
} ContextKey;

/* For a hash table whose keys are ContextKey. */
guint context_key_hash(const void *key);
gboolean context_key_equal(const void *a, const void *b);

/* What became of a decision for one path. */
typedef struct {
	const Decision *decision;
	DecisionCode code;
	const Pattern *pattern; /* by which it matches, if it is scoped and does */
} Outcome;

/* Immutable and reference counted. It outlives the resolver's generation that it was made in. */
typedef struct {
	const Launch *launch;
	ContextKey key;
	GArray *layers;          /* of Outcome, in the order in which the model gets them */
	Extras *extras;          /* that the access adds; shared, unless it is a task's */
	Conversation *compacted; /* what a compaction leaves of the access, if the options ask */
	Decision *cut; /* stands for the first layer of the loss, if some of that arrives */

	/* NULL unless the target is TARGET_PATHS. */
	GPtrArray *paths;        /* absolute, in the order in which they are touched */
	GPtrArray *parts;        /* their distinct contexts */
	GHashTable *first_paths; /* the Decision of an access layer -> the path that brought it */
} Context;

/* A context with one reference. It copies what it needs of `key`. */
Context *context_new(const Launch *launch, const ContextKey *key);

/* Takes a reference, and drops one. */
Context *context_ref(Context *context);
void context_unref(Context *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Context, context_unref)

/*
 * A new array with the Outcome of every decision for `path`, whose context this is. What is inlined
 * in a layer has that layer's code.
 */
GArray *context_outcomes(const Context *context, const char *path);

/* The same for the files that do not load though someone may expect them to, each once. */
GArray *context_near_misses(const Context *context);

/* The guard of the access that loads the layers: of reading, or of creating a new file. */
const Guard *context_guard(const Context *context);

/* A new list of the plan's decisions of one `kind` that load. They belong to the context. */
GPtrArray *context_loaded(const Context *context, Kind kind);

/* The decision of the layer at `index`. */
const Decision *context_layer(const Context *context, guint index);

/* A new list with the Decision of each layer, and of each file that is inlined in one. */
GPtrArray *context_files(const Context *context);

/* The path that brought `layer`, if the context is of several paths; else NULL. */
const char *context_first_path(const Context *context, const Decision *layer);

/* The tokens of the layers' own text. */
typedef struct {
	size_t total, launch, access;
} Cost;

/* What all the layers cost, and what one does. */
Cost context_cost(const Context *context);
size_t context_tokens_of(const Context *context, const Decision *decision);

/* The tokens of the extras, of both the launch and the access. */
size_t context_extras_tokens(const Context *context);

/* What the set-up adds to a request besides its layers and extras, and what the client does. */
typedef struct {
	size_t agents; /* the launch's `agent_texts` */
	long framing;  /* below zero if the set-up pushes out more of the client's text than it
			  brings */
	long added;    /* these two, the layers and the extras */
	size_t client; /* the rest of the request, roughly; 0 if that is not known */
} RequestCost;

/* Its options must ask for costs. */
RequestCost context_request_cost(const Context *context);
