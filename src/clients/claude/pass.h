/* One of the client's two passes over instruction files, and the steps that both are made of. */
#pragma once

#include "settings/schema.h"

#include "ctxfs/engine/launch.h"

typedef struct {
	Launch *launch;
	Source *source;
	Phase phase;
	bool honours_approval; /* of external imports */
	GPtrArray *decisions;  /* where its decisions go */
	GHashTable *visited;   /* names and real paths -> Decision */
	size_t candidates, bytes_read;
	bool exhausted; /* it has reached a limit, and said so */
} Pass;

/* pass.c */
GPtrArray *decisions_new(void);
Pass pass_begin(Launch *launch, Source *source, Phase phase, GPtrArray *decisions);
void pass_end(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_end)

/* A copy of `text` that lives as long as the launch. */
const char *pass_keep(Pass *pass, const char *text);

/* Adds a decision that `path` loads, for the caller to amend; NULL once a limit is reached. */
Decision *pass_propose(Pass *pass, Scope scope, Kind kind, const char *path);

/* Adds a decision that `path` has a problem, which is the text and line of `cause`. */
void pass_report(Pass *pass, Scope scope, Kind kind, const char *path, DecisionCode code,
		 Cause cause);

/* Whether anything has the name `path`. A folder on the way that cannot be read gets a decision. */
bool pass_has_name(Pass *pass, Scope scope, Kind kind, const char *path);

/* Proposes `folder`/`name` and says where it leads, unless nothing has that name. */
Decision *pass_find(Pass *pass, Scope scope, Kind kind, const char *folder, const char *name,
		    const SourceFile **found);

/* Gives `decision` its document. If that fails it gets the cause instead, and false is returned. */
bool pass_read(Pass *pass, Decision *decision, const SourceFile *found);

/* Decides about a proposed file, and then about all that it imports. */
void pass_visit(Pass *pass, Decision *decision, const SourceFile *found);

/* Visits `folder`/`name`, if it is there. Returns its decision, or NULL. */
Decision *pass_file(Pass *pass, Scope scope, Kind kind, const char *folder, const char *name);

/* Whether `found` is outside the launch folder, and files of `scope` may not lead there. */
bool pass_is_external(Pass *pass, Scope scope, const SourceFile *found);

/* Gives `code` and `cause` to each decision from `first` on that would load. */
void pass_veto(Pass *pass, guint first, DecisionCode code, Cause cause);

/* imports.c */
void imports_follow(Pass *pass, const Decision *importer);

/*
 * rules.c. Visits `folder`/`name`; scoped files get `base`, and `leave` is the sort to leave out.
 */
typedef enum {
	LEAVE_SCOPED,
	LEAVE_UNSCOPED,
	LEAVE_NONE,
} Leave;
void rules_visit(Pass *pass, Scope scope, const char *folder, const char *name, const char *base,
		 Leave leave);

/*
 * tree.c. For a folder, the visitor returns whether to go in. Links are followed, each folder once.
 */
typedef bool (*TreeVisitor)(Pass *pass, const char *path, const SourceFile *found, void *data);
void tree_visit(Pass *pass, const char *folder, TreeVisitor visitor, void *data);

/* The names in `folder` in the client's order, which is the file system's, or else sorted. */
GPtrArray *tree_names(Pass *pass, const SourceFile *folder, bool sorted);

/* folders.c: the folders from the top down to the launch folder, and which parts of them count. */
GPtrArray *folders_to_launch(const Launch *launch);
bool folder_has_dot_claude(const Launch *launch, const char *folder);
bool folder_is_main_checkout(const Launch *launch, const char *folder);

/* configure.c */
void launch_configure(Pass *pass);
void launch_unconfigure(Launch *launch);

/* A variable, and the settings file that sets it, if one does. */
typedef struct {
	bool is_on, is_off;
	Cause cause;
} Variable;
Variable launch_variable(const Launch *launch, const char *name);

/* Its value, or an empty string. */
char *launch_variable_text(const Launch *launch, const char *name);

/* `name` may be NULL, for the default model. */
Model model_of(const Launch *launch, const char *name);

/* The user's .claude.json; NULL where that does not count. */
char *launch_global_config_path(const Launch *launch);

/* Whether `key` is true in the repository's entry there. */
bool launch_project_has(const Launch *launch, Source *source, const char *key);

/* policy.c */
void policy_load_permissions(const Pass *pass);
void policy_load_hooks(const Pass *pass);
bool launch_is_trusted(const Launch *launch, Source *source);

/* Whether the managed settings allow only their own "skills", "agents", "hooks" or "mcp". */
bool launch_is_locked_down(const Launch *launch, const char *what);

/* exclusions.c */
void exclusions_load(Pass *pass);

/* agents_md.c */
void agents_md_configure(Launch *launch, bool *managed_only);

/*
 * The launch decisions from `first` up to `last` are those of the folders above and at the launch.
 */
void agents_md_at_launch(Pass *pass, guint first, guint last);
void agents_md_on_access(Pass *pass, const GPtrArray *folders);

/* memory.c */
void memory_load(Pass *pass);

/* access.c. What loads for a file in `folder`, given those of its folders that hold anything. */
GPtrArray *access_decide(Launch *launch, Source *source, const char *folder,
			 const GPtrArray *folders);

/* Whether `folder` is a .claude/worktrees/NAME, below which the pass skips folders. */
bool access_is_worktree(const char *folder);

/* Whether the real `folder` holds anything that the pass looks for. */
bool access_folder_matters(Source *source, const char *folder);

/* Visits the three CLAUDE files of a nested folder. */
void access_visit_claude_files(Pass *pass, const char *folder);
