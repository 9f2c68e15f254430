#include "plugin_files.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"
#include "ctxfs/engine/privacy.h"
#include "definitions.h"
#include "skill_text.h"

#include <string.h>

/* Of the entries in the folders of one part. */
#define MAX_ENTRIES_IN_ONE 10000
#define MAX_ENTRIES_IN_ALL 50000
#define MAX_BYTES_IN_ALL (64 << 20) /* of the files there */

static const struct {
	Kind kind;
	Feature feature;
} parts[] = {
	[PART_SKILLS] = { KIND_SKILL, FEATURE_SKILLS },
	[PART_COMMANDS] = { KIND_COMMAND, FEATURE_SKILLS },
	[PART_AGENTS] = { KIND_AGENT, FEATURE_AGENTS },
	[PART_STYLES] = { KIND_OUTPUT_STYLE, FEATURE_STYLES },
};

/* Of one part of one plugin. */
typedef struct {
	Collector collector; /* with limits of its own, so that the plugin spoils nothing else */
	const Config *config;
	const Plugin *plugin;
	Kind kind;
	const char *place; /* that is being read */
	GPtrArray *found;  /* there */
	long entries_left; /* below zero once the limit is passed */
} Reading;

static char *stem_of(const char *path)
{
	return g_strndup(path, strlen(path) - (g_str_has_suffix(path, ".md") ? strlen(".md") : 0));
}

/* `own` is the part of its name after the plugin's. */
static void set_name(Reading *reading, Decision *definition, const char *own)
{
	g_autofree char *name = g_strconcat(reading->plugin->name, ":", own, NULL);
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	definition->name = collector_keep(&reading->collector, valid);
}

/* The `name` in the front matter; NULL if there is none, or none that may be shown. */
static const char *given_name(const Reading *reading, const Decision *definition)
{
	const YamlValue *name = document_field(definition->document, "name");
	if (!name || !name->text || !*name->text || name->type == YAML_VALUE_NULL)
		return NULL;
	return privacy_withholds_text(reading->config->options, definition) ? NULL : name->text;
}

/* Gives `definition` its `text` with the plugin's folders in place of their variables. */
static void set_text(const Reading *reading, Decision *definition, Span text)
{
	g_autofree char *store = plugin_store(reading->config);
	g_autofree char *id = name_make_plain(reading->plugin->decision->name);
	g_autofree char *data = g_build_filename(store, "data", id, NULL);
	g_autoptr(GString) filled = g_string_new_len(text.data, (gssize)text.length);
	definition_fill_in(filled, "${CLAUDE_PLUGIN_ROOT}", reading->plugin->decision->file);
	definition_fill_in(filled, "${CLAUDE_PLUGIN_DATA}", data);
	definition_fill_in(filled, "${CLAUDE_PROJECT_DIR}", reading->config->options->launch_dir);
	g_clear_pointer(&definition->content, content_unref);
	definition->content = content_new((Span){ filled->str, filled->len });
}

/* Returns the decision about `path` if the file could be read, else NULL. */
static Decision *read_file(Reading *reading, const char *path)
{
	Collector *collector = &reading->collector;
	Decision *definition = collector_propose(collector, SCOPE_PLUGIN, reading->kind, path);
	if (!definition)
		return NULL;
	definition->plugin = reading->plugin->name;
	if (!collector_read(collector, definition, source_find(collector->source, path)))
		return NULL;
	/* Such a file is reached by way of the repository, so privacy.h must withhold it. */
	if (reading->plugin->is_private && !document_name_is_markdown(definition->real))
		definition->spelled = collector_keep(collector, collector->options->repository);
	const Content *text = definition->document->trimmed;
	if (text && text_find(content_span(text), "${CLAUDE_"))
		set_text(reading, definition, content_span(text));
	g_ptr_array_add(reading->found, definition);
	return definition;
}

/*
 * Skills
 */

/* Returns whether `folder` is a skill. Unless it `is_declared`, its `name` is only an alias. */
static bool read_skill(Reading *reading, const char *folder, bool is_declared)
{
	g_autofree char *path = path_join(folder, SKILL_MD);
	if (!collector_has_name(&reading->collector, SCOPE_PLUGIN, KIND_SKILL, path))
		return false;
	Decision *skill = read_file(reading, path);
	if (!skill)
		return true;
	const char *given = is_declared ? given_name(reading, skill) : NULL;
	g_autofree char *name = name_make_plain(given ? definition_without_plugin(skill, given)
						      : path_name(folder));
	set_name(reading, skill, name);
	return true;
}

static void read_skills(Reading *reading)
{
	Collector *collector = &reading->collector;
	const SourceFile *found = source_find(collector->source, reading->place);
	if (found->type != SOURCE_FOLDER || read_skill(reading, reading->place, true))
		return;
	g_autoptr(GPtrArray) names = folder_names(collector, found, true);
	for (guint i = 0; i < names->len && reading->entries_left-- > 0; i++) {
		g_autofree char *folder = path_join(reading->place, names->pdata[i]);
		read_skill(reading, folder, false);
	}
	g_ptr_array_sort(reading->found, skills_compare);
}

/*
 * Commands, agents and output styles
 */

static bool is_skill_folder(Collector *collector, const char *folder)
{
	g_autofree char *path = path_join(folder, SKILL_MD);
	return source_find_link(collector->source, path)->type == SOURCE_FILE;
}

