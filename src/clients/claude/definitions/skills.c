#include "skills.h"

#include "../names.h"
#include "../plugins/manifest.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/folder_walk.h"
#include "definitions.h"
#include "plugin_files.h"
#include "skill_text.h"

#include <string.h>

#define SKILL_MAX_BYTES 1000000
#define COMMAND_MAX_BYTES (1 << 20)

#define MAX_NAMES_SEARCHED 16 /* in a folder, for a misplaced skill */

static void set_name(Collector *collector, Decision *skill, const char *name)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	skill->name = collector_keep(collector, valid);
}

/* For a file `path` that ends in .md. NULL if its new place is taken. */
static const char *advise_own_folder(Collector *collector, const char *path)
{
	g_autofree char *folder = g_strndup(path, strlen(path) - strlen(".md"));
	g_autofree char *right = path_join(folder, SKILL_MD);
	if (source_find_link(collector->source, right)->type != SOURCE_ABSENT)
		return NULL;
	g_autofree char *advice =
		g_strconcat("move it to ", display_relative(collector->options, right), NULL);
	return collector_keep(collector, advice);
}

/*
 * Looks two levels into `path`, which is among the skills but is none, for what was meant as one.
 */
static void find_misplaced(Collector *collector, Scope scope, const char *path, int depth)
{
	const SourceFile *found = source_find(collector->source, path);
	g_autoptr(GPtrArray) names = folder_names(collector, found, true);
	for (guint i = 0; depth < 2 && i < MIN(names->len, MAX_NAMES_SEARCHED); i++) {
		g_autofree char *child = path_join(path, names->pdata[i]);
		find_misplaced(collector, scope, child, depth + 1);
	}
	bool is_loose = depth == 0 && g_str_has_suffix(path, ".md") &&
			g_ascii_islower(*path_name(path)) &&
			!word_list_has("readme.md index.md", path_name(path));
	Decision *skill = found->type == SOURCE_FILE && (is_loose || name_is_skill(path))
				  ? collector_propose(collector, scope, KIND_SKILL, path)
				  : NULL;
	if (skill) {
		skill->code = DECISION_MISPLACED;
		skill->cause.text = "skills/NAME/" SKILL_MD;
		skill->remedy = is_loose ? advise_own_folder(collector, path) : NULL;
	}
}

/* The skills of one `skills` folder, in the order of their names. */
static GPtrArray *read_skills(Collector *collector, const DefinitionFolder *root)
{
	GPtrArray *skills = g_ptr_array_new();
	g_autoptr(GPtrArray) names =
		folder_names(collector, source_find(collector->source, root->path), true);
	for (guint i = 0; i < names->len && !collector->exhausted; i++) {
		const char *name = names->pdata[i];
		if (strcmp(name, "synced") == 0 || strpbrk(name, "<>"))
			continue;
		g_autofree char *folder = path_join(root->path, name);
		const SourceFile *found = NULL;
		Decision *skill = collector_find(collector, root->scope, KIND_SKILL, folder,
						 SKILL_MD, &found);
		if (!skill && !manifest_is_in(collector->source, folder))
			find_misplaced(collector, root->scope, folder, 0);
		if (!skill || !collector_read(collector, skill, found))
			continue;
		set_name(collector, skill, name);
		skill->qualifier = root->added_dir ? path_name(root->added_dir) : NULL;
		g_ptr_array_add(skills, skill);
	}
	g_ptr_array_sort(skills, skills_compare);
	return skills;
}

static void read_commands(Collector *collector, const DefinitionFolder *root, GPtrArray *commands)
{
	g_autoptr(GPtrArray) files = definition_folder_read(collector, root, KIND_COMMAND);
	g_autoptr(GHashTable) skill_files =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < files->len; i++) {
		const char *file = ((Decision *)files->pdata[i])->file;
		if (name_is_skill(file))
			g_hash_table_insert(skill_files, g_path_get_dirname(file), (char *)file);
	}
	for (guint i = 0; i < files->len; i++) {
		Decision *command = files->pdata[i];
		g_autofree char *folder = g_path_get_dirname(command->file);
		const char *skill_file = g_hash_table_lookup(skill_files, folder);
		if (skill_file && skill_file != command->file) {
			command->code = DECISION_BYSTANDER;
			continue;
		}
		g_autofree char *stem =
			skill_file
				? g_strdup(folder)
				: g_strndup(command->file, strlen(command->file) - strlen(".md"));
		const char *relative = path_below(root->path, stem);
		g_autofree char *name =
			g_strdup(relative && *relative ? relative : path_name(stem));
		set_name(collector, command, g_strdelimit(name, "/", ':'));
		g_ptr_array_add(commands, command);
	}
}

const char *skill_override(const Config *config, const char *name)
{
	return cJSON_GetStringValue(settings_get(config->settings, "skillOverrides", name).value);
}

static Cause find_hiding_cause(const Config *config, const Decision *skill)
{
	const YamlValue *disabled = document_field(skill->document, "disable-model-invocation");
	if (disabled && word_list_has_any_case("true 1 yes on", disabled->text))
		return (Cause){ .text = "it has disable-model-invocation" };
	if (skill->plugin) {
		bool is_described = skill_given_description(skill).length ||
				    definition_string(skill->document, "when_to_use");
		return (Cause){ .text = is_described ? NULL : "it has no description" };
	}
	const char *override = skill_override(config, skill->name);
	if (override && word_list_has("off user-invocable-only", override))
		return (Cause){ .text = "skillOverrides hides it" };
	return (Cause){ 0 };
}

