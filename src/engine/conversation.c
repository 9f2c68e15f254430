#include "ctxfs/engine/conversation.h"

Conversation *conversation_new(void)
{
	Conversation *conversation = g_new0(Conversation, 1);
	conversation->stays = g_array_new(FALSE, FALSE, sizeof(Stay));
	conversation->open = g_array_new(FALSE, FALSE, sizeof(guint));
	conversation->held = g_hash_table_new(g_str_hash, g_str_equal);
	conversation->lost = g_hash_table_new(g_str_hash, g_str_equal);
	return conversation;
}

void conversation_free(Conversation *conversation)
{
	g_array_unref(conversation->stays);
	g_array_unref(conversation->open);
	g_hash_table_unref(conversation->held);
	g_hash_table_unref(conversation->lost);
	g_free(conversation);
}

static Stay *stay_at(const Conversation *conversation, guint index)
{
	return &g_array_index(conversation->stays, Stay, index);
}

static void hold(Conversation *conversation, guint index)
{
	const Stay *stay = stay_at(conversation, index);
	g_array_append_val(conversation->open, index);
	conversation->tokens += stay->tokens;
	if (!conversation_holds(conversation, stay->file, stay->first))
		g_hash_table_insert(conversation->held, (char *)stay->file,
				    GUINT_TO_POINTER(stay->first));
}

void conversation_add(Conversation *conversation, Stay stay)
{
	stay.first = stay.first ? stay.first : conversation->steps + 1;
	stay.last = STILL_HELD;
	g_array_append_val(conversation->stays, stay);
	hold(conversation, conversation->stays->len - 1);
}

void conversation_request(Conversation *conversation)
{
	conversation->steps++;
}

/* Ends the open stays whose first step is from `low` to `high`, and notes their files in `ended`.
 */
static void drop(Conversation *conversation, guint low, guint high, GHashTable *ended)
{
	g_autoptr(GArray) open = conversation->open;
	conversation->open = g_array_new(FALSE, FALSE, sizeof(guint));
	conversation->tokens = 0;
	g_hash_table_remove_all(conversation->held);
	for (guint i = 0; i < open->len; i++) {
		Stay *stay = stay_at(conversation, g_array_index(open, guint, i));
		if (stay->first < low || stay->first > high) {
			hold(conversation, g_array_index(open, guint, i));
			continue;
		}
		stay->last = conversation->steps;
		if (ended)
			g_hash_table_add(ended, (char *)stay->file);
	}
}

void conversation_compact(Conversation *conversation, guint kept_step)
{
	drop(conversation, 0, kept_step, conversation->lost);
}

void conversation_rewind(Conversation *conversation, guint step)
{
	drop(conversation, step + 1, STILL_HELD, NULL);
	for (guint i = 0, count = conversation->stays->len; i < count; i++) {
		Stay stay = *stay_at(conversation, i);
		if (stay.first <= step && step <= stay.last && stay.last != STILL_HELD) {
			stay.first = 0;
			conversation_add(conversation, stay);
		}
	}
}

bool conversation_holds(const Conversation *conversation, const char *file, guint step)
{
	guint first = GPOINTER_TO_UINT(g_hash_table_lookup(conversation->held, file));
	return first && first <= step;
}

guint conversation_requests_of(const Conversation *conversation, const Stay *stay)
{
	return MIN(stay->last, conversation->steps) + 1 - stay->first;
}
