/* Finds and reads the plain files and the rules of one folder, at launch or on access. */
#pragma once

#include "ctxfs/engine/collector.h"
#include "names.h"

/* One launch or one access. It owns its two tables. */
typedef struct {
	Collector *collector;
	GHashTable *files; /* real path -> the Decision that has it; at launch, only of rules */
	GHashTable *texts; /* at launch: the GBytes of each plain file -> its Decision */
} Gathering;

/* One that has no file yet, for the caller to clear. */
Gathering gathering_begin(Collector *collector);
void gathering_clear(Gathering *gathering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathering, gathering_clear)

/* Whether the real path `folder` has a plain file, or a folder that may hold one or rules. */
bool folder_has_instructions(Source *source, const char *folder);

/* Proposes the plain `file` of `folder` and sets `found`. NULL if it has none. */
Decision *folder_find_plain(Collector *collector, Scope scope, const char *folder,
			    const PlainFile *file, const SourceFile **found);

/* Adds that file if it is there, with its imports, which must lead into the real `boundary`. */
void gather_plain(Gathering *gathering, Scope scope, const char *folder, const PlainFile *file,
		  const char *boundary);

/*
 * Adds the files in and below `folder` whose names end with `suffix`. At launch a rule that has
 * patterns gets the code SCOPED.
 */
void gather_rules(Gathering *gathering, Scope scope, const char *folder, const char *suffix);

/* The same for the two folders of rules that `folder` may have. */
void gather_rules_of(Gathering *gathering, Scope scope, const char *folder);
