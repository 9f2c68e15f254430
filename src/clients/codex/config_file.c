#include "config_file.h"

#include "ctxfs/base/error.h"
#include "ctxfs/git/objects.h"

/* Reference counted. */
typedef struct {
	TomlValue *root;
	GError *error;
	int error_line;
	bool is_utf8;
} Parsed;

static void *parse(GBytes *bytes)
{
	Parsed *parsed = g_rc_box_new0(Parsed);
	g_autoptr(GBytes) decoded = text_decode(bytes);
	parsed->is_utf8 = g_bytes_equal(decoded, bytes);
	parsed->root = toml_parse(text_span(bytes), &parsed->error_line, &parsed->error);
	return parsed;
}

static void parsed_clear(void *data)
{
	Parsed *parsed = data;
	g_clear_pointer(&parsed->root, toml_value_free);
	g_clear_error(&parsed->error);
}

static void parsed_unref(void *parsed)
{
	g_rc_box_release_full(parsed, parsed_clear);
}

/* Where a file stands in place of a folder, the source finds nothing, and names no path. */
bool codex_lookup_fails(const LaunchOptions *options, const SourceFile *found)
{
	if (found->type == SOURCE_UNREADABLE)
		return found->error != SOURCE_NOT_FETCHED;
	return found->type == SOURCE_ABSENT && !*found->path && !options->project_only;
}

static void set_fault(CodexFile *file, CodexFault fault, const char *problem, int line)
{
	file->fault = fault;
	file->problem = (Cause){ problem, .line = line };
}

static void set_unknown(CodexFile *file, DecisionCode code, const char *cause)
{
	set_fault(file, CODEX_FAULT_UNKNOWN, cause, 0);
	file->decision->code = code;
	file->decision->cause.text = cause;
}

static void read_file(Collector *collector, CodexFile *file, const SourceFile *found)
{
	static const SourceReader reader = { TOML_MAX_BYTES, parse, .unref = parsed_unref };
	g_autoptr(GError) failure = NULL;
	Parsed *parsed = source_load(collector->source, found, &reader, &failure);
	const GError *error = parsed ? parsed->error : failure;
	const char *message = error ? collector_keep(collector, error->message) : NULL;
	if (parsed && parsed->root) {
		file->parsed = g_rc_box_acquire(parsed);
		file->root = parsed->root;
	} else if (g_error_matches(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT)) {
		set_unknown(file, DECISION_OVER_LIMIT, message);
	} else if (found->error == SOURCE_NOT_FETCHED) {
		set_unknown(file, DECISION_NOT_FETCHED, GIT_FETCH_ALL_OBJECTS);
	} else {
		set_fault(file,
			  parsed && parsed->is_utf8 ? CODEX_FAULT_SYNTAX : CODEX_FAULT_UNREADABLE,
			  message, parsed ? parsed->error_line : 0);
	}
}

CodexFile *codex_file_load(Collector *collector, Scope scope, const char *path)
{
	const SourceFile *found = source_find(collector->source, path);
	bool fails = codex_lookup_fails(collector->options, found);
	if (found->type == SOURCE_ABSENT && !fails) {
		collector_report_submodule(collector, scope, KIND_SETTINGS, found);
		return NULL;
	}
	Decision *decision = collector_propose(collector, scope, KIND_SETTINGS, path);
	if (!decision)
		return NULL;

	CodexFile *file = g_new0(CodexFile, 1);
	file->decision = decision;
	decision->code = DECISION_APPLIES;
	if (fails)
		set_fault(file, CODEX_FAULT_UNREADABLE,
			  g_strerror(found->error ? found->error : ENOTDIR), 0);
	else if (found->type == SOURCE_FOLDER || found->type == SOURCE_SPECIAL)
		set_fault(file, CODEX_FAULT_UNREADABLE, "it is not a regular file", 0);
	else if (collector_locate(collector, decision, found))
		read_file(collector, file, found);
	else
		file->fault = CODEX_FAULT_UNKNOWN;
	return file;
}

void codex_file_free(CodexFile *file)
{
	g_clear_pointer(&file->parsed, parsed_unref);
	g_free(file);
}
