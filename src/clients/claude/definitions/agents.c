/* The subagents that a launch knows, and what each is given. */
#include "definitions.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

#define READING_TOOLS (TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_SKILL))
#define MEMORY_TOOLS (TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_EDIT) | TOOL_BIT(TOOL_WRITE))

/* As of client 2.1.358. */
static const Agent built_in[] = {
	{ "general-purpose", LAYERS_ALL, .tools = ALL_TOOLS },
	{ "Explore", LAYERS_NONE, .tools = READING_TOOLS },
	{ "Plan", LAYERS_NONE, .tools = READING_TOOLS },
	{ "claude", LAYERS_ALL, .tools = ALL_TOOLS },
	{ "statusline-setup", LAYERS_ALL, TOOL_BIT(TOOL_READ) | TOOL_BIT(TOOL_EDIT),
	  .model = "sonnet" },
};

static cJSON *json_from_yaml(const YamlValue *value)
{
	if (value->type == YAML_VALUE_STRING)
		return cJSON_CreateString(value->text);
	if (value->type == YAML_VALUE_NUMBER)
		return cJSON_CreateNumber(g_ascii_strtod(value->text, NULL));
	if (value->type == YAML_VALUE_BOOLEAN)
		return cJSON_CreateBool(*value->text == 't');
	if (value->type == YAML_VALUE_NULL)
		return cJSON_CreateNull();

	cJSON *json = value->type == YAML_VALUE_MAP ? cJSON_CreateObject() : cJSON_CreateArray();
	for (guint i = 0; i < value->items->len; i++) {
		const YamlValue *key = value->type == YAML_VALUE_MAP ? value->keys->pdata[i] : NULL;
		if (key)
			cJSON_AddItemToObject(json, key->text ? key->text : "",
					      json_from_yaml(value->items->pdata[i]));
		else
			cJSON_AddItemToArray(json, json_from_yaml(value->items->pdata[i]));
	}
	return json;
}

static const char *string_field(const Document *document, const char *key)
{
	const char *text = yaml_value_string(document_field(document, key));
	return text && *text ? text : NULL;
}

