#include "exclusions.h"

#include "ctxfs/base/path.h"

#include <string.h>

static void exclusion_clear(void *data)
{
	Exclusion *exclusion = data;
	exclude_free(exclusion->glob);
	g_clear_pointer(&exclusion->real_glob, exclude_free);
}

/*
 * The client also tries an absolute glob with the links resolved in the folder above its fixed
 * part.
 */
static Exclude *compile_real(Source *source, const char *glob)
{
	if (*glob != '/')
		return NULL;
	size_t length = strcspn(glob, "*?[{");
	while (length > 1 && glob[length - 1] == '/')
		length--;
	g_autofree char *fixed = g_strndup(glob, length);
	g_autofree char *folder = g_path_get_dirname(fixed);
	const SourceFile *found = source_find(source, folder);
	if (found->type != SOURCE_FOLDER || strcmp(found->path, folder) == 0)
		return NULL;
	g_autofree char *real = g_strconcat(found->path, glob + strlen(folder), NULL);
	return exclude_new(real, NULL);
}

GArray *exclusions_load(Collector *collector, const Config *config)
{
	GArray *exclusions = g_array_new(FALSE, FALSE, sizeof(Exclusion));
	g_array_set_clear_func(exclusions, exclusion_clear);

	g_autoptr(GArray) globs = settings_list(config->settings, "claudeMdExcludes", NULL);
	for (guint i = 0; i < globs->len; i++) {
		Setting setting = g_array_index(globs, Setting, i);
		g_autoptr(GError) error = NULL;
		Exclusion exclusion = { setting, exclude_new(setting.value->valuestring, &error),
					NULL };
		if (error) {
			collector_report(
				collector, setting.file->scope, KIND_SETTINGS, setting.file->path,
				DECISION_OVER_LIMIT,
				(Cause){ error->message, .line = setting_cause(setting).line });
			continue;
		}
		exclusion.real_glob = compile_real(collector->source, setting.value->valuestring);
		g_array_append_val(exclusions, exclusion);
	}
	return exclusions;
}

static bool matches_name(const Exclusion *exclusion, const char *name)
{
	return exclude_matches(exclusion->glob, name) ||
	       (exclusion->real_glob && exclude_matches(exclusion->real_glob, name));
}

bool exclusion_matches(const Exclusion *exclusion, const Decision *decision)
{
	return matches_name(exclusion, decision->file) ||
	       (decision->spelled != decision->file && matches_name(exclusion, decision->spelled));
}
