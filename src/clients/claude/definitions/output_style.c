/* The output style that a launch has, where that is not the default. */
#include "definitions.h"

#include "ctxfs/base/path.h"

#include <string.h>

/* As of client 2.1.358. */
static const char *const built_in[] = { "Proactive", "Concise", "Explanatory", "Learning" };

static bool has_name(const Decision *style, const char *wanted)
{
	const char *name = yaml_value_string(document_field(style->document, "name"));
	g_autofree char *file_name = g_strconcat(wanted, ".md", NULL);
	return name ? strcmp(name, wanted) == 0 : strcmp(path_name(style->file), file_name) == 0;
}

static bool choose_custom(Pass *pass, const char *wanted)
{
	bool chosen = false;
	g_autoptr(GArray) shelves = shelves_find(pass, "output-styles");
	shelves_put_user_last(shelves);
	for (guint i = 0; i < shelves->len; i++) {
		const Shelf *shelf = &g_array_index(shelves, Shelf, i);
		g_autoptr(GPtrArray) styles = shelf->added_dir
						      ? g_ptr_array_new()
						      : shelf_read(pass, shelf, KIND_OUTPUT_STYLE);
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

void output_style_load(Pass *pass)
{
	Setting setting = settings_get(pass->launch->settings, "outputStyle", NULL);
	const char *wanted = cJSON_GetStringValue(setting.value);
	if (!wanted || choose_custom(pass, wanted))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
		Decision *style = g_ascii_strcasecmp(wanted, built_in[i]) == 0
					  ? pass_propose(pass, setting.file->scope,
							 KIND_OUTPUT_STYLE, setting.file->path)
					  : NULL;
		if (style)
			style->name = built_in[i];
	}
}
