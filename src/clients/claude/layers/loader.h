/*
 * Visits instruction files: the checks that each must pass to become a layer, in the client's
 * order, and then its imports. One loader visits a file once.
 */
#pragma once

#include "../guards/permissions.h"
#include "exclusions.h"

/* What can keep a file from loading. Immutable once made. */
typedef struct {
	const Config *config;
	const Permissions *permissions;
	GArray *exclusions; /* of Exclusion */
} LayerFilter;

/* One round of visits, at launch or on access. */
typedef struct {
	Collector collector;
	const LayerFilter *filter;
	bool honours_approval; /* of external imports */
	bool in_added_folder;  /* whose shared files load whatever --setting-sources says */
	GHashTable *visited;   /* names and real paths -> Decision */
} Loader;

/* Starts a round, with limits of its own, that adds to `decisions`. The caller ends it. */
Loader loader_begin(const Collector *collector, GPtrArray *decisions, const LayerFilter *filter);
void loader_end(Loader *loader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, loader_end)

/* Decides about a proposed file, which leads to `found`, and then about all that it imports. */
void loader_visit(Loader *loader, Decision *decision, const SourceFile *found);

/* Proposes and visits `folder`/`name`. Returns its decision, or NULL if it is not there. */
Decision *loader_visit_file(Loader *loader, Scope scope, Kind kind, const char *folder,
			    const char *name);

/* Visits the three CLAUDE files of a folder below the launch folder. */
void loader_visit_claude_files(Loader *loader, const char *folder);

/* Whether `found` is outside the launch folder, and files of `scope` may not lead there. */
bool loader_is_external(const Loader *loader, Scope scope, const SourceFile *found);
