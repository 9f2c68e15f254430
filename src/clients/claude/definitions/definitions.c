#include "definitions.h"

#include "../layers/folders.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

static bool add_root(Collector *collector, GArray *roots, DefinitionFolder root, const char *folder,
		     const char *below)
{
	g_autofree char *path = path_join(folder, below);
	if (source_find(collector->source, path)->type != SOURCE_FOLDER)
		return false;
	root.path = collector_keep(collector, path);
	for (guint i = 0; i < roots->len; i++)
		if (g_array_index(roots, DefinitionFolder, i).path == root.path)
			return true;
	g_array_append_val(roots, root);
	return true;
}

static void add_project_roots(Collector *collector, const Config *config, GArray *roots,
			      const char *below)
{
	const GitLayout *git = &config->git;
	const DefinitionFolder project = { .scope = SCOPE_PROJECT };
	bool is_bounded = git->git_dir || config->options->project_only;
	bool root_has_one = false;
	g_autoptr(GPtrArray) folders = folders_to_launch(config);
	for (guint i = folders->len; i-- > 0;) {
		const char *folder = folders->pdata[i];
		bool is_home = !config->options->project_only &&
			       strcmp(folder, config->options->home) == 0;
		if (is_home || (is_bounded && !path_below(git->work_tree, folder)))
			break;
		root_has_one = add_root(collector, roots, project, folder, below);
	}
	if (!root_has_one && strcmp(git->checkout, git->work_tree) != 0)
		add_root(collector, roots, project, git->checkout, below);
}

GArray *definition_folders_find(Collector *collector, const Config *config, Feature feature,
				const char *kind)
{
	const LaunchOptions *options = config->options;
	GArray *roots = g_array_new(FALSE, FALSE, sizeof(DefinitionFolder));
	g_autofree char *below = path_join(DOT_CLAUDE, kind);
	if (!options->project_only && config_loads(config, feature, SCOPE_MANAGED))
		add_root(collector, roots, (DefinitionFolder){ .scope = SCOPE_MANAGED },
			 options->managed_dir, below);
	if (!options->project_only && config_loads(config, feature, SCOPE_USER))
		add_root(collector, roots, (DefinitionFolder){ .scope = SCOPE_USER },
			 config->user_dir, kind);
	if (!config_loads(config, feature, SCOPE_PROJECT))
		return roots;

	add_project_roots(collector, config, roots, below);
	for (guint i = 0; i < options->add_dirs->len; i++) {
		const char *added = options->add_dirs->pdata[i];
		add_root(collector, roots, (DefinitionFolder){ NULL, SCOPE_PROJECT, added }, added,
			 below);
	}
	return roots;
}

static int user_last(const void *a, const void *b)
{
	return (((const DefinitionFolder *)a)->scope == SCOPE_USER) -
	       (((const DefinitionFolder *)b)->scope == SCOPE_USER);
}

void definition_folders_put_user_last(GArray *roots)
{
	g_array_sort(roots, user_last);
}

typedef struct {
	const DefinitionFolder *root;
	Kind kind;
	GPtrArray *found;
} Reading;

static bool read_entry(Collector *collector, const char *path, const SourceFile *found, void *data)
{
	Reading *reading = data;
	if (found->type == SOURCE_FOLDER)
		return strcmp(path_name(path), "node_modules") != 0;
	Decision *decision =
		g_str_has_suffix(path, ".md")
			? collector_propose(collector, reading->root->scope, reading->kind, path)
			: NULL;
	if (decision && collector_read(collector, decision, found))
		g_ptr_array_add(reading->found, decision);
	return false;
}

static int by_file(const void *a, const void *b)
{
	return strcmp((*(Decision *const *)a)->file, (*(Decision *const *)b)->file);
}

GPtrArray *definition_folder_read(Collector *collector, const DefinitionFolder *root, Kind kind)
{
	Reading reading = { root, kind, g_ptr_array_new() };
	folder_walk(collector, root->path, read_entry, &reading);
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

const char *definition_string(const Document *document, const char *key)
{
	const char *text = yaml_value_string(document_field(document, key));
	return text && *text ? text : NULL;
}

bool definition_is_true(const Document *document, const char *key)
{
	const YamlValue *value = document_field(document, key);
	return value && g_strcmp0(value->text, "true") == 0;
}

const char *definition_shown_name(const LaunchOptions *options, const Decision *definition,
				  const char *name)
{
	return privacy_withholds_text(options, definition)
		       ? display_relative(options, definition->file)
		       : name;
}

Content *definition_text(const Decision *definition)
{
	return definition->content ? definition->content : definition->document->trimmed;
}

void definition_fill_in(GString *text, const char *variable, const char *path)
{
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	g_string_replace(text, variable, valid, 0);
}

const char *definition_without_plugin(const Decision *definition, const char *name)
{
	const char *plugin = definition->plugin;
	bool has_it = plugin && g_str_has_prefix(name, plugin) && name[strlen(plugin)] == ':';
	return has_it ? name + strlen(plugin) + 1 : name;
}

bool definition_name_ends_in(const char *name, const char *wanted)
{
	return strlen(name) > strlen(wanted) && g_str_has_suffix(name, wanted) &&
	       name[strlen(name) - strlen(wanted) - 1] == ':';
}
