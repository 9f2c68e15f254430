/* What is known of a folder before a file in it is asked about. */
#pragma once

#include "ctxfs/engine/context.h"

/* read_screen.c. Which files of a folder a deny rule could keep from being read. */
typedef struct {
	GPtrArray *suspects; /* of PathPattern */
	bool suspects_all;
} ReadScreen;

ReadScreen read_screen_new(const Permissions *permissions, const char *folder);
ReadScreen read_screen_below(const ReadScreen *above, const char *folder);

/* False only if no rule denies the file `path`, which is in the screen's folder. */
bool read_screen_suspects(const ReadScreen *screen, const char *path);

typedef struct Place Place;
struct Place {
	const Place *parent; /* NULL for the launch folder, which is the parent of all outside it */
	char *path;          /* as spelled */
	char *real;
	bool is_behind_link;
	bool is_outside;   /* the working folders, as spelled */
	bool matters;      /* it has instruction files of its own */
	bool holds_layers; /* of its plan, so that a file in it may be one itself */
	Plan *plan;

	/* The plan's scoped decisions that can match here: with a pattern if all files do. */
	GArray *candidates; /* of Match */
	ReadScreen screen;
	SourceNotes notes;
};

Place *place_new(Launch *launch, Source *source, const Place *parent, const char *path);
void place_free(Place *place);

/* Appends the Match of each scoped decision that the file `path` in `place` loads. */
void place_match_file(const Place *place, const char *path, GArray *matches);

/* The same for those that every file in `place` loads. */
void place_match_any_file(const Place *place, GArray *matches);

/* A path in `place` with a name that only a pattern which takes any name can match. */
char *place_nameless_file(const Place *place);

/* Takes over `decisions`. */
Plan *plan_new(GPtrArray *decisions);
Plan *plan_ref(Plan *plan);
void plan_unref(Plan *plan);

/* context.c. Copies what it needs of `key`. */
Context *context_new(Launch *launch, const ContextKey *key);
guint context_key_hash(const void *data);
gboolean context_key_equal(const void *a, const void *b);
