/* The values that make the client ignore a whole settings file. As of client 2.1.358. */
#include "pass.h"

#include "ctxfs/words.h"

#define BOOLEAN (cJSON_True | cJSON_False)

/* What a set of keys takes. `keys` and `choices` are lists of words. */
typedef struct {
	const char *parent; /* NULL for keys at the top */
	const char *keys;
	int types;
	const char *expected;
	const char *choices; /* for a string, if not any will do */
	int item_types;      /* for a list, if not any will do */
} Shape;

static const Shape shapes[] = {
	{ NULL,
	  "$schema agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport"
	  " claudeMd language minimumVersion model otelHeadersHelper outputStyle plansDirectory",
	  cJSON_String, .expected = "a string" },
	{ NULL,
	  "agentPushNotifEnabled alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled"
	  " disableAllHooks fastMode includeCoAuthoredBy includeGitInstructions"
	  " prefersReducedMotion respectGitignore showThinkingSummaries showTurnDuration"
	  " spinnerTipsEnabled verbose voiceEnabled",
	  BOOLEAN, .expected = "true or false" },
	{ NULL,
	  "allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly"
	  " disableSkillShellExecution enableAllProjectMcpServers skipWebFetchPreflight",
	  BOOLEAN | cJSON_NULL, .expected = "true or false" },
	{ NULL, "cleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction", cJSON_Number,
	  .expected = "a number" },
	{ NULL,
	  "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements"
	  " httpHookAllowedEnvVars",
	  cJSON_Array, "a list of strings", .item_types = cJSON_String },
	{ NULL, "allowedChannelPlugins", cJSON_Array, .expected = "a list" },
	{ NULL, "disabledMcpjsonServers enabledMcpjsonServers", cJSON_Array | cJSON_String,
	  .expected = "a list" },
	{ NULL,
	  "autoMode enabledPlugins env fileSuggestion modelOverrides permissions pluginConfigs"
	  " sandbox skillOverrides spinnerVerbs statusLine worktree",
	  cJSON_Object, .expected = "an object" },
	{ NULL, "attribution", cJSON_Object | BOOLEAN, .expected = "an object" },
	{ NULL, "autoUpdatesChannel", cJSON_String, "latest, stable or rc",
	  .choices = "latest stable rc" },
	{ NULL, "defaultShell", cJSON_String, "bash or powershell", .choices = "bash powershell" },
	{ "attribution", "commit pr", cJSON_String, .expected = "a string" },
	{ "permissions", "allow ask deny", cJSON_Array, .expected = "a list" },
	{ "permissions", "additionalDirectories", cJSON_Array, "a list of strings",
	  .item_types = cJSON_String },
	{ "permissions", "defaultMode", cJSON_String,
	  "default, acceptEdits, plan, auto, dontAsk or bypassPermissions",
	  .choices = "default manual acceptEdits plan auto dontAsk bypassPermissions" },
	{ "permissions", "disableBypassPermissionsMode", cJSON_String, "\"disable\"",
	  .choices = "disable" },
	{ "sandbox", "enabled", BOOLEAN, .expected = "true or false" },
	{ "statusLine", "type", cJSON_String, "\"command\"", .choices = "command" },
};

static bool fits(const cJSON *value, const Shape *shape)
{
	if (!(value->type & shape->types))
		return false;
	if (shape->choices)
		return words_contain(shape->choices, value->valuestring);
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, value)
		if (shape->item_types && !(item->type & shape->item_types))
			return false;
	return true;
}

const cJSON *schema_find_fault(const cJSON *settings, const char **expected)
{
	for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++) {
		const cJSON *object = shape->parent ? json_get(settings, shape->parent) : settings;
		if (!cJSON_IsObject(object))
			continue;
		const cJSON *value = NULL;
		cJSON_ArrayForEach (value, object) {
			if (words_contain(shape->keys, value->string) && !fits(value, shape)) {
				*expected = shape->expected;
				return value;
			}
		}
	}
	return NULL;
}
