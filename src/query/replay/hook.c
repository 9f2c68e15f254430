#include "ctxfs/query/replay_hook.h"

#include "ctxfs/engine/privacy.h"
#include "follower.h"
#include "refusals.h"

#include <string.h>

/* The client writes its transcript some 50 ms late. */
#define PATIENCE_US G_USEC_PER_SEC
#define POLL_US 10000

typedef struct {
	PendingCall call;
	GArray *changes; /* of Event, with the replayer's strings */
	TranscriptFacts facts;
	Follower follower;
	LogFile *log; /* NULL until the transcript is there */
	TranscriptReader *reader;
	bool is_logged; /* the transcript has come as far as the call */
} Inquiry;

static void note_change(const Event *event, void *data)
{
	Inquiry *inquiry = data;
	if (event->type != EVENT_CHANGE && event->type != EVENT_SHELL_WRITE)
		return;
	Replayer *replayer = inquiry->follower.replayer;
	Event change = { event->type, replayer_intern(replayer, event->path),
			 .name = event->name ? replayer_intern(replayer, event->name) : NULL };
	if (change.path)
		g_array_append_val(inquiry->changes, change);
}

static void take_event(const Event *event, void *data)
{
	Inquiry *inquiry = data;
	follower_take(&inquiry->follower, event);
	inquiry->is_logged |= event->type == EVENT_CALL &&
			      event->text.length == strlen(inquiry->call.id) &&
			      text_starts_with(event->text, inquiry->call.id);
}

static void read_new_lines(Inquiry *inquiry)
{
	if (!inquiry->log)
		inquiry->log = log_file_open(inquiry->call.transcript->path, NULL);
	if (inquiry->log)
		replayer_feed(inquiry->follower.replayer, inquiry->log, inquiry->reader,
			      &inquiry->facts, true, &inquiry->is_logged);
}

static Refusal refusal_for(const Inquiry *inquiry, const char *layer)
{
	const Follower *follower = &inquiry->follower;
	return (Refusal){ inquiry->call.transcript->path, layer, inquiry->call.id,
			  follower->compactions, follower->conversation->steps };
}

/* Until the call is in the transcript, every layer that has arrived counts as held. */
static GPtrArray *find_lacking(Inquiry *inquiry, const char *state_dir)
{
	Follower *follower = &inquiry->follower;
	guint step = inquiry->is_logged ? follower->conversation->steps : STILL_HELD;
	GPtrArray *lacking = g_ptr_array_new();
	for (guint i = 0; i < inquiry->changes->len; i++) {
		const char *path =
			follower_path(follower, &g_array_index(inquiry->changes, Event, i));
		const Context *context = path ? follower_wants(follower, path).context : NULL;
		for (guint j = 0; context && j < context->layers->len; j++) {
			const Decision *layer = context_layer(context, j);
			Refusal refusal = refusal_for(inquiry, layer->file);
			if (layer->real && !follower_holds(follower, layer, step) &&
			    !privacy_is_strict(privacy_of(context->launch->options, layer)) &&
			    !g_ptr_array_find_with_equal_func(lacking, layer->file, g_str_equal,
							      NULL) &&
			    !refusal_is_spent(state_dir, &refusal))
				g_ptr_array_add(lacking, (char *)layer->file);
		}
	}
	return lacking;
}

/* Waits for the transcript only while the call would be refused. */
static GPtrArray *await_lacking(Inquiry *inquiry, const char *state_dir)
{
	gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
	for (;; g_usleep(POLL_US)) {
		read_new_lines(inquiry);
		g_autoptr(GPtrArray) lacking = find_lacking(inquiry, state_dir);
		if (lacking->len == 0 || inquiry->is_logged || g_get_monotonic_time() > deadline)
			return g_steal_pointer(&lacking);
	}
}

static void claim_lacking(Inquiry *inquiry, const char *state_dir, GPtrArray *claimed)
{
	const Transcripts *transcripts = inquiry->follower.replayer->transcripts;
	inquiry->reader = transcripts->reader_new(inquiry->call.transcript, &inquiry->facts,
						  take_event, inquiry);
	g_autoptr(GPtrArray) lacking = await_lacking(inquiry, state_dir);
	transcripts->reader_finish(inquiry->reader);

	/* A transcript that names no version is missing, or is in a form that is not understood. */
	for (guint i = 0; i < lacking->len && inquiry->facts.version; i++) {
		Refusal refusal = refusal_for(inquiry, lacking->pdata[i]);
		refusal.step = inquiry->is_logged ? refusal.step : 0;
		if (refusal_claim(state_dir, &refusal))
			g_ptr_array_add(claimed, lacking->pdata[i]);
	}
	g_clear_pointer(&inquiry->log, log_file_close);
	g_free(inquiry->facts.version);
}

GPtrArray *replay_find_unread_layers(Replayer *replayer, Span input, const char *state_dir)
{
	GPtrArray *claimed = g_ptr_array_new();
	g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Event));
	Inquiry inquiry = { .changes = changes };
	inquiry.follower = follower_start(replayer, NULL, &inquiry.facts);
	if (replayer->transcripts->read_pending_call(input, &inquiry.call, note_change, &inquiry)) {
		const char *agent = inquiry.call.transcript->agent;
		inquiry.follower.agent = agent ? replayer_intern(replayer, agent) : NULL;
		if (changes->len)
			claim_lacking(&inquiry, state_dir, claimed);
		transcript_file_free(inquiry.call.transcript);
		g_free(inquiry.call.id);
	}
	follower_clear(&inquiry.follower);
	return claimed;
}
