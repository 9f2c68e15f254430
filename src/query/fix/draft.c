#include "ctxfs/query/draft.h"

#include "ctxfs/source/memory.h"

#include <string.h>

#define MAX_BYTES (4 << 20)

static void change_clear(void *data)
{
	FileChange *change = data;
	g_free(change->file);
	g_bytes_unref(change->before);
	g_bytes_unref(change->after);
	g_array_unref(change->splices);
}

static void change_unref(void *change)
{
	g_rc_box_release_full(change, change_clear);
}

Draft *draft_copy(const Draft *other)
{
	Draft *draft = g_ptr_array_new_with_free_func(change_unref);
	for (guint i = 0; other && i < other->len; i++)
		g_ptr_array_add(draft, g_rc_box_acquire(other->pdata[i]));
	return draft;
}

/* A reference to the bytes of the file; NULL if decoding changes them, as edits would then miss. */
static GBytes *read_text(Source *source, const char *file)
{
	static const SourceReader reader = SOURCE_BYTES_READER(MAX_BYTES);
	const SourceFile *found = source_find_link(source, file);
	if (found->type == SOURCE_ABSENT)
		return g_bytes_new_static("", 0);
	GBytes *bytes =
		found->type == SOURCE_FILE ? source_load(source, found, &reader, NULL) : NULL;
	g_autoptr(GBytes) text = bytes ? text_decode(bytes) : NULL;
	return text && g_bytes_equal(text, bytes) ? g_bytes_ref(bytes) : NULL;
}

static bool is_same(const Edit *one, const Edit *other)
{
	return one->start == other->start && one->end == other->end &&
	       strcmp(one->text, other->text) == 0;
}

/* Whether `edits`, which may be NULL, have one that is `edit` if `same`, or else that is in its
 * way. */
static bool has_edit(const GPtrArray *edits, const Edit *edit, bool same)
{
	for (guint i = 0; edits && i < edits->len; i++) {
		const Edit *other = edits->pdata[i];
		if (is_same(edit, other) == same && other->start <= edit->end &&
		    edit->start <= other->end)
			return true;
	}
	return false;
}

/* Adds the edits of `finding` to `by_file`: all of them, or none. */
static void choose_edits(GHashTable *by_file, const Finding *finding)
{
	for (guint i = 0; i < finding->edits->len; i++) {
		const Edit *edit = &g_array_index(finding->edits, Edit, i);
		if (has_edit(g_hash_table_lookup(by_file, edit->file), edit, false))
			return;
	}
	for (guint i = 0; i < finding->edits->len; i++) {
		Edit *edit = &g_array_index(finding->edits, Edit, i);
		if (!g_hash_table_contains(by_file, edit->file))
			g_hash_table_insert(by_file, edit->file, g_ptr_array_new());
		GPtrArray *edits = g_hash_table_lookup(by_file, edit->file);
		if (!has_edit(edits, edit, true))
			g_ptr_array_add(edits, edit);
	}
}

static int by_start(const void *a, const void *b)
{
	const Edit *one = *(Edit *const *)a;
	const Edit *other = *(Edit *const *)b;
	return (one->start > other->start) - (one->start < other->start);
}

/* `edits` are in order. NULL if one lies outside the text. */
static GBytes *edit_text(Span text, const GPtrArray *edits)
{
	g_autoptr(GString) result = g_string_sized_new(text.length);
	size_t done = 0;
	for (guint i = 0; i < edits->len; i++) {
		const Edit *edit = edits->pdata[i];
		if (edit->start < done || edit->end < edit->start || edit->end > text.length)
			return NULL;
		g_string_append_len(result, text.data + done, (gssize)(edit->start - done));
		g_string_append(result, edit->text);
		done = edit->end;
	}
	g_string_append_len(result, text.data + done, (gssize)(text.length - done));
	return g_string_free_to_bytes(g_steal_pointer(&result));
}

/*
 * The splices from the first text to the last, given those to the text between, which `edits` are
 * of. Stretches that touch in that text become one.
 */
static GArray *compose(const GArray *earlier, const GPtrArray *edits)
{
	GArray *splices = g_array_new(FALSE, FALSE, sizeof(Splice));
	/* What turns an offset in the text between into one in the first, and in the last. */
	gssize to_old = 0, to_new = 0;
	size_t end = 0;
	for (guint i = 0, j = 0;;) {
		const Splice *splice = i < earlier->len ? &g_array_index(earlier, Splice, i) : NULL;
		const Edit *edit = j < edits->len ? edits->pdata[j] : NULL;
		if (!splice && !edit)
			return splices;
		bool takes_edit = !splice || (edit && edit->start < splice->new_start);
		size_t start = takes_edit ? edit->start : splice->new_start;
		if (splices->len == 0 || start > end)
			g_array_append_vals(
				splices, &(Splice){ start + to_old, .new_start = start + to_new },
				1);
		if (takes_edit) {
			end = MAX(end, edit->end);
			to_new += (gssize)strlen(edit->text) - (gssize)(edit->end - edit->start);
			j++;
		} else {
			end = MAX(end, splice->new_end);
			to_old = (gssize)splice->old_end - (gssize)splice->new_end;
			i++;
		}
		Splice *last = &g_array_index(splices, Splice, splices->len - 1);
		last->old_end = end + to_old;
		last->new_end = end + to_new;
	}
}

static gboolean is_change_of(const void *change, const void *file)
{
	return strcmp(((const FileChange *)change)->file, file) == 0;
}

static void edit_file(Draft *draft, Source *source, const char *file, GPtrArray *edits)
{
	guint index = 0;
	const FileChange *earlier =
		g_ptr_array_find_with_equal_func(draft, file, is_change_of, &index)
			? draft->pdata[index]
			: NULL;
	g_autoptr(GBytes) text = earlier ? g_bytes_ref(earlier->after) : read_text(source, file);
	g_ptr_array_sort(edits, by_start);
	GBytes *after = text ? edit_text(text_span(text), edits) : NULL;
	if (!after)
		return;

	g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(Splice));
	FileChange *change = g_rc_box_new(FileChange);
	*change = (FileChange){ g_strdup(file), g_bytes_ref(earlier ? earlier->before : text),
				after, compose(earlier ? earlier->splices : none, edits),
				memory_holds(source_memory(source), file) };
	if (earlier)
		g_ptr_array_remove_index(draft, index);
	g_ptr_array_add(draft, change);
}

void draft_apply(Draft *draft, Source *source, const GPtrArray *findings)
{
	g_autoptr(GHashTable) by_file = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							      (GDestroyNotify)g_ptr_array_unref);
	for (guint i = 0; i < findings->len; i++)
		choose_edits(by_file, findings->pdata[i]);
	GHashTableIter files;
	g_hash_table_iter_init(&files, by_file);
	for (void *file, *edits; g_hash_table_iter_next(&files, &file, &edits);)
		edit_file(draft, source, file, edits);
}

void draft_show(const Draft *draft, Source *source)
{
	for (guint i = 0; i < draft->len; i++) {
		const FileChange *change = draft->pdata[i];
		memory_put_bytes(source_memory(source), change->file, change->after);
	}
}

void draft_hide(const Draft *draft, Source *source)
{
	for (guint i = 0; i < draft->len; i++) {
		const FileChange *change = draft->pdata[i];
		if (change->is_unsaved)
			memory_put_bytes(source_memory(source), change->file, change->before);
		else
			memory_revert(source_memory(source), change->file);
	}
}
