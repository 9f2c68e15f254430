#include "agents.h"

#include "../guards/hooks.h"
#include "../layers/memory.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "definitions.h"
#include "plugin_files.h"
#include "skill_text.h"

#include <string.h>

#define READING_TOOLS (TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_SKILL))
#define MEMORY_TOOLS (TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_EDIT) | TOOL_BIT(TOOL_WRITE))

typedef struct {
	Agent agent;
	Tokens line; /* in the listing */
	const char *off_variable, *off_key;
	bool is_unsafe; /* so that safe mode leaves it out */
} BuiltIn;

#define NO_EXPLORE_PLAN "CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS"

static const BuiltIn built_in[] = {
	{ { "general-purpose", .tools = ALL_TOOLS }, .line = { 88, 66 } },
	{ { "Explore", LAYERS_NONE, READING_TOOLS, .model = "inherit" },
	  { 196, 186 },
	  .off_variable = NO_EXPLORE_PLAN },
	{ { "Plan", LAYERS_NONE, READING_TOOLS, .model = "inherit" },
	  { 137, 90 },
	  .off_variable = NO_EXPLORE_PLAN },
	{ { "claude", .tools = ALL_TOOLS },
	  { 49, 36 },
	  "CLAUDE_CODE_DISABLE_AGENT_VIEW",
	  .off_key = "disableAgentView" },
	{ { "statusline-setup", .tools = TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_EDIT),
	    .model = "sonnet" },
	  { 42, 28 },
	  .is_unsafe = true },
};

static Cause find_fault(const Document *document, const cJSON *hooks)
{
	const FrontMatter *front_matter = document->front_matter;
	const char *name = definition_string(document, "name");
	if (front_matter->problem && !front_matter->root)
		return (Cause){ front_matter->problem, .line = front_matter->problem_line };
	if (!name || !definition_string(document, "description"))
		return (Cause){
			.text = "an agent needs a name and a description in its front matter"
		};
	if (*name == '-' || strchr(name, ':'))
		return (Cause){ "an agent's name cannot hold : or start with -",
				.line = front_matter_key_line(front_matter, "name") };
	if (hooks && !cJSON_IsNull(hooks) &&
	    (!cJSON_IsObject(hooks) || hooks_find_fatal_fault(hooks)))
		return (Cause){ "its hooks are not valid",
				.line = front_matter_key_line(front_matter, "hooks") };
	return (Cause){ 0 };
}

static Tools tools_in(const Document *document, const char *key, Tools for_star)
{
	g_autoptr(GPtrArray) names = definition_list(document, key);
	Tools tools = 0;
	for (guint i = 0; i < names->len; i++) {
		g_auto(RuleText) text = rule_text_parse(names->pdata[i]);
		tools |= g_strcmp0(text.name, "*") == 0 ? for_star : tools_named(text.name);
	}
	return tools;
}

static char *memory_folder(const Config *config, const Decision *definition, const char *name)
{
	const char *scope = definition_string(definition->document, "memory");
	if (!scope || !word_list_has("user project local", scope) || memory_switch(config).text)
		return NULL;
	g_autofree char *slug = name_make_plain(name);
	if (*scope == 'u')
		return g_build_filename(config->user_dir, "agent-memory", slug, NULL);
	return g_build_filename(config->options->launch_dir, DOT_CLAUDE,
				*scope == 'p' ? "agent-memory" : "agent-memory-local", slug, NULL);
}

static Agent describe(const Config *config, const Decision *definition, const char *name)
{
	const Document *document = definition->document;
	const char *model = definition_string(document, "model");
	char *memory = memory_folder(config, definition, name);
	Tools tools = document_field(document, "tools") ? tools_in(document, "tools", ALL_TOOLS)
							: ALL_TOOLS;
	return (Agent){
		.name = name,
		.launch_layers =
			definition_is_true(document, "omitClaudeMd") ? LAYERS_MANAGED : LAYERS_ALL,
		.tools = (tools | (memory ? MEMORY_TOOLS : 0)) &
			 ~tools_in(document, "disallowedTools", 0),
		.model = model,
		.definition = definition,
		.memory_folder = memory,
	};
}

static void add_definition(Agents *agents, const Config *config, Decision *definition,
			   GHashTable *names)
{
	const Document *document = definition->document;
	const YamlValue *hooks_field = document_field(document, "hooks");
	g_autoptr(JsonDocument) hooks = hooks_field ? json_document_from_yaml(hooks_field) : NULL;
	definition->cause = find_fault(document, hooks ? hooks->root : NULL);
	if (definition->cause.text) {
		/* A file with no front matter at all is a README or the like. */
		bool is_meant = document->front_matter->status != FRONT_MATTER_NONE;
		definition->code = is_meant ? DECISION_VOID : DECISION_BYSTANDER;
		return;
	}
	const char *name = definition_string(document, "name");
	definition->name = definition_shown_name(config->options, definition, name);
	definition->code = DECISION_OTHER_AGENT;
	if (!g_hash_table_add(names, (char *)name))
		return;
	Agent agent = describe(config, definition, name);
	agent.hooks = g_steal_pointer(&hooks);
	g_array_append_val(agents, agent);
}

