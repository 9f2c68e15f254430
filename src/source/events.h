/*
 * What the kernel reports of changes. The build takes events_linux.c, over inotify and the mount
 * table, or else events_posix.c, which refuses every watch, so that all is checked by stat.
 */
#pragma once

#include <stdbool.h>

typedef struct Events Events;

/* What has happened. */
typedef enum {
	EVENT_ENTRY,    /* the entry `name` of a watched folder has come or gone */
	EVENT_WRITTEN,  /* a watched file was written to */
	EVENT_CLOSED,   /* a watched file was closed by a writer */
	EVENT_OTHER,    /* anything else, to what is watched or to its entry `name` */
	EVENT_MOUNT,    /* something was mounted or unmounted at the path `name` */
	EVENT_OVERFLOW, /* the kernel has dropped events */
	EVENT_FLOOD,    /* there are too many to take now */
} EventKind;

typedef struct {
	EventKind kind;
	int watch;
	const char *name; /* or NULL */
} Event;

/* A new stream of events with no watches, for the caller to close. */
Events *events_open(void);
void events_close(Events *events);

/* A descriptor that is readable when there are events, or -1 if none can come. */
int events_descriptor(const Events *events);

/* A modest share of the watches that the user may have. */
unsigned events_default_max_watches(void);

/* Watches the real `path`. Returns the watch, which is one for each inode, or a negative errno. */
int events_watch(Events *events, const char *path, bool is_folder);

/* Ends `watch`. */
void events_unwatch(Events *events, int watch);

/* Calls `take` for each event that is waiting. It does not wait for more. */
typedef void (*EventTaker)(void *data, const Event *event);
void events_take(Events *events, EventTaker take, void *data);
