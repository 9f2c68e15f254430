#include "output_style.h"

#include "ctxfs/base/path.h"
#include "definitions.h"
#include "plugin_files.h"

#include <string.h>

static const OutputStyle built_in[] = {
	{ "Proactive", .built_in_text = { 431, 283 } },
	{ "Concise", .built_in_text = { 448, 334 } },
	{ "Explanatory", .built_in_text = { 284, 208 } },
	{ "Learning", .built_in_text = { 1529, 1078 } },
};

static const char *name_of(Collector *collector, const Decision *style)
{
	const char *name = yaml_value_string(document_field(style->document, "name"));
	const char *file_name = path_name(style->file);
	g_autofree char *stem = g_strndup(file_name, strlen(file_name) - strlen(".md"));
	return collector_keep(collector, name ? name : stem);
}

/* A new list with the decisions of the styles in files, the strongest of each name alone. */
static GPtrArray *read_styles(Collector *collector, const Config *config)
{
	GPtrArray *styles = g_ptr_array_new();
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) roots =
		definition_folders_find(collector, config, FEATURE_STYLES, "output-styles");
	definition_folders_put_user_last(roots);
	for (guint i = 0; i < roots->len; i++) {
		const DefinitionFolder *root = &g_array_index(roots, DefinitionFolder, i);
		g_autoptr(GPtrArray) files =
			root->added_dir
				? NULL
				: definition_folder_read(collector, root, KIND_OUTPUT_STYLE);
		for (guint j = 0; files && j < files->len; j++) {
			Decision *style = files->pdata[j];
			style->code = DECISION_BYSTANDER;
			style->name = name_of(collector, style);
			if (g_hash_table_add(names, (char *)style->name))
				g_ptr_array_add(styles, style);
		}
	}
	return styles;
}

static bool equal_but_for_case(const char *one, const char *other)
{
	g_autofree char *first = g_utf8_strdown(one, -1);
	g_autofree char *second = g_utf8_strdown(other, -1);
	return strcmp(first, second) == 0;
}

static OutputStyle choose(Decision *style)
{
	style->code = DECISION_LOADS;
	return (OutputStyle){ style->name, .definition = style };
}

/* Sets all of the plugins' `styles` aside, and returns the first that is forced; or NULL. */
static Decision *find_forced(const GPtrArray *styles)
{
	Decision *forced = NULL;
	for (guint i = styles->len; i-- > 0;) {
		Decision *style = styles->pdata[i];
		style->code = DECISION_BYSTANDER;
		if (definition_is_true(style->document, "force-for-plugin"))
			forced = style;
	}
	return forced;
}

OutputStyle output_style_load(Collector *collector, const Config *config, const Plugins *plugins)
{
	g_autoptr(GPtrArray) of_plugins =
		plugin_files_read(collector, config, plugins, PART_STYLES);
	Decision *forced = find_forced(of_plugins);
	const char *wanted =
		cJSON_GetStringValue(settings_get(config->settings, "outputStyle", NULL).value);
	if (forced) {
		OutputStyle style = choose(forced);
		style.lacks_reminder = !wanted || strcmp(wanted, "default") == 0;
		return style;
	}
	if (!wanted || config_find_mode(config, MODE_BARE).text)
		return (OutputStyle){ 0 };
	g_autoptr(GPtrArray) styles = read_styles(collector, config);
	g_ptr_array_extend(styles, of_plugins, NULL, NULL);
	for (guint i = 0; i < styles->len; i++)
		if (strcmp(((Decision *)styles->pdata[i])->name, wanted) == 0)
			return choose(styles->pdata[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
		if (g_ascii_strcasecmp(wanted, built_in[i].name) == 0)
			return built_in[i];

	/* A project's style needs its exact name. */
	for (guint i = 0; i < styles->len; i++) {
		Decision *style = styles->pdata[i];
		if ((style->scope == SCOPE_USER || style->scope == SCOPE_MANAGED) &&
		    g_utf8_validate(style->name, -1, NULL) &&
		    equal_but_for_case(style->name, wanted))
			return choose(style);
	}
	return (OutputStyle){ 0 };
}
