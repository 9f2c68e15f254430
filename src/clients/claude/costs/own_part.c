/* Each count is of the first request of a launch with -p, in an empty repository. */
#include "own_part.h"

#include "../definitions/definitions.h"
#include "../layers/memory.h"

#include <string.h>

/* The client has a short prompt for current models, and a long one for the others. */
typedef enum {
	PROMPT_SHORT,
	PROMPT_LONG,
	PROMPT_LONG_V3,
	PROMPT_COUNT,
} Prompt;

typedef struct {
	const char *name;
	int tokens[PROMPT_COUNT];
} Row;

static const struct {
	ModelLine line;
	int version;
	Prompt prompt;
	int more; /* than the rows below give */
} models[] = {
	{ LINE_OPUS, MODEL_VERSION(5, 6), PROMPT_SHORT, 0 },
	{ LINE_SONNET, MODEL_VERSION(5, 6), PROMPT_SHORT, 400 },
	{ LINE_HAIKU, MODEL_VERSION(5, 5), PROMPT_SHORT, 800 },
	{ LINE_FABLE, MODEL_VERSION(5, 2), PROMPT_SHORT, 1400 },
	{ LINE_OPUS, MODEL_VERSION(5, 0), PROMPT_SHORT, 1000 },
	{ LINE_OPUS, MODEL_VERSION(4, 8), PROMPT_SHORT, 0 },
	{ LINE_SONNET, MODEL_VERSION(5, 0), PROMPT_LONG, 0 },
	{ LINE_OPUS, MODEL_VERSION(4, 7), PROMPT_LONG, 0 },
	{ LINE_OPUS, MODEL_VERSION(4, 6), PROMPT_LONG_V3, 0 },
	{ LINE_SONNET, MODEL_VERSION(4, 6), PROMPT_LONG_V3, 0 },
	{ LINE_SONNET, MODEL_VERSION(4, 5), PROMPT_LONG_V3, 0 },
	{ LINE_HAIKU, MODEL_VERSION(4, 5), PROMPT_LONG_V3, 0 },
};

static const int conversation[] = { 16822, 28895, 20909 };
static const int bare[] = { 1223, 1223, 904 };
static const int memory_instructions[] = { 682, 3962, 2943 };
static const int coding_instructions[] = { 0, 1050, 750 }; /* which a style may leave out */

/* For a custom agent: with all tools, and with none. */
static const int main_agent[] = { 14434, 20022, 14426 }, toolless_main_agent[] = { 433, 442, 330 };
static const int subagent[] = { 11330, 16233, 11781 }, toolless_subagent[] = { 1004, 1073, 813 };

static const Row built_in_agents[] = {
	{ "general-purpose", { 11748, 16665, 12083 } },
	{ "claude", { 11877, 16794, 12223 } },
	{ "Explore", { 9001, 12391, 8930 } },
	{ "Plan", { 9124, 12514, 9020 } },
	{ 0 },
};

/* The counts of Skill and Agent include their built-in listings. */
static const Row tools[] = {
	{ "Read", { 713, 980, 738 } },
	{ "Edit", { 326, 557, 412 } },
	{ "Write", { 219, 343, 254 } },
	{ "Bash", { 1413, 4405, 3173 } },
	{ "Skill", { 2907, 2909, 2108 } },
	{ "Agent", { 2295, 4106, 2956 } },
	{ 0 },
};

/* 0 if there is no such row. */
static long look_up(const Row *rows, const char *name, Prompt prompt)
{
	while (rows->name && strcmp(rows->name, name) != 0)
		rows++;
	return rows->tokens[prompt];
}

static long count_custom_agent(const Agent *agent, Prompt prompt, const int *with_all,
			       const int *with_none)
{
	const Document *document = agent->definition->document;
	if (document_field(document, "disallowedTools"))
		return 0;
	if (!document_field(document, "tools"))
		return with_all[prompt];
	g_autoptr(GPtrArray) names = definition_list(document, "tools");
	long tokens = agent->memory_folder ? 0 : with_none[prompt];
	for (guint i = 0; i < names->len && tokens; i++) {
		long tool = look_up(tools, names->pdata[i], prompt);
		tokens = tool ? tokens + tool : 0;
	}
	return tokens;
}

static long count_conversation(const CostInputs *inputs, Prompt prompt)
{
	const Config *config = inputs->config;
	long tokens = conversation[prompt];
	if (memory_switch(config).text || config_find_mode(config, MODE_SAFE).text)
		tokens -= memory_instructions[prompt];
	const Decision *style = inputs->style.definition;
	if (style && !definition_is_true(style->document, "keep-coding-instructions"))
		tokens -= coding_instructions[prompt];
	return tokens;
}

/* 0 if it is not known. `more` is what this model's prompt for the main conversation adds. */
static long count_for(const CostInputs *inputs, Prompt prompt, int more)
{
	const Agent *agent = inputs->subagent ? inputs->subagent : inputs->main;
	if (config_find_mode(inputs->config, MODE_BARE).text)
		return bare[prompt];
	if (!agent)
		return count_conversation(inputs, prompt) + more;
	if (inputs->subagent)
		return agent->definition
			       ? count_custom_agent(agent, prompt, subagent, toolless_subagent)
			       : look_up(built_in_agents, agent->name, prompt);
	bool has_prompt = agent->definition && agent->definition->document->trimmed;
	return has_prompt ? count_custom_agent(agent, prompt, main_agent, toolless_main_agent) : 0;
}

size_t own_part_count(const CostInputs *inputs)
{
	for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
		if (models[i].line != inputs->model.line ||
		    models[i].version != inputs->model.version)
			continue;
		long tokens = count_for(inputs, models[i].prompt, models[i].more);
		return tokens ? (size_t)MAX(tokens - inputs->lost.turned_off + 50, 0) / 100 * 100
			      : 0;
	}
	return 0;
}
