/* The names of Gemini CLI's files and variables. */
#pragma once

#include <stdbool.h>

#define GEMINI_MD "GEMINI.md"
#define DOT_GEMINI ".gemini"
#define GEMINI_SETTINGS DOT_GEMINI "/settings.json"
#define GEMINI_IGNORE ".geminiignore"
#define GEMINI_TRUSTED_FOLDERS "trustedFolders.json"

#ifdef __APPLE__
#define GEMINI_MANAGED_DIR "/Library/Application Support/GeminiCli"
#else
#define GEMINI_MANAGED_DIR "/etc/gemini-cli"
#endif

#define GEMINI_HOME_VARIABLE "GEMINI_CLI_HOME"
#define GEMINI_TRUST_VARIABLE "GEMINI_CLI_TRUST_WORKSPACE"

/* A new string with the right path for a GEMINI.md in the wrong case or place; or NULL. */
char *gemini_correct_name(const char *path);

/* As in the Client. */
bool gemini_is_own_file(const char *path);