static Cause find_fault(const Document *document, const cJSON *hooks)
{
	const FrontMatter *front_matter = document->front_matter;
	const char *name = string_field(document, "name");
	if (front_matter->problem && !front_matter->root)
		return (Cause){ front_matter->problem, .line = front_matter->problem_line };
	if (!name || !string_field(document, "description"))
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

static char *memory_folder(const Launch *launch, const Document *document)
{
	const char *scope = string_field(document, "memory");
	if (!scope || !word_list_has("user project local", scope) || memory_switch(launch).text)
		return NULL;
	g_autoptr(GString) slug =
		memory_slug(string_field(document, "name"), "_", &(uint32_t){ 0 });
	if (*scope == 'u')
		return g_build_filename(launch->user_dir, "agent-memory", slug->str, NULL);
	return g_build_filename(launch->options->launch_dir, ".claude",
				*scope == 'p' ? "agent-memory" : "agent-memory-local", slug->str,
				NULL);
}

static Agent describe(const Launch *launch, Decision *definition)
{
	const Document *document = definition->document;
	const YamlValue *omits = document_field(document, "omitClaudeMd");
	const char *model = string_field(document, "model");
	g_autofree char *memory = memory_folder(launch, document);
	Tools tools = document_field(document, "tools") ? tools_in(document, "tools", ALL_TOOLS)
							: ALL_TOOLS;
	return (Agent){
		.name = string_field(document, "name"),
		.launch_layers =
			omits && g_strcmp0(omits->text, "true") == 0 ? LAYERS_MANAGED : LAYERS_ALL,
		.tools = (tools | (memory ? MEMORY_TOOLS : 0)) &
			 ~tools_in(document, "disallowedTools", 0),
		.model = g_strcmp0(model, "inherit") == 0 ? NULL : model,
		.definition = definition,
	};
}

static void add_definition(Launch *launch, Decision *definition, GHashTable *by_name)
{
	const YamlValue *hooks_field = document_field(definition->document, "hooks");
	g_autoptr(cJSON) hooks = hooks_field ? json_from_yaml(hooks_field) : NULL;
	definition->cause = find_fault(definition->document, hooks);
	if (definition->cause
		    .text) { /* a file with no front matter at all is a README or the like */
		bool is_meant = definition->document->front_matter->status != FRONT_MATTER_NONE;
		definition->code = is_meant ? DECISION_VOID : DECISION_BYSTANDER;
		return;
	}
	Agent agent = describe(launch, definition);
	definition->name = agent.name;
	definition->code = DECISION_OTHER_AGENT;
	if (!g_hash_table_add(by_name, (char *)agent.name))
		return;
	agent.hooks = g_steal_pointer(&hooks);
	g_array_append_val(launch->agents, agent);
}

static void add_custom_agents(Pass *pass, GHashTable *by_name)
{
	g_autoptr(GArray) shelves = shelves_find(pass, "agents");
	shelves_put_user_last(shelves);
	for (guint i = 0; i < shelves->len; i++) {
		g_autoptr(GPtrArray) files =
			shelf_read(pass, &g_array_index(shelves, Shelf, i), KIND_AGENT);
		for (guint j = files->len; j-- > 0;)
			add_definition(pass->launch, files->pdata[j], by_name);
	}
}

static int by_name(const void *a, const void *b)
{
	return skill_names_collate(((const Agent *)a)->name, ((const Agent *)b)->name);
}

static void agent_clear(void *agent)
{
	cJSON_Delete(((Agent *)agent)->hooks);
}

static void remove_denied(Launch *launch)
{
	g_autoptr(GArray) denials = settings_list(launch->settings, "permissions", "deny");
	for (guint i = 0; i < denials->len; i++) {
		g_auto(RuleText) text =
			rule_text_parse(g_array_index(denials, Setting, i).value->valuestring);
		for (guint j = 0; text.argument && word_list_has("Agent Task", text.name) &&
				  j < launch->agents->len;
		     j++)
			if (strcmp(g_array_index(launch->agents, Agent, j).name, text.argument) ==
			    0)
				g_array_remove_index(launch->agents, j);
	}
}

void agents_load(Pass *pass)
{
	Launch *launch = pass->launch;
	g_array_set_clear_func(launch->agents, agent_clear);
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	add_custom_agents(pass, names);
	g_array_sort(launch->agents, by_name);
	for (size_t i = G_N_ELEMENTS(built_in); i-- > 0;)
		if (!g_hash_table_contains(names, built_in[i].name))
			g_array_prepend_vals(launch->agents, &built_in[i], 1);
	remove_denied(launch);

	const char *name = launch->options->agent;
	if (!name)
		name = cJSON_GetStringValue(settings_get(launch->settings, "agent", NULL).value);
	for (guint i = 0; i < launch->agents->len; i++) {
		const Agent *agent = &g_array_index(launch->agents, Agent, i);
		if (g_strcmp0(agent->name, name) != 0)
			continue;
		launch->tools = agent->tools;
		launch->agent = launch->options->agent ? agent : NULL;
	}
}

/* By its name first, then by its alias, then by the end of its name. */
static int closeness(const Decision *skill, const char *wanted)
{
	if (strcmp(skill->name, wanted) == 0)
		return 3;
	if (skill->kind == KIND_SKILL &&
	    g_strcmp0(string_field(skill->document, "name"), wanted) == 0)
		return 2;
	return g_str_has_suffix(skill->name, wanted) &&
	       skill->name[strlen(skill->name) - strlen(wanted) - 1] == ':';
}

static const Decision *find_skill(const Launch *launch, const char *wanted)
{
	const Decision *best = NULL;
	int best_rank = 0;
	for (guint i = 0; i < launch->skills->len; i++) {
		const Decision *skill = launch->skills->pdata[i];
		int rank = closeness(skill, wanted);
		rank += rank && skill->code == DECISION_LOADS ? 3 : 0;
		if (rank > best_rank) {
			best = skill;
			best_rank = rank;
		}
	}
	return best;
}

/*
 * Makes a decision about each entry of the agent's `skills`; only the launch's own agent gets them.
 */
static void preload(Pass *pass, const Agent *agent, const char *wanted)
{
	Launch *launch = pass->launch;
	const Decision *skill = find_skill(launch, wanted);
	bool loads = skill && skill->code == DECISION_LOADS;
	Decision *decision = pass_propose(pass, agent->definition->scope, KIND_PRELOADED,
					  loads ? skill->file : agent->definition->file);
	if (!decision)
		return;
	decision->name = pass_keep(pass, wanted);
	decision->twin = skill;
	decision->cause.line =
		front_matter_key_line(agent->definition->document->front_matter, "skills");
	if (!loads) /* a built-in skill or a plugin's has no file to find */
		decision->code = skill || !(skill_name_is_reserved(wanted) || strchr(wanted, ':'))
					 ? DECISION_NO_SUCH_SKILL
					 : DECISION_BYSTANDER;
	else if (agent != launch->agent)
		decision->code = DECISION_OTHER_AGENT;
	else
		extras_add(launch->extras, decision, wanted, skill_preloaded_text(launch, skill));
}

static void preload_all(Pass *pass, const Agent *agent)
{
	g_autoptr(GPtrArray) names = definition_list(agent->definition->document, "skills");
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < names->len && !pass->exhausted; i++)
		if (g_hash_table_add(seen, names->pdata[i]))
			preload(pass, agent, names->pdata[i]);
}

void agent_add_extras(Pass *pass)
{
	Launch *launch = pass->launch;
	const Agent *agent = launch->agent;
	for (guint i = 0; !agent && launch->options->with_agents && i < launch->agents->len; i++)
		if (g_array_index(launch->agents, Agent, i).definition)
			preload_all(pass, &g_array_index(launch->agents, Agent, i));
	if (!agent || !agent->definition)
		return;

	const Document *document = agent->definition->document;
	if (document->trimmed)
		extras_add(launch->extras, agent->definition, agent->name,
			   content_ref(document->trimmed));
	preload_all(pass, agent);
	g_autofree char *folder = memory_folder(launch, document);
	const Decision *memory = folder ? memory_read(pass, KIND_AGENT_MEMORY, folder) : NULL;
	if (memory && memory->content)
		extras_add(launch->extras, memory, agent->name, content_ref(memory->content));
}
