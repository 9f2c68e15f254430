/* The files that the editor has open, and how their text is laid over the disk. */
#pragma once

#include "ctxfs/base/json_out.h"
#include "ctxfs/source/source.h"

/* One open file. */
typedef struct {
	char *uri;    /* as the editor spells it */
	char *path;   /* that the URI names */
	char *real;   /* where that leads, once the text is laid there; NULL if it cannot be */
	GBytes *text; /* valid UTF-8 */
	double version;
	bool is_laid; /* whether the source shows the present text */
} Buffer;

/* A buffer with a copy of `uri`, and no text yet. It takes over `path`. The caller frees it. */
Buffer *buffer_new(const char *uri, char *path);
void buffer_free(Buffer *buffer);

/* Makes one of the protocol's content changes. Returns false, and does nothing, if it is none. */
bool buffer_change(Buffer *buffer, const cJSON *change);

/*
 * Has `source` show what the file would hold if the editor saved it. `disk` shows what it holds
 * now, which tells how it is encoded.
 */
void buffer_lay(Buffer *buffer, Source *source, Source *disk);

/* Has `source` show the saved file again. */
void buffer_lift(Buffer *buffer, Source *source);

/* A new string with the real path of the file that is at `path` or could be made there; or NULL. */
char *real_file_path(Source *source, const char *path);

/* The bytes of the file at `path`, which belong to `source`; NULL if there are none or too many. */
GBytes *read_saved_bytes(Source *source, const char *path);
