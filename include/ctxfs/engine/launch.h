/* What every conversation starts with. */
#pragma once

#include "ctxfs/engine/extras.h"
#include "ctxfs/engine/guards.h"
#include "ctxfs/engine/options.h"

/* What matters here of a model. */
typedef struct {
	TokenFamily family;
	size_t window; /* in tokens */
	bool is_known; /* else the two are the default model's, or a guess */
} Model;

/* What a folder below the launch folder means for the paths in it. */
typedef enum {
	FOLDER_PLAIN,        /* they get what those in the folder above do */
	FOLDER_INSTRUCTIONS, /* it holds something that the client looks for */
	FOLDER_BOUNDARY,     /* it does not, but the client treats the paths in it differently */
} FolderRole;

/* The client fills it in once, and from then on it is immutable. Reference counted. */
typedef struct {
	const LaunchOptions *options;
	GPtrArray *decisions; /* of Decision, in the order of the context */
	GPtrArray *notable; /* those of them that load or are near misses; the engine fills it in */
	GPtrArray *layers;  /* those that are layers, likewise */
	Extras *extras;     /* empty unless the options ask for them */
	Extras *agent_texts;     /* the listing of agents, and the prompt of a main one; likewise */
	GPtrArray *withheld;     /* the private decisions of those two; the engine fills it in */
	GPtrArray *hooks;        /* of GuardHook: those whose output joins the context at launch */
	GPtrArray *working_dirs; /* where the agent may work unasked */
	GPtrArray *file_names;   /* that an access looks for, where settings choose them */
	Model model;             /* of the agent that is asked about */
	GPtrArray *agent_names;  /* of the subagents, as shown; empty unless the options ask */
	const char *agent;       /* NULL for the main conversation, or if there is no such agent */
	const char *output_style; /* NULL for the default */
	bool lists_skills;        /* whether the model is given the listing of skills at all */
	/*
	 * Why the client would not start with this set-up, and how to fix that; or NULL. It follows
	 * "CLIENT would not start: ". It is one line that is not escaped and quotes nothing
	 * private. No layer may load then. The commands refuse to answer, and a mount that is up
	 * already says so in its reports.
	 */
	const char *failure;
	void *state; /* the client's own */
} Launch;

/*
 * Has the client of `options` work out a launch. It cannot fail: what is wrong is a decision. The
 * launch frees `strings` in the end, so the plans that are made for it can keep theirs there too.
 */
const Launch *launch_new(Source *source, const LaunchOptions *options, GStringChunk *strings);

/* Takes a reference, and drops one. */
const Launch *launch_ref(const Launch *launch);
void launch_unref(const Launch *launch);

/* Fails if the launch has a `failure`. */
bool launch_starts(const Launch *launch, GError **error);

/* Whether `path` is in one of the working folders. */
bool launch_works_at(const Launch *launch, const char *path);

/* The role of `folder` by the launch's `file_names`, for a client that has no folder_role(). */
FolderRole launch_folder_role(const Launch *launch, Source *source, const char *folder);

/* What one enabled plugin adds to a launch. */
typedef struct {
	const Decision *plugin; /* which says whether it loads */
	size_t skills, agents;  /* how many of its texts are in each listing */
	size_t skill_tokens, agent_tokens;
} PluginCost;

/* A new array with the PluginCost of each enabled plugin, in the client's order. */
GArray *launch_plugin_costs(const Launch *launch);
