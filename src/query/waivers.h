/* The findings that a repository asks not to see: in its configuration, or in a file's comments. */
#pragma once

#include "ctxfs/query/configuration.h"

/* It reads a file's comments once, when it is first asked about that file. */
typedef struct Waivers Waivers;

/* `configuration` may be NULL. Both arguments must outlive the result, which the caller frees. */
Waivers *waivers_new(const Survey *survey, const Configuration *configuration);
void waivers_free(Waivers *waivers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waivers, waivers_free)

/* Whether a waiver names the code and the file of `finding`, even if that code is BINDING. */
bool waivers_cover(Waivers *waivers, const Finding *finding);
