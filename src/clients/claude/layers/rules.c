/* One visit of a rules folder. */
#include "../pass.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

static bool visit_entry(Pass *pass, const char *path, const SourceFile *found, void *data)
{
	Scope scope = *(Scope *)data;
	bool is_there = found->type == SOURCE_FILE || found->type == SOURCE_FOLDER;
	bool external =
		is_there && strcmp(path, found->path) != 0 && pass_is_external(pass, scope, found);
	if (found->type == SOURCE_FOLDER && !external)
		return true;

	Decision *rule = pass_propose(pass, scope, KIND_RULE, path);
	if (!rule)
		return false;
	if (is_there)
		rule->real = pass_keep(pass, found->path);

	if (found->type == SOURCE_FILE && !g_str_has_suffix(path, ".md")) {
		bool is_markdown =
			word_list_has_any_case("md mdc mdx markdown", path_extension(path));
		rule->code = is_markdown ? DECISION_EXTENSION : DECISION_BYSTANDER;
	} else if (external) {
		rule->code = DECISION_EXTERNAL;
	} else {
		rule->file = is_there ? rule->real : rule->file;
		pass_visit(pass, rule, found);
	}
	return false;
}

/* Moves the scoped decisions from `first` on behind the others, keeping the order of each. */
static void put_scoped_last(GPtrArray *decisions, guint first)
{
	g_autoptr(GPtrArray) scoped = g_ptr_array_new();
	guint next = first;
	for (guint i = first; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (decision->base)
			g_ptr_array_add(scoped, decision);
		else
			decisions->pdata[next++] = decision;
	}
	for (guint i = 0; i < scoped->len; i++)
		decisions->pdata[next++] = scoped->pdata[i];
}

void rules_visit(Pass *pass, Scope scope, const char *folder, const char *name, const char *base,
		 Leave leave)
{
	guint first = pass->decisions->len;
	g_autofree char *rules = path_join(folder, name);
	tree_visit(pass, rules, visit_entry, &scope);

	/* Each file is scoped by its own front matter, whatever that of its importer says. */
	for (guint i = first; i < pass->decisions->len; i++) {
		Decision *decision = pass->decisions->pdata[i];
		if (decision->code != DECISION_LOADS)
			continue;
		if (decision->document->paths)
			decision->base = pass_keep(pass, base);
		if (decision->base && leave == LEAVE_SCOPED)
			decision->code = DECISION_SCOPED;
		if (!decision->base && leave == LEAVE_UNSCOPED)
			decision->code = DECISION_UNSCOPED;
	}
	if (leave == LEAVE_NONE)
		put_scoped_last(pass->decisions, first);
}
