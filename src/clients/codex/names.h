/* The names of Codex's files, settings and variable. */
#pragma once

#define CODEX_AGENTS_MD "AGENTS.md"
#define CODEX_OVERRIDE_MD "AGENTS.override.md"
#define CODEX_FOLDER ".codex" /* in the home folder, and in a project */
#define CODEX_CONFIG_NAME "config.toml"
#define CODEX_CONFIG CODEX_FOLDER "/" CODEX_CONFIG_NAME
#define CODEX_HOME_VARIABLE "CODEX_HOME"

#define CODEX_CAP_KEY "project_doc_max_bytes"
#define CODEX_FALLBACKS_KEY "project_doc_fallback_filenames"
#define CODEX_MARKERS_KEY "project_root_markers"
#define CODEX_PROJECTS_KEY "projects"
#define CODEX_TRUST_KEY "trust_level"
#define CODEX_PROMPT_KEY "model_instructions_file"
