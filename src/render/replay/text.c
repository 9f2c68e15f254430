#include "ctxfs/render/replay.h"

#include "ctxfs/base/table.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/engine/client.h"
#include "totals.h"

#include <string.h>

#define MAX_LAYERS_OF_A_CAUSE 5
#define MAX_RUNS 6 /* of one layer */
#define MAX_AGENTS 8

#define USE_THE_HOOK "turn on 'ctxfs hook', or move the text to a launch layer"

static const struct {
	const char *why, *fix;
} causes[] = {
	[MISS_NEWER] = { "the layer was written or changed later",
			 "none is needed; a new conversation gets it" },
	[MISS_OUTSIDE_LAUNCH] = { "the path is outside the folder that the conversation started in",
				  "start at the repository's root" },
	[MISS_AGENT_OMITS] = { "this subagent is not given the launch layers",
			       "move the text to a rule with paths, or use another agent" },
	[MISS_COMPACTED] = { "a compaction dropped the layer", USE_THE_HOOK },
	[MISS_SHELL_WRITE] = { "a shell command made the change, and that loads no layers",
			       USE_THE_HOOK },
	[MISS_ARRIVED_WITH_WRITE] = { "the layer came only with the result of the change",
				      USE_THE_HOOK },
	[MISS_NEVER_ARRIVED] = { "the change did not bring the layer; some come only with a read",
				 USE_THE_HOOK },
};

static void append_missed_layer(GString *out, const Replay *replay, const Miss *first, size_t count)
{
	g_autofree char *layer = display_path(replay->options, first->layer);
	g_autofree char *change =
		display_printf("%s at step %u%s%s", first->path, first->step,
			       first->agent ? " of " : "", first->agent ? first->agent : "");
	g_string_append_printf(out, "  - %s, for %s", layer, change);
	if (count > 1)
		g_string_append_printf(out, " and %s",
				       display_count(count - 1, "more change").text);
	g_string_append_c(out, '\n');
}

static void append_cause(GString *out, Screen screen, const Replay *replay, MissCause cause)
{
	g_autoptr(GPtrArray) firsts = g_ptr_array_new();
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < replay->misses->len; i++) {
		Miss *miss = &g_array_index(replay->misses, Miss, i);
		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, miss->layer));
		if (miss->cause == cause &&
		    g_hash_table_insert(counts, (char *)miss->layer, GUINT_TO_POINTER(count + 1)))
			g_ptr_array_add(firsts, miss);
	}
	if (firsts->len == 0)
		return;

	display_append_styled(g_string_append_c(out, '\n'), screen, STYLE_RED,
			      miss_cause_name(cause));
	g_string_append_printf(out, ": %s\n", causes[cause].why);
	for (guint i = 0; i < MIN(firsts->len, MAX_LAYERS_OF_A_CAUSE); i++) {
		const Miss *first = firsts->pdata[i];
		append_missed_layer(out, replay, first,
				    GPOINTER_TO_UINT(g_hash_table_lookup(counts, first->layer)));
	}
	if (firsts->len > MAX_LAYERS_OF_A_CAUSE)
		g_string_append_printf(
			out, "  - and %s; --json has them all\n",
			display_count(firsts->len - MAX_LAYERS_OF_A_CAUSE, "more layer").text);
	g_string_append_printf(out, "  fix: %s\n", causes[cause].fix);
}

static void append_verdict(GString *out, Screen screen, size_t misses)
{
	g_autofree char *count = g_strdup_printf("%s %s", display_number(misses).text,
						 misses == 1 ? "miss" : "misses");
	display_append_styled(out, screen, STYLE_BOLD, misses ? count : "No misses");
	g_string_append(
		out,
		misses ? ": a file was changed while the model lacked a layer of it.\n"
		       : ": the model had the layers of each file that ctxfs saw it change.\n");
}

static void append_disagreements(GString *out, const Replay *replay)
{
	const GArray *all = replay->disagreements;
	const Client *client = replay->options->client;
	if (all->len == 0)
		return;
	g_autofree char *version =
		display_text(replay->facts.version ? replay->facts.version : "?");
	g_string_append_printf(out,
			       "\n## Disagreements\n\nThis is %s %s, and ctxfs models %s. Unless "
			       "settings or options differed, ctxfs is wrong about these:\n\n",
			       client->title, version, client->version);
	for (guint i = 0; i < MIN(all->len, REPLAY_MAX_ROWS); i++) {
		const Disagreement *found = &g_array_index(all, Disagreement, i);
		g_autofree char *layer = display_path(replay->options, found->layer);
		g_autofree char *path = display_text(found->path ? found->path : "the launch");
		g_string_append_printf(out, "- %s %s for %s\n", layer,
				       found->expected ? "did not load" : "loaded", path);
	}
	totals_append_rest(out, all->len, REPLAY_MAX_ROWS, "layer");
}

/* The steps at which `file` was held, as in "1-5, 9". Its stays start at the index `from`. */
static char *describe_runs(const Conversation *conversation, guint from)
{
	const Stay *stays = (const Stay *)(void *)conversation->stays->data;
	GString *text = g_string_new(NULL);
	guint runs = 0;
	for (guint i = from; i < conversation->stays->len && runs <= MAX_RUNS; i++) {
		guint requests = conversation_requests_of(conversation, &stays[i]);
		if (!requests || strcmp(stays[i].file, stays[from].file) != 0)
			continue;
		g_string_append(text, runs ? ", " : "");
		if (runs++ == MAX_RUNS) {
			g_string_append(text, "and later");
			continue;
		}
		g_string_append_printf(text, "%u", stays[i].first);
		if (requests > 1)
			g_string_append_printf(text, "-%u", stays[i].first + requests - 1);
		g_string_append(text, stays[i].was_read ? " (read)" : "");
	}
	return g_string_free(text, FALSE);
}

