#include "output_style.h"

#include "ctxfs/base/path.h"
#include "definitions.h"

#include <string.h>

static const char *const built_in[] = { "Proactive", "Concise", "Explanatory", "Learning" };

static bool has_name(const Decision *style, const char *wanted)
{
	const char *name = yaml_value_string(document_field(style->document, "name"));
	g_autofree char *file_name = g_strconcat(wanted, ".md", NULL);
	return name ? strcmp(name, wanted) == 0 : strcmp(path_name(style->file), file_name) == 0;
}

static bool choose_custom(Collector *collector, const Config *config, const char *wanted)
{
	bool chosen = false;
	g_autoptr(GArray) roots = definition_folders_find(collector, config, "output-styles");
	definition_folders_put_user_last(roots);
	for (guint i = 0; i < roots->len; i++) {
		const DefinitionFolder *root = &g_array_index(roots, DefinitionFolder, i);
		g_autoptr(GPtrArray) styles =
			root->added_dir
				? g_ptr_array_new()
				: definition_folder_read(collector, root, KIND_OUTPUT_STYLE);
		for (guint j = 0; j < styles->len; j++) {
			Decision *style = styles->pdata[j];
			style->name = wanted;
			style->code = !chosen && has_name(style, wanted) ? DECISION_LOADS
									 : DECISION_NO_MATCH;
			chosen |= style->code == DECISION_LOADS;
		}
	}
	return chosen;
}

void output_style_load(Collector *collector, const Config *config)
{
	Setting setting = settings_get(config->settings, "outputStyle", NULL);
	const char *wanted = cJSON_GetStringValue(setting.value);
	if (!wanted || choose_custom(collector, config, wanted))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
		Decision *style = g_ascii_strcasecmp(wanted, built_in[i]) == 0
					  ? collector_propose(collector, setting.file->scope,
							      KIND_OUTPUT_STYLE, setting.file->path)
					  : NULL;
		if (style)
			style->name = built_in[i];
	}
}
