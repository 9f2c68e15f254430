/* Finds skills and custom commands, and decides which of them the model is shown. */
#include "definitions.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* As of client 2.1.358. */
#define SKILL_MAX_BYTES 1000000
#define COMMAND_MAX_BYTES (1 << 20)

#define MAX_NAMES_SEARCHED 16 /* in a folder, for a misplaced skill */

static int by_name(const void *a, const void *b)
{
	return skill_names_collate((*(Decision *const *)a)->name, (*(Decision *const *)b)->name);
}

static void set_name(Pass *pass, Decision *skill, const char *name)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	skill->name = pass_keep(pass, valid);
}

static bool is_skill_file(const char *path)
{
	return g_ascii_strcasecmp(path_name(path), "SKILL.md") == 0;
}

/*
 * Looks two levels into `path`, which is among the skills but is none, for what was meant as one.
 */
static void find_misplaced(Pass *pass, Scope scope, const char *path, int depth)
{
	const SourceFile *found = source_find(pass->source, path);
	g_autoptr(GPtrArray) names = tree_names(pass, found, true);
	for (guint i = 0; depth < 2 && i < MIN(names->len, MAX_NAMES_SEARCHED); i++) {
		g_autofree char *child = path_join(path, names->pdata[i]);
		find_misplaced(pass, scope, child, depth + 1);
	}
	bool is_loose = depth == 0 && g_str_has_suffix(path, ".md") &&
			g_ascii_islower(*path_name(path)) &&
			!word_list_has("readme.md index.md", path_name(path));
	Decision *skill = found->type == SOURCE_FILE && (is_loose || is_skill_file(path))
				  ? pass_propose(pass, scope, KIND_SKILL, path)
				  : NULL;
	if (skill)
		skill->code = DECISION_MISPLACED;
}

/* The skills of one `skills` folder, in the order of their names. */
static GPtrArray *read_skills(Pass *pass, const Shelf *shelf)
{
	GPtrArray *skills = g_ptr_array_new();
	g_autoptr(GPtrArray) names = tree_names(pass, source_find(pass->source, shelf->path), true);
	for (guint i = 0; i < names->len && !pass->exhausted; i++) {
		const char *name = names->pdata[i];
		if (strcmp(name, "synced") == 0 || strpbrk(name, "<>"))
			continue;
		g_autofree char *folder = path_join(shelf->path, name);
		const SourceFile *found = NULL;
		Decision *skill =
			pass_find(pass, shelf->scope, KIND_SKILL, folder, "SKILL.md", &found);
		if (!skill)
			find_misplaced(pass, shelf->scope, folder, 0);
		if (!skill || !pass_read(pass, skill, found))
			continue;
		set_name(pass, skill, name);
		skill->qualifier = shelf->added_dir ? path_name(shelf->added_dir) : NULL;
		g_ptr_array_add(skills, skill);
	}
	g_ptr_array_sort(skills, by_name);
	return skills;
}

static void read_commands(Pass *pass, const Shelf *shelf, GPtrArray *commands)
{
	g_autoptr(GPtrArray) files = shelf_read(pass, shelf, KIND_COMMAND);
	g_autoptr(GHashTable) skill_files =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < files->len; i++) {
		const char *file = ((Decision *)files->pdata[i])->file;
		if (is_skill_file(file))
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
		const char *relative = path_below(shelf->path, stem);
		g_autofree char *name =
			g_strdup(relative && *relative ? relative : path_name(stem));
		set_name(pass, command, g_strdelimit(name, "/", ':'));
		g_ptr_array_add(commands, command);
	}
}

const char *skill_override(const Launch *launch, const char *name)
{
	return cJSON_GetStringValue(settings_get(launch->settings, "skillOverrides", name).value);
}

static Cause find_hiding_cause(const Launch *launch, const Decision *skill)
{
	const YamlValue *disabled = document_field(skill->document, "disable-model-invocation");
	if (disabled && word_list_has_any_case("true 1 yes on", disabled->text))
		return (Cause){ .text = "it has disable-model-invocation" };
	const char *override = skill_override(launch, skill->name);
	if (override && word_list_has("off user-invocable-only", override))
		return (Cause){ .text = "skillOverrides hides it" };
	return (Cause){ 0 };
}

