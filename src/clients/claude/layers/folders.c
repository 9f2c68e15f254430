#include "folders.h"

#include "../names.h"
#include "../settings/settings_files.h"
#include "ctxfs/base/path.h"

#include <string.h>

GPtrArray *folders_to_launch(const Config *config)
{
	return path_chain(config->options->launch_dir);
}

bool folder_has_dot_claude(const Config *config, const char *folder)
{
	const LaunchOptions *options = config->options;
	if (options->project_only || !settings_files_have_source(options, SCOPE_USER) ||
	    strcmp(folder, options->launch_dir) == 0)
		return true;
	g_autofree char *dot_claude = path_join(folder, DOT_CLAUDE);
	return strcmp(folder, options->home) != 0 && strcmp(dot_claude, config->user_dir) != 0;
}

bool folder_is_main_checkout(const Config *config, const char *folder)
{
	const GitLayout *git = &config->git;
	return path_below(git->checkout, git->work_tree) && path_below(git->checkout, folder) &&
	       !path_below(git->work_tree, folder);
}
