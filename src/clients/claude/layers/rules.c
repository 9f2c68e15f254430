#include "rules.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"

#include <string.h>

typedef struct {
	Loader *loader;
	Scope scope;
} RulesVisit;

static bool visit_entry(Collector *collector, const char *path, const SourceFile *found, void *data)
{
	const RulesVisit *visit = data;
	bool is_there = found->type == SOURCE_FILE || found->type == SOURCE_FOLDER;
	bool external = is_there && strcmp(path, found->path) != 0 &&
			loader_is_external(visit->loader, visit->scope, found);
	if (found->type == SOURCE_FOLDER && !external)
		return true;

	Decision *rule = collector_propose(collector, visit->scope, KIND_RULE, path);
	if (!rule)
		return false;
	if (is_there)
		rule->real = collector_keep(collector, found->path);

	if (found->type == SOURCE_FILE && !g_str_has_suffix(path, ".md")) {
		rule->code =
			document_name_is_markdown(path) ? DECISION_EXTENSION : DECISION_BYSTANDER;
	} else if (external) {
		rule->code = DECISION_EXTERNAL;
	} else {
		rule->file = is_there ? rule->real : rule->file;
		loader_visit(visit->loader, rule, found);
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

static void visit_rules(Loader *loader, Scope scope, const char *folder, const char *name,
			const char *base, RuleSort sort)
{
	Collector *collector = &loader->collector;
	guint first = collector->decisions->len;
	g_autofree char *rules = path_join(folder, name);
	folder_walk(collector, rules, visit_entry, &(RulesVisit){ loader, scope });

	/* Each file is scoped by its own front matter, whatever that of its importer says. */
	for (guint i = first; i < collector->decisions->len; i++) {
		Decision *decision = collector->decisions->pdata[i];
		if (decision->code != DECISION_LOADS)
			continue;
		if (decision->document->paths)
			decision->base = collector_keep(collector, base);
		if (decision->base && sort == RULES_UNSCOPED)
			decision->code = DECISION_SCOPED;
		if (!decision->base && sort == RULES_SCOPED)
			decision->code = DECISION_UNSCOPED;
	}
	if (sort == RULES_ALL)
		put_scoped_last(collector->decisions, first);
}

void rules_visit(Loader *loader, const char *folder, RuleSort sort)
{
	visit_rules(loader, SCOPE_PROJECT, folder, RULES_FOLDER, folder, sort);
}

void rules_visit_managed(Loader *loader, RuleSort sort)
{
	const LaunchOptions *options = loader->collector.options;
	visit_rules(loader, SCOPE_MANAGED, options->managed_dir, RULES_FOLDER, options->launch_dir,
		    sort);
}

void rules_visit_user(Loader *loader, RuleSort sort)
{
	const Config *config = loader->filter->config;
	visit_rules(loader, SCOPE_USER, config->user_dir, "rules", config->options->launch_dir,
		    sort);
}
