#include "launch.h"

#include "ctxfs/base/path.h"
#include "folders.h"
#include "index.h"
#include "refusal.h"

#include <string.h>

/* A launch in the making. */
typedef struct {
	Gathering gathering;
	Index rules;
	guint indexed; /* how many decisions name_rules() has been through */
} Start;

static const char *variable(const LaunchOptions *options, const char *name)
{
	const char *value = g_environ_getenv(options->environment, name);
	return value && *value && !options->project_only ? value : NULL;
}

/* A new string with the user's folder; NULL if it is left out. */
static char *find_user_folder(const LaunchOptions *options)
{
	const char *moved = variable(options, HOME_VARIABLE);
	if (moved)
		return path_resolve(options->launch_dir, moved);
	return options->project_only ? NULL : path_join(options->home, DOT_COPILOT);
}

/* A new list of the folders that the environment adds, each once. */
static GPtrArray *find_listed_folders(const LaunchOptions *options)
{
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
	const char *listed = variable(options, FOLDERS_VARIABLE);
	g_auto(GStrv) names = g_strsplit(listed ? listed : "", ",", -1);
	for (char **name = names; *name; name++) {
		g_autofree char *folder = path_resolve(options->launch_dir, g_strstrip(*name));
		if (**name && !g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
			g_ptr_array_add(folders, g_steal_pointer(&folder));
	}
	return folders;
}

static void add_user_file(Gathering *gathering, const char *folder)
{
	static const PlainFile file = { "", INSTRUCTIONS_MD, KIND_INSTRUCTIONS, true };
	g_autofree char *real = g_strdup(source_find(gathering->collector->source, folder)->path);
	gather_plain(gathering, SCOPE_USER, folder, &file, real);
}

static void add_plain(Gathering *gathering, const char *folder, Plain plain)
{
	gather_plain(gathering, SCOPE_PROJECT, folder, &plain_files[plain],
		     gathering->collector->options->repository);
}

static void pass_over_dot_claude(Collector *collector, const char *folder)
{
	const SourceFile *found = NULL;
	Decision *decision = folder_find_plain(collector, SCOPE_PROJECT, folder,
					       &plain_files[PLAIN_DOT_CLAUDE], &found);
	if (decision)
		copilot_refuse(decision, DECISION_NOT_READ,
			       "the root's and the launch folder's " DOT_CLAUDE "/" CLAUDE_MD
			       " are not read at launch",
			       "move its text to the " CLAUDE_MD " beside " DOT_CLAUDE);
}

/* `ends` are the root and the launch folder, or the one folder that is both. */
static void add_plain_files(Gathering *gathering, const GPtrArray *ends)
{
	for (guint i = 0; i < ends->len; i++)
		add_plain(gathering, ends->pdata[i], PLAIN_INSTRUCTIONS);
	for (guint i = 0; i < ends->len; i++) {
		add_plain(gathering, ends->pdata[i], PLAIN_AGENTS);
		add_plain(gathering, ends->pdata[i], PLAIN_CLAUDE);
		add_plain(gathering, ends->pdata[i], PLAIN_GEMINI);
		pass_over_dot_claude(gathering->collector, ends->pdata[i]);
	}

	const LaunchOptions *options = gathering->collector->options;
	g_autoptr(GPtrArray) chain = path_chain(options->launch_dir);
	for (int i = (int)chain->len - 2; i >= 0; i--) {
		const char *below = path_below(options->repository, chain->pdata[i]);
		for (Plain plain = 0; below && *below && plain < PLAIN_COUNT; plain++)
			add_plain(gathering, chain->pdata[i], plain);
	}
}

/* Names a rule by the way from `folder` to its real file. Returns a new name for the index. */
static char *name_rule(Collector *collector, Decision *rule, const char *folder)
{
	const LaunchOptions *options = collector->options;
	g_autofree char *relative =
		path_relative(source_find(collector->source, folder)->path, rule->real);
	g_autofree char *file = path_resolve(folder, relative);
	rule->file = collector_keep(collector, file);
	if (strcmp(folder, options->repository) == 0 || strcmp(folder, options->launch_dir) == 0)
		return g_steal_pointer(&relative);
	return path_join(folder, relative);
}

/*
 * Names the rules that were gathered last, as the client does, and lists those that have patterns.
 * They are of `folder`, or the user's if that is NULL.
 */
static void name_rules(Start *start, const char *folder)
{
	Collector *collector = start->gathering.collector;
	const LaunchOptions *options = collector->options;
	for (; start->indexed < collector->decisions->len; start->indexed++) {
		Decision *rule = collector->decisions->pdata[start->indexed];
		if (rule->kind != KIND_RULE || !rule->document)
			continue;
		g_autofree char *name =
			folder ? name_rule(collector, rule, folder) : g_strdup(rule->real);
		if (rule->code == DECISION_SCOPED)
			index_add_rule(&start->rules, options, rule, name);
	}
}

static void add_rules(Start *start, const char *user, const GPtrArray *ends,
		      const GPtrArray *listed)
{
	if (user) {
		g_autofree char *folder = path_join(user, USER_RULES);
		gather_rules(&start->gathering, SCOPE_USER, folder, RULE_SUFFIX);
		name_rules(start, NULL);
	}
	for (guint i = 0; i < ends->len; i++) {
		gather_rules_of(&start->gathering, SCOPE_PROJECT, ends->pdata[i]);
		name_rules(start, ends->pdata[i]);
	}
	for (guint i = 0; i < listed->len; i++) {
		gather_rules_of(&start->gathering, SCOPE_OPTION, listed->pdata[i]);
		name_rules(start, listed->pdata[i]);
	}
	for (guint i = 0; i < listed->len; i++) {
		gather_rules(&start->gathering, SCOPE_OPTION, listed->pdata[i], RULE_SUFFIX);
		name_rules(start, listed->pdata[i]);
	}
}

static void index_listed_folders(Collector *collector, const GPtrArray *listed)
{
	g_auto(Index) index = index_begin();
	for (guint i = 0; i < listed->len; i++) {
		g_autofree char *file = path_join(listed->pdata[i], AGENTS_MD);
		if (strcmp(listed->pdata[i], collector->options->repository) == 0 ||
		    source_find(collector->source, file)->type != SOURCE_FILE)
			continue;
		g_autofree char *relative =
			path_relative(collector->options->repository, listed->pdata[i]);
		index_add_folder(&index, relative);
	}
	index_send(&index, collector, "the " AGENTS_MD " files of " FOLDERS_VARIABLE);
}

void copilot_decide_launch(Launch *launch, Collector *collector)
{
	const LaunchOptions *options = launch->options;
	g_ptr_array_extend(launch->working_dirs, options->add_dirs, NULL, NULL);

	g_autofree char *user = find_user_folder(options);
	g_autoptr(GPtrArray) listed = find_listed_folders(options);
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_ptr_array_add(ends, options->repository);
	if (strcmp(options->launch_dir, options->repository) != 0)
		g_ptr_array_add(ends, options->launch_dir);

	Start start = { gathering_begin(collector), .rules = index_begin() };
	if (user)
		add_user_file(&start.gathering, user);
	add_plain_files(&start.gathering, ends);
	add_rules(&start, user, ends, listed);
	index_listed_folders(collector, listed);
	index_send(&start.rules, collector, "the rules that have patterns");
	index_clear(&start.rules);
	gathering_clear(&start.gathering);
}
