#include "unseen.h"

#include "ctxfs/base/text.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

static bool is_configuration(const char *path)
{
	const char *name = path_name(path);
	if (*name == '.' && g_str_has_suffix(name, "ignore"))
		return true;
	return word_list_has_any_case("json jsonc json5 yaml yml toml", path_extension(path)) &&
	       (text_holds_any_case(name, "settings") || text_holds_any_case(name, "mcp") ||
		word_list_has("hooks.json " GLOBAL_CONFIG, name));
}

static bool is_in(const char *path, const char *folder)
{
	g_autofree char *infix = g_strconcat("/", folder, "/", NULL);
	return strstr(path, infix) != NULL;
}

DecisionCode claude_classify_unseen(const LaunchOptions *options, const char *path)
{
	g_autofree char *right_name = name_correct(path);
	if (right_name)
		return DECISION_WRONG_NAME;
	if (name_is_definition(path) || strcmp(path_name(path), SKILL_MD) == 0)
		return DECISION_NOT_A_LAYER;
	if (is_in(path, DOT_CLAUDE "/output-styles"))
		return DECISION_NOT_CHOSEN;
	if (is_in(path, DOT_CLAUDE "/agent-memory") ||
	    is_in(path, DOT_CLAUDE "/agent-memory-local"))
		return DECISION_OTHER_AGENT;
	if (is_configuration(path))
		return DECISION_NOT_SETTINGS;
	if (is_in(path, DOT_CLAUDE "/projects") && is_in(path, "memory"))
		return DECISION_OTHER_MEMORY;
	if (!name_is_layer(path))
		return strcmp(path_name(path), MEMORY_MD) == 0 ? DECISION_OTHER_MEMORY
							       : DECISION_NOT_INSTRUCTIONS;
	g_autofree char *folder = instruction_folder(path);
	return path_below(folder, options->launch_dir) ? DECISION_SKIPPED_FOLDER
						       : DECISION_OUT_OF_REACH;
}
