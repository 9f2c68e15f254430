#include "carried.h"

#include <string.h>

void carried_take(Carried *carried, const Findings *whole)
{
	carried_clear(carried);
	*carried = (Carried){ g_ptr_array_new(), g_ptr_array_ref(whole->all) };
	for (guint i = 0; i < whole->findings->len; i++)
		if (((Finding *)whole->findings->pdata[i])->is_of_other_client)
			g_ptr_array_add(carried->findings, whole->findings->pdata[i]);
}

void carried_clear(Carried *carried)
{
	g_clear_pointer(&carried->findings, g_ptr_array_unref);
	g_clear_pointer(&carried->owner, g_ptr_array_unref);
}

static bool is_in(const Finding *finding, Source *source, const char *path)
{
	return strcmp(source_find_any(source, finding->file)->path, path) == 0;
}

bool carried_is_in(const Carried *carried, Source *source, const char *path)
{
	for (guint i = 0; i < carried->findings->len; i++)
		if (is_in(carried->findings->pdata[i], source, path))
			return true;
	return false;
}

/* The one stretch in which two texts differ. */
static Splice find_difference(Span old, Span new)
{
	size_t start = 0, tail = 0, shorter = MIN(old.length, new.length);
	while (start < shorter && old.data[start] == new.data[start])
		start++;
	while (start + tail < shorter &&
	       old.data[old.length - tail - 1] == new.data[new.length - tail - 1])
		tail++;
	return (Splice){ start, old.length - tail, start, new.length - tail };
}

static GBytes *decode(GBytes *bytes)
{
	return bytes ? text_decode(bytes) : g_bytes_new_static("", 0);
}

void carried_follow_edit(Carried *carried, Source *source, const char *path, GBytes *before,
			 GBytes *after)
{
	g_autoptr(GBytes) old_text = decode(before);
	g_autoptr(GBytes) new_text = decode(after);
	Span old = text_span(old_text), new = text_span(new_text);
	Splice edit = find_difference(old, new);
	int first_line = text_line_at(old, old.data + edit.old_start);
	int lines_added = text_line_at(new, new.data + edit.new_end) -
			  text_line_at(old, old.data + edit.old_end);
	for (guint i = carried->findings->len; i-- > 0;) {
		Finding *finding = carried->findings->pdata[i];
		TextRange *range = &finding->range;
		if (!is_in(finding, source, path))
			continue;
		if (finding->line > first_line)
			finding->line = MAX(finding->line + lines_added, first_line);
		if (range->end <= edit.old_start)
			continue;
		if (range->start < edit.old_end) {
			g_ptr_array_remove_index(carried->findings, i);
			continue;
		}
		range->start += edit.new_end - edit.old_end;
		range->end += edit.new_end - edit.old_end;
	}
}
