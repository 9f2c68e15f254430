/* One plugin that a launch has enabled. plugins.h finds them all. */
#pragma once

#include "../settings/config.h"

/* How a launch comes to have a plugin. */
typedef enum {
	ORIGIN_OPTION, /* --plugin-dir, or the variable */
	ORIGIN_MARKETPLACE,
	ORIGIN_SKILLS_FOLDER,
} PluginOrigin;

/* A value in one of a plugin's JSON files. All zeroes if there is none. */
typedef struct {
	const cJSON *value;
	const JsonFile *file;
	const char *path;
} PluginValue;

/* The definitions that a plugin can have in Markdown files. */
typedef enum {
	PART_SKILLS,
	PART_COMMANDS,
	PART_AGENTS,
	PART_STYLES,
	PART_COUNT,
} PluginPart;

/* A file or folder that holds definitions. */
typedef struct {
	const char *path;
	const cJSON *command; /* the member that names it, where `commands` is an object; or NULL */
} PluginPlace;

/* Its strings last as long as the launch. It is immutable once the plugins are loaded. */
typedef struct {
	Decision *decision; /* whether it loads; its `file` is the root and its `name` the id */
	const char *name;   /* that its definitions start with */
	PluginOrigin origin;
	Scope enabled_by;     /* the settings that enable it, or whose skills folder has it */
	PluginValue manifest; /* plugin.json, which a plugin may lack */
	PluginValue entry;    /* what its marketplace declares of it */
	bool shares_root;     /* its root is the marketplace's own */
	bool is_private;      /* the repository names a place outside itself for it */

	/* parts.h fills these in. */
	GArray *places[PART_COUNT];  /* of PluginPlace */
	GArray *hooks;               /* of PluginValue: objects of events */
	const cJSON *replaced_hooks; /* the last of them, if its events replace the others' */
	GArray *servers;             /* of PluginValue: objects of MCP servers, the weakest first */
	const char *main_agent;      /* its `agent` setting, or NULL */
	bool has_other_parts;        /* such as language servers, which ctxfs does not model */

	GPtrArray *files; /* of JsonFile: all that the values point into */
} Plugin;

/* Of Plugin, in the client's order. */
typedef GPtrArray Plugins;

/* A plugin in `root` that loads so far, with its decision. NULL if `collector` is at its limit. */
Plugin *plugin_new(Collector *collector, PluginOrigin origin, Scope enabled_by, const char *root);

/* Frees it. Its decision stays with the launch. */
void plugin_free(Plugin *plugin);

/* Gives it its name, and the id NAME@`marketplace` unless that is NULL. */
void plugin_set_name(Plugin *plugin, Collector *collector, const char *name,
		     const char *marketplace);

/* Moves it to the folder `root`. */
void plugin_set_root(Plugin *plugin, Collector *collector, const char *root);

/* Whether nothing has been found that keeps it from loading. */
bool plugin_loads(const Plugin *plugin);

/* What keeps the launch from taking `feature` from it. The text is NULL if nothing does. */
Cause plugin_find_switch(const Plugin *plugin, const Config *config, Feature feature);

/* Whether there is no such thing. */
bool plugin_gives(const Plugin *plugin, const Config *config, Feature feature);

/* Decides that it gives nothing, for the cause that `format` words. Returns false. */
bool plugin_refuse(Plugin *plugin, Collector *collector, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Refuses it because the file `path` has `problem`, at `line` unless that is 0. Returns false. */
bool plugin_refuse_file(Plugin *plugin, Collector *collector, const char *path, const char *problem,
			int line);

/* Adds a decision that the plugin loads without `path`. */
void plugin_report_part(const Plugin *plugin, Collector *collector, const char *path, Cause cause);

/*
 * The root of the plugin's JSON file at `path`. Its `file` is NULL if there is no such file. Its
 * `value` is NULL too if the file is broken or is no object, and then `fault` says why.
 */
PluginValue plugin_read_json(Plugin *plugin, Collector *collector, const char *path, Cause *fault);

/*
 * Why the client cannot parse `file`; the text is NULL if it can. Unlike a manifest, a catalogue
 * and the settings, it must not start with a byte order mark.
 */
Cause plugin_json_find_fault(const JsonFile *file);

/* The member `key` of `holder`, in the same file. */
PluginValue plugin_value_get(PluginValue holder, const char *key);

/* Whether nothing may be quoted of the plugin's file at `path`. */
bool plugin_keeps_private(const Plugin *plugin, Collector *collector, const char *path);

/* A new string with the folder of the user's plugins and their registries. */
char *plugin_store(const Config *config);
