/* The folders from the top of the file system down to the launch folder. */
#include "../pass.h"

#include "ctxfs/base/path.h"

#include <string.h>

GPtrArray *folders_to_launch(const Launch *launch)
{
	return path_chain(launch->options->launch_dir);
}

bool folder_has_dot_claude(const Launch *launch, const char *folder)
{
	const LaunchOptions *options = launch->options;
	if (options->project_only || strcmp(folder, options->launch_dir) == 0)
		return true;
	g_autofree char *dot_claude = path_join(folder, ".claude");
	return strcmp(folder, options->home) != 0 && strcmp(dot_claude, launch->user_dir) != 0;
}

bool folder_is_main_checkout(const Launch *launch, const char *folder)
{
	const GitLayout *git = &launch->git;
	return path_below(git->checkout, git->work_tree) && path_below(git->checkout, folder) &&
	       !path_below(git->work_tree, folder);
}
