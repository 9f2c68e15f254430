#include "loader.h"

#include "../names.h"
#include "../settings/settings_files.h"
#include "ctxfs/base/path.h"
#include "imports.h"

Loader loader_begin(const Collector *collector, GPtrArray *decisions, const LayerFilter *filter)
{
	return (Loader){
		.collector = collector_branch(collector, decisions),
		.filter = filter,
		.honours_approval = collector->phase == PHASE_LAUNCH,
		.visited = g_hash_table_new(g_str_hash, g_str_equal),
	};
}

void loader_end(Loader *loader)
{
	g_hash_table_unref(loader->visited);
}

/* The client compares the two in small letters, also on a file system where case counts. */
static bool is_inside(const char *folder, const char *path)
{
	if (path_below(folder, path))
		return true;
	if (!g_utf8_validate(folder, -1, NULL) || !g_utf8_validate(path, -1, NULL))
		return false;
	g_autofree char *small_folder = g_utf8_strdown(folder, -1);
	g_autofree char *small_path = g_utf8_strdown(path, -1);
	return path_below(small_folder, small_path) != NULL;
}

bool loader_is_external(const Loader *loader, Scope scope, const SourceFile *found)
{
	if (scope == SCOPE_USER || is_inside(loader->collector.options->launch_dir, found->path))
		return false;
	return !loader->honours_approval ||
	       !config_project_has(loader->filter->config, loader->collector.source,
				   "hasClaudeMdExternalIncludesApproved");
}

static bool check_not_visited(const Loader *loader, Decision *decision)
{
	decision->twin = g_hash_table_lookup(loader->visited, decision->file);
	if (!decision->twin)
		decision->twin = g_hash_table_lookup(loader->visited, decision->real);
	if (decision->twin)
		decision->code = DECISION_VISITED;
	return !decision->twin;
}

static bool refuse_by(Decision *decision, DecisionCode code, Setting setting)
{
	decision->code = code;
	decision->cause = setting_cause(setting);
	return false;
}

static bool check_not_excluded(const LayerFilter *filter, Decision *decision)
{
	const GArray *exclusions = filter->exclusions;
	for (guint i = 0; i < exclusions->len && decision->scope != SCOPE_MANAGED; i++) {
		const Exclusion *exclusion = &g_array_index(exclusions, Exclusion, i);
		if (exclusion_matches(exclusion, decision))
			return refuse_by(decision, DECISION_EXCLUDED, exclusion->setting);
	}
	return true;
}

static bool check_not_denied(const LayerFilter *filter, Decision *decision)
{
	if (decision->scope == SCOPE_MANAGED || decision->scope == SCOPE_USER)
		return true;
	const Permissions *permissions = filter->permissions;
	const PermissionRule *rule = permissions_find(permissions, EFFECT_DENY, TOOL_READ,
						      decision->spelled, decision->real);
	if (!rule && path_below(filter->config->options->launch_dir, decision->spelled))
		rule = permissions_find_bare(permissions, EFFECT_DENY, TOOL_READ);
	return !rule || refuse_by(decision, DECISION_DENIED, rule->setting);
}

static bool check_source(const Loader *loader, Decision *decision)
{
	if (settings_files_have_source(loader->collector.options, decision->scope) ||
	    (loader->in_added_folder && decision->scope == SCOPE_PROJECT))
		return true;
	decision->code = DECISION_SWITCHED_OFF;
	decision->cause =
		config_find_switch(loader->filter->config, FEATURE_LAYERS, decision->scope);
	return false;
}

static void follow_import(Loader *loader, const Decision *importer, const Mention *mention)
{
	const SourceFile *found = NULL;
	Decision *import = import_propose(&loader->collector, importer, mention, &found);
	if (!import || import->code != DECISION_LOADS)
		return;
	if (found->type == SOURCE_FILE && loader_is_external(loader, import->scope, found))
		import->code = DECISION_EXTERNAL;
	else if (import_is_too_deep(import))
		import->code = DECISION_TOO_DEEP;
	else
		loader_visit(loader, import, found);
}

void loader_visit(Loader *loader, Decision *decision, const SourceFile *found)
{
	Collector *collector = &loader->collector;
	if (!collector_locate(collector, decision, found) || !check_source(loader, decision) ||
	    !check_not_visited(loader, decision) || !check_not_excluded(loader->filter, decision) ||
	    !check_not_denied(loader->filter, decision))
		return;
	if (decision->importer && !import_type_loads(decision->file)) {
		decision->code = DECISION_FILE_TYPE;
		return;
	}
	g_hash_table_insert(loader->visited, (char *)decision->file, decision);
	g_hash_table_insert(loader->visited, (char *)decision->real, decision);

	if (!collector_read(collector, decision, found))
		return;
	const Document *document = decision->document;
	if (!document->content) {
		decision->code = DECISION_EMPTY;
		return;
	}
	decision->content = content_ref(collector->phase == PHASE_LAUNCH ? document->trimmed
									 : document->content);
	const GPtrArray *mentions = document->markdown->mentions;
	for (guint i = 0; i < mentions->len && !collector->exhausted; i++)
		follow_import(loader, decision, mentions->pdata[i]);
}

Decision *loader_visit_file(Loader *loader, Scope scope, Kind kind, const char *folder,
			    const char *name)
{
	const SourceFile *found = NULL;
	Decision *decision = collector_find(&loader->collector, scope, kind, folder, name, &found);
	if (decision)
		loader_visit(loader, decision, found);
	return decision;
}

void loader_visit_claude_files(Loader *loader, const char *folder)
{
	loader_visit_file(loader, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, CLAUDE_MD);
	loader_visit_file(loader, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, DOT_CLAUDE_MD);
	loader_visit_file(loader, SCOPE_LOCAL, KIND_CLAUDE_MD, folder, CLAUDE_LOCAL_MD);
}
