/*
 * The access pass: what is added when the agent reads, edits or creates a file.
 *
 * Which files the client visits, and in what order, does not depend on the file's name: its rules'
 * patterns only filter the result. So the pass runs once for a folder, and leaves the patterns
 * open.
 */
#include "../definitions/definitions.h"

#include "ctxfs/base/path.h"

#include <string.h>

#define WORKTREES "/.claude/worktrees/"

/* Whether `folder` is one of the three of a .claude/worktrees/NAME that `path` is in. */
static bool is_worktree_folder(const char *folder, const char *path)
{
	const char *end = path + strlen(folder);
	for (const char *at = path; (at = strstr(at, WORKTREES)); at++)
		if (at < end && end <= strchrnul(at + strlen(WORKTREES), '/'))
			return true;
	return false;
}

bool access_is_worktree(const char *folder)
{
	const char *name = path_name(folder);
	return (size_t)(name - folder) >= strlen(WORKTREES) &&
	       g_str_has_prefix(name - strlen(WORKTREES), WORKTREES);
}

bool access_folder_matters(Source *source, const char *folder)
{
	static const char *const names[] = { "CLAUDE.md", ".claude", "CLAUDE.local.md",
					     "AGENTS.md" };
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = path_join(folder, names[i]);
		if (source_may_show(source, path) &&
		    source_find_link(source, path)->type != SOURCE_ABSENT)
			return true;
	}
	return false;
}

void access_visit_claude_files(Pass *pass, const char *folder)
{
	pass_file(pass, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, "CLAUDE.md");
	pass_file(pass, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, ".claude/CLAUDE.md");
	pass_file(pass, SCOPE_LOCAL, KIND_CLAUDE_MD, folder, "CLAUDE.local.md");
}

static void load_nested(Pass *pass, const char *folder)
{
	access_visit_claude_files(pass, folder);
	rules_visit(pass, SCOPE_PROJECT, folder, ".claude/rules", folder, LEAVE_NONE);
}

/* Says what a skipped folder would have added, without that counting as a visit. */
static void skip_nested(const Pass *pass, const char *folder)
{
	g_auto(Pass) aside = pass_begin(pass->launch, pass->source, PHASE_ACCESS, pass->decisions);
	guint first = pass->decisions->len;
	load_nested(&aside, folder);
	pass_veto(&aside, first, DECISION_WORKTREE, (Cause){ 0 });
}

static void load_personal_rules(Pass *pass)
{
	const Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	rules_visit(pass, SCOPE_MANAGED, options->managed_dir, ".claude/rules", options->launch_dir,
		    LEAVE_UNSCOPED);
	rules_visit(pass, SCOPE_USER, launch->user_dir, "rules", options->launch_dir,
		    LEAVE_UNSCOPED);
}

static void load_rules_above(Pass *pass)
{
	g_autoptr(GPtrArray) folders = folders_to_launch(pass->launch);
	for (guint i = 0; i < folders->len; i++) {
		const char *folder = folders->pdata[i];
		if (folder_has_dot_claude(pass->launch, folder) &&
		    !folder_is_main_checkout(pass->launch, folder))
			rules_visit(pass, SCOPE_PROJECT, folder, ".claude/rules", folder,
				    LEAVE_UNSCOPED);
	}
}

static void drop_what_launch_loaded(const Pass *pass)
{
	for (guint i = 0; i < pass->decisions->len; i++) {
		Decision *decision = pass->decisions->pdata[i];
		if (decision->code != DECISION_LOADS)
			continue;
		decision->twin = g_hash_table_lookup(pass->launch->loaded, decision->file);
		if (decision->twin)
			decision->code = DECISION_AT_LAUNCH;
	}
}

GPtrArray *access_decide(Launch *launch, Source *source, const char *folder,
			 const GPtrArray *folders)
{
	GPtrArray *decisions = decisions_new();
	g_auto(Pass) pass = pass_begin(launch, source, PHASE_ACCESS, decisions);
	if (!launch->options->project_only)
		load_personal_rules(&pass);
	for (guint i = 0; i < folders->len; i++) {
		if (is_worktree_folder(folders->pdata[i], folder))
			skip_nested(&pass, folders->pdata[i]);
		else
			load_nested(&pass, folders->pdata[i]);
	}
	load_rules_above(&pass);
	agents_md_on_access(&pass, folders);

	drop_what_launch_loaded(&pass);
	if (launch->layers_off.text)
		pass_veto(&pass, 0, DECISION_SWITCHED_OFF, launch->layers_off);
	if (launch->options->with_extras)
		skills_on_access(&pass, folders);
	return decisions;
}
