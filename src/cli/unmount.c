/* ctxfs unmount. */
#include "cli.h"

#include "ctxfs/base/path.h"
#include "ctxfs/mount/mount.h"

static ExitStatus unmount(const char *mount_point)
{
	g_autoptr(GError) error = NULL;
	return mount_remove(mount_point, &error) ? EXIT_YES : complain("%s", error->message);
}

static ExitStatus run(Arguments *arguments)
{
	const char *operand = arguments_operand(arguments, 0);
	if (operand) {
		g_autofree char *named = path_resolve(NULL, operand);
		return unmount(named);
	}
	g_autoptr(GError) error = NULL;
	g_autofree char *repository = folder_from_operand(arguments->from, &error);
	if (!repository)
		return complain("%s", error->message);
	g_autofree char *usual = path_join(repository, DEFAULT_MOUNT_POINT);
	return unmount(usual);
}

const Command unmount_command = {
	.name = "unmount",
	.operands = "[MOUNTPOINT]",
	.max_operands = 1,
	.options = "",
	.summary = "end a mount, and remove its link",
	.run = run,
};
