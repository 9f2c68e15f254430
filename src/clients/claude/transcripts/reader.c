#include "reader.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "folders.h"
#include "record.h"

#include <limits.h>
#include <string.h>

#define MAX_OPEN_CALLS 1024 /* in one answer */
#define MAX_REWINDS 1000
#define VERSION_MAX_BYTES 32
#define RECENT_RECORDS 65536

/* The records that say nothing about layers. */
#define OTHER_RECORDS                                                                              \
	"api-request api-request-route api-request-shape api-request-blob last-prompt atis-latch " \
	"queue-operation tools-used call-started cost-state mode relocated summary progress "      \
	"file-history-snapshot custom-title permission-mode"

/* At which step a record was written. */
typedef struct {
	guint64 uuid_hash;
	guint step;
} RecordStep;

struct TranscriptReader {
	const TranscriptFile *file;
	TranscriptFacts *facts;
	EventVisitor visit;
	void *data;

	char *launch_dir, *worktree, *shell_dir; /* each may be NULL */
	guint64 message_hash, model_hash;        /* of the last answer */
	guint steps, rewinds;
	bool has_usage;
	Usage usage;
	GHashTable *calls;  /* that have no result yet: the hash of the id -> Call */
	RecordStep *recent; /* by the hash of the uuid; a later record may take the slot */
};

/* Ids are kept as hashes, so that their length does not matter. This is FNV-1a. */
static guint64 hash_of(Span raw)
{
	guint64 hash = 0xcbf29ce484222325;
	for (size_t i = 0; i < raw.length; i++)
		hash = (hash ^ (unsigned char)raw.data[i]) * 0x100000001b3;
	return hash;
}

static void emit(const TranscriptReader *reader, Event event)
{
	reader->visit(&event, reader->data);
}

/* A new string with the absolute path `raw`; NULL if it is anything else. */
static char *absolute_path(Span raw)
{
	g_autofree char *path = raw.length < PATH_MAX ? json_raw_string(raw) : NULL;
	return path && *path == '/' ? path_resolve("/", path) : NULL;
}

static RecordStep *slot_of(const TranscriptReader *reader, guint64 hash)
{
	return &reader->recent[(hash ^ hash >> 32) % RECENT_RECORDS];
}

/* The step at which the record `uuid` was written, or else `unknown`. */
static guint step_of(const TranscriptReader *reader, Span uuid, guint unknown)
{
	guint64 hash = hash_of(uuid);
	const RecordStep *found = slot_of(reader, hash);
	return uuid.length && found->uuid_hash == hash ? found->step : unknown;
}

static void emit_folder(const TranscriptReader *reader)
{
	const char *folder = reader->worktree ? reader->worktree : reader->launch_dir;
	g_autofree char *original = folder ? transcripts_original_path(folder) : NULL;
	if (folder)
		emit(reader, (Event){ .type = EVENT_FOLDER, .path = folder, .name = original });
}

static void read_worktree(TranscriptReader *reader, const Record *record)
{
	g_autofree char *before = reader->worktree;
	reader->worktree = absolute_path(record->worktree);
	if (g_strcmp0(before, reader->worktree) != 0)
		emit_folder(reader);
}

static void follow_shell_dir(TranscriptReader *reader, const Record *record)
{
	if (!record->cwd.length ||
	    (reader->shell_dir && json_raw_is(record->cwd, reader->shell_dir)))
		return;
	g_free(reader->shell_dir);
	reader->shell_dir = absolute_path(record->cwd);
	if (reader->shell_dir && !reader->launch_dir) {
		reader->launch_dir = transcripts_launch_folder(reader->file, reader->shell_dir);
		emit_folder(reader);
	}
}

static void read_model(TranscriptReader *reader, const Record *record)
{
	guint64 hash = hash_of(record->model);
	g_autofree char *model = hash != reader->model_hash ? json_raw_string(record->model) : NULL;
	if (!model)
		return;
	reader->model_hash = hash;
	emit(reader, (Event){ .type = EVENT_MODEL, .name = model });
}

static void end_step(TranscriptReader *reader)
{
	if (reader->has_usage)
		emit(reader, (Event){ .type = EVENT_USAGE, .usage = reader->usage });
	reader->has_usage = false;
}

