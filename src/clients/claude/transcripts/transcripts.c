#include "transcripts.h"

#include "calls.h"
#include "ctxfs/base/json_out.h"
#include "folders.h"
#include "reader.h"

#define HOOK_EVENT "PreToolUse"

/* The raw members of a hook's input. */
typedef struct {
	CallInput input;
	Span event, transcript, cwd, tool, call_id, agent_id, agent_type, unused;
} HookInput;

static const JsonField hook_fields[] = {
	JSON_FIELD("hook_event_name", HookInput, event, NULL),
	JSON_FIELD("transcript_path", HookInput, transcript, NULL),
	JSON_FIELD("cwd", HookInput, cwd, NULL),
	JSON_FIELD("tool_name", HookInput, tool, NULL),
	JSON_FIELD("tool_input", HookInput, unused, call_input_fields),
	JSON_FIELD("tool_use_id", HookInput, call_id, NULL),
	JSON_FIELD("agent_id", HookInput, agent_id, NULL),
	JSON_FIELD("agent_type", HookInput, agent_type, NULL),
	{ .offset = 0 },
};

/* For a subagent's call too, the input names the transcript of the main conversation. */
static TranscriptFile *find_transcript(const HookInput *hook, const char *path)
{
	g_autoptr(TranscriptFile) main = transcripts_describe(path);
	g_autofree char *id = json_raw_string(hook->agent_id);
	g_autofree char *agent = json_raw_string(hook->agent_type);
	return id ? transcripts_subagent(main, id, agent) : g_steal_pointer(&main);
}

static bool read_pending_call(Span input, PendingCall *pending, EventVisitor visit, void *data)
{
	HookInput hook = { 0 };
	if (!json_pick(input, hook_fields, &hook) || !json_raw_is(hook.event, HOOK_EVENT))
		return false;
	g_autoptr(Call) call = call_new(hook.tool, &hook.input);
	g_autofree char *path = json_raw_string(hook.transcript);
	g_autofree char *folder = json_raw_string(hook.cwd);
	g_autofree char *id = json_raw_string(hook.call_id);
	if (!call || !path || !id)
		return false;
	*pending = (PendingCall){ find_transcript(&hook, path), g_steal_pointer(&id) };
	call_send_events(call, folder && *folder == '/' ? folder : NULL, CALL_PENDING, visit, data);
	return true;
}

static void append_refusal(GString *out, const char *reason)
{
	g_autoptr(cJSON) output = cJSON_CreateObject();
	cJSON *decision = cJSON_AddObjectToObject(output, "hookSpecificOutput");
	json_add_text(decision, "hookEventName", HOOK_EVENT);
	json_add_text(decision, "permissionDecision", "deny");
	json_add_text(decision, "permissionDecisionReason", reason);
	json_print(out, output);
}

const Transcripts claude_transcripts = {
	.list = transcripts_list,
	.describe = transcripts_describe,
	.list_subagents = transcripts_list_subagents,
	.reader_new = reader_new,
	.read_line = reader_read_line,
	.reader_finish = reader_finish,
	.read_pending_call = read_pending_call,
	.append_refusal = append_refusal,
};
