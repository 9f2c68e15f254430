/* The client's own part of a request: its prompt, its tools and its built-in skills and agents. */
#pragma once

#include "costs.h"

/* Its tokens, to the nearest hundred; 0 for a model or a set of tools that has not been measured.
 */
size_t own_part_count(const CostInputs *inputs);
