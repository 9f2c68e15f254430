/* The framing: the client's words around each text, minus built-in text that the set-up replaces.
 */
#include "costs.h"

#include "../layers/memory.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "own_part.h"

#include <string.h>

#define QUOTED_OF_LOST_LINE 80 /* characters, in the notice that a memory is cut */

static const Tokens wrapper = { 16, 12 };

static const Tokens launch_layers = { 82, 52 }; /* once */
static const Tokens managed_layer = { 18, 11 }, user_layer = { 19, 14 }, project_layer = { 20, 15 };
static const Tokens managed_string = { 25, 16 };
static const Tokens access_layer = { 22, 16 };
static const Tokens nested_agents_mds = { 10, 7 }; /* once */
static const Tokens nested_agents_md = { 7, 5 };
static const Tokens auto_memory = { 74, 57 };
static const Tokens cut_by_lines = { 86, 64 }, cut_by_size = { 99, 75 };

static const Tokens access_listing = { 17, 14 }; /* once */
static const Tokens nested_skills = { 19, 14 };  /* for each folder */
static const Tokens preloaded = { 35, 33 }, preloaded_folder = { 10, 7 };
static const Tokens agent_memory = { 3979, 2954 }, empty_agent_memory = { 28, 20 };
static const Tokens style_heading = { 17, 11 }, style_reminder = { 23, 16 };

static long fixed(const Costs *costs, Tokens tokens)
{
	return tokens_for(tokens, costs->family);
}

static long count(const Costs *costs, const char *text)
{
	return (long)tokens_count(costs->family, text, strlen(text));
}

/* The notice that a memory is cut, which quotes the first line that is lost. */
static long frame_cut(const Costs *costs, const Decision *memory)
{
	if (!memory->cut)
		return 0;
	const Document *document = memory->document;
	Span rest = memory->kind == KIND_MEMORY ? content_span(document->trimmed)
						: text_trim(text_span(document->text));
	size_t kept = content_lines(memory->content);
	Span line = { "", 0 };
	for (size_t i = 0; i <= kept; i++)
		text_next_line(&rest, &line);
	g_autofree char *lost = g_strndup(line.data, line.length);
	g_autofree char *quoted =
		g_utf8_substring(lost, 0, MIN(g_utf8_strlen(lost, -1), QUOTED_OF_LOST_LINE));
	return fixed(costs, kept == MEMORY_MAX_LINES ? cut_by_lines : cut_by_size) +
	       count(costs, quoted);
}

static long frame_auto_memory(const Costs *costs, const Decision *memory)
{
	g_autoptr(GString) quoted = g_string_new(NULL);
	Span rest = content_span(memory->content);
	for (Span line; text_next_line(&rest, &line);)
		g_string_append_len(g_string_append(quoted, quoted->len ? "\n> " : "> "), line.data,
				    (gssize)line.length);
	long quoting = (long)tokens_count(costs->family, quoted->str, quoted->len) -
		       (long)content_tokens(memory->content, costs->family);
	return fixed(costs, auto_memory) + count(costs, memory->file) + quoting +
	       frame_cut(costs, memory);
}

static long frame_launch_layer(const Costs *costs, const Decision *layer)
{
	if (!layer->document)
		return fixed(costs, managed_string);
	Tokens heading = layer->scope == SCOPE_USER ? user_layer : project_layer;
	return fixed(costs, layer->scope == SCOPE_MANAGED ? managed_layer : heading) +
	       count(costs, layer->file);
}

static long frame_launch_layers(const Costs *costs, const GPtrArray *decisions)
{
	long of_files = 0, of_memory = 0;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *layer = decisions->pdata[i];
		if (decision_is_layer(layer) && layer->kind == KIND_MEMORY)
			of_memory += frame_auto_memory(costs, layer);
		else if (decision_is_layer(layer))
			of_files += frame_launch_layer(costs, layer);
	}
	return of_memory + (of_files ? of_files + fixed(costs, launch_layers) : 0);
}

static long frame_preloaded(const Costs *costs, const Extra *extra)
{
	const Decision *skill = extra->decision->twin;
	g_autofree char *folder = g_path_get_dirname(skill->spelled);
	return fixed(costs, preloaded) + 2 * count(costs, extra->name) +
	       (skill->kind == KIND_SKILL ? fixed(costs, preloaded_folder) + count(costs, folder)
					  : 0);
}

