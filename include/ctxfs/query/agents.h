/* One path's context for the main conversation and for every subagent. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/engine/resolver.h"

typedef struct Roster Roster;

/* `source` and `options` must outlive it. */
Roster *roster_new(Source *source, const LaunchOptions *options);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* The Context of `path` for each, the main conversation first. They belong to the roster. */
GPtrArray *roster_resolve(Roster *roster, const char *path, SourceType type);

/* A table of what each of `contexts` gets and lacks. */
void roster_append_table(const GPtrArray *contexts, GString *out, Screen screen);
