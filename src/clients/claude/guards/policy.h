/* Whose permission rules and hooks count: trust, and the switches that set some of them aside. */
#pragma once

#include "../plugins/plugin.h"
#include "hooks.h"
#include "working_folders.h"

/* What the agent of a launch may do. It is built in the steps below, and immutable from then on. */
typedef struct {
	const Config *config;
	WorkingFolders *folders;
	Permissions *permissions; /* only the deny rules, unless more are needed */
	GuardRule no_prompts; /* denies all that would be asked about; its effect is the default if
				 unset */
	Hooks *hooks;
	Tools tools; /* that the agent has */
} Policy;

/* A policy with the permission rules, all tools and no hooks. The caller frees it. */
Policy *policy_new(Collector *collector, const Config *config);
void policy_free(Policy *policy);

/* Where the patterns of the rules in `file` start. */
PatternBases policy_pattern_bases(const Policy *policy, const SettingsFile *file);

/* Adds the hooks of the settings files. A file whose hooks are off gets a decision. */
void policy_add_settings_hooks(Policy *policy, Collector *collector);

/* Adds those of `plugins`. Any that are past the limit get a decision. */
void policy_add_plugin_hooks(Policy *policy, Collector *collector, const Plugins *plugins);

/* Adds the `hooks` of the agent that `definition` defines. They are idle unless it `is_at_work`. */
void policy_add_agent_hooks(Policy *policy, Collector *collector, const Decision *definition,
			    const JsonDocument *hooks, bool is_at_work);

/* What turns off the hooks of a skill or command. The text is NULL if nothing does. */
Cause policy_find_skill_hooks_switch(const Policy *policy, const Decision *skill);

/* A new string that says that the setting `off` turns a file's hooks off; and what to do then. */
char *policy_describe_hooks_off(const LaunchOptions *options, Cause off);
#define HOOKS_OFF_REMEDY "change that setting, or have whoever manages it take these hooks in"
