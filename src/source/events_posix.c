/* POSIX has no way to watch a file, so no event ever comes. */
#include "events.h"

#include <errno.h>
#include <glib.h>

Events *events_open(void)
{
	return NULL;
}

void events_close(G_GNUC_UNUSED Events *events)
{
}

int events_descriptor(G_GNUC_UNUSED const Events *events)
{
	return -1;
}

unsigned events_default_max_watches(void)
{
	return 0;
}

int events_watch(G_GNUC_UNUSED Events *events, G_GNUC_UNUSED const char *path,
		 G_GNUC_UNUSED bool is_folder)
{
	return -ENOTSUP;
}

void events_unwatch(G_GNUC_UNUSED Events *events, G_GNUC_UNUSED int watch)
{
}

void events_take(G_GNUC_UNUSED Events *events, G_GNUC_UNUSED EventTaker take,
		 G_GNUC_UNUSED void *data)
{
}
