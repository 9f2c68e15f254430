/* What Gemini CLI's settings say about instructions. No value of theirs may be quoted. */
#pragma once

#include "ctxfs/engine/collector.h"

/* A mistake in the settings with which the client does not start. */
typedef struct {
	Cause cause;
	const char *remedy;
	const char *folder; /* that is included and is not there, if that is the mistake */
} SettingsFault;

/* The strings last as long as the launch's decisions. */
typedef struct {
	GPtrArray *names;        /* of instruction files, in order; GEMINI.md is always one */
	Cause names_cause;       /* the key that chooses them; its file is NULL if none does */
	GPtrArray *markers;      /* the names that make a folder a root */
	GPtrArray *included;     /* the real paths of more working folders */
	GPtrArray *ignore_files; /* custom ones, from the launch folder on; the strongest first */
	bool imports_are_flat;
	bool respects_gitignore, respects_geminiignore;
	bool needs_trust;

	/* Whether the repository may have chosen them, so that they can lead to private files. */
	bool repository_names, repository_includes;

	SettingsFault fault; /* the first; its cause has no text if there is none */
} GeminiSettings;

/* Reads the settings, and adds a decision about each of their files. The caller frees them. */
GeminiSettings *gemini_settings_load(Collector *collector);
void gemini_settings_free(GeminiSettings *settings);

/* Whether the fault stops the client. A folder that only this clone may lack does not. */
bool gemini_settings_stop_client(const GeminiSettings *settings, const LaunchOptions *options);