static long frame_launch_extras(const Costs *costs, const Extras *extras)
{
	long tokens = 0;
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		Kind kind = extra->decision->kind;
		tokens += kind == KIND_SKILL || kind == KIND_COMMAND; /* its line feed */
		tokens += kind == KIND_PRELOADED ? frame_preloaded(costs, extra) : 0;
	}
	return tokens;
}

/* `agent` may be NULL. Its memory, if it has one that is not empty, is among `texts`. */
static long frame_agent_memory(const Costs *costs, const Agent *agent, const Extras *texts)
{
	if (!agent || !agent->memory_folder)
		return 0;
	g_autofree char *folder = g_strconcat(agent->memory_folder, "/", NULL);
	long tokens = fixed(costs, agent_memory) + count(costs, folder);
	for (guint i = 0; i < texts->len; i++) {
		const Decision *decision = g_array_index(texts, Extra, i).decision;
		if (decision->kind == KIND_AGENT_MEMORY)
			return tokens + frame_cut(costs, decision);
	}
	return tokens + fixed(costs, empty_agent_memory);
}

static long frame_agent_listing(const Costs *costs, const Agents *agents)
{
	long tokens = 0;
	for (guint i = 0; agents && i < agents->len; i++) {
		const Agent *agent = &g_array_index(agents, Agent, i);
		if (agent->definition)
			tokens += 1 - fixed(costs, agent->displaces); /* 1 for its line feed */
	}
	return tokens;
}

/* A style is in the system prompt, and a reminder of it comes with each turn. */
static void frame_style(Costs *costs, OutputStyle style)
{
	if (!style.name)
		return;
	Content *text = style.definition ? style.definition->document->trimmed : NULL;
	long name = count(costs, style.name) + costs->wrapper;
	costs->each_turn = style.lacks_reminder ? 0 : fixed(costs, style_reminder) + name;
	costs->framing += fixed(costs, style_heading) + name + costs->each_turn +
			  fixed(costs, style.built_in_text) +
			  (text ? (long)content_tokens(text, costs->family) : 0);
}

Costs costs_of_launch(const Launch *launch, const CostInputs *inputs)
{
	Costs costs = { .family = launch->model.family, .own_part = own_part_count(inputs) };
	costs.wrapper = model_takes_notices(inputs->model) ? fixed(&costs, wrapper) : 0;
	costs.framing = frame_launch_layers(&costs, launch->decisions) +
			frame_launch_extras(&costs, launch->extras) +
			frame_agent_listing(&costs, inputs->listed) +
			frame_agent_memory(&costs, inputs->subagent, launch->extras) +
			frame_agent_memory(&costs, inputs->main, launch->agent_texts) -
			inputs->lost.displaced;
	frame_style(&costs, inputs->style);
	return costs;
}

static long frame_access_layers(const Costs *costs, const Context *context)
{
	long of_agents_md = 0, of_others = 0;
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		if (layer->phase == PHASE_LAUNCH)
			continue;
		if (decision_origin(layer)->kind == KIND_AGENTS_MD)
			of_agents_md += fixed(costs, nested_agents_md) + count(costs, layer->file);
		else
			of_others += fixed(costs, access_layer) + count(costs, layer->file);
	}
	return of_others +
	       (of_agents_md ? of_agents_md + fixed(costs, nested_agents_mds) + costs->wrapper : 0);
}

/* The skills of a nested folder are also announced by name, folder by folder. */
static long frame_access_extras(const Costs *costs, const Extras *extras)
{
	if (extras->len == 0)
		return 0;
	long tokens = fixed(costs, access_listing) + costs->wrapper + extras->len;
	g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < extras->len; i++) {
		const Decision *skill = g_array_index(extras, Extra, i).decision;
		if (!skill->qualifier)
			continue;
		g_autofree char *line = g_strconcat("- ", skill->name, NULL);
		g_autofree char *folder = path_join(skill->qualifier, SKILLS_FOLDER);
		tokens += 1 + count(costs, line);
		if (g_hash_table_add(folders, (char *)skill->qualifier))
			tokens +=
				fixed(costs, nested_skills) + costs->wrapper + count(costs, folder);
	}
	return tokens;
}

long costs_count_framing(const Costs *costs, const Context *context)
{
	if (context->key.target == TARGET_LAUNCH || context->launch->options->after_compact)
		return costs->framing;
	return costs->framing + costs->each_turn + frame_access_layers(costs, context) +
	       frame_access_extras(costs, context->extras);
}
