#include "schema_rules.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "json_file.h"

#include <string.h>

static bool member_is(const cJSON *object, const char *key, const char *string)
{
	return g_strcmp0(member_string(object, key), string) == 0;
}

/*
 * GUri refuses much that JavaScript repairs, such as a space in the path or a missing slash, so it
 * judges only the host and the port. Only the schemes of the web must have a host.
 */
static bool is_url(const char *text)
{
	g_autofree char *url = g_strstrip(g_strdup(text));
	g_autofree char *scheme = g_uri_parse_scheme(url);
	if (!word_list_has_any_case("http https ws wss ftp", scheme))
		return scheme != NULL;

	char *authority = url + strlen(scheme) + 1;
	authority += strspn(authority, "/\\");
	authority[strcspn(authority, "/\\?#")] = '\0';
	const char *user_end = strrchr(authority, '@');
	const char *address = user_end ? user_end + 1 : authority;
	g_autofree char *plain = g_strconcat("http://", address, NULL);
	g_autofree char *host = NULL;
	return g_uri_split_network(plain, G_URI_FLAGS_NON_DNS, NULL, &host, NULL, NULL) && *host &&
	       !strpbrk(host, " <>^|[]");
}

static bool has_capture(const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	return regex && g_regex_get_capture_count(regex) > 0;
}

static bool decodes_and_extracts(const cJSON *variable)
{
	return member_is(variable, "mode", "mask") && json_get(variable, "decode") &&
	       (json_get(variable, "extract") ||
		(json_get(variable, "onExtractNoMatch") &&
		 !member_is(variable, "onExtractNoMatch", "warn")));
}

/* A tree, since the names in a hostile file could be made to collide in a hash table. */
static bool names_a_variable_twice(const cJSON *pairs)
{
	static const char *const slots[] = { "accessKeyIdVar", "secretAccessKeyVar",
					     "sessionTokenVar" };
	g_autoptr(GTree) seen = paths_tree_new(NULL, NULL);
	const cJSON *pair = NULL;
	cJSON_ArrayForEach (pair, pairs) {
		for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
			char *name = cJSON_GetStringValue(json_get(pair, slots[i]));
			if (name && g_tree_lookup(seen, name))
				return true;
			if (name)
				g_tree_insert(seen, name, name);
		}
	}
	return false;
}

bool schema_rule_holds(SchemaRule rule, const cJSON *value)
{
	switch (rule) {
	case SCHEMA_RULE_NONE:
		break;
	case SCHEMA_RULE_URL:
		return is_url(value->valuestring);
	case SCHEMA_RULE_CAPTURE:
		return has_capture(value->valuestring);
	case SCHEMA_RULE_CLAIMS:
		return !json_get(value, "maskClaims") || json_get(value, "decode");
	case SCHEMA_RULE_DECODING:
		return !decodes_and_extracts(value);
	case SCHEMA_RULE_PAIRS:
		return !names_a_variable_twice(value);
	}
	return true;
}
