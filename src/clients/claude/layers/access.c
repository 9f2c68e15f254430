#include "access.h"

#include "ctxfs/base/text.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "folders.h"
#include "rules.h"

#include <string.h>

#define WORKTREES "/" WORKTREES_FOLDER "/"

/* Whether `folder` is one of the three of a .claude/worktrees/NAME that `path` is in. */
static bool is_worktree_folder(const char *folder, const char *path)
{
	const char *end = path + strlen(folder);
	for (const char *at = path; (at = strstr(at, WORKTREES)); at++)
		if (at < end && end <= text_find_or_end(at + strlen(WORKTREES), '/'))
			return true;
	return false;
}

static bool is_worktree(const char *folder)
{
	const char *name = path_name(folder);
	return (size_t)(name - folder) >= strlen(WORKTREES) &&
	       g_str_has_prefix(name - strlen(WORKTREES), WORKTREES);
}

static bool has_instructions(Source *source, const char *folder)
{
	static const char *const names[] = { CLAUDE_MD, DOT_CLAUDE, CLAUDE_LOCAL_MD, AGENTS_MD };
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = path_join(folder, names[i]);
		if (source_may_show(source, path) &&
		    source_find_link(source, path)->type != SOURCE_ABSENT)
			return true;
	}
	return false;
}

FolderRole access_folder_role(Source *source, const char *folder, const char *real)
{
	if (real && has_instructions(source, real))
		return FOLDER_INSTRUCTIONS;
	return is_worktree(folder) ? FOLDER_BOUNDARY : FOLDER_PLAIN;
}

static void load_nested(Loader *loader, const char *folder)
{
	loader_visit_claude_files(loader, folder);
	rules_visit(loader, folder, RULES_ALL);
}

/* Says what a skipped folder would have added, without that counting as a visit. */
static void skip_nested(const Loader *loader, const char *folder)
{
	GPtrArray *decisions = loader->collector.decisions;
	g_auto(Loader) aside = loader_begin(&loader->collector, decisions, loader->filter);
	guint first = decisions->len;
	load_nested(&aside, folder);
	collector_veto(&aside.collector, first, DECISION_WORKTREE,
		       (Cause){ .text = WORKTREES_FOLDER "/NAME" });
}

static void visit_rules_above(Loader *loader)
{
	const Config *config = loader->filter->config;
	g_autoptr(GPtrArray) folders = folders_to_launch(config);
	for (guint i = 0; i < folders->len; i++) {
		const char *folder = folders->pdata[i];
		if (folder_has_dot_claude(config, folder) &&
		    !folder_is_main_checkout(config, folder))
			rules_visit(loader, folder, RULES_SCOPED);
	}
}

static void drop_what_launch_loaded(const Layers *layers, GPtrArray *decisions)
{
	for (guint i = 0; i < decisions->len; i++) {
		Decision *decision = decisions->pdata[i];
		if (decision->code != DECISION_LOADS || decision->lender)
			continue;
		decision->twin = g_hash_table_lookup(layers->loaded, decision->file);
		if (decision->twin)
			decision->code = DECISION_AT_LAUNCH;
	}
}

/* A round of visit_rules_above() alone, in which every file decided about counts as visited. */
static Loader visit_rules_apart(const Loader *like)
{
	Loader loader = loader_begin(&like->collector, decisions_new(), like->filter);
	visit_rules_above(&loader);
	for (guint i = 0; i < loader.collector.decisions->len; i++) {
		Decision *decision = loader.collector.decisions->pdata[i];
		g_hash_table_insert(loader.visited, (char *)decision->file, decision);
		if (decision->real && decision->real != decision->file)
			g_hash_table_insert(loader.visited, (char *)decision->real, decision);
	}
	return loader;
}

static gboolean is_visited_by(void *name, G_GNUC_UNUSED void *decision, void *loader)
{
	return g_hash_table_contains(((Loader *)loader)->visited, name);
}

/*
 * These come out the same for every access, unless it has reached one of the files in another way.
 * The first access is always of the launch folder, whose notes hold for all. Nothing may be visited
 * afterwards, since `loader` does not know of what it has borrowed.
 */
static void load_rules_above(Layers *layers, Loader *loader)
{
	if (!layers->lender) {
		layers->above = visit_rules_apart(loader);
		drop_what_launch_loaded(layers, layers->above.collector.decisions);
		layers->lender = plan_new_lender(layers->above.collector.decisions);
	}
	if (g_hash_table_find(loader->visited, is_visited_by, &layers->above) ||
	    !collector_borrow(&loader->collector, &layers->above.collector))
		visit_rules_above(loader);
}

void access_load_layers(Layers *layers, Collector *collector, const char *folder,
			const GPtrArray *folders)
{
	g_auto(Loader) loader = loader_begin(collector, collector->decisions, &layers->filter);
	if (!collector->options->project_only) {
		rules_visit_managed(&loader, RULES_SCOPED);
		rules_visit_user(&loader, RULES_SCOPED);
	}
	for (guint i = 0; i < folders->len; i++) {
		if (is_worktree_folder(folders->pdata[i], folder))
			skip_nested(&loader, folders->pdata[i]);
		else
			load_nested(&loader, folders->pdata[i]);
	}
	load_rules_above(layers, &loader);
	agents_md_on_access(layers->agents_md, &loader, folders);

	drop_what_launch_loaded(layers, collector->decisions);
	if (layers->off.text)
		collector_veto(collector, 0, DECISION_SWITCHED_OFF, layers->off);
}
