/* What a repository asks of ctxfs itself, in the file that docs/configuration.md describes. */
#pragma once

#include "ctxfs/engine/finding.h"
#include "ctxfs/query/survey.h"

#define CONFIGURATION_NAME ".ctxfs.yaml"

/* Immutable. */
typedef struct Configuration Configuration;

/*
 * The configuration at the root of the survey's repository, as its source shows it. It is empty if
 * there is no such file. The caller frees it. NULL, with `error` set, if the file cannot be used;
 * the message names the line at fault.
 */
Configuration *configuration_load(const Survey *survey, GError **error);
void configuration_free(Configuration *configuration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Configuration, configuration_free)

/*
 * Whether `ignore` has an entry for `code` at `path`. That is relative to the repository, or NULL
 * for a file outside it.
 */
bool configuration_ignores(const Configuration *configuration, FindingCode code, const char *path);

/* Whether `budget` has an entry. */
bool configuration_has_budget(const Configuration *configuration);

/* The `max` of the last entry of `budget` that matches the relative `path`; or else SIZE_MAX. */
size_t configuration_max(const Configuration *configuration, const char *path);

/* Reads a number of tokens, written as 20000 or as ctxfs prints it: 20,000. False if it is none. */
bool configuration_parse_max(const char *text, size_t *max);
