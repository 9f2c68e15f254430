#include "connect.h"

#include "ctxfs/base/error.h"
#include "operations.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FUSE_DEVICE "/dev/fuse"
#define MAX_COMPLAINT_BYTES 1024

bool connect_check_device(GError **error)
{
	int fd = open(FUSE_DEVICE, O_RDWR | O_CLOEXEC);
	if (fd >= 0) {
		close(fd);
		return true;
	}
	return error_set(
		error,
		"cannot open " FUSE_DEVICE ": %s; %s, or use 'ctxfs show', which needs no mount",
		g_strerror(errno),
		errno == EACCES ? "ask for read and write access to it"
				: "run 'modprobe fuse' (in a container, pass --device /dev/fuse)");
}

static struct fuse_session *new_session(Server *server)
{
	struct fuse_lowlevel_ops operations = { 0 };
	operations_add_reads(&operations);
	operations_add_writes(&operations);

	g_autofree char *source = g_strconcat("fsname=", server->state->config->repository, NULL);
	g_autofree char *options = NULL;
	fuse_opt_add_opt(&options, "rw,nosuid,nodev,subtype=ctxfs");
	fuse_opt_add_opt_escaped(&options, source);
	const char *words[] = { "ctxfs", "-o", options, NULL };
	struct fuse_args arguments = FUSE_ARGS_INIT(3, (char **)words);
	struct fuse_session *session =
		fuse_session_new(&arguments, &operations, sizeof(operations), server);
	fuse_opt_free_args(&arguments);
	return session;
}

/* mount(2) fails with EPERM for a missing privilege, and with EACCES when AppArmor refuses. */
static const char *remedy_for(const char *complaint)
{
	if (strstr(complaint, "mount failed: Permission denied"))
		return "AppArmor may forbid it: in Docker, pass --security-opt "
		       "apparmor=unconfined; "
		       "from Ubuntu 25.04, name a mount point outside the repository and below "
		       "your "
		       "home, /mnt or /tmp, or allow this one in /etc/apparmor.d/local/fusermount3";
	return "install fuse3 and check that you may use it (in Docker, pass --cap-add SYS_ADMIN "
	       "--security-opt apparmor=unconfined)";
}

/* libfuse and fusermount3 print their complaints; the first line of them becomes the error. */
static bool mount_quietly(struct fuse_session *session, const char *folder, GError **error)
{
	int complaints = memfd_create("complaints", MFD_CLOEXEC);
	int real_stderr = dup(STDERR_FILENO);
	dup2(complaints, STDERR_FILENO);
	bool mounted = fuse_session_mount(session, folder) == 0;
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);

	char text[MAX_COMPLAINT_BYTES] = "";
	if (pread(complaints, text, sizeof(text) - 1, 0) < 0)
		*text = '\0';
	close(complaints);
	return mounted || error_set(error, "cannot mount at '%s' (%.*s); %s; or use 'ctxfs show'",
				    folder, (int)strcspn(text, "\n"), text, remedy_for(text));
}

struct fuse_session *connect_mount(Server *server, GError **error)
{
	struct fuse_session *session = new_session(server);
	if (!session)
		error_set(error, "cannot start a FUSE session");
	else if (!mount_quietly(session, server->state->folder, error))
		g_clear_pointer(&session, fuse_session_destroy);
	return session;
}
