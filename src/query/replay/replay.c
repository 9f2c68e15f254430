#include "ctxfs/query/replay.h"

#include "costs.h"
#include "ctxfs/base/error.h"
#include "judge.h"

#include <errno.h>

const char *miss_cause_name(MissCause cause)
{
	static const char *const names[] = {
		[MISS_NEWER] = "newer-than-conversation",
		[MISS_OUTSIDE_LAUNCH] = "outside-launch-folder",
		[MISS_AGENT_OMITS] = "agent-omits",
		[MISS_COMPACTED] = "compacted",
		[MISS_SHELL_WRITE] = "shell-write",
		[MISS_ARRIVED_WITH_WRITE] = "arrived-with-write",
		[MISS_NEVER_ARRIVED] = "never-arrived",
	};
	return names[cause];
}

const char *rewrite_cause_name(RewriteCause cause)
{
	static const char *const names[] = {
		[REWRITE_LAUNCH] = "launch", [REWRITE_COMPACTION] = "compaction",
		[REWRITE_MODEL] = "model",   [REWRITE_PAUSE] = "pause",
		[REWRITE_OTHER] = "other",
	};
	return names[cause];
}

/* All that takes the events of one transcript. */
typedef struct {
	Replay *replay;
	Follower *follower;
	Judge judge;
	CacheMeter meter;
} Listeners;

static void take_event(const Event *event, void *data)
{
	Listeners *all = data;
	judge_take(&all->judge, event);
	follower_take(all->follower, event);
	cache_meter_take(&all->meter, event, all->follower->conversation, all->replay);
	all->replay->commands += event->type == EVENT_SHELL;
	all->replay->unread_commands += event->is_unread;
	if (all->follower->gone)
		all->replay->gone_folder = all->follower->gone;
}

/* As replayer_intern(), but NULL stays NULL, and a name that is empty or too long is "unknown". */
static const char *lasting_name(Replayer *replayer, const char *name)
{
	if (!name)
		return NULL;
	const char *lasting = *name ? replayer_intern(replayer, name) : NULL;
	return lasting ? lasting : "unknown";
}

/* Adds the transcript `file`, of the main conversation or a subagent, to `replay`. */
static bool replay_agent(Replayer *replayer, Replay *replay, const TranscriptFile *file,
			 TranscriptFacts *facts, GHashTable *first_loaded, GError **error)
{
	g_autoptr(LogFile) log = log_file_open(file->path, error);
	if (!log)
		return false;
	g_auto(Follower) follower =
		follower_start(replayer, lasting_name(replayer, file->agent), facts);
	follower.counts_tokens = true;
	follower.family = resolver_launch(follower.place->resolver)->launch->model.family;
	g_autoptr(GArray) touches = g_array_new(FALSE, FALSE, sizeof(Touch));
	Listeners all = { replay, &follower,
			  .judge = { replay, &follower, first_loaded, .touches = touches } };

	TranscriptReader *reader = replayer->transcripts->reader_new(file, facts, take_event, &all);
	bool is_read = replayer_feed(replayer, log, reader, facts, false, NULL) ||
		       error_set(error, "cannot read '%s': %s", file->path, g_strerror(errno));
	replayer->transcripts->reader_finish(reader);
	judge_finish(&all.judge);

	replay->requests += follower.conversation->steps;
	replay->left_out += follower.left_out;
	replay->assumes_launch |= follower.assumes_launch;
	if (!follower.has_folder && follower.conversation->steps && !replay->gone_folder)
		replay->gone_folder = "";
	if (!file->agent)
		replay->options = &follower.place->options;
	AgentReplay agent = { follower_agent_name(&follower),
			      lasting_name(replayer, file->agent ? file->id : NULL),
			      g_steal_pointer(&follower.conversation), facts->started_us };
	g_array_append_val(replay->agents, agent);
	return is_read;
}

static int compare_agents(const void *a, const void *b)
{
	const AgentReplay *one = a, *other = b;
	if (!one->name || !other->name)
		return !other->name - !one->name;
	return (one->started_us > other->started_us) - (one->started_us < other->started_us);
}

static void agent_replay_clear(void *agent)
{
	conversation_free(((AgentReplay *)agent)->conversation);
}

Replay *replay_new(Replayer *replayer, const TranscriptFile *file, GError **error)
{
	g_autoptr(Replay) replay = g_new0(Replay, 1);
	replay->id = lasting_name(replayer, file->id);
	replay->agents = g_array_new(FALSE, FALSE, sizeof(AgentReplay));
	g_array_set_clear_func(replay->agents, agent_replay_clear);
	replay->misses = g_array_new(FALSE, FALSE, sizeof(Miss));
	replay->disagreements = g_array_new(FALSE, FALSE, sizeof(Disagreement));

	g_autoptr(GHashTable) first_loaded =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	if (!replay_agent(replayer, replay, file, &replay->facts, first_loaded, error))
		return NULL;
	if (!replay->facts.version && !replay->facts.started_us && !replay->requests) {
		error_set(error, "'%s' holds no conversation", file->path);
		return NULL;
	}
	g_autoptr(GPtrArray) subagents =
		replayer->transcripts->list_subagents(replayer->source, file);
	for (guint i = 0; i < subagents->len; i++) {
		TranscriptFacts facts = { 0 };
		bool is_read = replay_agent(replayer, replay, subagents->pdata[i], &facts,
					    first_loaded, error);
		g_free(facts.version);
		if (!is_read)
			return NULL;
		replay->facts.skipped += facts.skipped;
		replay->facts.unknown += facts.unknown;
	}
	g_array_sort(replay->agents, compare_agents);
	replay->layers = layer_costs_of(replay->agents);
	return g_steal_pointer(&replay);
}

void replay_free(Replay *replay)
{
	g_free(replay->facts.version);
	g_array_unref(replay->agents);
	g_clear_pointer(&replay->layers, g_array_unref);
	g_array_unref(replay->misses);
	g_array_unref(replay->disagreements);
	g_free(replay);
}
