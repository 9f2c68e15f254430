/* Each row was found by giving the real client a wrong value. Codex ignores unknown keys. */
#include "keys.h"

#include "ctxfs/base/word_list.h"
#include "names.h"

typedef enum {
	TYPE_STRING,
	TYPE_INTEGER,
	TYPE_COUNT,
	TYPE_BOOLEAN,
	TYPE_STRINGS,
	TYPE_TABLE,
	TYPE_CHOICE, /* one of some words; or a table, which ctxfs does not look into */
	TYPE_RETIRED,
} KeyType;

typedef struct {
	KeyType type;
	const char *keys;
	const char *wanted; /* of a choice, its words */
} KeyGroup;

static const KeyGroup groups[] = {
	{ TYPE_STRING,
	  CODEX_PROMPT_KEY
	  " model review_model instructions developer_instructions compact_prompt "
	  "experimental_compact_prompt_file mcp_oauth_callback_url sqlite_home log_dir "
	  "model_reasoning_effort plan_mode_reasoning_effort model_catalog_json service_tier "
	  "chatgpt_base_url openai_base_url default_permissions oss_provider",
	  "a string" },
	{ TYPE_INTEGER, "model_context_window model_auto_compact_token_limit", "a whole number" },
	{ TYPE_COUNT,
	  CODEX_CAP_KEY
	  " tool_output_token_limit background_terminal_max_timeout mcp_oauth_callback_port",
	  "a whole number, 0 or more" },
	{ TYPE_BOOLEAN,
	  "allow_login_shell hide_agent_reasoning show_raw_agent_reasoning disable_paste_burst "
	  "suppress_unstable_features_warning",
	  "true or false" },
	{ TYPE_STRINGS, CODEX_FALLBACKS_KEY " " CODEX_MARKERS_KEY " notify", "a list of strings" },
	{ TYPE_TABLE,
	  CODEX_PROJECTS_KEY
	  " sandbox_workspace_write shell_environment_policy mcp_servers profiles history tui "
	  "tools agents memories skills plugins hooks apps windows notice permissions",
	  "a table" },
	{ TYPE_CHOICE, "approval_policy", "on-request on-failure never" },
	{ TYPE_CHOICE, "approvals_reviewer", "user auto_review guardian_subagent" },
	{ TYPE_CHOICE, "sandbox_mode", "read-only workspace-write danger-full-access" },
	{ TYPE_CHOICE, "forced_login_method", "chatgpt api" },
	{ TYPE_CHOICE, "cli_auth_credentials_store", "file keyring auto ephemeral" },
	{ TYPE_CHOICE, "mcp_oauth_credentials_store", "auto file keyring disabled" },
	{ TYPE_CHOICE, "file_opener", "vscode vscode-insiders windsurf cursor none" },
	{ TYPE_CHOICE, "model_reasoning_summary", "auto concise detailed none" },
	{ TYPE_CHOICE, "model_verbosity", "low medium high" },
	{ TYPE_CHOICE, "personality", "none friendly pragmatic" },
	{ TYPE_CHOICE, "web_search", "disabled cached indexed live" },
	{ TYPE_RETIRED, "profile", NULL },
};

static bool is_one_of(const TomlValue *value, const char *words)
{
	return value->type == TOML_TYPE_STRING && word_list_has(words, value->text);
}

static bool is_list_of_strings(const TomlValue *value)
{
	for (guint i = 0; value->type == TOML_TYPE_LIST && i < value->items->len; i++)
		if (((const TomlValue *)value->items->pdata[i])->type != TOML_TYPE_STRING)
			return false;
	return value->type == TOML_TYPE_LIST;
}

static bool fits(const KeyGroup *group, const TomlValue *value)
{
	switch (group->type) {
	case TYPE_STRING:
		return value->type == TOML_TYPE_STRING;
	case TYPE_INTEGER:
		return value->type == TOML_TYPE_INTEGER;
	case TYPE_COUNT:
		return value->type == TOML_TYPE_INTEGER && value->number >= 0;
	case TYPE_BOOLEAN:
		return value->type == TOML_TYPE_BOOLEAN;
	case TYPE_STRINGS:
		return is_list_of_strings(value);
	case TYPE_TABLE:
		return value->type == TOML_TYPE_TABLE;
	case TYPE_CHOICE:
		return value->type == TOML_TYPE_TABLE || is_one_of(value, group->wanted);
	default:
		return false;
	}
}

char *codex_key_find_fault(const TomlValue *value)
{
	for (const KeyGroup *group = groups; group < groups + G_N_ELEMENTS(groups); group++) {
		if (!word_list_has(group->keys, value->key) || fits(group, value))
			continue;
		if (group->type == TYPE_RETIRED)
			return g_strdup_printf("the key %s is no longer supported", value->key);
		return g_strdup_printf("%s must be %s%s", value->key,
				       group->type == TYPE_CHOICE ? "one of: " : "", group->wanted);
	}
	return NULL;
}

const char *codex_project_find_fault(const TomlValue *entry)
{
	const TomlValue *level = toml_get(entry, CODEX_TRUST_KEY);
	if (entry->type != TOML_TYPE_TABLE)
		return "each entry of " CODEX_PROJECTS_KEY " must be a table";
	if (level && !is_one_of(level, "trusted untrusted"))
		return CODEX_TRUST_KEY " must be \"trusted\" or \"untrusted\"";
	return NULL;
}

bool codex_key_is_personal(const char *key)
{
	return word_list_has("notify profile profiles chatgpt_base_url openai_base_url", key);
}
