#include "judge.h"

#include <string.h>

/* A record's time is cut to milliseconds, and a file's is not. */
#define CLOCK_SLACK_US 1000

#define MAX_TOUCHES 1024 /* in one step */

static bool is_newer(const Judge *judge, const char *file, gint64 time_us)
{
	return time_us &&
	       replayer_modified_us(judge->follower->replayer, file) > time_us + CLOCK_SLACK_US;
}

/* The client reads launch layers once, and the others when it needs them. */
static gint64 time_of_loading(const Judge *judge, Phase phase)
{
	return phase == PHASE_LAUNCH ? judge->replay->facts.started_us : judge->time_us;
}

/* Whether the layer, or a file that imports it, is newer than the moment at which it would load. */
static bool has_changed(const Judge *judge, const Decision *layer)
{
	for (const Decision *at = layer; at; at = at->importer)
		if (is_newer(judge, at->file, time_of_loading(judge, layer->phase)))
			return true;
	return false;
}

static bool agent_omits(const Follower *follower, const Decision *layer)
{
	if (!follower->agent || !follower->agent_place)
		return false;
	const GPtrArray *decisions =
		resolver_launch(follower->agent_place->resolver)->launch->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->code == DECISION_AGENT_OMITS &&
		    strcmp(decision->file, layer->file) == 0)
			return true;
	}
	return false;
}

static MissCause find_cause(const Judge *judge, Touch touch, Wanted wanted, const Decision *layer)
{
	const Conversation *conversation = judge->follower->conversation;
	bool has_arrived = follower_holds(judge->follower, layer, STILL_HELD);
	const gint64 *first_loaded = g_hash_table_lookup(judge->first_loaded, layer->file);
	bool has_existed = has_arrived || (first_loaded && *first_loaded <= judge->time_us);
	if (!has_existed && has_changed(judge, layer))
		return MISS_NEWER;
	if (wanted.is_outside)
		return MISS_OUTSIDE_LAUNCH;
	if (agent_omits(judge->follower, layer))
		return MISS_AGENT_OMITS;
	if (g_hash_table_contains(conversation->lost, layer->file))
		return MISS_COMPACTED;
	if (touch.type == EVENT_SHELL_WRITE)
		return MISS_SHELL_WRITE;
	return has_arrived ? MISS_ARRIVED_WITH_WRITE : MISS_NEVER_ARRIVED;
}

static void find_misses(const Judge *judge, Touch touch)
{
	Follower *follower = judge->follower;
	Wanted wanted = follower_wants(follower, touch.path);
	guint step = follower->conversation->steps;
	for (guint i = 0; wanted.context && i < wanted.context->layers->len; i++) {
		const Decision *layer = context_layer(wanted.context, i);
		if (follower_holds(follower, layer, step) ||
		    judge->replay->miss_count++ >= REPLAY_MAX_LISTED)
			continue;
		Miss miss = { display_relative(&follower->place->options, touch.path), layer->file,
			      find_cause(judge, touch, wanted, layer),
			      follower_agent_name(follower), step };
		g_array_append_val(judge->replay->misses, miss);
	}
}

/* A layer is listed at most once as expected, and once as unexpected. */
static void disagree(const Judge *judge, const char *path, const char *layer, bool expected)
{
	GArray *all = judge->replay->disagreements;
	for (guint i = 0; i < all->len; i++) {
		const Disagreement *listed = &g_array_index(all, Disagreement, i);
		if (listed->expected == expected && strcmp(listed->layer, layer) == 0)
			return;
	}
	Disagreement found = { path ? display_relative(&judge->follower->place->options, path)
				    : NULL,
			       layer, expected };
	if (judge->replay->disagreement_count++ < REPLAY_MAX_LISTED)
		g_array_append_val(all, found);
}

/*
 * Notes a disagreement for each layer of `context` in `phase` that has not arrived. Fills
 * `expected` for find_unexpected(), which needs it only if some layer has arrived in this step.
 */
static void expect(const Judge *judge, const Context *context, Phase phase, Touch touch,
		   GHashTable *expected)
{
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		if (layer->phase != phase)
			continue;
		if (judge->first_new_stay < judge->follower->conversation->stays->len)
			g_hash_table_add(expected, (char *)layer->file);
		bool may_wait = touch.type == EVENT_CHANGE && decision_origin(layer)->needs_read;
		if (!may_wait && !follower_holds(judge->follower, layer, STILL_HELD) &&
		    !has_changed(judge, layer))
			disagree(judge, touch.path, layer->file, true);
	}
}