/* Returns whether the skill is one at all, even if it is hidden. */
static bool screen(Pass *pass, Decision *skill, GHashTable *real_files)
{
	size_t most = skill->kind == KIND_SKILL ? SKILL_MAX_BYTES : COMMAND_MAX_BYTES;
	if (g_bytes_get_size(skill->document->text) > most) {
		skill->code = DECISION_TOO_LARGE;
		skill->cause.text = "it is larger than 1 MB";
		return false;
	}
	skill->twin = g_hash_table_lookup(real_files, skill->real);
	if (skill->twin) {
		skill->code = DECISION_VISITED;
		return false;
	}
	g_hash_table_insert(real_files, (char *)skill->real, skill);
	skill->cause = find_hiding_cause(pass->launch, skill);
	if (skill->cause.text)
		skill->code = DECISION_HIDDEN;
	return true;
}

static void admit(Pass *pass, Decision *skill, GHashTable *listed)
{
	Launch *launch = pass->launch;
	g_ptr_array_add(launch->skills, skill);
	if (skill->code != DECISION_LOADS)
		return;
	if (skill->kind == KIND_SKILL && skill->document->paths) {
		skill->code = DECISION_SCOPED;
		return;
	}
	const Decision *winner = g_hash_table_lookup(listed, skill->name);
	if (!winner) {
		skill->qualifier = NULL;
		g_hash_table_insert(listed, (char *)skill->name, skill);
	} else if (!skill->qualifier) {
		skill->code = DECISION_SHADOWED;
		skill->cause.file = winner->file;
	}
}

void skills_load(Pass *pass)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	g_autoptr(GArray) shelves = shelves_find(pass, "skills");
	for (guint i = 0; i < shelves->len; i++)
		g_ptr_array_extend_and_steal(all,
					     read_skills(pass, &g_array_index(shelves, Shelf, i)));

	GPtrArray *commands = g_ptr_array_new();
	g_autoptr(GArray) command_shelves = shelves_find(pass, "commands");
	for (guint i = 0; i < command_shelves->len; i++)
		read_commands(pass, &g_array_index(command_shelves, Shelf, i), commands);
	g_ptr_array_sort(commands, by_name);
	g_ptr_array_extend_and_steal(all, commands);

	g_autoptr(GHashTable) real_files = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < all->len; i++)
		if (screen(pass, all->pdata[i], real_files))
			admit(pass, all->pdata[i], listed);
}

/* Of several that wait under one name, the last counts; and none does if the name is listed. */
static bool waits_in_vain(const Launch *launch, guint index)
{
	const Decision *skill = launch->skills->pdata[index];
	for (guint i = 0; i < launch->skills->len; i++) {
		const Decision *other = launch->skills->pdata[i];
		if (other->name == skill->name && (other->code == DECISION_LOADS ||
						   (other->code == DECISION_SCOPED && i > index)))
			return true;
	}
	return false;
}

static void add_waiting_skills(Pass *pass)
{
	const Launch *launch = pass->launch;
	for (guint i = 0; i < launch->skills->len; i++) {
		const Decision *waiting = launch->skills->pdata[i];
		if (waiting->code != DECISION_SCOPED || waits_in_vain(launch, i))
			continue;
		Decision *skill = pass_propose(pass, waiting->scope, KIND_SKILL, waiting->file);
		if (!skill)
			return;
		skill->real = waiting->real;
		skill->name = waiting->name;
		skill->document = document_ref(waiting->document);
		skill->base = pass_keep(pass, launch->options->launch_dir);
	}
}

static void add_nested_skills(Pass *pass, const char *folder)
{
	g_autofree char *path = path_join(folder, ".claude/skills");
	guint first = pass->decisions->len;
	g_autoptr(GPtrArray) skills = read_skills(pass, &(Shelf){ path, SCOPE_PROJECT, NULL });
	g_autofree char *qualifier =
		g_utf8_make_valid(path_below(pass->launch->options->launch_dir, folder), -1);
	g_autoptr(GHashTable) real_files = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < skills->len; i++) {
		Decision *skill = skills->pdata[i];
		skill->qualifier = pass_keep(pass, qualifier);
		screen(pass, skill, real_files);
	}
	if (skills->len > 0 && source_git_ignores(pass->source, folder))
		pass_veto(pass, first, DECISION_HIDDEN,
			  (Cause){ .text = "git ignores its folder" });
}

void skills_on_access(Pass *pass, const GPtrArray *folders)
{
	add_waiting_skills(pass);
	for (guint i = 0; i < folders->len && !launch_is_locked_down(pass->launch, "skills"); i++)
		add_nested_skills(pass, folders->pdata[i]);
}