/* A fork starts with copies of its origin's records, which keep their times. */
static void start_step(TranscriptReader *reader, const Record *record)
{
	end_step(reader);
	g_hash_table_remove_all(reader->calls);
	gint64 time_us = record_time_us(record);
	if (reader->steps == 0 &&
	    (record->forked_from.length || (time_us && time_us < reader->facts->started_us))) {
		reader->facts->inherited++;
		return;
	}
	read_model(reader, record);
	reader->steps++;
	reader->has_usage = true;
	emit(reader, (Event){ .type = EVENT_REQUEST, .time_us = time_us });
}

/* One answer is written as a record for each of its blocks. The last has the final usage. */
static void read_answer(TranscriptReader *reader, const Record *record)
{
	if (json_raw_is(record->model, "<synthetic>"))
		return;
	guint64 hash = hash_of(record->message_id) ^ hash_of(record->request_id) << 1;
	if (hash != reader->message_hash || !record->message_id.length)
		start_step(reader, record);
	reader->message_hash = hash;
	reader->usage = (Usage){ json_raw_count(record->input_tokens),
				 json_raw_count(record->cache_write_tokens),
				 json_raw_count(record->cache_read_tokens),
				 json_raw_count(record->output_tokens) };

	Block block;
	for (Span blocks = record->blocks; record_next_block(&blocks, &block);) {
		if (!json_raw_is(block.type, "tool_use") || block.id.length < 2)
			continue;
		emit(reader, (Event){ .type = EVENT_CALL,
				      .text = { block.id.data + 1, block.id.length - 2 } });
		g_autoptr(Call) call = call_new(block.name, &block.input);
		guint64 id = hash_of(block.id);
		if (call && g_hash_table_size(reader->calls) >= MAX_OPEN_CALLS)
			reader->facts->skipped++;
		else if (call)
			g_hash_table_insert(reader->calls, g_memdup2(&id, sizeof(id)),
					    g_steal_pointer(&call));
	}
}

static CallResult result_of(const Block *block)
{
	if (!json_raw_is_true(block->is_error))
		return CALL_DONE;
	return text_starts_with(block->content, "\"Exit code ") ? CALL_FAILED : CALL_REFUSED;
}

/* A prompt that does not follow the last answer goes on from an earlier one. */
static void read_prompt(TranscriptReader *reader, const Record *record)
{
	guint step = step_of(reader, record->parent, reader->steps);
	if (g_hash_table_size(reader->calls) == 0 && !json_raw_is_true(record->is_meta))
		reader->message_hash = 0; /* a gateway may give the next answer the same id */
	if (step == reader->steps)
		return;
	if (reader->rewinds++ >= MAX_REWINDS) {
		reader->facts->skipped++;
		return;
	}
	end_step(reader);
	emit(reader, (Event){ .type = EVENT_REWIND, .step = step });
}

/* A result's own `cwd` is where the command ended, so the one before says where it started. */
static void read_user(TranscriptReader *reader, const Record *record)
{
	bool has_results = false;
	Block block;
	for (Span blocks = record->blocks; record_next_block(&blocks, &block);) {
		if (!json_raw_is(block.type, "tool_result"))
			continue;
		has_results = true;
		guint64 id = hash_of(block.call_id);
		const Call *call = g_hash_table_lookup(reader->calls, &id);
		if (call && !call_send_events(call, reader->shell_dir, result_of(&block),
					      reader->visit, reader->data))
			reader->facts->skipped++;
		g_hash_table_remove(reader->calls, &id);
	}
	if (!has_results)
		read_prompt(reader, record);
	follow_shell_dir(reader, record);
}

static void emit_layer(const TranscriptReader *reader, const char *path, const char *text,
		       Phase phase)
{
	g_autofree char *original = transcripts_original_path(path);
	emit(reader, (Event){ EVENT_LAYER, path, original, text_of(text), .phase = phase });
}

static void read_layer(const TranscriptReader *reader, Span raw_path, Span raw_text, Phase phase)
{
	g_autofree char *path = json_raw_string(raw_path);
	g_autofree char *text = json_raw_string(raw_text);
	if (path && *path)
		emit_layer(reader, path, text ? text : "", phase);
	else
		reader->facts->skipped++;
}

