/*
 * Between byte offsets, as the engine has them, and the protocol's positions: a line from 0, which
 * ends at LF, CRLF or CR, and a column in UTF-16 units.
 */
#pragma once

#include "ctxfs/base/json_out.h"

/* The lines of one text. */
typedef struct Positions Positions;

/*
 * `text` is a file as the engine has decoded it. `shown` is the same file as the editor has it,
 * which may lack the byte order mark, or have other characters for bytes that are not UTF-8. It is
 * NULL if the file is not open. Both are valid UTF-8. The caller frees the result.
 */
Positions *positions_new(GBytes *text, GBytes *shown);
void positions_free(Positions *positions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Positions, positions_free)

/* A new JSON object with the protocol's range for `range`, as far as that is in the text. */
cJSON *positions_range(const Positions *positions, TextRange range);

/* The `line`, from 1, without the white space around it. As in a finding, only LF ends a line. */
TextRange positions_line(const Positions *positions, int line);

/* The same where a CR ends a line too, as in Markdown and in the editor. */
TextRange positions_markdown_line(const Positions *positions, int line);

/* What `range` has of its first line. */
TextRange positions_clip(const Positions *positions, TextRange range);

/* Sets `offset` from the protocol's `position`, which may be anything. False if it is none. */
bool positions_read(const Positions *positions, const cJSON *position, size_t *offset);

/* The same for a range. Its `line` is not set. */
bool positions_read_range(const Positions *positions, const cJSON *json, TextRange *range);
