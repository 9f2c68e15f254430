#include "braces.h"

#include <string.h>

/* A pattern, split at its first pair of braces. */
typedef struct {
	Span before;
	Span inside;
	Span after;
} Group;

bool braces_next_part(Span *rest, Span *part)
{
	if (!rest->data)
		return false;
	size_t length = 0;
	for (int depth = 0; length < rest->length; length++) {
		char c = rest->data[length];
		if (c == ',' && depth == 0)
			break;
		depth += (c == '{') - (c == '}');
	}
	*part = text_trim((Span){ rest->data, length });
	*rest = length < rest->length ? text_skip(*rest, length + 1) : (Span){ NULL, 0 };
	return true;
}

static bool find_group(Span pattern, Group *group)
{
	const char *open = memchr(pattern.data, '{', pattern.length);
	if (!open)
		return false;
	const char *end = pattern.data + pattern.length;
	int depth = 0;
	for (const char *at = open; at < end; at++) {
		depth += (*at == '{') - (*at == '}');
		if (depth == 0) {
			group->before = (Span){ pattern.data, open - pattern.data };
			group->inside = (Span){ open + 1, at - open - 1 };
			group->after = (Span){ at + 1, end - at - 1 };
			return group->inside.length > 0;
		}
	}
	return false;
}

bool braces_present(Span pattern)
{
	Group group;
	return find_group(pattern, &group);
}

size_t braces_count(Span pattern, size_t limit)
{
	size_t count = 1;
	for (Group group; count <= limit && find_group(pattern, &group); pattern = group.after) {
		size_t choices = 0;
		for (Span choice; choices <= limit && braces_next_part(&group.inside, &choice);)
			choices += braces_count(choice, limit);
		count *= choices;
	}
	return MIN(count, limit + 1);
}

/* What is left to expand once the choice at hand is done: the rest of each enclosing pattern. */
typedef struct Pending {
	Span text;
	const struct Pending *next;
} Pending;

static void expand(GString *done, const Pending *pending, GPtrArray *results)
{
	size_t length = done->len;
	Group group;
	for (; pending && !find_group(pending->text, &group); pending = pending->next)
		g_string_append_len(done, pending->text.data, pending->text.length);

	if (pending) {
		g_string_append_len(done, group.before.data, group.before.length);
		const Pending after = { group.after, pending->next };
		for (Span choice; braces_next_part(&group.inside, &choice);)
			expand(done, &(Pending){ choice, &after }, results);
	} else {
		g_ptr_array_add(results, g_strdup(done->str));
	}
	g_string_truncate(done, length);
}

void braces_expand(Span pattern, GPtrArray *results)
{
	g_autoptr(GString) done = g_string_sized_new(pattern.length);
	expand(done, &(Pending){ pattern, NULL }, results);
}
