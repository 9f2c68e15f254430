/* The names of Copilot CLI's files. Those of files match in any letter case; folders do not. */
#pragma once

#include "ctxfs/engine/decision.h"

#define HOME_VARIABLE "COPILOT_HOME"
#define FOLDERS_VARIABLE "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"

#define DOT_COPILOT ".copilot"
#define DOT_GITHUB ".github"
#define DOT_CLAUDE ".claude"
#define INSTRUCTIONS_MD "copilot-instructions.md"
#define AGENTS_MD "AGENTS.md"
#define CLAUDE_MD "CLAUDE.md"
#define USER_RULES "instructions"
#define GITHUB_RULES DOT_GITHUB "/instructions"
#define CLAUDE_RULES DOT_CLAUDE "/rules"
#define RULE_SUFFIX ".instructions.md"

/* The name of a layer that lists files for the model, and is no file itself. */
#define INDEX_NAME "<index>"

/* The plain files of a folder, which have no patterns, in the order in which they load. */
typedef enum {
	PLAIN_INSTRUCTIONS,
	PLAIN_AGENTS,
	PLAIN_CLAUDE,
	PLAIN_DOT_CLAUDE,
	PLAIN_GEMINI,
	PLAIN_COUNT,
} Plain;

/* Where a plain file is, and how it is read. */
typedef struct {
	const char *subfolder; /* "" for the folder itself */
	const char *name;
	Kind kind;
	bool has_imports;
} PlainFile;

/* By Plain. */
extern const PlainFile plain_files[PLAIN_COUNT];

/* Whether `path` ends with `suffix`, in any letter case. */
bool copilot_name_ends_with(const char *path, const char *suffix);

/* The row of `plain_files` that fits the end of the absolute `path`, or NULL. */
const PlainFile *copilot_plain_file_of(const char *path);

/* Whether the absolute `path` is in a folder of `rules`, which is GITHUB_RULES or CLAUDE_RULES. */
bool copilot_is_among(const char *rules, const char *path);

/* The members of Client that have these names. */
char *copilot_folder_of(const char *path);
bool copilot_is_own_file(const char *path);
