#include "watchers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define KERNEL_MINOR_BITS 20

/* Takes lines of "inotify wd:3 ino:9e7e sdev:800013 ...". */
static void add_watches(GArray *serials, const char *fdinfo_path, dev_t device)
{
	g_autofree char *text = NULL;
	if (!g_file_get_contents(fdinfo_path, &text, NULL, NULL))
		return;
	uint64_t wanted = (uint64_t)major(device) << KERNEL_MINOR_BITS | minor(device);
	for (char *at = text; (at = strstr(at, " ino:"));) {
		uint64_t serial = strtoull(at + strlen(" ino:"), &at, 16);
		if (g_str_has_prefix(at, " sdev:") &&
		    strtoull(at + strlen(" sdev:"), &at, 16) == wanted)
			g_array_append_val(serials, serial);
	}
}

static void add_process(GArray *serials, const char *pid, dev_t device)
{
	g_autofree char *folder = g_strdup_printf("/proc/%s/fd", pid);
	g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
	for (const char *fd; descriptors && (fd = g_dir_read_name(descriptors));) {
		g_autofree char *link = g_strconcat(folder, "/", fd, NULL);
		g_autofree char *target = g_file_read_link(link, NULL);
		if (g_strcmp0(target, "anon_inode:inotify") != 0)
			continue;
		g_autofree char *fdinfo = g_strconcat(folder, "info/", fd, NULL);
		add_watches(serials, fdinfo, device);
	}
}

void watchers_find(dev_t device, GArray *serials)
{
	g_array_set_size(serials, 0);
	g_autofree char *self = g_strdup_printf("%d", getpid());
	g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
	for (const char *pid; processes && (pid = g_dir_read_name(processes));)
		if (g_ascii_isdigit(*pid) && strcmp(pid, self) != 0)
			add_process(serials, pid, device);
}
