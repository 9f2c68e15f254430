/*
 * Collects a decision about each file that a client looks at, within the limits of docs/limits.md.
 * A client's launch and each of its accesses are written in these steps.
 */
#pragma once

#include "ctxfs/engine/decision.h"
#include "ctxfs/engine/options.h"

/* It owns nothing. The counts start at zero. */
typedef struct {
	Source *source;
	const LaunchOptions *options;
	GStringChunk *strings; /* keeps each once, so equal strings have the same address */
	Phase phase;
	GPtrArray *decisions; /* where its decisions go, and which owns them */
	size_t candidates, bytes_read;
	bool exhausted; /* it has reached a limit, and said so */
} Collector;

/* A collector like `other`, with limits of its own, that adds to `decisions`. */
Collector collector_branch(const Collector *other, GPtrArray *decisions);

/* A copy of `text` that lasts as long as the decisions. */
const char *collector_keep(Collector *collector, const char *text);

/* Adds a decision that `path` loads, for the caller to amend. NULL once a limit is reached. */
Decision *collector_propose(Collector *collector, Scope scope, Kind kind, const char *path);

/* Adds a decision that `path` has a problem, which is the text and line of `cause`. */
void collector_report(Collector *collector, Scope scope, Kind kind, const char *path,
		      DecisionCode code, Cause cause);

/* If `found` is at or in a submodule that is not checked out, adds a decision about that. */
void collector_report_submodule(Collector *collector, Scope scope, Kind kind,
				const SourceFile *found);

/* In the same case, says so in `decision` and returns true. */
bool collector_blame_submodule(Collector *collector, Decision *decision, const SourceFile *found);

/*
 * Whether anything has the name `path`. A folder on the way that cannot be read, or is a submodule
 * that is not checked out, gets a decision.
 */
bool collector_has_name(Collector *collector, Scope scope, Kind kind, const char *path);

/* Proposes `folder`/`name` and sets `found` to where it leads. NULL if nothing has that name. */
Decision *collector_find(Collector *collector, Scope scope, Kind kind, const char *folder,
			 const char *name, const SourceFile **found);

/* Gives `decision` the real path of `found`. If that is no file, it gets the cause, and false. */
bool collector_locate(Collector *collector, Decision *decision, const SourceFile *found);

/* The same, and gives it its document too. */
bool collector_read(Collector *collector, Decision *decision, const SourceFile *found);

/* The same, with a client's own `reader`, whose values are documents. */
bool collector_read_with(Collector *collector, Decision *decision, const SourceFile *found,
			 const SourceReader *reader);

/*
 * Adds the decisions of `other`, as if it had made them. They must belong to a plan that lends
 * them. Returns false, and adds none, if a limit could be reached.
 */
bool collector_borrow(Collector *collector, const Collector *other);

/*
 * Gives `code` and `cause` to each decision from the index `first` on that would load. A borrowed
 * one changes in all plans, so a cause that does not hold for all paths must not reach those.
 */
void collector_veto(Collector *collector, guint first, DecisionCode code, Cause cause);
