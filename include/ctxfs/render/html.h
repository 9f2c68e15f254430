/* A map of a repository's costs, as one HTML page that needs nothing else. */
#pragma once

#include "ctxfs/query/cost_map.h"

/* Appends the whole page. The same map always gives the same bytes. */
void cost_map_append_html(const CostMap *map, GString *out);
