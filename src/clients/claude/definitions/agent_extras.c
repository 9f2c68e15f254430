#include "agent_extras.h"

#include "../layers/memory.h"
#include "ctxfs/engine/privacy.h"
#include "definitions.h"
#include "skill_listing.h"
#include "skill_text.h"

#include <string.h>

/* How well `wanted` names `skill`: by its name, its alias, the end of its name, or not at all. */
static int closeness(const Decision *skill, const char *wanted)
{
	if (strcmp(skill->name, wanted) == 0)
		return 3;
	if (skill->kind == KIND_SKILL &&
	    g_strcmp0(definition_string(skill->document, "name"), wanted) == 0)
		return 2;
	return g_str_has_suffix(skill->name, wanted) &&
	       skill->name[strlen(skill->name) - strlen(wanted) - 1] == ':';
}

static const Decision *find_skill(const Skills *skills, const char *wanted)
{
	const Decision *best = NULL;
	int best_rank = 0;
	for (guint i = 0; i < skills->len; i++) {
		const Decision *skill = skills->pdata[i];
		int rank = closeness(skill, wanted);
		rank += rank && skill->code == DECISION_LOADS ? 3 : 0;
		if (rank > best_rank) {
			best = skill;
			best_rank = rank;
		}
	}
	return best;
}

/* The decision about the entry `wanted` of the agent's `skills`. Its twin is the skill. */
static Decision *propose_preload(Collector *collector, const Skills *skills, const Decision *agent,
				 const char *wanted)
{
	const Decision *skill = find_skill(skills, wanted);
	bool loads = skill && skill->code == DECISION_LOADS;
	const Decision *holder = loads ? skill : agent;
	Decision *decision =
		collector_propose(collector, agent->scope, KIND_PRELOADED, holder->file);
	if (!decision)
		return NULL;
	decision->real = holder->real;
	decision->name = privacy_withholds_text(collector->options, agent)
				 ? PRIVATE_TEXT
				 : collector_keep(collector, wanted);
	decision->twin = skill;
	decision->cause.line = front_matter_key_line(agent->document->front_matter, "skills");
	if (loads)
		return decision;

	bool may_be_built_in = !skill && (skill_name_is_reserved(wanted) || strchr(wanted, ':'));
	decision->code = may_be_built_in ? DECISION_BYSTANDER : DECISION_NO_SUCH_SKILL;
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
	if (!agent->definition)
		return;
	g_autoptr(GPtrArray) preloads = propose_preloads(collector, skills, agent->definition);
	for (guint i = 0; i < preloads->len; i++)
		((Decision *)preloads->pdata[i])->code = DECISION_OTHER_AGENT;
}

static void add_prompt(const Agent *agent, Extras *extras)
{
	Content *prompt = agent->definition->document->trimmed;
	if (prompt)
		extras_add(extras, agent->definition, agent->name, content_ref(prompt));
}

static void add_memory(Collector *collector, const Config *config, const Agent *agent,
		       Extras *extras)
{
	const Decision *memory =
		agent->memory_folder
			? memory_read(collector, config, KIND_AGENT_MEMORY, agent->memory_folder)
			: NULL;
	if (memory && memory->content)
		extras_add(extras, memory, agent->name, content_ref(memory->content));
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