static void append_agent(GString *out, Screen screen, const Replay *replay,
			 const AgentReplay *agent)
{
	const Conversation *conversation = agent->conversation;
	g_autofree char *title = agent->name ? display_printf("Subagent %s", agent->name)
					     : g_strdup("The main conversation");
	g_autoptr(Table) table = table_new(CELLS("layer", "?loads", "held at steps"));
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < conversation->stays->len; i++) {
		const Stay *stay = &g_array_index(conversation->stays, Stay, i);
		if (!conversation_requests_of(conversation, stay) ||
		    !g_hash_table_add(listed, (char *)stay->file) ||
		    g_hash_table_size(listed) > REPLAY_MAX_ROWS)
			continue;
		g_autofree char *name = display_path(replay->options, stay->file);
		g_autofree char *runs = describe_runs(conversation, i);
		table_add(table, CELLS(name, phase_name(stay->loads), runs));
	}
	g_string_append_printf(out, "\n## %s: %s, %s\n", title,
			       display_count(conversation->steps, "step").text,
			       display_count(g_hash_table_size(listed), "layer").text);
	if (g_hash_table_size(listed))
		table_append_to(table, g_string_append_c(out, '\n'), screen);
	totals_append_rest(out, g_hash_table_size(listed), REPLAY_MAX_ROWS, "layer");
}

void replay_append_text(const Replay *replay, GString *out, Screen screen)
{
	size_t start = out->len;
	gint64 started = replay->facts.started_us / G_USEC_PER_SEC;
	g_autoptr(GDateTime) time = started ? g_date_time_new_from_unix_local(started) : NULL;
	g_autofree char *date = time ? g_date_time_format(time, ", %F %R") : NULL;
	g_autofree char *title = display_printf("Conversation %s%s", replay->id, date ? date : "");
	g_string_append_printf(out, "# %s\n\n", title);
	append_verdict(out, screen, replay->miss_count);
	for (MissCause cause = 0; cause < MISS_CAUSE_COUNT; cause++)
		append_cause(out, screen, replay, cause);
	if (replay->miss_count > replay->misses->len)
		g_string_append_printf(out, "\nThis list covers only the first %s misses.\n",
				       display_number(replay->misses->len).text);
	totals_append_unknowns(out, replay);
	append_disagreements(out, replay);

	const GArray *agents = replay->agents;
	for (guint i = 0; i < MIN(agents->len, MAX_AGENTS); i++)
		append_agent(out, screen, replay, &g_array_index(agents, AgentReplay, i));
	totals_append_rest(out, agents->len, MAX_AGENTS, "subagent");
	totals_append_cost(out, screen, replay->options, replay->layers, replay);
	wrap_lines(out, start, screen.columns);
}

static int most_missed_first(const void *a, const void *b)
{
	size_t one = ((const LayerCost *)a)->misses, other = ((const LayerCost *)b)->misses;
	return (one < other) - (one > other);
}

static void append_most_missed(GString *out, Screen screen, const Ranking *ranking)
{
	g_autoptr(GArray) layers = g_array_copy(ranking->layers);
	g_array_sort(layers, most_missed_first);
	g_autoptr(Table) table = table_new(CELLS("most often missed", ">misses"));
	guint count = 0;
	for (; count < layers->len && g_array_index(layers, LayerCost, count).misses; count++) {
		const LayerCost *cost = &g_array_index(layers, LayerCost, count);
		g_autofree char *name = display_path(ranking->options, cost->file);
		if (count < REPLAY_MAX_ROWS)
			table_add(table, CELLS(name, display_number(cost->misses).text));
	}
	if (count)
		table_append_to(table, g_string_append_c(out, '\n'), screen);
	totals_append_rest(out, count, REPLAY_MAX_ROWS, "layer");
}

void ranking_append_text(const Ranking *ranking, GString *out, Screen screen)
{
	size_t start = out->len;
	g_string_append_printf(out, "# %s\n\n",
			       display_count(ranking->conversations, "conversation").text);
	append_verdict(out, screen, ranking->sum.miss_count);
	append_most_missed(out, screen, ranking);
	if (ranking->sum.disagreement_count)
		g_string_append_printf(
			out, "\nctxfs has %s with the transcripts. --json lists them.\n",
			display_count(ranking->sum.disagreement_count, "disagreement").text);
	totals_append_cost(out, screen, ranking->options, ranking->layers, &ranking->sum);
	totals_append_unknowns(out, &ranking->sum);

	if (ranking->never_loaded->len)
		g_string_append(out, "\n## Never loaded\n\n");
	for (guint i = 0; i < ranking->never_loaded->len; i++) {
		g_autofree char *name =
			display_path(ranking->options, ranking->never_loaded->pdata[i]);
		g_string_append_printf(out, "- %s\n", name);
	}
	wrap_lines(out, start, screen.columns);
}

char *replay_describe_refusal(const GPtrArray *files)
{
	GString *text =
		g_string_new("ctxfs: this change falls under instructions that you have not "
			     "seen. Read these files, then make the change again:\n");
	for (guint i = 0; i < files->len; i++) {
		g_autofree char *name = display_text(files->pdata[i]);
		g_string_append_printf(text, "- %s\n", name);
	}
	return g_string_free(text, FALSE);
}
