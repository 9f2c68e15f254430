/* Keys in settings files that ctxfs cannot judge. */
#include "checks.h"

#include "../launch.h"
#include "../settings/schema.h"

#define MAX_KEYS_A_FILE 20 /* to name one takes a walk of the file */

static void check_keys(Checker *checker, const SettingsFile *file)
{
	const cJSON *root = file->json->root;
	g_autoptr(GPtrArray) unknown = schema_find_unknown_keys(root);
	for (guint i = 0; i < MIN(unknown->len, MAX_KEYS_A_FILE); i++) {
		g_autofree char *key = schema_key_path(root, unknown->pdata[i]);
		if (g_str_has_prefix(key, "hooks.") && find_miscased_event(key + strlen("hooks.")))
			continue;
		checker_report(
			checker, FINDING_SETTINGS_KEY_UNKNOWN, file->path,
			json_file_line(file->json, unknown->pdata[i]),
			display_printf("ctxfs does not know the key \"%s\", so it cannot tell what "
				       "Claude Code makes of it",
				       key),
			g_strdup("correct or remove it, unless it is for a newer Claude Code"));
	}
}

void check_settings(Checker *checker)
{
	const Settings *settings = claude_state(checker->launch)->config->settings;
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (file->json->root)
			check_keys(checker, file);
	}
}
