/* The names of Claude Code's files, and what follows from a path's name alone. */
#pragma once

#include <stdbool.h>

#define CLAUDE_MD "CLAUDE.md"
#define CLAUDE_LOCAL_MD "CLAUDE.local.md"
#define AGENTS_MD "AGENTS.md"
#define SKILL_MD "SKILL.md"
#define MEMORY_MD "MEMORY.md"

#define DOT_CLAUDE ".claude"
#define DOT_CLAUDE_MD DOT_CLAUDE "/" CLAUDE_MD
#define RULES_FOLDER DOT_CLAUDE "/rules"
#define SKILLS_FOLDER DOT_CLAUDE "/skills"
#define WORKTREES_FOLDER DOT_CLAUDE "/worktrees"

#define SETTINGS_NAME "settings.json"
#define LOCAL_SETTINGS_NAME "settings.local.json"
#define PROJECT_SETTINGS DOT_CLAUDE "/" SETTINGS_NAME
#define LOCAL_SETTINGS DOT_CLAUDE "/" LOCAL_SETTINGS_NAME
#define GLOBAL_CONFIG ".claude.json" /* in the home folder */
#define MCP_CONFIG ".mcp.json"

/* The folder of managed policy. On macOS, a profile can set policy as managed preferences too. */
#define MAC_MANAGED_DIR "Application Support/ClaudeCode"
#define MAC_MANAGED_PREFERENCES "com.anthropic.claudecode.plist"
#ifdef __APPLE__
#define MANAGED_DIR "/Library/" MAC_MANAGED_DIR
#else
#define MANAGED_DIR "/etc/claude-code"
#endif

/* The variable that moves the user's folder. */
#define CONFIG_DIR_VARIABLE "CLAUDE_CONFIG_DIR"

/* The variable that keeps the client from adding anything after the launch. */
#define ATTACHMENTS_VARIABLE "CLAUDE_CODE_DISABLE_ATTACHMENTS"

/* The variable that does what --plugin-dir does. */
#define PLUGIN_DIRS_VARIABLE "CLAUDE_CODE_PLUGIN_DIRS"

/* The variable that has added folders give their layers. */
#define ADDED_FOLDERS_VARIABLE "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"

/* The file name that the client gives the `claudeMd` string of the managed settings. */
#define MANAGED_SETTINGS_LAYER "<managed-settings>"

/* The name under which settings are shown that --settings gives as text. */
#define INLINE_SETTINGS "<settings>"

/* A new string with the folder whose instruction file `path` is. Its .claude is part of it. */
char *instruction_folder(const char *path);

/* Whether `path` is one of the two files that are meant for one person. */
bool name_is_personal(const char *path);

/* Whether `path` is a CLAUDE.md or a CLAUDE.local.md. */
bool name_is_claude_md(const char *path);

/* Whether `path` would be a layer, were its folder in reach of the launch. */
bool name_is_layer(const char *path);

/* Whether `path` is a SKILL.md, in any letter case. */
bool name_is_skill(const char *path);

/* Whether `path` is among skills, commands or agents. */
bool name_is_definition(const char *path);

/* A new string with the path that a miswritten name such as claude.md is meant as; or NULL. */
char *name_correct(const char *path);

/* A new string: `name`, with "-" for each character that is no ASCII letter, digit or "_". */
char *name_make_plain(const char *name);
