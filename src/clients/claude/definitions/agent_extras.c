#include "agent_extras.h"

#include "../layers/memory.h"
#include "ctxfs/engine/privacy.h"
#include "definitions.h"
#include "skill_listing.h"
#include "skill_text.h"

#include <string.h>

/* How `wanted` names a skill, the weakest way first. */
typedef enum {
	NAMED_NOT,
	NAMED_BY_END,
	NAMED_IN_SAME_PLUGIN,
	NAMED_BY_ALIAS,
	NAMED_EXACTLY,
} Closeness;

static Closeness closeness(const Decision *skill, const Decision *agent, const char *wanted)
{
	if (strcmp(skill->name, wanted) == 0)
		return NAMED_EXACTLY;
	const char *alias = definition_string(skill->document, "name");
	const char *own = definition_without_plugin(skill, wanted);
	bool has_alias = skill->kind == KIND_SKILL && g_strcmp0(alias, own) == 0;
	if (has_alias && (!skill->plugin || own != wanted))
		return NAMED_BY_ALIAS;
	if (!has_alias && !definition_name_ends_in(skill->name, wanted))
		return NAMED_NOT;
	return skill->plugin && skill->plugin == agent->plugin ? NAMED_IN_SAME_PLUGIN
							       : NAMED_BY_END;
}

static const Decision *find_skill(const Skills *skills, const Decision *agent, const char *wanted)
{
	const Decision *best = NULL;
	int best_rank = 0;
	for (guint i = 0; i < skills->len; i++) {
		const Decision *skill = skills->pdata[i];
		int rank = (int)closeness(skill, agent, wanted);
		rank += rank && skill->code == DECISION_LOADS ? NAMED_EXACTLY : 0;
		if (rank > best_rank) {
			best = skill;
			best_rank = rank;
		}
	}
	return best;
}

static bool has_unknown_plugin(const Collector *collector)
{
	for (guint i = 0; collector->options->project_only && i < collector->decisions->len; i++)
		if (((const Decision *)collector->decisions->pdata[i])->code ==
		    DECISION_PLUGIN_UNKNOWN)
			return true;
	return false;
}

/* The decision about the entry `wanted` of the agent's `skills`. Its twin is the skill. */
static Decision *propose_preload(Collector *collector, const Skills *skills, const Decision *agent,
				 const char *wanted)
{
	const Decision *skill = find_skill(skills, agent, wanted);
	bool loads = skill && skill->code == DECISION_LOADS;
	const Decision *holder = loads ? skill : agent;
	Decision *decision =
		collector_propose(collector, agent->scope, KIND_PRELOADED, holder->file);
	if (!decision)
		return NULL;
	decision->real = holder->real;
	decision->plugin = holder->plugin;
	decision->name = privacy_withholds_text(collector->options, agent)
				 ? PRIVATE_TEXT
				 : collector_keep(collector, wanted);
	decision->twin = skill;
	decision->cause.file = agent->file;
	decision->cause.line = front_matter_key_line(agent->document->front_matter, "skills");
	if (loads)
		return decision;

	bool may_be_elsewhere = !skill && (skill_name_is_reserved(wanted) || strchr(wanted, ':') ||
					   has_unknown_plugin(collector));
	decision->code = may_be_elsewhere ? DECISION_BYSTANDER : DECISION_NO_SUCH_SKILL;
	decision->cause.text =
		skill ? "it is hidden or waits on paths" : "there is none of that name";
	return decision;
}

/* A new list with the decisions of the skills that `agent` would be given. */
static GPtrArray *propose_preloads(Collector *collector, const Skills *skills,
				   const Decision *agent)
{
	GPtrArray *preloads = g_ptr_array_new();
	g_autoptr(GPtrArray) names = definition_list(agent->document, "skills");
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < names->len && !collector->exhausted; i++) {
		Decision *decision =
			g_hash_table_add(seen, names->pdata[i])
				? propose_preload(collector, skills, agent, names->pdata[i])
				: NULL;
		if (decision && decision->code == DECISION_LOADS)
			g_ptr_array_add(preloads, decision);
	}
	return preloads;
}

void agent_check_skills(Collector *collector, const Skills *skills, const Agent *agent)
{
	if (!agent->definition || agent->definition->plugin)
		return;
	g_autoptr(GPtrArray) preloads = propose_preloads(collector, skills, agent->definition);
	for (guint i = 0; i < preloads->len; i++)
		((Decision *)preloads->pdata[i])->code = DECISION_OTHER_AGENT;
}

static void add_prompt(const Agent *agent, Extras *extras)
{
	Content *prompt = definition_text(agent->definition);
	if (prompt)
		extras_add(extras, agent->definition, agent_shown_name(agent), content_ref(prompt));
}

static void add_memory(Collector *collector, const Config *config, const Agent *agent,
		       Extras *extras)
{
	const Decision *memory =
		agent->memory_folder
			? memory_read(collector, config, KIND_AGENT_MEMORY, agent->memory_folder)
			: NULL;
	if (memory && memory->content)
		extras_add(extras, memory, agent_shown_name(agent), content_ref(memory->content));
}

void agent_add_extras(Collector *collector, const Config *config, const Skills *skills,
		      const Agent *agent, Extras *extras)
{
	if (!agent->definition)
		return;
	add_prompt(agent, extras);
	g_autoptr(GPtrArray) preloads = propose_preloads(collector, skills, agent->definition);
	for (guint i = 0; i < preloads->len; i++) {
		const Decision *preload = preloads->pdata[i];
		extras_add(extras, preload, preload->name,
			   skill_preloaded_text(config, preload->twin));
	}
	add_memory(collector, config, agent, extras);
}

void agent_add_main_texts(Collector *collector, const Config *config, const Agent *agent,
			  Extras *texts)
{
	if (!agent->definition)
		return;
	add_prompt(agent, texts);
	add_memory(collector, config, agent, texts);
}
