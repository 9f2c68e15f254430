#include "marketplace_policy.h"

#include <string.h>

static bool is_kind(const cJSON *source, const char *kind)
{
	return g_strcmp0(member_string(source, "source"), kind) == 0;
}

static bool have_same(const cJSON *one, const cJSON *other, const char *key)
{
	return g_strcmp0(member_string(one, key), member_string(other, key)) == 0;
}

bool marketplace_sources_agree(const cJSON *one, const cJSON *other)
{
	return have_same(one, other, "source") && have_same(one, other, "repo") &&
	       have_same(one, other, "url") && have_same(one, other, "package");
}

/* A new string with the host that `source` is fetched from, or NULL. */
static char *host_of(const cJSON *source)
{
	if (is_kind(source, "github"))
		return g_strdup("github.com");
	const char *url = member_string(source, "url");
	char *host = NULL;
	if (!url || g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL))
		return host;
	const char *at = strchr(url, '@'); /* as in git@host:path */
	return at ? g_strndup(at + 1, strcspn(at + 1, ":")) : NULL;
}

static bool expression_matches(const char *pattern, const char *text)
{
	return pattern && text && g_regex_match_simple(pattern, text, 0, 0);
}

static bool owner_matches(const cJSON *rule, const cJSON *source)
{
	const char *wanted = member_string(rule, "repo");
	const char *repo = member_string(source, "repo");
	return wanted && repo && g_str_has_suffix(wanted, "/*") &&
	       strncmp(wanted, repo, strlen(wanted) - 1) == 0;
}

/* A rule that blocks takes in every `ref` and `path` unless it names one. */
static bool rule_matches(const cJSON *rule, const cJSON *source, bool blocks)
{
	if (is_kind(rule, "hostPattern")) {
		g_autofree char *host = host_of(source);
		return expression_matches(member_string(rule, "hostPattern"), host);
	}
	if (is_kind(rule, "pathPattern"))
		return (is_kind(source, "directory") || is_kind(source, "file")) &&
		       expression_matches(member_string(rule, "pathPattern"),
					  member_string(source, "path"));
	return owner_matches(rule, source) ||
	       (marketplace_sources_agree(rule, source) &&
		(have_same(rule, source, "ref") || (blocks && !json_get(rule, "ref"))) &&
		(have_same(rule, source, "path") || (blocks && !json_get(rule, "path"))));
}

static const cJSON *managed_list(const Config *config, const char *key)
{
	Setting setting = settings_get(config->settings, key, NULL);
	return cJSON_IsArray(setting.value) && setting.file->scope == SCOPE_MANAGED ? setting.value
										    : NULL;
}

static bool list_matches(const cJSON *rules, const cJSON *source, bool blocks)
{
	const cJSON *rule = NULL;
	cJSON_ArrayForEach (rule, rules)
		if (rule_matches(rule, source, blocks))
			return true;
	return false;
}

const char *marketplace_policy_find_bar(const Config *config, const cJSON *source)
{
	const cJSON *blocked = managed_list(config, "blockedMarketplaces");
	if (list_matches(blocked, source, true))
		return blocked->string;
	const cJSON *allowed = managed_list(config, "strictKnownMarketplaces");
	if (!allowed)
		allowed = managed_list(config, "allowedMarketplaces");
	return allowed && !list_matches(allowed, source, false) ? allowed->string : NULL;
}

const char *marketplace_policy_find_skills_bar(const Config *config)
{
	g_autoptr(cJSON) source = cJSON_CreateObject();
	json_add_text(source, "source", "skills-dir");
	return marketplace_policy_find_bar(config, source);
}
