#include "record.h"

#define FIELD(key, field) JSON_FIELD(key, Record, field, NULL)
#define OBJECT(key, ...)                                                                           \
	JSON_FIELD(key, Record, unused, ((const JsonField[]){ __VA_ARGS__, { .offset = 0 } }))

static const JsonField layer_fields[] = { FIELD("content", text), { .offset = 0 } };

static const JsonField record_fields[] = {
	FIELD("type", type),
	FIELD("uuid", uuid),
	FIELD("parentUuid", parent),
	FIELD("timestamp", timestamp),
	FIELD("cwd", cwd),
	FIELD("version", version),
	FIELD("isSidechain", is_sidechain),
	FIELD("isMeta", is_meta),
	FIELD("requestId", request_id),
	FIELD("requestRef", request_id),
	FIELD("subtype", subtype),
	FIELD("forkedFrom", forked_from),
	OBJECT("message", FIELD("id", message_id), FIELD("model", model), FIELD("content", blocks),
	       OBJECT("usage", FIELD("input_tokens", input_tokens),
		      FIELD("cache_creation_input_tokens", cache_write_tokens),
		      FIELD("cache_read_input_tokens", cache_read_tokens),
		      FIELD("output_tokens", output_tokens))),
	OBJECT("attachment", FIELD("type", attachment_type), FIELD("files", files),
	       FIELD("path", path), FIELD("filename", filename), FIELD("hookName", hook_name),
	       JSON_FIELD("content", Record, content, layer_fields),
	       OBJECT("identity", FIELD("modelId", model))),
	OBJECT("compactMetadata", OBJECT("preservedSegment", FIELD("headUuid", first_kept))),
	OBJECT("worktreeSession", FIELD("worktreePath", worktree)),
	{ .offset = 0 },
};

static const JsonField file_fields[] = {
	FIELD("path", path),
	FIELD("content", content),
	{ .offset = 0 },
};

static const JsonField block_fields[] = {
	JSON_FIELD("type", Block, type, NULL),
	JSON_FIELD("id", Block, id, NULL),
	JSON_FIELD("name", Block, name, NULL),
	JSON_FIELD("input", Block, unused, call_input_fields),
	JSON_FIELD("tool_use_id", Block, call_id, NULL),
	JSON_FIELD("is_error", Block, is_error, NULL),
	JSON_FIELD("content", Block, content, NULL),
	{ .offset = 0 },
};

bool record_parse(Span line, Record *record)
{
	*record = (Record){ 0 };
	return json_pick(text_skip_bom(line), record_fields, record);
}

bool record_next_block(Span *blocks, Block *block)
{
	*block = (Block){ 0 };
	return json_pick_next(blocks, &block->unused, block_fields, block);
}

bool record_next_file(Span *files, Record *file)
{
	*file = (Record){ 0 };
	return json_pick_next(files, &file->unused, file_fields, file);
}

gint64 record_time_us(const Record *record)
{
	g_autofree char *text = json_raw_string(record->timestamp);
	g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
	return time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time)
		    : 0;
}
