#include "mentions.h"

#include "../unicode_space.h"
#include "ctxfs/base/error.h"

#include <string.h>

#define MAX_MENTIONS 20000
#define NAME_MAX_BYTES 255
#define PATH_MAX_BYTES 4096

typedef struct {
	Span text;
	int line;
	GArray *mentions;
} Scanner;

static void mention_clear(void *data)
{
	g_free(((Mention *)data)->path);
}

/* The character of the code fence that `line` opens or closes, or NUL. */
static char fence_of(Span line)
{
	line = unicode_trim_start(line);
	return text_starts_with(line, "```") || text_starts_with(line, "~~~") ? *line.data : '\0';
}

/* The path at the start of `rest`, without closing punctuation. */
static Span path_at(Span rest)
{
	const char *end = rest.data;
	for (const char *at = rest.data; at < rest.data + rest.length;) {
		if (unicode_is_space(at) || text_is_one_of(*at, "`\"'<>"))
			break;
		bool is_punctuation = text_is_one_of(*at, ".,;:!?)]}");
		at = g_utf8_next_char(at);
		if (!is_punctuation)
			end = at;
	}
	return (Span){ rest.data, end - rest.data };
}

/* `rest` follows an @. Returns how many of its bytes cannot hold another mention. */
static size_t scan_mention(Scanner *scanner, Span rest)
{
	Span path = path_at(rest);
	bool has_slash = text_find(path, "/") || text_find(path, "\\");
	if (path.length > (has_slash ? PATH_MAX_BYTES : NAME_MAX_BYTES))
		return has_slash ? path.length : path.length - NAME_MAX_BYTES;
	if (path.length > 0 && !memchr(path.data, '\0', path.length)) {
		size_t start = path.data - scanner->text.data;
		Mention mention = {
			MENTION_IMPORT, g_strndup(path.data, path.length), scanner->line,
			.range = { start - strlen("@"), start + path.length, scanner->line }
		};
		g_array_append_val(scanner->mentions, mention);
	}
	return has_slash ? path.length : 0;
}

/* As in an address for mail. */
static bool continues_word(char before)
{
	return g_ascii_isalnum(before) || text_is_one_of(before, "._%+-");
}

/* Code runs to as many backticks as opened it, or else to the end of the line. */
static void scan_line(Scanner *scanner, Span line)
{
	size_t open = 0;
	for (size_t at = 0; at < line.length && scanner->mentions->len <= MAX_MENTIONS; at++) {
		if (line.data[at] == '`') {
			size_t run = 1;
			for (; at + 1 < line.length && line.data[at + 1] == '`'; at++)
				run++;
			if (!open || open == run)
				open = run - open;
		} else if (line.data[at] == '@' && !open &&
			   (at == 0 || !continues_word(line.data[at - 1]))) {
			at += scan_mention(scanner, text_skip(line, at + 1));
		}
	}
}

GArray *copilot_find_mentions(Span text, GError **error)
{
	g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
	g_array_set_clear_func(mentions, mention_clear);
	Scanner scanner = { text, 1, mentions };
	char open = '\0';
	for (Span rest = text, line; text_next_line(&rest, &line); scanner.line++) {
		char fence = fence_of(line);
		if (fence && (!open || open == fence))
			open = open ? '\0' : fence;
		else if (!open && text_find(line, "@"))
			scan_line(&scanner, line);
	}
	if (mentions->len <= MAX_MENTIONS)
		return g_steal_pointer(&mentions);
	error_set(error, "it has over %d words that start with @", MAX_MENTIONS);
	return NULL;
}
