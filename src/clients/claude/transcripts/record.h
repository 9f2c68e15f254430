/* One line of a transcript, with the raw values of the members that ctxfs reads. */
#pragma once

#include "calls.h"

typedef struct {
	Span type, subtype, uuid, parent, timestamp, cwd, version, is_sidechain, forked_from;
	Span is_meta, request_id, message_id, model, blocks;
	Span input_tokens, cache_write_tokens, cache_read_tokens, output_tokens;
	Span attachment_type, files, path, filename, content, text, hook_name;
	Span first_kept; /* the uuid of the first record that a compaction keeps */
	Span worktree;
	Span unused; /* takes the objects that hold the others */
} Record;

/* One item of a message's `blocks`. */
typedef struct {
	CallInput input;
	Span type, id, name, call_id, is_error, content, unused;
} Block;

/* Fills in `record`. False if `line` is not a JSON object. */
bool record_parse(Span line, Record *record);

/* Takes the next of a record's `blocks`. False at the end. */
bool record_next_block(Span *blocks, Block *block);

/* Takes the next of a record's `files`, and sets `path` and `content` of `file`. */
bool record_next_file(Span *files, Record *file);

/* Its time in microseconds since 1970, or 0. */
gint64 record_time_us(const Record *record);
