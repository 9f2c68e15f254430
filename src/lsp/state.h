/* The inside of a server, which server.c and loop.c share. */
#pragma once

#include "frames.h"
#include "workspace.h"

/* Times are of g_get_monotonic_time(). */
#define NEVER G_MAXINT64

struct LspServer {
	LspHost host;
	GString *out;
	FrameReader frames;
	GQueue inbox;         /* of cJSON: the messages that wait */
	Workspace *workspace; /* from `initialize` to `shutdown`; else NULL */
	bool is_shut_down, has_exited;

	/* What the editor knows. */
	GHashTable *published; /* see diagnostics.h */
	uint64_t told_changes; /* of the workspace */
	char *told_failure;
	bool can_refresh_lenses, has_lenses;
	unsigned requests_sent;

	bool has_disk_news; /* that no refresh has taken in */

	/* When each kind of work is due. */
	int64_t check_at, tidy_at, refresh_at;
	unsigned untidy_checks;
	int64_t last_check_us; /* how long it took */
};
