/* Gemini CLI's JSON files, which may have comments. Each is parsed once for each version of it. */
#pragma once

#include "ctxfs/source/source.h"
#include "ctxfs/syntax/json.h"

/* Immutable and reference counted. */
typedef struct {
	JsonDocument *document; /* NULL if the file has a problem */
	const cJSON *root;      /* an object; likewise */
	char *problem;          /* never quotes the file */
	const char *remedy;     /* for the problem */
	int problem_line;
} Jsonc;

/* A reference to the file at `path`, or NULL if there is none. */
Jsonc *jsonc_load(Source *source, const char *path);

/* Drops a reference. */
void jsonc_unref(Jsonc *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jsonc, jsonc_unref)

/* The root of `file`. NULL if `file` is NULL or has a problem. */
const cJSON *jsonc_root(const Jsonc *file);
