/*
 * All that ctxfs knows of one client, such as Claude Code. Nothing outside src/clients reaches a
 * client in any other way. What is wrong with a file is no failure: it becomes a decision.
 *
 * A member that is called optional may be NULL.
 */
#pragma once

#include "ctxfs/engine/checker.h"
#include "ctxfs/engine/collector.h"
#include "ctxfs/engine/context.h"
#include "ctxfs/engine/transcript.h"

/* What a rule's patterns have to do with one path. The caller frees the two strings. */
typedef struct {
	char *reason, *fix;     /* NULL where those of the outcome will do */
	const Pattern *pattern; /* that decides against the path, or NULL */
	int line;               /* of the rule, where no one pattern decides; or 0 */
} ScopeVerdict;

struct Client {
	const char *name;              /* in JSON */
	const char *title;             /* its name in messages */
	const char *version;           /* whose behaviour is modelled */
	const char *managed_dir;       /* where an organisation puts its files; optional */
	const char *user_dir_variable; /* that moves the user's files; optional */
	const char *options;   /* the launch options that it has and some others lack, as words */
	bool has_tokenizer;    /* the counts are its model's own, and not just a yardstick */
	bool knows_compaction; /* launch layers return after one, and the others are lost */
	bool walks_real_path;  /* an access goes where links lead, and into any working folder */
	bool walks_up;         /* from the path, so an added folder may have a plan of its own */
	bool skips_self;       /* a file that is read does not also load as a layer */
	bool may_not_start;    /* decide_launch() can set the launch's `failure` */

	/*
	 * Names. These go by the text of a path alone.
	 */

	/* Whether the file is likely to hold secrets. `path` may be relative. */
	bool (*holds_secrets)(const char *path);

	/* Whether the file is meant for one person, even if git tracks it. Optional. */
	bool (*is_personal)(const char *path);

	/* A new string with the folder whose instruction file `path` is. */
	char *(*folder_of)(const char *path);

	/*
	 * Whether the file at `path`, relative to the repository, shows that this client is in use:
	 * no other client has such a file by default. Then `check` runs this client's checks too.
	 * It is asked of every file, so it must be quick. Optional.
	 */
	bool (*is_own_file)(const char *path);

	/* As pattern_list_new(), in its dialect. Optional for a client whose rules have no
	 * patterns. */
	PatternList *(*compile_patterns)(const YamlValue *value, GError **error);

	/*
	 * The launch
	 */

	/* Fails if the client would not start with these options. Optional. */
	bool (*check_options)(Source *source, const LaunchOptions *options, GError **error);

	/* Fills in `launch`, whose lists are there and whose decisions `collector` adds to. */
	void (*decide_launch)(Launch *launch, Collector *collector);

	/* Frees the `state` of a launch. */
	void (*free_state)(void *state);

	/* Decides about what only the launch's own report shows, such as MCP servers. Optional. */
	void (*decide_surroundings)(const Launch *launch, Collector *collector);

	/*
	 * Adds to `own` the extras that only the subagent `name` gets, such as its prompt. Returns
	 * a new string that is equal for two subagents only if all their layers and other extras
	 * are. `launch` must ask for all agents, with extras. Optional for a client without
	 * subagents.
	 */
	char *(*describe_agent)(const Launch *launch, Collector *collector, const char *name,
				Extras *own);

	/*
	 * An access
	 */

	/*
	 * `real` is where `folder` leads, or NULL if no folder is there. Optional: without it, the
	 * launch's `file_names` decide.
	 */
	FolderRole (*folder_role)(Source *source, const char *folder, const char *real);

	/*
	 * Decides what loads for a file in `folder`, and leaves the patterns open. `folders` are
	 * those on the way there, from the top down, that have FOLDER_INSTRUCTIONS.
	 */
	void (*decide_access)(const Launch *launch, Collector *collector, const char *folder,
			      const GPtrArray *folders);

	/*
	 * Adds to `extras` what the model is told of `skills`, the decisions that load for a path.
	 * Optional: without it, reports say that the extras are not known.
	 */
	void (*list_skills)(const Launch *launch, GPtrArray *skills, Extras *extras);

	/*
	 * Makes and frees what lets find_guards() be quick for the files of `folder`. `above` is
	 * that of the folder above, or NULL. Optional.
	 */
	void *(*guard_filter_new)(const Launch *launch, const void *above, const char *folder);
	void (*guard_filter_free)(void *filter);

	/*
	 * Sets the two guards of `key`, which has its target. Unless the options ask for guards, it
	 * is enough to find a denial of the access that loads the layers. Optional: without it,
	 * reports say that the guards are not known.
	 */
	void (*find_guards)(const Launch *launch, const void *filter, Access access,
			    ContextKey *key);

	/*
	 * Sets the `loss` of `key`, whose plan has layers. It runs for every path, and what it
	 * reads is watched. Optional.
	 */
	void (*find_loss)(const Launch *launch, Collector *collector, Access access,
			  ContextKey *key);

	/*
	 * Costs, where the options ask for them. Both are optional.
	 */

	/* The tokens of the client's own words around what the set-up brings. */
	long (*count_framing)(const Context *context);

	/* Roughly those of its own prompt and tools; 0 if they are not known. */
	size_t (*count_own_part)(const Launch *launch);

	/*
	 * Explanations. Each string is new, on one line, and fit for a terminal.
	 */

	/*
	 * The reason and the fix of `outcome`, or NULL where decision_codes.def says it all. The
	 * reason why a layer loads depends only on its decision, its pattern and the launch.
	 */
	char *(*explain)(const Context *context, const Outcome *outcome);
	char *(*advise)(Source *source, const Context *context, const Outcome *outcome);

	/*
	 * What `why` adds about `path` to an outcome that is DECISION_LOADS or DECISION_NO_MATCH.
	 * Optional.
	 */
	ScopeVerdict (*explain_scope)(const Context *context, const Outcome *outcome,
				      const char *path);

	/* The code for a file that no launch or access in the repository looks at. */
	DecisionCode (*classify_unseen)(const LaunchOptions *options, const char *path);

	/*
	 * Checks
	 */

	/* Reports each mistake that it finds to `checker`. */
	void (*check)(Checker *checker);

	/* How to find and read its logs of conversations. Optional. */
	const Transcripts *transcripts;
};
