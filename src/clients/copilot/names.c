#include "names.h"

#include "ctxfs/base/path.h"

#include <string.h>

const PlainFile plain_files[PLAIN_COUNT] = {
	[PLAIN_INSTRUCTIONS] = { DOT_GITHUB, INSTRUCTIONS_MD, KIND_INSTRUCTIONS, true },
	[PLAIN_AGENTS] = { "", AGENTS_MD, KIND_AGENTS_MD, true },
	[PLAIN_CLAUDE] = { "", CLAUDE_MD, KIND_CLAUDE_MD, true },
	[PLAIN_DOT_CLAUDE] = { DOT_CLAUDE, CLAUDE_MD, KIND_CLAUDE_MD, true },
	[PLAIN_GEMINI] = { "", "GEMINI.md", KIND_INSTRUCTIONS, false },
};

bool copilot_name_ends_with(const char *path, const char *suffix)
{
	size_t length = strlen(path);
	return length >= strlen(suffix) &&
	       g_ascii_strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

const PlainFile *copilot_plain_file_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	for (Plain plain = PLAIN_COUNT; plain-- > 0;) { /* so that a subfolder comes first */
		const PlainFile *file = &plain_files[plain];
		if (g_ascii_strcasecmp(path_name(path), file->name) == 0 &&
		    (!*file->subfolder || strcmp(path_name(folder), file->subfolder) == 0))
			return file;
	}
	return NULL;
}

static const char *find_rules_folder(const char *rules, const char *path)
{
	g_autofree char *infix = g_strconcat("/", rules, "/", NULL);
	return g_strrstr(path, infix);
}

bool copilot_is_among(const char *rules, const char *path)
{
	return find_rules_folder(rules, path) != NULL;
}

char *copilot_folder_of(const char *path)
{
	const PlainFile *plain = copilot_plain_file_of(path);
	const char *rules = find_rules_folder(GITHUB_RULES, path);
	if (!rules)
		rules = find_rules_folder(CLAUDE_RULES, path);
	if (rules)
		return g_strndup(path, MAX(rules - path, 1));
	g_autofree char *folder = g_path_get_dirname(path);
	return plain && *plain->subfolder ? g_path_get_dirname(folder) : g_steal_pointer(&folder);
}

bool copilot_is_own_file(const char *path)
{
	for (const char *at = path; (at = strstr(at, DOT_GITHUB "/")); at++)
		if ((at == path || at[-1] == '/') &&
		    (g_str_has_prefix(at, GITHUB_RULES "/") || strcmp(at, GITHUB_RULES) == 0 ||
		     g_ascii_strcasecmp(at, DOT_GITHUB "/" INSTRUCTIONS_MD) == 0))
			return true;
	return false;
}
