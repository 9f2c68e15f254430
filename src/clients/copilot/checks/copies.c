#include "copies.h"

#include <string.h>

enum {
	SHARED_PERCENT = 80,
	PART_MIN_BYTES = 200, /* less than that may be in a longer file by chance */
	MAX_OWNERS = 8,       /* that a line is compared with, so that the time stays linear */
};

typedef struct {
	const Decision *decision;
	size_t bytes;     /* of its distinct lines */
	bool has_imports; /* so its few other lines may be the same in every folder */
} File;

static void copy_clear(void *data)
{
	g_string_free(((Copy *)data)->shared, TRUE);
}

static void string_free(void *string)
{
	g_string_free(string, TRUE);
}

static bool are_copies(const File *one, const File *other, size_t shared)
{
	if (shared >= PART_MIN_BYTES)
		return 100 * shared >= SHARED_PERCENT * MIN(one->bytes, other->bytes);
	return !one->has_imports && 100 * shared >= SHARED_PERCENT * MAX(one->bytes, other->bytes);
}

/* `owners` leads from a line to the files that have it, and `shared` from those to their lines. */
static void take_line(File *file, Span text, GHashTable *owners, GHashTable *shared)
{
	g_autofree char *line = g_strndup(text.data, text.length);
	GPtrArray *files = g_hash_table_lookup(owners, line);
	if (!files) {
		files = g_ptr_array_new();
		g_hash_table_insert(owners, g_steal_pointer(&line), files);
	} else if (files->pdata[files->len - 1] == file) {
		return;
	}
	for (guint i = files->len - MIN(files->len, MAX_OWNERS); i < files->len; i++) {
		GString *lines = g_hash_table_lookup(shared, files->pdata[i]);
		if (!lines) {
			lines = g_string_new(NULL);
			g_hash_table_insert(shared, files->pdata[i], lines);
		}
		g_string_append_c(g_string_append_len(lines, text.data, text.length), '\n');
	}
	g_ptr_array_add(files, file);
	file->bytes += text.length + 1;
}

/* A new array with each Copy of `file` among the earlier ones. */
static GArray *take_file(File *file, GHashTable *owners)
{
	g_autoptr(GHashTable) shared = g_hash_table_new_full(NULL, NULL, NULL, string_free);
	const Document *document = file->decision->document;
	Span rest = text_skip(text_span(document->text), document->front_matter->body_offset);
	for (Span line; text_next_line(&rest, &line);) {
		line = text_trim(line);
		if (line.length > 0 && *line.data != '@')
			take_line(file, line, owners, shared);
	}

	GArray *copies = g_array_new(FALSE, FALSE, sizeof(Copy));
	g_array_set_clear_func(copies, copy_clear);
	GHashTableIter each;
	g_hash_table_iter_init(&each, shared);
	for (void *other, *lines; g_hash_table_iter_next(&each, &other, &lines);) {
		if (!are_copies(file, other, ((GString *)lines)->len))
			continue;
		g_array_append_vals(copies, &(Copy){ ((File *)other)->decision->real, lines }, 1);
		g_hash_table_iter_steal(&each);
	}
	return copies;
}

GHashTable *copies_find(const GPtrArray *decisions)
{
	GHashTable *copies =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
	g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							     (GDestroyNotify)g_ptr_array_unref);
	g_autofree File *files = g_new0(File, decisions->len);
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (!decision->content || !decision->document ||
		    g_hash_table_contains(copies, decision->real))
			continue;
		files[i] = (File){ decision, .has_imports = decision->inlined != NULL };
		g_hash_table_insert(copies, (char *)decision->real, take_file(&files[i], owners));
	}
	return copies;
}
