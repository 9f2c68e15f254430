/* The subagents that a launch knows, and what each is given. */
#include "pass.h"

#include "ctxfs/path.h"

#include <string.h>

/* As of client 2.1.358. */
static const Agent built_in[] = {
	{ .name = "general-purpose", .gets_managed_layers = true, .gets_other_layers = true },
	{ .name = "Explore" },
	{ .name = "Plan" },
};

static Agent *find_agent(GArray *agents, const char *name)
{
	for (guint i = 0; i < agents->len; i++)
		if (strcmp(g_array_index(agents, Agent, i).name, name) == 0)
			return &g_array_index(agents, Agent, i);
	return NULL;
}

static bool visit_entry(Pass *pass, const char *path, const SourceFile *found, void *scope)
{
	if (found->type == SOURCE_FOLDER)
		return true;
	Decision *decision = g_str_has_suffix(path, ".md")
				     ? pass_propose(pass, *(Scope *)scope, KIND_AGENT, path)
				     : NULL;
	if (!decision || !pass_read(pass, decision, found))
		return false;
	decision->code = DECISION_EMPTY;
	const char *name = yaml_value_string(document_field(decision->document, "name"));
	if (!name || !yaml_value_string(document_field(decision->document, "description")))
		return false;
	const YamlValue *omit = document_field(decision->document, "omitClaudeMd");
	Agent agent = { name, decision, true, !omit || g_strcmp0(omit->text, "true") != 0 };
	Agent *older = find_agent(pass->launch->agents, name);
	if (older)
		*older = agent;
	else
		g_array_append_val(pass->launch->agents, agent);
	return false;
}

static void visit_folder(Pass *pass, Scope scope, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	tree_visit(pass, path, visit_entry, &scope);
}

void agents_load(Pass *pass)
{
	Launch *launch = pass->launch;
	launch->agents = g_array_new(FALSE, FALSE, sizeof(Agent));
	g_array_append_vals(launch->agents, built_in, G_N_ELEMENTS(built_in));
	visit_folder(pass, SCOPE_USER, launch->user_dir, "agents");
	g_autoptr(GPtrArray) folders = folders_to_launch(launch);
	for (guint i = 0; i < folders->len; i++)
		if (path_below(launch->git.work_tree, folders->pdata[i]))
			visit_folder(pass, SCOPE_PROJECT, folders->pdata[i], ".claude/agents");
	launch->agent = find_agent(launch->agents, launch->options->agent);
}
