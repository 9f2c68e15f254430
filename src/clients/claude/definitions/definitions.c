#include "definitions.h"

#include "ctxfs/base/path.h"

#include <string.h>

static bool add_shelf(Pass *pass, GArray *shelves, Shelf shelf, const char *folder,
		      const char *below)
{
	g_autofree char *path = path_join(folder, below);
	if (source_find(pass->source, path)->type != SOURCE_FOLDER)
		return false;
	shelf.path = pass_keep(pass, path);
	for (guint i = 0; i < shelves->len; i++)
		if (g_array_index(shelves, Shelf, i).path == shelf.path)
			return true;
	g_array_append_val(shelves, shelf);
	return true;
}

static void add_project_shelves(Pass *pass, GArray *shelves, const char *below)
{
	const Launch *launch = pass->launch;
	const GitLayout *git = &launch->git;
	const Shelf project = { .scope = SCOPE_PROJECT };
	bool is_bounded = git->git_dir || launch->options->project_only;
	bool root_has_one = false;
	g_autoptr(GPtrArray) folders = folders_to_launch(launch);
	for (guint i = folders->len; i-- > 0;) {
		const char *folder = folders->pdata[i];
		bool is_home = !launch->options->project_only &&
			       strcmp(folder, launch->options->home) == 0;
		if (is_home || (is_bounded && !path_below(git->work_tree, folder)))
			break;
		root_has_one = add_shelf(pass, shelves, project, folder, below);
	}
	if (!root_has_one && strcmp(git->checkout, git->work_tree) != 0)
		add_shelf(pass, shelves, project, git->checkout, below);
}

GArray *shelves_find(Pass *pass, const char *kind)
{
	const Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	GArray *shelves = g_array_new(FALSE, FALSE, sizeof(Shelf));
	g_autofree char *below = path_join(".claude", kind);
	if (!options->project_only)
		add_shelf(pass, shelves, (Shelf){ .scope = SCOPE_MANAGED }, options->managed_dir,
			  below);
	if (launch_is_locked_down(launch, strcmp(kind, "commands") == 0 ? "skills" : kind))
		return shelves;

	if (!options->project_only)
		add_shelf(pass, shelves, (Shelf){ .scope = SCOPE_USER }, launch->user_dir, kind);
	add_project_shelves(pass, shelves, below);
	for (guint i = 0; i < options->add_dirs->len; i++) {
		const char *added = options->add_dirs->pdata[i];
		add_shelf(pass, shelves, (Shelf){ NULL, SCOPE_PROJECT, added }, added, below);
	}
	return shelves;
}

static int user_last(const void *a, const void *b)
{
	return (((const Shelf *)a)->scope == SCOPE_USER) -
	       (((const Shelf *)b)->scope == SCOPE_USER);
}

void shelves_put_user_last(GArray *shelves)
{
	g_array_sort(shelves, user_last);
}

typedef struct {
	const Shelf *shelf;
	Kind kind;
	GPtrArray *found;
} Reading;

static bool read_entry(Pass *pass, const char *path, const SourceFile *found, void *data)
{
	Reading *reading = data;
	if (found->type == SOURCE_FOLDER)
		return strcmp(path_name(path), "node_modules") != 0;
	Decision *decision =
		g_str_has_suffix(path, ".md")
			? pass_propose(pass, reading->shelf->scope, reading->kind, path)
			: NULL;
	if (decision && pass_read(pass, decision, found))
		g_ptr_array_add(reading->found, decision);
	return false;
}

static int by_file(const void *a, const void *b)
{
	return strcmp((*(Decision *const *)a)->file, (*(Decision *const *)b)->file);
}

GPtrArray *shelf_read(Pass *pass, const Shelf *shelf, Kind kind)
{
	Reading reading = { shelf, kind, g_ptr_array_new() };
	tree_visit(pass, shelf->path, read_entry, &reading);
	g_ptr_array_sort(reading.found, by_file);
	return reading.found;
}

static void split_names(GPtrArray *names, const char *text)
{
	bool in_parentheses = false;
	for (const char *at = text;; at++) {
		in_parentheses = *at == '(' || (in_parentheses && *at != ')');
		if (*at && (in_parentheses || !strchr(", ", *at)))
			continue;
		if (at > text)
			g_ptr_array_add(names, g_strndup(text, at - text));
		if (!*at)
			return;
		text = at + 1;
	}
}

GPtrArray *definition_list(const Document *document, const char *key)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	const YamlValue *value = document_field(document, key);
	if (yaml_value_string(value))
		split_names(names, value->text);
	for (guint i = 0; value && value->type == YAML_VALUE_LIST && i < value->items->len; i++)
		if (yaml_value_string(value->items->pdata[i]))
			split_names(names, yaml_value_string(value->items->pdata[i]));
	return names;
}
