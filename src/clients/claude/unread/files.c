#include "files.h"

#include "../names.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"
#include "ctxfs/source/letter_case.h"
#include "unused.h"

#include <string.h>

#define MAX_SKILLS_NAMED 3
#define MAX_SKILLS_SEARCHED 1000

/* The folder in which many tools look for skills. */
#define SHARED_SKILLS ".agents/skills"

static bool is_there(Collector *collector, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	SourceType type = source_find(collector->source, path)->type;
	return type == SOURCE_FILE || type == SOURCE_FOLDER;
}

/* Whether the client has the skill in `folder`/`name`: by a link, or one of the same name. */
static bool has_skill(Collector *collector, const Skills *skills, const char *folder,
		      const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, SKILL_MD, NULL);
	const SourceFile *found = source_find(collector->source, path);
	for (guint i = 0; found->type == SOURCE_FILE && i < skills->len; i++) {
		const Decision *skill = skills->pdata[i];
		const char *last = strrchr(skill->name, ':');
		if (strcmp(last ? last + 1 : skill->name, name) == 0 ||
		    g_strcmp0(skill->real, found->path) == 0)
			return true;
	}
	return found->type != SOURCE_FILE;
}

static void decide_skills_in(Collector *collector, const Skills *skills, const char *base,
			     const char *below, DecisionCode code)
{
	g_autofree char *folder = path_join(base, below);
	const SourceFile *found = source_find(collector->source, folder);
	if (found->type != SOURCE_FOLDER)
		return;
	g_autoptr(GPtrArray) names = folder_names(collector, found, true);
	g_autoptr(GString) list = g_string_new(NULL);
	size_t count = 0;
	for (guint i = 0; i < MIN(names->len, MAX_SKILLS_SEARCHED); i++)
		if (!has_skill(collector, skills, folder, names->pdata[i]) &&
		    count++ < MAX_SKILLS_NAMED)
			g_string_append_printf(list, "%s%s", list->len ? ", " : "",
					       (char *)names->pdata[i]);
	if (count == 0)
		return;
	g_autofree char *reason =
		g_strdup_printf("Claude Code does not see skills in %s, so it lacks %s: %s%s",
				below, display_count(count, "skill").text, list->str,
				count > MAX_SKILLS_NAMED ? " and more" : "");
	g_autofree char *remedy = g_strdup_printf("link each into " SKILLS_FOLDER
						  ", as in: ln -s ../../%s/NAME " SKILLS_FOLDER "/",
						  below);
	decide_unused(collector, code, (Cause){ reason, folder, 0 }, remedy);
}

void unread_skills(Collector *collector, const Config *config, const Skills *skills)
{
	const LaunchOptions *options = config->options;
	if (!config_loads(config, FEATURE_SKILLS, SCOPE_PROJECT))
		return;
	decide_skills_in(collector, skills, options->launch_dir, SHARED_SKILLS, DECISION_NOT_READ);
	if (strcmp(options->launch_dir, options->repository) != 0)
		decide_skills_in(collector, skills, options->repository, SHARED_SKILLS,
				 DECISION_NOT_READ);
}

/* Files and folders in .claude that look as if they counted. */
static const struct {
	const char *names; /* with spaces between them */
	const char *keys; /* a JSON file must have one of these to be meant so; NULL for any file */
	const char *what, *place, *users_place;
} strays[] = {
	{ "mcp.json .mcp.json mcp_servers.json mcp-servers.json claude_desktop_config.json",
	  "mcpServers", "MCP servers", "\"mcpServers\" in " MCP_CONFIG,
	  "\"mcpServers\" in ~/" GLOBAL_CONFIG },
	{ "hooks.json hooks/hooks.json", "hooks PreToolUse PostToolUse", "hooks",
	  "\"hooks\" in " PROJECT_SETTINGS, "\"hooks\" in the " SETTINGS_NAME " beside it" },
	{ "config.json setting.json Settings.json permissions.json claude.json",
	  "permissions hooks deny", "settings", PROJECT_SETTINGS,
	  "the " SETTINGS_NAME " beside it" },
	{ "local.settings.json settings.json.local settings-local.json", "permissions hooks env",
	  "settings", LOCAL_SETTINGS, "the " SETTINGS_NAME " beside it" },
	{ "settings.yaml settings.yml settings.toml settings.jsonc settings.json5", NULL,
	  "settings", PROJECT_SETTINGS ", as plain JSON",
	  "the " SETTINGS_NAME " beside it, as plain JSON" },
	{ "skill", NULL, "skills", SKILLS_FOLDER, "the folder skills beside it" },
	{ "agent subagents sub-agents", NULL, "agents", DOT_CLAUDE "/agents",
	  "the folder agents beside it" },
	{ "command slash-commands", NULL, "commands", DOT_CLAUDE "/commands",
	  "the folder commands beside it" },
	{ "rule", NULL, "rules", RULES_FOLDER, "the folder rules beside it" },
	{ "output-style output_styles", NULL, "output styles", DOT_CLAUDE "/output-styles",
	  "the folder output-styles beside it" },
};

