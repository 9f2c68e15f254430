#include "launch.h"

#include "definitions/agent_extras.h"
#include "definitions/skill_listing.h"
#include "guards/guards.h"
#include "settings/model.h"

/* Returns the subagent that the options name; NULL for the main conversation, or if it is gone. */
static const Agent *choose_agent(Launch *launch, ClaudeState *state, Collector *collector)
{
	const LaunchOptions *options = launch->options;
	Setting setting = settings_get(state->config->settings, "agent", NULL);
	const char *name = options->agent ? options->agent : cJSON_GetStringValue(setting.value);
	if (!name && !options->with_agents)
		return NULL;
	state->agents = agents_load(collector, state->config);
	for (guint i = 0; i < state->agents->len; i++)
		g_ptr_array_add(launch->agent_names,
				(char *)g_array_index(state->agents, Agent, i).name);

	const Agent *agent = agents_find(state->agents, name);
	if (agent)
		state->policy->tools = agent->tools;
	return options->agent ? agent : NULL;
}

static void load_hooks(Launch *launch, ClaudeState *state, Source *source, const Agent *subagent)
{
	policy_add_settings_hooks(state->policy);
	for (guint i = 0; state->agents && i < state->agents->len; i++) {
		const Agent *agent = &g_array_index(state->agents, Agent, i);
		if (agent->hooks && (agent == subagent || launch->options->with_agents))
			policy_add_agent_hooks(state->policy, source, agent->definition,
					       agent->hooks, agent == subagent);
	}
	guards_add_launch_hooks(launch, state->policy);
}

static void load_extras(Launch *launch, ClaudeState *state, Collector *collector,
			const Agent *subagent)
{
	state->skills = skills_load(collector, state->config);
	if (subagent)
		agent_add_extras(collector, state->config, state->skills, subagent, launch->extras);
	for (guint i = 0; !subagent && launch->options->with_agents && i < state->agents->len; i++)
		agent_check_skills(collector, state->skills,
				   &g_array_index(state->agents, Agent, i));
	if (launch->lists_skills)
		listing_at_launch(launch, state->config, state->skills);
}

void claude_decide_launch(Launch *launch, Collector *collector)
{
	const LaunchOptions *options = launch->options;
	ClaudeState *state = launch->state = g_new0(ClaudeState, 1);
	state->config = config_load(collector);
	state->policy = policy_new(state->config, collector->source);
	state->layers = layers_load(collector, state->config, state->policy->permissions);

	const Agent *subagent = choose_agent(launch, state, collector);
	launch->agent = subagent ? subagent->name : NULL;
	launch->model = model_choose(state->config, subagent ? subagent->model : NULL);
	launch->lists_skills =
		state->policy->tools & TOOL_BIT(TOOL_SKILL) &&
		!permissions_find_bare(state->policy->permissions, EFFECT_DENY, TOOL_SKILL);
	layers_finish(state->layers, launch->decisions,
		      subagent ? subagent->launch_layers : LAYERS_ALL);
	if (options->with_guards || options->with_agents)
		load_hooks(launch, state, collector->source, subagent);
	if (options->with_extras)
		load_extras(launch, state, collector, subagent);
}

void claude_free_state(void *data)
{
	ClaudeState *state = data;
	g_clear_pointer(&state->skills, g_ptr_array_unref);
	g_clear_pointer(&state->agents, g_array_unref);
	layers_free(state->layers);
	policy_free(state->policy);
	config_free(state->config);
	g_free(state);
}
