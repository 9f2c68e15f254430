/* How a conversation is started, and all that follows from that alone. */
#pragma once

#include "../../../src/clients/claude/guards/hooks.h"
#include "../../../src/clients/claude/settings/settings.h"
#include "ctxfs/engine/extras.h"
#include "ctxfs/engine/options.h"
#include "ctxfs/source/git_layout.h"
#include "ctxfs/syntax/exclude.h"

/* The version of Claude Code whose behaviour is modelled. */
#define CLIENT_VERSION "2.1.358"

/* The file name that the client gives the `claudeMd` string of the managed settings. */
#define MANAGED_SETTINGS_LAYER "<managed-settings>"

/* An entry of `claudeMdExcludes`. */
typedef struct {
	Setting setting;
	Exclude *glob;
	Exclude *real_glob; /* with links resolved, where that differs */
} Exclusion;

bool exclusion_matches(const Exclusion *exclusion, const Decision *decision);

typedef enum {
	LAYERS_NONE,
	LAYERS_MANAGED,
	LAYERS_ALL,
} LaunchLayers;

typedef struct {
	const char *name;
	LaunchLayers launch_layers;
	Tools tools;
	const char *model;          /* NULL for that of the conversation */
	const Decision *definition; /* NULL for a built-in agent */
	cJSON *hooks;               /* of its front matter, or NULL */
} Agent;

typedef struct {
	TokenFamily family;
	size_t window; /* in tokens */
	bool is_known; /* else the two are the default model's, or a guess */
} Model;

typedef enum {
	AGENTS_MD_OFF,
	AGENTS_MD_UNLESS_CLAUDE_MD,
	AGENTS_MD_ON,
} AgentsMdMode;

/* Immutable once made, and reference counted. */
typedef struct Launch {
	const LaunchOptions *options;
	char *user_dir;
	GitLayout git;
	Settings *settings;
	GArray *exclusions; /* of Exclusion */
	Permissions *permissions;
	Hooks *hooks;
	Model model;

	GArray *agents;     /* of Agent; empty unless the options ask for them */
	const Agent *agent; /* NULL for the main conversation, or if there is no such agent */

	Tools tools; /* that the agent has; the `agent` setting can limit those of the main one */

	Cause layers_off; /* its text is set if no layer loads at all */
	AgentsMdMode agents_md_mode;
	Cause agents_md_cause;           /* the setting that chose the mode */
	const Decision *agents_md_rival; /* the file that turns AGENTS.md off, if one does */

	GPtrArray *decisions;     /* of Decision, in the order of the context */
	GPtrArray *folder_layers; /* those of them from the launch folder and above */
	GHashTable *loaded;       /* the name of each layer -> its Decision */
	/* of Decision: skills and commands, hidden ones too, in the listing's order */
	GPtrArray *skills;
	Extras *extras;
	GBytes *rendered_extras[2]; /* as text and as JSON, for the reports to keep here */
	GStringChunk *strings;
} Launch;

Launch *launch_new(Source *source, const LaunchOptions *options);
Launch *launch_ref(Launch *launch);
void launch_unref(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_unref)

/* Whether the model is given the listing of skills at all. */
bool launch_lists_skills(const Launch *launch);
