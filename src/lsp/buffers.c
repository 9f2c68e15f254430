#include "buffers.h"

#include "ctxfs/base/path.h"
#include "ctxfs/source/memory.h"
#include "ctxfs/syntax/json.h"
#include "positions.h"

#include <string.h>

#define MAX_FILE_BYTES (16 << 20)
#define MAX_MISSING_FOLDERS 32 /* above a file that was never saved */

Buffer *buffer_new(const char *uri, char *path)
{
	Buffer *buffer = g_new0(Buffer, 1);
	buffer->uri = g_strdup(uri);
	buffer->path = path;
	buffer->text = g_bytes_new_static("", 0);
	return buffer;
}

void buffer_free(Buffer *buffer)
{
	g_bytes_unref(buffer->text);
	g_free(buffer->real);
	g_free(buffer->path);
	g_free(buffer->uri);
	g_free(buffer);
}

bool buffer_change(Buffer *buffer, const cJSON *change)
{
	const char *text = member_string(change, "text");
	const cJSON *json = json_get(change, "range");
	Span old = text_span(buffer->text);
	TextRange range = { 0, old.length, 0 };
	g_autoptr(Positions) positions =
		json && !cJSON_IsNull(json) ? positions_new(buffer->text, buffer->text) : NULL;
	if (!text || (positions && !positions_read_range(positions, json, &range)))
		return false;
	GString *changed = g_string_new_len(old.data, (gssize)range.start);
	g_string_append(changed, text);
	g_string_append_len(changed, old.data + range.end, (gssize)(old.length - range.end));
	g_bytes_unref(buffer->text);
	buffer->text = g_string_free_to_bytes(changed);
	buffer->is_laid = false;
	return true;
}

char *real_file_path(Source *source, const char *path)
{
	const SourceFile *found = source_find_any(source, path);
	if (found->type == SOURCE_FILE)
		return g_strdup(found->path);
	if (found->type != SOURCE_ABSENT || !*found->path)
		return NULL;
	/* The walk has ended at the first name that is missing. */
	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i + 1 < chain->len; i++)
		if (source_find_any(source, chain->pdata[i])->type == SOURCE_ABSENT)
			return chain->len - i - 1 > MAX_MISSING_FOLDERS
				       ? NULL
				       : path_join(found->path, path_below(chain->pdata[i], path));
	return g_strdup(found->path);
}

GBytes *read_saved_bytes(Source *source, const char *path)
{
	static const SourceReader reader = SOURCE_BYTES_READER(MAX_FILE_BYTES);
	const SourceFile *file = source_find_any(source, path);
	return file->type == SOURCE_FILE ? source_load(source, file, &reader, NULL) : NULL;
}

/* The part of a file that stays the same, whichever encoding and line ends an editor assumes. */
static char *printable_ascii(Span text)
{
	GString *kept = g_string_new(NULL);
	for (size_t i = 0; i < text.length; i++)
		if (g_ascii_isprint(text.data[i]))
			g_string_append_c(kept, text.data[i]);
	return g_string_free(kept, FALSE);
}

/* Whether `saved` is not UTF-8, and `text` is the same file as the editor has decoded it. */
static bool is_reading_of(Span text, GBytes *saved)
{
	g_autoptr(GBytes) decoded = text_decode(saved);
	if (decoded == saved)
		return false;
	g_autofree char *one = printable_ascii(text);
	g_autofree char *other = printable_ascii(text_span(saved));
	return strcmp(one, other) == 0;
}

/* An editor hides how a file is encoded, but the client reads the bytes. */
static GBytes *bytes_to_save(GBytes *text, GBytes *saved)
{
	if (!saved)
		return g_bytes_ref(text);
	Span shown = text_span(text), old = text_span(saved);
	if (is_reading_of(shown, saved))
		return g_bytes_ref(saved);
	size_t bom_length = old.length - text_skip_bom(old).length;
	if (bom_length == 0 || text_skip_bom(shown).length < shown.length)
		return g_bytes_ref(text);
	GString *bytes = g_string_new_len(old.data, (gssize)bom_length);
	return g_string_free_to_bytes(g_string_append_len(bytes, shown.data, (gssize)shown.length));
}

void buffer_lay(Buffer *buffer, Source *source, Source *disk)
{
	char *real = real_file_path(disk, buffer->path);
	if (g_strcmp0(real, buffer->real) != 0)
		buffer_lift(buffer, source);
	g_free(buffer->real);
	buffer->real = real;
	buffer->is_laid = true;
	if (!real)
		return;
	g_autoptr(GBytes) bytes = bytes_to_save(buffer->text, read_saved_bytes(disk, real));
	memory_put_bytes(source_memory(source), real, bytes);
}

void buffer_lift(Buffer *buffer, Source *source)
{
	if (buffer->real)
		memory_revert(source_memory(source), buffer->real);
	g_clear_pointer(&buffer->real, g_free);
	buffer->is_laid = false;
}