/* Says nothing if a layer that arrived has changed since: it may have imported the others. */
static void find_unexpected(const Judge *judge, Phase phase, const char *path, GHashTable *expected)
{
	const GArray *stays = judge->follower->conversation->stays;
	const Place *place = judge->follower->place;
	g_autoptr(GPtrArray) unexpected = g_ptr_array_new();
	for (guint i = judge->first_new_stay; i < stays->len; i++) {
		const Stay *stay = &g_array_index(stays, Stay, i);
		if (stay->loads != phase || stay->was_read)
			continue;
		if (!replayer_modified_us(judge->follower->replayer, stay->file) ||
		    is_newer(judge, stay->file, time_of_loading(judge, phase)))
			return;
		if (!g_hash_table_contains(expected, stay->file))
			g_ptr_array_add(unexpected, (char *)stay->file);
	}
	/* In a worktree, the launch layers may be those of the checkout that was left. */
	if (phase == PHASE_LAUNCH && strcmp(place->git.work_tree, place->git.checkout) != 0)
		return;
	for (guint i = 0; i < unexpected->len; i++)
		disagree(judge, path, unexpected->pdata[i], false);
}

static void find_disagreements(const Judge *judge)
{
	const Follower *follower = judge->follower;
	bool is_inherited = follower->facts->inherited && follower->conversation->steps == 0;
	if (!follower->has_folder || !follower->agent_place || follower->gone || is_inherited)
		return;
	Resolver *resolver = follower->agent_place->resolver;
	g_autoptr(GHashTable) expected = g_hash_table_new(g_str_hash, g_str_equal);
	if (follower->awaits_launch && follower->logs_launch) {
		expect(judge, resolver_launch(resolver), PHASE_LAUNCH, (Touch){ 0 }, expected);
		find_unexpected(judge, PHASE_LAUNCH, NULL, expected);
	}
	const char *path = NULL;
	guint accesses = 0;
	for (guint i = 0; i < judge->touches->len && !follower->awaits_launch; i++) {
		Touch touch = g_array_index(judge->touches, Touch, i);
		if (touch.type == EVENT_SHELL_WRITE)
			continue;
		path = touch.path;
		accesses++;
		expect(judge, resolver_resolve_known(resolver, path, SOURCE_FILE), PHASE_ACCESS,
		       touch, expected);
	}
	/* Any other call, such as a command or a read that failed, may have brought layers too. */
	if (path && accesses >= judge->calls && !judge->has_unclear_cause)
		find_unexpected(judge, PHASE_ACCESS, path, expected);
}

/* A path that both a tool and a command change in one step counts once. */
static bool is_first_change(const GArray *touches, guint index)
{
	const char *path = g_array_index(touches, Touch, index).path;
	for (guint i = 0; i <= index; i++) {
		Touch touch = g_array_index(touches, Touch, i);
		if (touch.path == path && touch.type != EVENT_READ)
			return i == index;
	}
	return false;
}

static void end_step(Judge *judge)
{
	for (guint i = 0; i < judge->touches->len; i++)
		if (is_first_change(judge->touches, i))
			find_misses(judge, g_array_index(judge->touches, Touch, i));
	g_array_set_size(judge->touches, 0);
	judge->calls = 0;

	const GArray *stays = judge->follower->conversation->stays;
	for (; judge->first_new_stay < stays->len; judge->first_new_stay++) {
		const char *file = g_array_index(stays, Stay, judge->first_new_stay).file;
		gint64 time_us = MAX(judge->time_us, judge->follower->facts->started_us);
		if (!g_hash_table_contains(judge->first_loaded, file))
			g_hash_table_insert(judge->first_loaded, (char *)file,
					    g_memdup2(&time_us, sizeof(time_us)));
	}
}

/* A path counts once in a step, however many calls of the same kind touch it. */
static void add_touch(Judge *judge, const Event *event)
{
	Touch touch = { follower_path(judge->follower, event), event->type };
	if (!touch.path)
		return;
	for (guint i = 0; i < judge->touches->len; i++) {
		Touch other = g_array_index(judge->touches, Touch, i);
		if (other.path == touch.path && other.type == touch.type)
			return;
	}
	if (judge->touches->len < MAX_TOUCHES)
		g_array_append_val(judge->touches, touch);
	else
		judge->follower->left_out++;
}

void judge_take(Judge *judge, const Event *event)
{
	switch (event->type) {
	case EVENT_REQUEST:
		find_disagreements(judge);
		end_step(judge);
		judge->time_us = event->time_us;
		/* An access from before a compaction may bring its layers a step after it. */
		judge->has_unclear_cause =
			judge->follower->awaits_launch && judge->follower->compactions;
		break;
	case EVENT_FOLDER:
	case EVENT_COMPACTION:
	case EVENT_REWIND:
		end_step(judge);
		judge->has_unclear_cause = true;
		break;
	case EVENT_CALL:
		judge->calls++;
		break;
	case EVENT_READ:
	case EVENT_CHANGE:
	case EVENT_SHELL_WRITE:
		if (event->type == EVENT_READ || judge->follower->conversation->steps > 0)
			add_touch(judge, event);
		break;
	default:
		break;
	}
}

void judge_finish(Judge *judge)
{
	end_step(judge);
}
