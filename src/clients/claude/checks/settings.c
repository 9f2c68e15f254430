/* Keys in settings files that the client does not read, or that ctxfs cannot judge. */
#include "checks.h"

#include "../guards/seeming.h"
#include "../launch.h"
#include "../names.h"
#include "../settings/schema.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/privacy.h"
#include "spelling.h"

#include <string.h>

#define MAX_KEYS_A_FILE 20 /* finding the path of a key walks the whole file */
#define MARKETPLACES "extraKnownMarketplaces"

/* The keys that keep the agent from something. */
#define GUARD_KEYS                                                                                 \
	"permissions.deny permissions.ask hooks.PreToolUse sandbox.enabled "                       \
	"sandbox.filesystem.denyRead sandbox.filesystem.denyWrite sandbox.network.deniedDomains"

/* Keys that people expect, each with the key that does the job. */
static const struct {
	const char *written; /* at any depth, in lower case */
	const char *meant;
} synonyms[] = {
	{ "allowedtools allowed_tools allowed-tools allowedcommands", "permissions.allow" },
	{ "disallowedtools disallowed_tools disallowed-tools deniedtools blockedtools "
	  "deniedcommands blockedcommands",
	  "permissions.deny" },
	{ "environment environmentvariables envvars", "env" },
	{ "permissionmode", "permissions.defaultMode" },
};

/* Keys that count only in some files. */
static const char managed_keys[] =
	"allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly"
	" allowedChannelPlugins blockedMarketplaces claudeMd disableSideloadFlags"
	" strictKnownMarketplaces strictPluginOnlyCustomization";
static const char personal_keys[] = "autoMode pluginConfigs processWrapper sshConfigs";

/* A new string with the whole name of the key that `key`, in the object `parent`, was meant as. */
static char *find_meant_key(const char *parent, const char *key)
{
	g_autofree char *siblings = schema_names_in(parent);
	g_autofree char *sibling = spelling_find_meant(siblings, key);
	if (sibling)
		return g_strconcat(parent, *parent ? "." : "", sibling, NULL);
	if (*parent && strcmp(parent, "permissions") != 0)
		return NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
		if (word_list_has_any_case(synonyms[i].written, key))
			return g_strdup(synonyms[i].meant);
	static const char *const places[] = { "", "permissions", "hooks" };
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		g_autofree char *names = schema_names_in(places[i]);
		if (word_list_has(names, key))
			return g_strconcat(places[i], *places[i] ? "." : "", key, NULL);
	}
	return NULL;
}

/* Whether `value`, had it been under the key `meant`, would have kept the agent from something. */
static bool would_guard(const char *meant, const cJSON *value)
{
	if (strcmp(meant, "permissions") == 0)
		return cJSON_GetArraySize(json_get(value, "deny")) > 0;
	return word_list_has(GUARD_KEYS, meant) && (value->child || cJSON_IsTrue(value));
}

static void check_unknown_key(Checker *checker, const SettingsFile *file, const cJSON *member)
{
	const char *key = member->string;
	g_autofree char *path = schema_key_path(file->json->root, member);
	g_autofree char *parent =
		g_strndup(path, MAX(strlen(path) - strlen(key), strlen(".")) - strlen("."));
	if (strcmp(parent, "hooks") == 0 && hook_event_is_miswritten(key))
		return;
	const cJSON *marketplace = g_str_has_prefix(parent, MARKETPLACES ".")
					   ? json_get(json_get(file->json->root, MARKETPLACES),
						      strchr(parent, '.') + 1)
					   : NULL;
	if (marketplace && !cJSON_IsObject(json_get(marketplace, "source")))
		return; /* check_marketplace() reports the whole entry */
	if (ignore_key_is_known(key) && cJSON_IsArray(member) &&
	    (!*parent || strcmp(parent, "permissions") == 0))
		return; /* it has a decision of its own, unless deny rules do its job */

	TextRange range = json_key_range_of(file->json->document, member);
	g_autofree char *meant = find_meant_key(parent, key);
	if (!*parent && word_list_has_any_case("mcpservers mcp_servers mcp", key))
		checker_report_at(
			checker, FINDING_KEY_IGNORED, file->path, range,
			g_strdup("MCP servers are not read from a settings file"),
			g_strdup(file->scope == SCOPE_PROJECT
					 ? "move them to \"mcpServers\" in " MCP_CONFIG
					 : "move them to \"mcpServers\" in ~/" GLOBAL_CONFIG
					   ", as 'claude mcp add --scope user' does"));
	else if (meant)
		checker_report_at(checker,
				  would_guard(meant, member) ? FINDING_GUARD_IGNORED
							     : FINDING_KEY_IGNORED,
				  file->path, range,
				  display_printf("Claude Code does not read the key \"%s\"", path),
				  display_printf("put its value under \"%s\"", meant));
	else
		checker_report_at(
			checker, FINDING_SETTINGS_KEY_UNKNOWN, file->path, range,
			display_printf("ctxfs does not know the key \"%s\", so it cannot tell what "
				       "Claude Code makes of it",
				       path),
			g_strdup("correct or remove it, unless it is for a newer Claude Code"));
}