static void add_custom_agents(Agents *agents, Collector *collector, const Config *config,
			      GHashTable *names)
{
	g_autoptr(GArray) roots =
		definition_folders_find(collector, config, FEATURE_AGENTS, "agents");
	definition_folders_put_user_last(roots);
	for (guint i = 0; i < roots->len; i++) {
		g_autoptr(GPtrArray) files = definition_folder_read(
			collector, &g_array_index(roots, DefinitionFolder, i), KIND_AGENT);
		for (guint j = files->len; j-- > 0;)
			add_definition(agents, config, files->pdata[j], names);
	}
}

/* These need no front matter, and the client ignores their hooks. The last of a name counts. */
static void add_plugin_agents(Agents *agents, Collector *collector, const Config *config,
			      const Plugins *plugins, GHashTable *names)
{
	g_autoptr(GPtrArray) files = plugin_files_read(collector, config, plugins, PART_AGENTS);
	for (guint i = files->len; i-- > 0;) {
		Decision *definition = files->pdata[i];
		definition->code = DECISION_OTHER_AGENT;
		if (!g_hash_table_add(names, (char *)definition->name))
			continue;
		Agent agent = describe(config, definition, definition->name);
		g_array_append_val(agents, agent);
	}
}

static int by_name(const void *a, const void *b)
{
	return skill_names_collate(((const Agent *)a)->name, ((const Agent *)b)->name);
}

static void agent_clear(void *data)
{
	Agent *agent = data;
	json_document_free(agent->hooks);
	g_free(agent->memory_folder);
}

const Agent *agents_find(const Agents *agents, const char *name)
{
	for (guint i = 0; agents && name && i < agents->len; i++)
		if (strcmp(g_array_index(agents, Agent, i).name, name) == 0)
			return &g_array_index(agents, Agent, i);
	return NULL;
}

const char *agent_shown_name(const Agent *agent)
{
	return agent->definition ? agent->definition->name : agent->name;
}

const Agent *agents_find_asked(const Agents *agents, const char *name)
{
	for (guint i = 0; agents && name && i < agents->len; i++)
		if (strcmp(agent_shown_name(&g_array_index(agents, Agent, i)), name) == 0)
			return &g_array_index(agents, Agent, i);
	return agents_find(agents, name);
}

const Agent *agents_find_main(const Agents *agents, const char *name)
{
	const Agent *found = agents_find(agents, name);
	for (guint i = 0; !found && agents && name && i < agents->len; i++)
		if (definition_name_ends_in(g_array_index(agents, Agent, i).name, name))
			found = &g_array_index(agents, Agent, i);
	return found;
}

static void remove_denied(Agents *agents, const Config *config)
{
	g_autoptr(GArray) denials = settings_list(config->settings, "permissions", "deny");
	for (guint i = 0; i < denials->len; i++) {
		g_auto(RuleText) text =
			rule_text_parse(g_array_index(denials, Setting, i).value->valuestring);
		const Agent *denied = text.argument && word_list_has("Agent Task", text.name)
					      ? agents_find(agents, text.argument)
					      : NULL;
		if (denied)
			g_array_remove_index(agents, denied - &g_array_index(agents, Agent, 0));
	}
}

static bool is_offered(const Config *config, const BuiltIn *built)
{
	if (config_find_mode(config, MODE_BARE).text ||
	    config_variable(config, "CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS").is_on)
		return false;
	if (built->is_unsafe && config_find_mode(config, MODE_SAFE).text)
		return false;
	return !config_is_switched_on(config, built->off_variable, built->off_key);
}

Agents *agents_load(Collector *collector, const Config *config, const Plugins *plugins)
{
	Agents *agents = g_array_new(FALSE, FALSE, sizeof(Agent));
	g_array_set_clear_func(agents, agent_clear);
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	add_custom_agents(agents, collector, config, names);
	add_plugin_agents(agents, collector, config, plugins, names);
	g_array_sort(agents, by_name);
	for (size_t i = G_N_ELEMENTS(built_in); i-- > 0;) {
		if (!is_offered(config, &built_in[i]))
			continue;
		Agent *namesake = (Agent *)agents_find(agents, built_in[i].agent.name);
		if (namesake)
			namesake->displaces = built_in[i].line;
		else
			g_array_prepend_vals(agents, &built_in[i].agent, 1);
	}
	remove_denied(agents, config);
	return agents;
}
