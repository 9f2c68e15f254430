#include "ctxfs/render/patch.h"

#include "ctxfs/base/display.h"
#include "ctxfs/query/hunks.h"

#include <string.h>

/* The lines of `text`, as Span, each with its line feed. */
static GArray *split_lines(Span text)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(Span));
	for (Span line; text_next_line(&text, &line);) {
		line.length = text.data - line.data;
		g_array_append_val(lines, line);
	}
	return lines;
}

static bool are_equal(const GArray *one, guint i, const GArray *other, guint j)
{
	Span a = g_array_index(one, Span, i);
	Span b = g_array_index(other, Span, j);
	return a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
}

static void append_lines(GString *out, char mark, const GArray *lines, guint first, guint end)
{
	for (guint i = first; i < end; i++) {
		Span line = g_array_index(lines, Span, i);
		g_string_append_len(g_string_append_c(out, mark), line.data, (gssize)line.length);
		if (!text_ends_with(line, "\n"))
			g_string_append(out, "\n\\ No newline at end of file\n");
	}
}

static void append_hunk(GString *out, const FileChange *change, const Splice *hunk)
{
	Span before = text_span(change->before);
	Span after = text_span(change->after);
	g_autoptr(GArray) old = split_lines(
		(Span){ before.data + hunk->old_start, hunk->old_end - hunk->old_start });
	g_autoptr(GArray) new = split_lines(
		(Span){ after.data + hunk->new_start, hunk->new_end - hunk->new_start });

	/* The last line is matched first: were it taken for part of the change, git would look for
	 * the end of the file. */
	guint most = MIN(old->len, new->len);
	guint head = hunk->old_start > 0, tail = 0;
	while (head + tail < most && are_equal(old, old->len - 1 - tail, new, new->len - 1 - tail))
		tail++;
	while (head + tail < most && are_equal(old, head, new, head))
		head++;

	g_string_append_printf(out, "@@ -%d,%u +%d,%u @@\n",
			       text_line_at(before, before.data + hunk->old_start), old->len,
			       text_line_at(after, after.data + hunk->new_start), new->len);
	append_lines(out, ' ', old, 0, head);
	append_lines(out, '-', old, head, old->len - tail);
	append_lines(out, '+', new, head, new->len - tail);
	append_lines(out, ' ', old, old->len - tail, old->len);
}

static void append_name(GString *out, const char *lead, const char *side, const char *path)
{
	g_autofree char *name = g_strconcat(side, path, NULL);
	g_autofree char *quoted = display_quoted(name);
	g_string_append_printf(out, "%s %s%s\n", lead, quoted, strchr(path, ' ') ? "\t" : "");
}

void patch_append(GString *out, const LaunchOptions *options, const Draft *draft)
{
	for (guint i = 0; i < draft->len; i++) {
		const FileChange *change = draft->pdata[i];
		append_name(out, "---", "a/", display_relative(options, change->file));
		append_name(out, "+++", "b/", display_relative(options, change->file));
		g_autoptr(GArray) hunks = hunks_of(change);
		for (guint j = 0; j < hunks->len; j++)
			append_hunk(out, change, &g_array_index(hunks, Splice, j));
	}
}
