/* ctxfs unmount. */
#include "cli.h"

#include "ctxfs/mount.h"
#include "ctxfs/path.h"

static char *find_mount_point(const Arguments *arguments, GError **error)
{
	const char *operand = arguments_operand(arguments, 0);
	if (operand)
		return path_resolve(NULL, operand);
	g_autofree char *repository = folder_from_operand(arguments->from, error);
	return repository ? path_join(repository, DEFAULT_MOUNT_POINT) : NULL;
}

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *mount_point = find_mount_point(arguments, &error);
	if (!mount_point || !mount_remove(mount_point, &error))
		return complain("%s", error->message);
	return EXIT_YES;
}

const Command unmount_command = {
	.name = "unmount",
	.operands = "[MOUNTPOINT]",
	.max_operands = 1,
	.options = "",
	.summary = "end a mount, and remove its link",
	.run = run,
};