static bool has_any_key(Source *source, const char *path, const char *keys)
{
	g_autoptr(JsonFile) json = json_file_load(source, path);
	g_auto(GStrv) list = json ? g_strsplit(keys, " ", -1) : NULL;
	for (char **key = list; key && *key; key++)
		if (json_get(json->root, *key) && json_get(json->root, *key)->child)
			return true;
	return false;
}

/* Where case is ignored, asking for Settings.json finds the settings.json that the client reads. */
static bool is_settings_file(Source *source, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	return path_equal_any_case(path_name(path), SETTINGS_NAME) &&
	       source_ignores_case(source, folder);
}

static void decide_stray(Collector *collector, const char *path, const char *keys, const char *what,
			 const char *place)
{
	SourceType type = source_find(collector->source, path)->type;
	if ((type != SOURCE_FILE && type != SOURCE_FOLDER) ||
	    g_strcmp0(path, collector->options->settings) == 0 ||
	    is_settings_file(collector->source, path) ||
	    (keys && !has_any_key(collector->source, path, keys)))
		return;
	g_autofree char *reason = g_strdup_printf("%s are not read from this %s", what,
						  type == SOURCE_FILE ? "file" : "folder");
	g_autofree char *remedy = g_strconcat("move them to ", place, NULL);
	decide_unused(collector, DECISION_NOT_READ, (Cause){ reason, path, 0 }, remedy);
}

static void decide_strays_in(Collector *collector, const char *folder, bool is_users)
{
	if (!is_there(collector, folder, ".") || is_there(collector, folder, ".claude-plugin"))
		return; /* a plugin has other places for its parts */
	for (size_t i = 0; i < G_N_ELEMENTS(strays); i++) {
		g_auto(GStrv) names = g_strsplit(strays[i].names, " ", -1);
		for (char **name = names; *name; name++) {
			g_autofree char *path = path_join(folder, *name);
			decide_stray(collector, path, strays[i].keys, strays[i].what,
				     is_users ? strays[i].users_place : strays[i].place);
		}
	}
}

/* Says so if another tool has, under one of `names`, what the client has none of. */
static void decide_other_tools(Collector *collector, const char *names, const char *reason,
			       const char *remedy)
{
	const char *folder = collector->options->launch_dir;
	g_auto(GStrv) list = g_strsplit(names, " ", -1);
	for (char **name = list; *name; name++) {
		g_autofree char *path = path_join(folder, *name);
		if (is_there(collector, folder, *name))
			decide_unused(collector, DECISION_OTHER_TOOL, (Cause){ reason, path, 0 },
				      remedy);
	}
}

static bool has_project_layers(const GPtrArray *decisions)
{
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->scope == SCOPE_PROJECT && kind_is_layer(decision->kind))
			return true;
	}
	return false;
}

void unread_files(Collector *collector, const Config *config, const Skills *skills,
		  const GPtrArray *launch_decisions)
{
	static const char *const skill_folders[] = { ".codex/skills", ".cursor/skills",
						     ".gemini/skills", ".github/skills" };
	const LaunchOptions *options = config->options;
	const char *folder = options->launch_dir;
	g_autofree char *dot_claude = path_join(folder, DOT_CLAUDE);
	if (strcmp(dot_claude, config->user_dir) != 0 || options->project_only) {
		g_autofree char *global = path_join(folder, GLOBAL_CONFIG);
		decide_strays_in(collector, dot_claude, false);
		decide_stray(collector, global, "mcpServers permissions hooks",
			     "settings and MCP servers", PROJECT_SETTINGS " and " MCP_CONFIG);
	}
	if (!options->project_only)
		decide_strays_in(collector, config->user_dir, true);

	if (!is_there(collector, folder, MCP_CONFIG))
		decide_other_tools(collector,
				   "mcp.json .cursor/mcp.json .vscode/mcp.json .roo/mcp.json",
				   "MCP servers are not read from this file",
				   "if Claude Code should have them, copy them to \"mcpServers\" "
				   "in " MCP_CONFIG);
	if (!has_project_layers(launch_decisions))
		decide_other_tools(collector,
				   ".clinerules .cursor/rules .cursorrules "
				   ".github/copilot-instructions.md .github/instructions "
				   ".windsurf/rules .windsurfrules GEMINI.md",
				   "Claude Code does not read this, and has no instructions of its "
				   "own in this project",
				   "put the text in " CLAUDE_MD ", or in " RULES_FOLDER);
	for (size_t i = 0; i < G_N_ELEMENTS(skill_folders); i++)
		if (config_loads(config, FEATURE_SKILLS, SCOPE_PROJECT))
			decide_skills_in(collector, skills, folder, skill_folders[i],
					 DECISION_OTHER_TOOL);
}
