/*
 * AGENTS.md. The client adds these after the other layers, from a walk of their own, and leaves out
 * what it already has.
 */
#pragma once

#include "loader.h"

/* The choices of the setting `instructionFiles`. */
typedef enum {
	AGENTS_MD_UNLESS_CLAUDE_MD,
	AGENTS_MD_ON,
	AGENTS_MD_OFF,
	AGENTS_MD_MANAGED_ONLY, /* off, and so are the user's and the project's launch layers */
} AgentsMdMode;

/* What the launch has settled. Immutable once made. */
typedef struct {
	AgentsMdMode mode;
	Cause cause;              /* the setting that chose the mode */
	const Decision *rival;    /* the file that turns AGENTS.md off, if one does */
	const GPtrArray *launch;  /* all decisions of the launch */
	GPtrArray *folder_layers; /* those of them from the launch folder and above */
} AgentsMd;

/*
 * Puts the launch's AGENTS.md files among the decisions of `loader`. Those from `first` up to
 * `last` are of the launch folder and the folders above it. The caller frees the result.
 */
AgentsMd *agents_md_at_launch(const Loader *loader, guint first, guint last);
void agents_md_free(AgentsMd *agents_md);

/* Adds those of the nested `folders` to the decisions of `loader`. */
void agents_md_on_access(const AgentsMd *agents_md, const Loader *loader, const GPtrArray *folders);

/* Moves those files, and what they import, before all other `decisions`. */
void agents_md_put_first(GPtrArray *decisions);
