/* Codex's settings for one launch: which files apply, and what they say about instructions. */
#pragma once

#include "config_file.h"

/* Its constant strings last as long as the launch. */
typedef struct {
	const char *user_dir; /* NULL with --project-only */
	GPtrArray *files;     /* of CodexFile, from the weakest; those that do not apply too */
	const char *failure;  /* as in Launch. If it is set, what follows may be missing. */
	GPtrArray *walk;      /* the folders from the project's root down to the launch folder */

	GPtrArray *names; /* that a folder's instruction file may have, the strongest first */
	bool project_adds_names; /* the fallback names come from the project, and not the user */
	size_t cap;              /* in bytes, for the files of the walk together */
	Cause cap_cause;         /* its `file` is NULL for the default */
	Cause distrust;          /* its `file` is NULL unless the project is marked as untrusted */
} CodexConfig;

/* Reads the settings, and adds a decision about each file. The caller frees the result. */
CodexConfig *codex_config_load(Collector *collector);
void codex_config_free(CodexConfig *config);

/* A new string with an item of the fallback names as Codex takes it; NULL if it is ignored. */
char *codex_fallback_name(const TomlValue *item);
