/* The watches of a source, and the nodes that each stands for. */
#pragma once

#include "events.h"
#include "node.h"

struct Watcher {
	Events *events;
	GHashTable *nodes;  /* watch -> GSList of Node: one inode can have many names */
	GHashTable *saving; /* Node -> when it was written to, until it is closed */
	bool ran_out;       /* of the watches allowed */
};

/* A new watcher, for the caller to free. */
Watcher *watcher_new(void);
void watcher_free(Watcher *watcher);

/* The nodes that `watch` stands for. The list belongs to the watcher. */
GSList *watcher_nodes(const Watcher *watcher, int watch);

/*
 * Watches `node`, or marks it WATCH_REFUSED; unless that was tried, or the source does not watch.
 * Returns false if it was refused for want of descriptors or memory, which may pass.
 */
bool watcher_add(Source *source, Node *node);

/* Ends the watch of `node`, if it has one, and marks it WATCH_UNTRIED. */
void watcher_remove(Source *source, Node *node);
