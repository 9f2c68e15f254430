/* fnmatch() matches each name. It knows nothing of `**`, so the walk over the names is here. */
#include "ctxfs/syntax/gitignore.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
	GStrv parts; /* a pattern for each name */
	bool is_negated, is_for_folders;
} Line;

struct Gitignore {
	GArray *lines;
};

static void line_clear(void *line)
{
	g_strfreev(((Line *)line)->parts);
}

Gitignore *gitignore_new(void)
{
	Gitignore *list = g_new(Gitignore, 1);
	list->lines = g_array_new(FALSE, FALSE, sizeof(Line));
	g_array_set_clear_func(list->lines, line_clear);
	return list;
}

void gitignore_free(Gitignore *list)
{
	g_array_unref(list->lines);
	g_free(list);
}

/* The length of `text` without the spaces at its end, except for escaped ones. */
static size_t trimmed_length(const char *text)
{
	size_t length = 0;
	for (size_t i = 0; text[i]; i++) {
		bool is_escape = text[i] == '\\' && text[i + 1];
		i += is_escape;
		if (is_escape || text[i] != ' ')
			length = i + 1;
	}
	return length;
}

static bool is_any_folders(const char *part)
{
	size_t stars = strspn(part, "*");
	return stars >= 2 && !part[stars];
}

void gitignore_add(Gitignore *list, const char *line)
{
	Line added = { .is_negated = *line == '!' };
	const char *start = line + added.is_negated;
	g_autoptr(GString) text = g_string_new_len(start, (gssize)trimmed_length(start));
	added.is_for_folders = g_str_has_suffix(text->str, "/");
	g_string_truncate(text, text->len - added.is_for_folders);
	if (*line == '#' || text->len == 0)
		return;

	if (!strchr(text->str, '/'))
		g_string_prepend(text, "**/");
	if (is_any_folders(strrchr(text->str, '/') + 1)) /* all inside, but not the folder itself */
		g_string_append(text, "/*");
	added.parts = g_strsplit(text->str + (text->str[0] == '/'), "/", -1);
	g_array_append_val(list->lines, added);
}

/*
 * Takes one more `part` of a pattern. `reached[n]` says whether the parts so far match the first n
 * of the `depth` names. Returns whether any is still set.
 */
static bool advance(bool *reached, const char *part, char *const *names, size_t depth)
{
	if (is_any_folders(part)) {
		for (size_t n = 1; n <= depth; n++)
			reached[n] |= reached[n - 1];
		return true;
	}
	bool is_alive = false;
	for (size_t n = depth; n > 0; n--) {
		reached[n] = reached[n - 1] && fnmatch(part, names[n - 1], 0) == 0;
		is_alive |= reached[n];
	}
	reached[0] = false;
	return is_alive;
}

/* Each folder on the way is judged by itself. As in git, nothing can be taken out of one. */
bool gitignore_matches(const Gitignore *list, char *const *names)
{
	size_t depth = g_strv_length((char **)names);
	g_autofree bool *is_ignored = g_new0(bool, depth + 1);
	g_autofree bool *reached = g_new(bool, depth + 1);
	for (guint i = 0; i < list->lines->len; i++) {
		const Line *line = &g_array_index(list->lines, Line, i);
		memset(reached, 0, (depth + 1) * sizeof(bool));
		reached[0] = true;
		for (char **part = line->parts; *part && advance(reached, *part, names, depth);)
			part++;
		for (size_t n = 1; n + line->is_for_folders <= depth; n++)
			if (reached[n])
				is_ignored[n] = !line->is_negated;
	}
	return memchr(is_ignored, true, depth + 1) != NULL;
}
