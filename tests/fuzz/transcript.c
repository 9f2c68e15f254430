#include "ctxfs/clients/claude.h"
#include "ctxfs/engine/conversation.h"
#include "fuzz.h"

/* Also takes the events to a conversation, whose counts must stay in range. */
static void check_event(const Event *event, void *data)
{
	Conversation *conversation = data;
	if (event->type == EVENT_REQUEST)
		conversation_request(conversation);
	else if (event->type == EVENT_LAYER)
		conversation_add(conversation, (Stay){ *event->path ? "a" : "b", .tokens = 1 });
	else if (event->type == EVENT_COMPACTION)
		conversation_compact(conversation, event->step);
	else if (event->type == EVENT_REWIND && conversation->stays->len < 1000)
		conversation_rewind(conversation, event->step);
	else if (event->path)
		g_assert_true(*event->path == '/');
	g_assert_true(event->type != EVENT_REWIND || event->step < conversation->steps);
	g_assert_cmpuint(conversation->tokens, ==, conversation->open->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const Transcripts *transcripts = claude_client.transcripts;
	g_autoptr(TranscriptFile) file = transcripts->describe("/projects/-repo/id.jsonl");
	g_autoptr(Conversation) conversation = conversation_new();
	TranscriptFacts facts = { 0 };
	TranscriptReader *reader = transcripts->reader_new(file, &facts, check_event, conversation);
	Span line;
	for (Span rest = { (const char *)data, size }; text_next_line(&rest, &line);) {
		/* A copy, so that reading past the line's end is caught. */
		g_autofree char *copy = g_memdup2(line.data, line.length);
		Span alone = { copy ? copy : "", line.length };
		transcripts->read_line(reader, alone);
		PendingCall call;
		if (transcripts->read_pending_call(alone, &call, check_event, conversation)) {
			transcript_file_free(call.transcript);
			g_free(call.id);
		}
	}
	transcripts->reader_finish(reader);
	g_free(facts.version);
	for (guint i = 0; i < conversation->stays->len; i++)
		g_assert_cmpuint(
			conversation_requests_of(conversation,
						 &g_array_index(conversation->stays, Stay, i)),
			<=, conversation->steps);
	return 0;
}
