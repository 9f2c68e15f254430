/* What loads for a path. All paths with the same answer share one context. */
#pragma once

#include "ctxfs/engine/guards.h"

/* What was asked about. */
typedef enum {
	TARGET_FILE,
	TARGET_NEW_FILE, /* it does not exist, so it is about to be created */
	TARGET_FOLDER,   /* any file in it, whatever its name */
	TARGET_LAUNCH,   /* no path at all */
} Target;

/* The decisions of an access pass, shared by the folders that have the same instruction files. */
typedef struct {
	GPtrArray *decisions; /* of Decision */
	GHashTable *by_file;  /* the name of each that can load -> its Decision */
	GHashTable *folders;  /* that those files are in */
} Plan;

/* A scoped decision, and the pattern by which it matches. */
typedef struct {
	const Decision *decision;
	const Pattern *pattern;
} Match;

/* What sets one context apart from the others of its launch. */
typedef struct {
	Plan *plan;
	Target target;
	bool outside;         /* the path is, or leads, outside the working folders */
	const Decision *self; /* the layer that the path itself is, if any */
	Guard read, edit;     /* in full only if the options ask for guards */
	GArray *matches;      /* of Match, in the plan's order */
} ContextKey;

/* What became of a decision for one path. */
typedef struct {
	const Decision *decision;
	DecisionCode code;
	const Pattern *pattern; /* by which it matches, if it is scoped and does */
} Outcome;

/* Immutable and reference counted. It outlives the resolver's generation that it was made in. */
typedef struct {
	Launch *launch;
	ContextKey key;
	GArray *layers; /* of Outcome, in the order in which the model gets them */
} Context;

Context *context_ref(Context *context);
void context_unref(Context *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Context, context_unref)

/* The outcome of every decision, as Outcome: those of the launch, then those of the access. */
GArray *context_outcomes(const Context *context);

/* The outcomes worth a mention: files that do not load though someone may expect them to. */
GArray *context_near_misses(const Context *context);

/* The guard of the access that loads the layers: of reading, or of creating a new file. */
const Guard *context_guard(const Context *context);

/* The lines that join the skill listing on access. Those of the launch are the launch's extras. */
Extras *context_access_extras(const Context *context);

/*
 * The outcomes of one `kind` that load, of the access pass or, for the launch, of its surroundings.
 */
GArray *context_loaded(const Context *context, Kind kind);

typedef struct {
	size_t total, launch, access;
} Cost;

/* The decision of the layer at `index`. */
const Decision *context_layer(const Context *context, guint index);

/* The tokens of the layers. */
Cost context_cost(const Context *context);
size_t context_tokens_of(const Context *context, const Decision *decision);