/* Nested AGENTS.md files come as the output of the client's own hooks, each under a heading. */
static void read_hook_output(const TranscriptReader *reader, const Record *record)
{
	static const char opening[] = "Contents of ", closing[] = ":\n\n";
	if (!json_raw_is(record->hook_name, "tool.call") &&
	    !json_raw_is(record->hook_name, "prompt.mention"))
		return;
	Span item;
	for (Span items = record->content; json_pick_next(&items, &item, NULL, NULL);) {
		g_autofree char *text = json_raw_string(item);
		char *end = text && g_str_has_prefix(text, opening) ? strstr(text, closing) : NULL;
		if (!end || text[strlen(opening)] != '/')
			continue;
		*end = '\0';
		emit_layer(reader, text + strlen(opening), end + strlen(closing), PHASE_ACCESS);
	}
}

static void read_attachment(TranscriptReader *reader, const Record *record)
{
	Span type = record->attachment_type;
	if (json_raw_is(type, "instructions")) {
		Record file;
		for (Span files = record->files; record_next_file(&files, &file);)
			read_layer(reader, file.path, file.content, PHASE_LAUNCH);
	} else if (json_raw_is(type, "nested_memory")) {
		read_layer(reader, record->path, record->text, PHASE_ACCESS);
	} else if (json_raw_is(type, "hook_additional_context")) {
		read_hook_output(reader, record);
	} else if (json_raw_is(type, "model")) {
		read_model(reader, record);
	} else if (json_raw_is(type, "file")) {
		g_autofree char *path = absolute_path(record->filename);
		if (!path)
			return;
		emit(reader, (Event){ .type = EVENT_READ, .path = path });
		emit(reader, (Event){ .type = EVENT_SEEN, .path = path });
	}
}

static void read_system(TranscriptReader *reader, const Record *record)
{
	if (!json_raw_is(record->subtype, "compact_boundary"))
		return;
	end_step(reader);
	emit(reader, (Event){ .type = EVENT_COMPACTION,
			      .step = step_of(reader, record->first_kept, G_MAXUINT) });
}

/* Records of other types may be written ahead of older ones, so they do not tell the start. */
static void note_facts(TranscriptFacts *facts, const Record *record)
{
	if (!facts->started_us &&
	    (record->uuid.length || json_raw_is(record->type, "queue-operation")))
		facts->started_us = record_time_us(record);
	if (!record->version.length || record->version.length > VERSION_MAX_BYTES ||
	    (facts->version && json_raw_is(record->version, facts->version)))
		return;
	g_free(facts->version);
	facts->version = json_raw_string(record->version);
}

static void read_record(TranscriptReader *reader, const Record *record)
{
	if (!reader->launch_dir)
		follow_shell_dir(reader, record);
	if (json_raw_is(record->type, "assistant")) {
		read_answer(reader, record);
	} else if (json_raw_is(record->type, "user")) {
		read_user(reader, record);
	} else if (json_raw_is(record->type, "attachment")) {
		read_attachment(reader, record);
	} else if (json_raw_is(record->type, "system")) {
		read_system(reader, record);
	} else if (json_raw_is(record->type, "worktree-state")) {
		read_worktree(reader, record);
	} else {
		g_autofree char *type = json_raw_string(record->type);
		reader->facts->unknown += !type || !word_list_has(OTHER_RECORDS, type);
	}
}

TranscriptReader *reader_new(const TranscriptFile *file, TranscriptFacts *facts, EventVisitor visit,
			     void *data)
{
	TranscriptReader *reader = g_new(TranscriptReader, 1);
	*reader = (TranscriptReader){ .file = file, .facts = facts, .visit = visit, .data = data };
	reader->calls = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
					      (GDestroyNotify)call_free);
	reader->recent = g_new0(RecordStep, RECENT_RECORDS);
	return reader;
}

bool reader_read_line(TranscriptReader *reader, Span line)
{
	Record record;
	if (!record_parse(line, &record))
		return false;
	/* Old clients wrote the records of subagents into the main transcript, all mixed. */
	if (json_raw_is_true(record.is_sidechain) && !reader->file->agent) {
		reader->facts->unknown++;
		return true;
	}
	note_facts(reader->facts, &record);
	read_record(reader, &record);
	if (record.uuid.length) {
		guint64 hash = hash_of(record.uuid);
		*slot_of(reader, hash) = (RecordStep){ hash, reader->steps };
	}
	return true;
}

void reader_finish(TranscriptReader *reader)
{
	end_step(reader);
	g_hash_table_unref(reader->calls);
	g_free(reader->recent);
	g_free(reader->launch_dir);
	g_free(reader->worktree);
	g_free(reader->shell_dir);
	g_free(reader);
}
