#include "definitions.h"

#include "../launch.h"
#include "../layers/memory.h"
#include "../names.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/explain.h"

#include <string.h>

static char *explain_listed(const Context *context, const Outcome *outcome, const Extra *line)
{
	const Decision *decision = outcome->decision;
	Phrase cost = display_count(content_tokens(line->content, context->launch->model.family),
				    "token");
	if (decision->kind == KIND_AGENT)
		return g_strdup_printf(
			"its description is in the listing of agents (%s); its prompt "
			"loads only for that agent",
			cost.text);
	g_autofree char *match =
		outcome->pattern ? explain_match(context->launch->options, outcome) : NULL;
	return g_strdup_printf(
		"%s (%s); the rest loads when the %s is used%s%s",
		line->is_cut ? "it is listed by name alone, as the listing of skills is "
			       "over its budget"
			     : "it has a line in the listing of skills",
		cost.text, kind_name(decision->kind), match ? "; " : "", match ? match : "");
}

static char *explain_given(const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	const Launch *launch = context->launch;
	const Extra *line = extras_find(launch->extras, decision);
	switch (decision->kind) {
	case KIND_AGENT:
		if (line)
			return g_strdup("it is the prompt of the agent that is asked about");
		line = extras_find(launch->agent_texts, decision);
		return line && text_starts_with(content_span(line->content), "- ")
			       ? explain_listed(context, outcome, line)
			       : g_strdup("it is the prompt of the agent that the settings choose");
	case KIND_SKILL:
	case KIND_COMMAND:
		line = line ? line : extras_find(context->extras, decision);
		return line ? explain_listed(context, outcome, line) : NULL;
	case KIND_PRELOADED:
		return g_strdup("the agent's \"skills\" names it, so its whole text loads");
	case KIND_AGENT_MEMORY:
		return g_strdup("it is the agent's memory");
	case KIND_OUTPUT_STYLE:
		return g_strdup("it is the output style of this launch");
	case KIND_MCP_SERVER:
		return display_printf("it defines the MCP server %s", decision->name);
	case KIND_SETTINGS:
		return g_strdup_printf("it is among the %s settings, which are read at launch and "
				       "not shown to the model",
				       scope_name(decision->scope));
	default:
		return NULL;
	}
}

static char *explain_other_memory(const Context *context, const Decision *unseen)
{
	g_autofree char *folder = memory_folder_of_project(claude_state(context->launch)->config);
	g_autofree char *wanted = path_join(folder, MEMORY_MD);
	g_autofree char *place = display_path(context->launch->options, wanted);
	return path_below(folder, unseen->file)
		       ? g_strdup("of auto memory, only " MEMORY_MD " loads; the agent reads the "
				  "other files when it needs them")
		       : g_strconcat("this project's auto memory is looked for at ", place, NULL);
}

/* Whether the file is in the folder of a skill, and is not the skill itself. */
static bool is_support_file(const char *path)
{
	return strstr(path, "/" SKILLS_FOLDER "/") && strcmp(path_name(path), SKILL_MD) != 0;
}

static const char *explain_unseen_definition(const char *path)
{
	if (is_support_file(path))
		return "of a skill, only " SKILL_MD
		       " is listed; the agent reads the other files when "
		       "it needs them";
	if (!name_is_definition(path))
		return "skills are read only from " SKILLS_FOLDER " and from enabled plugins";
	return g_str_has_suffix(path, ".md")
		       ? "this launch does not read that folder"
		       : "a command or agent must have a name that ends in .md";
}

/* Whether `path` is a file of MCP servers that the launch does read. */
static bool is_mcp_config_in_reach(const Context *context, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	return strcmp(path_name(path), MCP_CONFIG) == 0 &&
	       path_below(folder, context->launch->options->launch_dir);
}

char *explain_definition(const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	switch (outcome->code) {
	case DECISION_LOADS:
		return explain_given(context, outcome);
	case DECISION_NOT_A_LAYER:
		return g_strdup(explain_unseen_definition(decision->file));
	case DECISION_NOT_SETTINGS:
		return g_strdup(
			is_mcp_config_in_reach(context, decision->file)
				? "it is read, but none of its MCP servers is approved and allowed"
				: "this launch takes no settings and no MCP servers from it");
	case DECISION_OTHER_MEMORY:
		return explain_other_memory(context, decision);
	case DECISION_OTHER_FOLDER:
		return decision->kind != KIND_SKILL ? NULL
						    : g_strdup("it is listed only for paths in the "
							       "folder that has its " DOT_CLAUDE);
	case DECISION_BYSTANDER:
		if (decision->kind == KIND_AGENT)
			return g_strdup("it has no front matter, so it defines no agent");
		return decision->kind == KIND_COMMAND ? g_strdup("its folder has a " SKILL_MD
								 ", which stands for all of it")
						      : NULL;
	default:
		return NULL;
	}
}

char *advise_definition(const Context *context, const Outcome *outcome)
{
	const Decision *decision = outcome->decision;
	if (decision->remedy)
		return display_text(decision->remedy);
	switch (outcome->code) {
	case DECISION_NOT_A_LAYER:
		if (is_support_file(decision->file))
			return g_strdup("name it in the skill's " SKILL_MD);
		return g_strdup(
			strcmp(path_name(decision->file), SKILL_MD) == 0
				? "link or move its folder into the launch folder's " SKILLS_FOLDER
				: "put it, with a name that ends in .md, in the same place "
				  "in the launch folder's " DOT_CLAUDE);
	case DECISION_NOT_SETTINGS:
		return g_strdup(is_mcp_config_in_reach(context, decision->file)
					? "approve them when Claude Code asks, or name them in "
					  "enabledMcpjsonServers in the settings"
					: "put settings in the launch folder's " PROJECT_SETTINGS
					  ", and MCP servers in its " MCP_CONFIG);
	case DECISION_OTHER_MEMORY: {
		g_autofree char *folder =
			memory_folder_of_project(claude_state(context->launch)->config);
		return g_strdup(
			path_below(folder, decision->file)
				? "name it in " MEMORY_MD ", or move its text there"
				: "move it there, or name its folder in autoMemoryDirectory, "
				  "by an absolute path");
	}
	case DECISION_OTHER_FOLDER:
		return decision->kind == KIND_SKILL
			       ? g_strdup("move its folder into the launch folder's " SKILLS_FOLDER)
			       : NULL;
	case DECISION_BYSTANDER:
		if (decision->kind == KIND_AGENT)
			return g_strdup("give it front matter with a name and a description");
		return decision->kind == KIND_COMMAND ? g_strdup("move it out of that folder")
						      : NULL;
	default:
		return NULL;
	}
}
