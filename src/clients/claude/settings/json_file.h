/* The client's JSON files, each parsed once for each version of it. */
#pragma once

#include "ctxfs/source/source.h"
#include "ctxfs/syntax/json.h"

#define JSON_MAX_BYTES (64 << 20) /* the global configuration grows to tens of megabytes */

/* Immutable and reference counted. */
typedef struct JsonFile {
	JsonDocument *document; /* NULL if the file has a problem or is blank */
	const cJSON *root;      /* of the document, or NULL */
	char *problem;          /* never quotes the file */
	int problem_line;
	size_t size;               /* in bytes */
	struct JsonFile *original; /* a reference, if `root` is a changed copy of that file's */
} JsonFile;

/* A reference to the file at `path`; NULL if there is none. One that is unreadable has a problem.
 */
JsonFile *json_file_load(Source *source, const char *path);
void json_file_unref(JsonFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonFile, json_file_unref)

/* As json_file_load(), for a file that has been found, and for bytes that are in no file. */
JsonFile *json_file_read(Source *source, const SourceFile *found);
JsonFile *json_file_parse(GBytes *bytes);

/* A reference to `file` as if it held `root`, which is taken over. Its values have no lines. */
JsonFile *json_file_with_root(JsonFile *file, cJSON *root);

/* The line of `value`, which is part of `file`; or 0. */
int json_file_line(const JsonFile *file, const cJSON *value);
