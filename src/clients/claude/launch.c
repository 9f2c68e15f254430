#include "launch.h"

#include "definitions/agent_extras.h"
#include "definitions/agent_listing.h"
#include "definitions/definitions.h"
#include "guards/guards.h"
#include "names.h"
#include "plugins/plugins.h"
#include "unread/files.h"
#include "unread/memory.h"
#include "unread/settings.h"

#define BARE_TOOLS (TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_EDIT))

/* Each is NULL if there is none, or if it is gone. */
typedef struct {
	const Agent *main;     /* that the settings have run the main conversation */
	const Agent *subagent; /* that the options ask about */
} ChosenAgents;

static ChosenAgents choose_agents(Launch *launch, ClaudeState *state, Collector *collector)
{
	const LaunchOptions *options = launch->options;
	const Config *config = state->config;
	const char *main_name =
		config_loads(config, FEATURE_AGENTS, SCOPE_MANAGED)
			? cJSON_GetStringValue(settings_get(config->settings, "agent", NULL).value)
			: NULL;
	if (!main_name)
		main_name = plugins_main_agent(state->plugins, config);
	if (!main_name && !options->agent && !options->with_agents && !options->with_costs)
		return (ChosenAgents){ 0 };
	state->agents = agents_load(collector, config, state->plugins);
	for (guint i = 0; i < state->agents->len; i++)
		g_ptr_array_add(launch->agent_names,
				(char *)agent_shown_name(&g_array_index(state->agents, Agent, i)));
	return (ChosenAgents){ agents_find_main(state->agents, main_name),
			       agents_find_asked(state->agents, options->agent) };
}

static bool may_use(const Policy *policy, Tool tool)
{
	return policy->tools & TOOL_BIT(tool) &&
	       !permissions_find_bare(policy->permissions, EFFECT_DENY, tool);
}

/* Settles what follows from who is at work: the model, the tools and the layers. */
static void apply_agents(Launch *launch, ClaudeState *state, ChosenAgents chosen)
{
	const Config *config = state->config;
	const Agent *subagent = chosen.subagent;
	const char *main_model = chosen.main ? chosen.main->model : NULL;
	state->model = subagent ? model_of_subagent(config, main_model, subagent->model)
				: model_of_conversation(config, main_model);
	launch->model = state->model.model;
	launch->agent = subagent ? agent_shown_name(subagent) : NULL;

	if (subagent || chosen.main)
		state->policy->tools = (subagent ? subagent : chosen.main)->tools;
	if (config_find_mode(config, MODE_BARE).text)
		state->policy->tools = BARE_TOOLS;
	launch->lists_skills = may_use(state->policy, TOOL_SKILL) &&
			       (subagent || !config_variable(config, ATTACHMENTS_VARIABLE).is_on);
	layers_finish(state->layers, launch->decisions,
		      subagent ? subagent->launch_layers : LAYERS_ALL);
}

static void load_hooks(Launch *launch, ClaudeState *state, Collector *collector,
		       const Agent *subagent)
{
	policy_add_settings_hooks(state->policy, collector);
	for (guint i = 0; state->agents && i < state->agents->len; i++) {
		const Agent *agent = &g_array_index(state->agents, Agent, i);
		if (agent->hooks && (agent == subagent || launch->options->with_agents))
			policy_add_agent_hooks(state->policy, collector, agent->definition,
					       agent->hooks, agent == subagent);
	}
	policy_add_plugin_hooks(state->policy, collector, state->plugins);
	guards_add_launch_hooks(launch, state->policy, subagent ? subagent->name : NULL);
}

/* Returns what the listing of skills is without. */
static LinesLost load_extras(Launch *launch, ClaudeState *state, Collector *collector,
			     const Agent *subagent)
{
	state->skills = skills_load(collector, state->config, state->plugins);
	if (subagent)
		agent_add_extras(collector, state->config, state->skills, subagent, launch->extras);
	for (guint i = 0; !subagent && launch->options->with_agents && i < state->agents->len; i++)
		agent_check_skills(collector, state->skills,
				   &g_array_index(state->agents, Agent, i));
	if (!launch->lists_skills)
		return (LinesLost){ 0 };
	return listing_at_launch(&(ListingInputs){ state->config, state->skills, state->model },
				 collector, launch->extras);
}

/* Decides about what is there, but does nothing in this launch. */
static void find_unread(ClaudeState *state, Collector *collector)
{
	unread_settings_at_launch(collector, state->config);
	unread_skill_overrides(collector, state->config, state->skills);
	unread_skills(collector, state->config, state->skills);
	unread_memory(collector, state->config);
	state->seeming_guards = seeming_guards_load(collector, state->policy);
}

static void load_costs(Launch *launch, ClaudeState *state, Collector *collector,
		       ChosenAgents chosen, LinesLost lost)
{
	const Config *config = state->config;
	CostInputs inputs = { config, state->model, .subagent = chosen.subagent, .lost = lost };
	OutputStyle style = output_style_load(collector, config, state->plugins);
	launch->output_style =
		style.definition
			? definition_shown_name(launch->options, style.definition, style.name)
			: style.name;
	if (!chosen.subagent) {
		inputs.main = chosen.main;
		inputs.style = style;
	}
	if (inputs.main)
		agent_add_main_texts(collector, config, inputs.main, launch->agent_texts);
	if (may_use(state->policy, TOOL_AGENT)) {
		inputs.listed = state->agents;
		agent_listing_add(state->agents, launch->agent_texts);
	}
	state->costs = costs_of_launch(launch, &inputs);
}

void claude_decide_launch(Launch *launch, Collector *collector)
{
	const LaunchOptions *options = launch->options;
	ClaudeState *state = launch->state = g_new0(ClaudeState, 1);
	state->config = config_load(collector);
	state->policy = policy_new(collector, state->config);
	g_ptr_array_extend(launch->working_dirs, state->policy->folders->added, NULL, NULL);
	state->layers = layers_load(collector, state->config, state->policy->permissions);

	state->plugins = plugins_load(collector, state->config);
	ChosenAgents chosen = choose_agents(launch, state, collector);
	apply_agents(launch, state, chosen);
	if (options->with_guards || options->with_agents)
		load_hooks(launch, state, collector, chosen.subagent);
	if (!options->with_extras)
		return;
	LinesLost lost = load_extras(launch, state, collector, chosen.subagent);
	find_unread(state, collector);
	if (options->with_costs)
		load_costs(launch, state, collector, chosen, lost);
	else /* for what is wrong with their files */
		output_style_load(collector, state->config, state->plugins);
	if (state->agents)
		plugins_refuse_empty(state->plugins, collector);
}

void claude_free_state(void *data)
{
	ClaudeState *state = data;
	g_clear_pointer(&state->skills, g_ptr_array_unref);
	g_clear_pointer(&state->agents, g_array_unref);
	g_clear_pointer(&state->seeming_guards, g_ptr_array_unref);
	layers_free(state->layers);
	policy_free(state->policy);
	g_ptr_array_unref(state->plugins);
	config_free(state->config);
	g_free(state);
}
