/*
 * Most clients' models have no public vocabulary. Their text is counted with Claude's, so that
 * clients compare, and each answer with such counts says so.
 */
#pragma once

#include "ctxfs/base/json_out.h"
#include "ctxfs/engine/options.h"

/* A new string with the sentence that says so; NULL if the counts are the client's own. */
char *yardstick_describe(const Client *client);

/* Adds that sentence to `object` as "yardstick", if there is one. */
void yardstick_add_json(cJSON *object, const Client *client);

/* Appends that sentence to `out` as a line, if there is one. */
void yardstick_append(GString *out, const Client *client);