static void check_scope_of_key(Checker *checker, const SettingsFile *file, const cJSON *member)
{
	const char *place = NULL;
	if (file->scope != SCOPE_MANAGED && word_list_has(managed_keys, member->string))
		place = "the managed settings";
	else if (settings_file_is_projects(file) && word_list_has(personal_keys, member->string))
		place = "the user's or the managed settings";
	if (place && !cJSON_IsFalse(member) && !cJSON_IsNull(member))
		checker_report_at(
			checker, FINDING_KEY_IGNORED, file->path,
			json_key_range_of(file->json->document, member),
			g_strdup_printf("\"%s\" counts only in %s", member->string, place),
			g_strdup("move it there, or remove it"));
}

/* The client drops such an entry, and reads the rest of the file. */
static void check_marketplace(Checker *checker, const SettingsFile *file, const cJSON *entry)
{
	/* Under this key, a source that is not valid is a fault that the schema reports. */
	g_autoptr(cJSON) probe = cJSON_CreateObject();
	const cJSON *source = json_get(entry, "source");
	if (cJSON_IsObject(source)) {
		cJSON_AddItemToArray(cJSON_AddArrayToObject(probe, "strictKnownMarketplaces"),
				     cJSON_Duplicate(source, true));
		if (!schema_find_fault(probe).member)
			return;
	}
	checker_report_at(
		checker, FINDING_PLUGIN_IDLE, file->path,
		json_key_range_of(file->json->document, entry),
		display_printf("the marketplace %s gives nothing: it is malformed, as its "
			       "\"source\" is %s",
			       entry->string, cJSON_IsObject(source) ? "not valid" : "no object"),
		g_strdup("write it as {\"source\": {\"source\": \"github\", \"repo\": "
			 "\"OWNER/NAME\"}}, or the like for another kind of source"));
}

static void check_keys(Checker *checker, const SettingsFile *file)
{
	const cJSON *root = file->json->root;
	const cJSON *marketplaces = json_get(root, MARKETPLACES);
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, root)
		check_scope_of_key(checker, file, member);
	cJSON_ArrayForEach (member, marketplaces)
		if (member->string)
			check_marketplace(checker, file, member);

	g_autoptr(GPtrArray) unknown = schema_find_unknown_keys(root);
	for (guint i = 0; i < MIN(unknown->len, MAX_KEYS_A_FILE); i++)
		check_unknown_key(checker, file, unknown->pdata[i]);
}

/* A style that is absent may be someone's own, so only a near miss counts. */
static void check_output_style(Checker *checker)
{
	Setting choice =
		settings_get(claude_state(checker->launch)->config->settings, "outputStyle", NULL);
	const char *wanted = cJSON_GetStringValue(choice.value);
	const GPtrArray *decisions = checker->launch->decisions;
	const Decision *meant = NULL;
	for (guint i = 0; wanted && i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->kind != KIND_OUTPUT_STYLE || !decision->name)
			continue;
		if (decision->code == DECISION_LOADS || strcmp(decision->name, wanted) == 0)
			return;
		if (spelling_is_near(wanted, decision->name) && !decision->plugin &&
		    !privacy_withholds_patterns(checker->options, decision))
			meant = decision;
	}
	if (meant)
		checker_report_at(checker, FINDING_KEY_IGNORED, choice.file->path,
				  setting_range(choice),
				  g_strdup("no output style has exactly this name"),
				  display_printf("write \"%s\"", meant->name));
}

void check_settings(Checker *checker)
{
	check_output_style(checker);
	const Settings *settings = claude_state(checker->launch)->config->settings;
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (file->json->root)
			check_keys(checker, file);
	}
}
