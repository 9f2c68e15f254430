#include "names.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

char *instruction_folder(const char *path)
{
	const char *rules = g_strrstr(path, "/" RULES_FOLDER "/");
	if (rules)
		return g_strndup(path, MAX(rules - path, 1));
	g_autofree char *folder = g_path_get_dirname(path);
	return g_str_has_suffix(folder, "/" DOT_CLAUDE) ? g_path_get_dirname(folder)
							: g_steal_pointer(&folder);
}

bool name_is_personal(const char *path)
{
	const char *name = path_name(path);
	if (strcmp(name, LOCAL_SETTINGS_NAME) != 0)
		return strcmp(name, CLAUDE_LOCAL_MD) == 0;
	return strcmp(path, LOCAL_SETTINGS) == 0 || g_str_has_suffix(path, "/" LOCAL_SETTINGS);
}

bool name_is_claude_md(const char *path)
{
	return word_list_has(CLAUDE_MD " " CLAUDE_LOCAL_MD, path_name(path));
}

bool name_is_layer(const char *path)
{
	return name_is_claude_md(path) || strcmp(path_name(path), AGENTS_MD) == 0 ||
	       strstr(path, "/" RULES_FOLDER "/");
}

bool name_is_skill(const char *path)
{
	return g_ascii_strcasecmp(path_name(path), SKILL_MD) == 0;
}

bool name_is_definition(const char *path)
{
	return strstr(path, "/" SKILLS_FOLDER "/") || strstr(path, "/" DOT_CLAUDE "/commands/") ||
	       strstr(path, "/" DOT_CLAUDE "/agents/");
}

char *name_correct(const char *path)
{
	static const struct {
		const char *wrong, *right;
	} names[] = {
		{ "claude.md claude claude.txt claude.md.txt claude.markdown claude.mdx .claude.md",
		  CLAUDE_MD },
		{ "claude.local.md claude-local.md claude_local.md claude.md.local",
		  CLAUDE_LOCAL_MD },
		{ "agents.md agent.md agents.txt agents.mdx agents.markdown", AGENTS_MD },
	};
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *owner = instruction_folder(path);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (!word_list_has_any_case(names[i].wrong, path_name(path)))
			continue;
		g_autofree char *right = path_join(
			name_is_personal(names[i].right) ? owner : folder, names[i].right);
		return strcmp(right, path) == 0 ? NULL : g_steal_pointer(&right);
	}
	return NULL;
}

char *name_make_plain(const char *name)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	GString *plain = g_string_new(NULL);
	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		if (g_ascii_isalnum(*at) || *at == '_')
			g_string_append_c(plain, *at);
		else /* one for each UTF-16 unit */
			g_string_append(plain, g_utf8_get_char(at) > 0xffff ? "--" : "-");
	}
	return g_string_free(plain, FALSE);
}
