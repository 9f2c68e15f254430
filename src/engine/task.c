#include "ctxfs/engine/task.h"

/* Adds the layers of `context` that are not held yet. Unless `added` is NULL, it gets them too. */
static void hold_layers(Conversation *conversation, const Context *context, GArray *added)
{
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		if (conversation_holds(conversation, layer->file, STILL_HELD))
			continue;
		conversation_add(conversation,
				 (Stay){ layer->file, layer->phase,
					 .tokens = context_tokens_of(context, layer) });
		if (added)
			g_array_append_val(added, g_array_index(context->layers, Outcome, i));
	}
}

Task task_start(const Context *launch)
{
	g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
	ContextKey key = { plan_new(decisions_new()), TARGET_PATHS, .matches = matches };
	Task task = { context_new(launch->launch, &key), conversation_new() };
	plan_unref(key.plan);
	task.context->paths = g_ptr_array_new_with_free_func(g_free);
	task.context->parts = g_ptr_array_new_with_free_func((GDestroyNotify)context_unref);
	task.context->first_paths = g_hash_table_new(NULL, NULL);
	hold_layers(task.conversation, task.context, NULL);
	return task;
}

void task_clear(Task *task)
{
	g_clear_pointer(&task->conversation, conversation_free);
	g_clear_pointer(&task->context, context_unref);
}

static void keep_stricter(Guard *kept, const Guard *other)
{
	static const int strictness[] = {
		[EFFECT_ALLOW] = 0, [EFFECT_DEFAULT] = 1, [EFFECT_ASK] = 2, [EFFECT_DENY] = 3
	};
	if (kept->tool && strictness[other->effect] <= strictness[kept->effect])
		return;
	guard_clear(kept);
	*kept = guard_copy(other);
}

/* Each chain of folders has its own decisions, so a skill is known by its file. */
static void add_extras(Extras *all, const Extras *more)
{
	for (guint i = 0; i < more->len; i++) {
		const Extra *extra = &g_array_index(more, Extra, i);
		bool is_new = true;
		for (guint j = 0; j < all->len && is_new; j++)
			is_new = !g_str_equal(g_array_index(all, Extra, j).decision->file,
					      extra->decision->file);
		if (!is_new)
			continue;
		extras_add(all, extra->decision, extra->name, content_ref(extra->content));
		g_array_index(all, Extra, all->len - 1).is_cut = extra->is_cut;
	}
}

void task_access(Task *task, const char *path, Context *part)
{
	Context *context = task->context;
	char *own_path = g_strdup(path);
	g_ptr_array_add(context->paths, own_path);
	if (g_ptr_array_find(context->parts, part, NULL))
		return;
	g_ptr_array_add(context->parts, context_ref(part));

	guint first = context->layers->len;
	hold_layers(task->conversation, part, context->layers);
	for (guint i = first; i < context->layers->len; i++)
		g_hash_table_insert(context->first_paths, (void *)context_layer(context, i),
				    own_path);
	/* The client does not load a layer whose own file has been read. */
	const Decision *self = part->key.self;
	if (self && context_guard(part)->effect != EFFECT_DENY)
		conversation_add(task->conversation,
				 (Stay){ self->file, self->phase, .was_read = true });

	add_extras(context->extras, part->extras);
	keep_stricter(&context->key.read, &part->key.read);
	keep_stricter(&context->key.edit, &part->key.edit);
}
