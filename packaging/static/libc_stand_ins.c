/*
 * Stand-ins for the parts of glibc that load shared libraries while the program runs. In a static
 * executable they would load those of the user's machine, and crash if its glibc is another
 * version.
 *
 * The script `relink` gives the linker --wrap=NAME, which sends each call of NAME to __wrap_NAME.
 */
#include <errno.h>
#include <glib.h>
#include <pwd.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Only the linker uses these names, so no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/*
 * Lines in the form of /etc/passwd, which include that of the user `key` if there is one. The
 * machine's own getent knows the users of LDAP and the like too. The caller frees the result.
 */
static char *read_users(const char *key)
{
	const char *command[] = { "/usr/bin/getent", "passwd", "--", key, NULL };
	char *lines = NULL;
	if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
			  &lines, NULL, NULL, NULL))
		g_file_get_contents("/etc/passwd", &lines, NULL, NULL);
	return lines;
}

/* Works like getpwnam_r(), or like getpwuid_r() if `name` is NULL. */
static int find_user(const char *name, uid_t uid, struct passwd *user, char *buffer, size_t size,
		     struct passwd **found)
{
	*found = NULL;
	g_autofree char *key = name ? g_strdup(name) : g_strdup_printf("%u", uid);
	g_autofree char *lines = read_users(key);
	FILE *stream = lines ? fmemopen(lines, strlen(lines), "r") : NULL;
	if (!stream)
		return 0;

	int failure = 0;
	do
		failure = fgetpwent_r(stream, user, buffer, size, found);
	while (!failure && (name ? strcmp(user->pw_name, name) != 0 : user->pw_uid != uid));
	fclose(stream);
	return failure == ENOENT ? 0 : failure;
}

/* GLib looks the user up only when HOME is not set. */
int __wrap_getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size,
		      struct passwd **found)
{
	return find_user(name, 0, user, buffer, size, found);
}

int __wrap_getpwuid_r(uid_t uid, struct passwd *user, char *buffer, size_t size,
		      struct passwd **found)
{
	return find_user(NULL, uid, user, buffer, size, found);
}

/* GLib calls this only after getpwuid_r() has found nobody. */
struct passwd *__wrap_getpwuid(G_GNUC_UNUSED uid_t uid)
{
	return NULL;
}

/* Only libfuse's high-level interface loads modules, and ctxfs does not use it. */
void *__wrap_dlopen(G_GNUC_UNUSED const char *file, G_GNUC_UNUSED int flags)
{
	return NULL;
}

/*
 * GLib converts the texts of errno and of dates from the character set that the variable CHARSET
 * names. ctxfs sets no locale, so they are ASCII and need no conversion.
 */
gboolean __wrap_g_get_charset(const char **name)
{
	if (name)
		*name = "UTF-8";
	return true;
}

gboolean __wrap_g_get_console_charset(const char **name)
{
	return __wrap_g_get_charset(name);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
