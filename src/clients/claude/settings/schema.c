/* The values that make the client ignore a whole settings file. As of client 2.1.358. */
#include "schema.h"

#include "../guards/hooks.h"

#include "ctxfs/base/word_list.h"

#define BOOLEAN (cJSON_True | cJSON_False)

/* What a set of keys takes. `keys` and `choices` are lists of words. */
typedef struct {
	const char *parent; /* NULL for keys at the top */
	const char *keys;   /* NULL for all */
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
	{ NULL, "feedbackSurveyRate skillListingBudgetFraction", cJSON_Number,
	  .expected = "a number" },
	{ NULL,
	  "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements"
	  " httpHookAllowedEnvVars",
	  cJSON_Array, "a list of strings", .item_types = cJSON_String },
	{ NULL, "allowedChannelPlugins", cJSON_Array, .expected = "a list" },
	{ NULL, "disabledMcpjsonServers enabledMcpjsonServers", cJSON_Array | cJSON_String,
	  "a list of strings", .item_types = cJSON_String },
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
	{ "enabledPlugins", NULL, BOOLEAN | cJSON_Array, .expected = "true or false" },
	{ "skillOverrides", NULL, cJSON_String, "on, name-only, user-invocable-only or off",
	  .choices = "on name-only user-invocable-only off" },
	{ "statusLine", "type", cJSON_String, "\"command\"", .choices = "command" },
};

static bool fits(const cJSON *value, const Shape *shape)
{
	if (!(value->type & shape->types))
		return false;
	if (shape->choices)
		return word_list_has(shape->choices, value->valuestring);
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, value)
		if (shape->item_types && !(item->type & shape->item_types))
			return false;
	return true;
}

static Fault find_misfit(const cJSON *settings, const Shape *shape)
{
	const cJSON *object = shape->parent ? json_get(settings, shape->parent) : settings;
	const cJSON *value = NULL;
	cJSON_ArrayForEach (value, object) {
		if (!cJSON_IsObject(object) ||
		    (shape->keys && !word_list_has(shape->keys, value->string)))
			continue;
		if (!fits(value, shape))
			return (Fault){ value, shape->expected };
	}
	return (Fault){ 0 };
}

static Fault find_missing_member(const cJSON *settings)
{
	static const struct {
		const char *key, *members[2], *expected;
	} wholes[] = {
		{ "statusLine", { "type", "command" }, "an object with a type and a command" },
		{ "fileSuggestion", { "type", "command" }, "an object with a type and a command" },
		{ "spinnerVerbs", { "mode", "verbs" }, "an object with a mode and verbs" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(wholes); i++) {
		const cJSON *whole = json_get(settings, wholes[i].key);
		if (whole && !(json_get(whole, wholes[i].members[0]) &&
			       json_get(whole, wholes[i].members[1])))
			return (Fault){ whole, wholes[i].expected };
	}
	return (Fault){ 0 };
}

Fault schema_find_fault(const cJSON *settings)
{
	for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++) {
		Fault fault = find_misfit(settings, shape);
		if (fault.member)
			return fault;
	}
	const cJSON *days = json_get(settings, "cleanupPeriodDays");
	if (days &&
	    !(cJSON_IsNumber(days) && days->valueint > 0 && days->valueint == days->valuedouble))
		return (Fault){ days, "a whole number above zero" };
	const cJSON *event = hooks_find_fatal_fault(json_get(settings, "hooks"));
	if (event)
		return (Fault){ event, "a list of groups, each with a list of valid hooks" };
	return find_missing_member(settings);
}

char *schema_describe_fault(Fault fault)
{
	return g_strdup_printf("\"%s\" must be %s", fault.member->string, fault.expected);
}

GPtrArray *schema_find_unknown_keys(G_GNUC_UNUSED const cJSON *settings)
{
	return g_ptr_array_new();
}
