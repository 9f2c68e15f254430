/* Which instruction files Codex sends. It sends them all at launch. */
#pragma once

#include "config.h"
#include "ctxfs/engine/client.h"

/* The `state` of a launch. */
typedef struct {
	CodexConfig *config;
	size_t needed_bytes; /* the least cap at which nothing would be cut */
	size_t cut_at;       /* the bytes that are sent of the one layer that is cut */
} CodexState;

/* The state of one of its launches. */
static inline const CodexState *codex_state(const Launch *launch)
{
	return launch->state;
}

/* For `decide_launch` of Client. */
void codex_decide_launch(Launch *launch, Collector *collector);

/* Frees a CodexState. */
void codex_free_state(void *state);

/* Nothing loads on access. This gives a decision to each file that is for a launch further down. */
void codex_decide_access(const Launch *launch, Collector *collector, const char *folder,
			 const GPtrArray *folders);

/* Whether `name` is that of an instruction file with these settings. */
bool codex_is_layer_name(const CodexConfig *config, const char *name);

/* A launch in another folder, with the options that it needs. */
typedef struct {
	LaunchOptions options;
	const Launch *launch;
} CodexOtherLaunch;

/* What `launch` would be in `folder`, a real path. The caller frees it. */
CodexOtherLaunch *codex_launch_elsewhere(Source *source, const Launch *launch, const char *folder);
void codex_other_launch_free(CodexOtherLaunch *other);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodexOtherLaunch, codex_other_launch_free)