/* Whether it is in a plugin outside the repository. What that keeps from the model is no fault. */
static bool is_foreign(const Config *config, const Decision *skill)
{
	return skill->plugin && !path_below(config->options->repository, skill->file);
}

/* Returns whether the skill is one at all, even if it is hidden. */
static bool examine(const Config *config, Decision *skill, GHashTable *real_files)
{
	size_t most = skill->kind == KIND_SKILL ? SKILL_MAX_BYTES : COMMAND_MAX_BYTES;
	if (g_bytes_get_size(skill->document->text) > most) {
		skill->code = DECISION_TOO_LARGE;
		skill->cause.text = "it is larger than 1 MB";
		return false;
	}
	/* One manifest can describe several commands that it holds itself. */
	skill->twin = skill->description ? NULL : g_hash_table_lookup(real_files, skill->real);
	if (skill->twin) {
		skill->code = DECISION_VISITED;
		return false;
	}
	g_hash_table_insert(real_files, (char *)skill->real, skill);
	skill->cause = find_hiding_cause(config, skill);
	if (skill->cause.text)
		skill->code = is_foreign(config, skill) ? DECISION_PLUGIN_HIDES : DECISION_HIDDEN;
	return true;
}

static void admit(const Config *config, Skills *skills, Decision *skill, GHashTable *listed)
{
	g_ptr_array_add(skills, skill);
	if (skill->code != DECISION_LOADS)
		return;
	if (skill->kind == KIND_SKILL && skill->document->paths && !skill->plugin) {
		skill->code = DECISION_SCOPED;
		return;
	}
	const Decision *winner = g_hash_table_lookup(listed, skill->name);
	if (!winner) {
		skill->qualifier = NULL;
		g_hash_table_insert(listed, (char *)skill->name, skill);
	} else if (is_foreign(config, skill) && winner->plugin == skill->plugin) {
		skill->code = DECISION_PLUGIN_HIDES;
		skill->cause.text = "another of its files has the same name";
	} else if (!skill->qualifier) {
		skill->code = DECISION_SHADOWED;
		skill->cause.file = winner->file;
	}
}

Skills *skills_load(Collector *collector, const Config *config, const Plugins *plugins)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	g_autoptr(GArray) roots =
		definition_folders_find(collector, config, FEATURE_SKILLS, "skills");
	for (guint i = 0; i < roots->len; i++)
		g_ptr_array_extend_and_steal(
			all, read_skills(collector, &g_array_index(roots, DefinitionFolder, i)));

	GPtrArray *commands = g_ptr_array_new();
	g_autoptr(GArray) command_roots =
		definition_folders_find(collector, config, FEATURE_COMMANDS, "commands");
	for (guint i = 0; i < command_roots->len; i++)
		read_commands(collector, &g_array_index(command_roots, DefinitionFolder, i),
			      commands);
	g_ptr_array_sort(commands, skills_compare);
	g_ptr_array_extend_and_steal(all, commands);
	g_ptr_array_extend_and_steal(all,
				     plugin_files_read(collector, config, plugins, PART_COMMANDS));
	g_ptr_array_extend_and_steal(all,
				     plugin_files_read(collector, config, plugins, PART_SKILLS));

	Skills *skills = g_ptr_array_new();
	g_autoptr(GHashTable) real_files = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < all->len; i++)
		if (examine(config, all->pdata[i], real_files))
			admit(config, skills, all->pdata[i], listed);
	return skills;
}

/* Of several that wait under one name, the last counts; and none does if the name is listed. */
static bool waits_in_vain(const Skills *skills, guint index)
{
	const Decision *skill = skills->pdata[index];
	for (guint i = 0; i < skills->len; i++) {
		const Decision *other = skills->pdata[i];
		if (other->name == skill->name && (other->code == DECISION_LOADS ||
						   (other->code == DECISION_SCOPED && i > index)))
			return true;
	}
	return false;
}

static void add_waiting_skills(Collector *collector, const Skills *skills)
{
	for (guint i = 0; i < skills->len; i++) {
		const Decision *waiting = skills->pdata[i];
		if (waiting->code != DECISION_SCOPED || waits_in_vain(skills, i))
			continue;
		Decision *skill =
			collector_propose(collector, waiting->scope, KIND_SKILL, waiting->file);
		if (!skill)
			return;
		skill->real = waiting->real;
		skill->name = waiting->name;
		skill->document = document_ref(waiting->document);
		skill->base = collector_keep(collector, collector->options->launch_dir);
	}
}

static void add_nested_skills(Collector *collector, const Config *config, const char *folder)
{
	g_autofree char *path = path_join(folder, SKILLS_FOLDER);
	guint first = collector->decisions->len;
	g_autoptr(GPtrArray) skills =
		read_skills(collector, &(DefinitionFolder){ path, SCOPE_PROJECT, NULL });
	g_autofree char *qualifier =
		g_utf8_make_valid(path_below(collector->options->launch_dir, folder), -1);
	g_autoptr(GHashTable) real_files = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < skills->len; i++) {
		Decision *skill = skills->pdata[i];
		skill->qualifier = collector_keep(collector, qualifier);
		examine(config, skill, real_files);
	}
	if (skills->len > 0 && source_git_ignores(collector->source, folder))
		collector_veto(collector, first, DECISION_HIDDEN,
			       (Cause){ .text = "git ignores its folder" });
}

void skills_on_access(Collector *collector, const Config *config, const Skills *at_launch,
		      const GPtrArray *folders)
{
	add_waiting_skills(collector, at_launch);
	for (guint i = 0; i < folders->len && config_loads(config, FEATURE_SKILLS, SCOPE_PROJECT);
	     i++)
		add_nested_skills(collector, config, folders->pdata[i]);
}
