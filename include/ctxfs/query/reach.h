/* Which paths a layer loads for, or a skill, an agent or a settings file holds for. */
#pragma once

#include "ctxfs/query/layer_name.h"
#include "ctxfs/query/survey.h"

/* A new, sorted list of those paths, which belong to the source. Fails if the survey does. */
GPtrArray *reach_find(const Survey *survey, const LayerName *layer, GError **error);