static bool visit(Collector *collector, const char *path, const SourceFile *found, void *data)
{
	Reading *reading = data;
	bool is_below = strcmp(path, reading->place) != 0;
	if (reading->entries_left-- <= 0 ||
	    (is_below && source_find_link(collector->source, path)->type == SOURCE_LINK))
		return false;
	if (found->type != SOURCE_FOLDER) {
		if (g_ascii_strcasecmp(path_extension(path) ? path_extension(path) : "", "md") == 0)
			read_file(reading, path);
		return false;
	}
	if (reading->kind != KIND_COMMAND || !is_skill_folder(collector, path))
		return strcmp(path_name(path), "node_modules") != 0;
	g_autofree char *skill = path_join(path, SKILL_MD);
	read_file(reading, skill);
	return false;
}

static void name_by_path(Reading *reading, Decision *definition)
{
	const char *file = definition->file;
	bool is_skill = reading->kind == KIND_COMMAND && strcmp(path_name(file), SKILL_MD) == 0;
	g_autofree char *stem = is_skill ? g_path_get_dirname(file) : stem_of(file);
	const char *below = path_below(reading->place, stem);
	if (!below || !*below || reading->kind == KIND_OUTPUT_STYLE)
		below = path_name(stem);
	g_autoptr(GString) name = g_string_new(below);
	g_strdelimit(name->str, "/", ':');
	const char *given = reading->kind == KIND_COMMAND ? NULL : given_name(reading, definition);
	if (given)
		g_string_append(g_string_truncate(name, name->len - strlen(path_name(stem))),
				given);
	set_name(reading, definition, name->str);
}

static int by_file(const void *a, const void *b)
{
	g_autofree char *one = g_utf8_make_valid((*(Decision *const *)a)->file, -1);
	g_autofree char *other = g_utf8_make_valid((*(Decision *const *)b)->file, -1);
	return skill_names_collate(one, other);
}

/* Moves the files of each folder up to the first of them. */
static void group_by_folder(GPtrArray *files)
{
	g_autoptr(GHashTable) by_folder =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) groups = g_ptr_array_new();
	for (guint i = 0; i < files->len; i++) {
		g_autofree char *folder = g_path_get_dirname(((Decision *)files->pdata[i])->file);
		GPtrArray *group = g_hash_table_lookup(by_folder, folder);
		if (!group) {
			group = g_ptr_array_new();
			g_ptr_array_add(groups, group);
			g_hash_table_insert(by_folder, g_steal_pointer(&folder), group);
		}
		g_ptr_array_add(group, files->pdata[i]);
	}
	g_ptr_array_set_size(files, 0);
	for (guint i = 0; i < groups->len; i++)
		g_ptr_array_extend_and_steal(files, groups->pdata[i]);
}

static void read_files(Reading *reading)
{
	folder_walk(&reading->collector, reading->place, visit, reading);
	for (guint i = 0; i < reading->found->len; i++)
		name_by_path(reading, reading->found->pdata[i]);
	g_ptr_array_sort(reading->found, by_file);
	group_by_folder(reading->found);
}

/* The decision of a command that is written in the manifest has the manifest as its file. */
static void read_named_command(Reading *reading, const cJSON *declared)
{
	Decision *command = read_file(reading, reading->place);
	if (!command)
		return;
	set_name(reading, command, declared->string);
	const char *description = member_string(declared, "description");
	const char *content = member_string(declared, "content");
	g_autoptr(FrontMatter) front_matter = content ? front_matter_parse(text_of(content)) : NULL;
	if (content)
		set_text(reading, command,
			 text_trim(text_skip(text_of(content), front_matter->body_offset)));
	if (content && !description)
		description = yaml_value_string(yaml_value_get(front_matter->root, "description"));
	if (description)
		command->description = collector_keep(&reading->collector, description);
}

static void read_place(Reading *reading, PluginPlace place, GPtrArray *all)
{
	reading->place = place.path;
	reading->found = g_ptr_array_new();
	if (place.command)
		read_named_command(reading, place.command);
	else if (reading->kind == KIND_SKILL)
		read_skills(reading);
	else
		read_files(reading);
	g_ptr_array_extend_and_steal(all, g_steal_pointer(&reading->found));
}

static void read_places(Reading *reading, const GArray *places, GPtrArray *all)
{
	for (guint i = 0; i < places->len && reading->entries_left >= 0; i++) {
		PluginPlace place = g_array_index(places, PluginPlace, i);
		if (reading->entries_left-- > 0)
			read_place(reading, place, all);
		if (reading->entries_left < 0)
			plugin_report_part(reading->plugin, &reading->collector, place.path,
					   (Cause){ .text = "it is past what ctxfs reads of "
							    "plugins, so Claude Code may differ" });
	}
}

GPtrArray *plugin_files_read(Collector *collector, const Config *config, const Plugins *plugins,
			     PluginPart part)
{
	GPtrArray *all = g_ptr_array_new();
	long entries_left = MAX_ENTRIES_IN_ALL;
	size_t bytes_read = 0;
	for (guint i = 0; i < plugins->len; i++) {
		const Plugin *plugin = plugins->pdata[i];
		if (!plugin_gives(plugin, config, parts[part].feature))
			continue;
		long allowed =
			bytes_read > MAX_BYTES_IN_ALL ? 0 : MIN(entries_left, MAX_ENTRIES_IN_ONE);
		Reading reading = { collector_branch(collector, collector->decisions), config,
				    plugin, parts[part].kind, .entries_left = allowed };
		read_places(&reading, plugin->places[part], all);
		bytes_read += reading.collector.bytes_read;
		entries_left -= allowed - MAX(reading.entries_left, 0);
	}
	return all;
}
