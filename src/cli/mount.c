/* ctxfs mount. */
#include "cli.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/mount/mount.h"

static bool read_settings(const Arguments *arguments, MountConfig *config, GError **error)
{
	guint64 max_watches = 0;
	if (arguments->list && !word_list_has("all context", arguments->list))
		return error_set(error, "cannot list '%s'; choose all or context", arguments->list);
	if (arguments->max_watches && !g_ascii_string_to_unsigned(arguments->max_watches, 10, 0,
								  G_MAXINT, &max_watches, NULL))
		return error_set(error, "max-watches takes a whole number, not '%s'",
				 arguments->max_watches);
	config->foreground = arguments->foreground;
	config->list_all = g_strcmp0(arguments->list, "all") == 0;
	config->no_events = arguments->no_events;
	config->max_watches = arguments->max_watches ? (int)max_watches : -1;
	return true;
}

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	MountConfig config = { 0 };
	arguments->with_extras = arguments->with_guards = true;
	if (!read_settings(arguments, &config, &error))
		return complain("%s", error->message);
	g_autofree char *repository = folder_from_operand(arguments_operand(arguments, 0), &error);
	g_autoptr(Session) session =
		repository ? session_open(arguments, repository, &error) : NULL;
	if (!session)
		return complain("%s", error->message);

	const char *operand = arguments_operand(arguments, 1);
	g_autofree char *mount_point = operand ? path_resolve(session->current_dir, operand)
					       : path_join(repository, DEFAULT_MOUNT_POINT);
	config.launch = &session->options;
	config.repository = repository;
	config.mount_point = mount_point;
	session_forget(session); /* the daemon reads for itself */
	MountResult result = mount_run(&config, &error);
	if (result == MOUNT_FAILED)
		return complain("%s", error->message);
	if (result == MOUNT_ALREADY)
		complain("already mounted at '%s'", mount_point);
	return EXIT_YES;
}

const Command mount_command = {
	.name = "mount",
	.operands = "[REPO [MOUNTPOINT]]",
	.max_operands = 2,
	.options = "foreground options list max-watches no-events",
	.summary = "mirror this repository as .context files, in REPO/ctxfs",
	.run = run,
};
