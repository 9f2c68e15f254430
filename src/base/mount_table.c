#include "ctxfs/base/mount_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

/* The fields of a line before its " - ", and after it. */
enum {
	FIELD_DEVICE = 2,
	FIELD_FOLDER = 4
};
enum {
	FIELD_TYPE = 0,
	FIELD_SOURCE = 1
};

static void record_free(void *data)
{
	MountRecord *record = data;
	g_free(record->folder);
	g_free(record->type);
	g_free(record->source);
	g_free(record->line);
	g_free(record);
}

static MountRecord *record_parse(const char *line)
{
	const char *dash = strstr(line, " - ");
	if (!dash)
		return NULL;
	g_auto(GStrv) before = g_strsplit(line, " ", FIELD_FOLDER + 2);
	g_auto(GStrv) after = g_strsplit(dash + strlen(" - "), " ", FIELD_SOURCE + 2);

	char *colon = NULL;
	unsigned long device_major = strtoul(before[FIELD_DEVICE], &colon, 10);
	MountRecord *record = g_new(MountRecord, 1);
	record->device = makedev(device_major, strtoul(colon + 1, NULL, 10));
	record->folder = g_strcompress(before[FIELD_FOLDER]);
	record->type = g_strdup(after[FIELD_TYPE]);
	record->source = g_strcompress(after[FIELD_SOURCE]);
	record->line = g_strdup(line);
	return record;
}

GPtrArray *mount_table_read(void)
{
	GPtrArray *records = g_ptr_array_new_with_free_func(record_free);
	g_autofree char *text = NULL;
	if (!g_file_get_contents(MOUNT_TABLE, &text, NULL, NULL))
		return records;
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		MountRecord *record = record_parse(line);
		if (record)
			g_ptr_array_add(records, record);
	}
	return records;
}

const MountRecord *mount_table_find(const GPtrArray *table, const char *folder)
{
	for (guint i = table->len; i-- > 0;) {
		const MountRecord *mount = table->pdata[i];
		if (strcmp(mount->folder, folder) == 0)
			return mount;
	}
	return NULL;
}
