#include "path_mentions.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* A word without a slash, such as `user.name`, is a path only if it ends in one of these. */
#define FILE_EXTENSIONS                                                                            \
	"md mdc mdx txt rst json jsonc yaml yml toml ini cfg xml csv sh ps1 py rb go rs c h cc "   \
	"cpp java kt swift cs php js jsx mjs cjs ts tsx vue css html sql sol proto tf mk"

/* After these, the other words of a command are paths that exist. */
#define RUNNERS                                                                                    \
	"bash sh python python3 node tsx ts-node bun bunx npx uv pwsh ruby source cat pytest"

enum {
	MAX_PATH_BYTES = 512
};

static void mention_clear(void *data)
{
	g_free(((PathMention *)data)->path);
}

bool path_has_file_extension(const char *path)
{
	return word_list_has_any_case(FILE_EXTENSIONS, path_extension(path));
}

bool path_is_conventional(const char *path)
{
	return *path == '.' && g_ascii_isalpha(path[1]) && strchr(path, '/') == strrchr(path, '/');
}

static bool is_path_byte(char c)
{
	return g_ascii_isalnum(c) || (c & 0x80) || text_is_one_of(c, "/._-+");
}

/* The start of `word` that can be a path, as it is written in code. */
static PathMention cut_code(Span word)
{
	Span path = { word.data, 0 };
	while (path.length < word.length && is_path_byte(path.data[path.length]))
		path.length++;
	Span rest = text_skip(word, path.length);
	if (!rest.length || (text_is_one_of(*rest.data, ":#") && !text_starts_with(rest, ":/")))
		return (PathMention){ .written = path, .is_whole = true };
	const char *slash = text_find_last(path, '/');
	path.length = slash && text_is_one_of(*rest.data, "*<{[($") ? slash + 1 - path.data : 0;
	return (PathMention){ .written = path };
}

/* The same for the target of a link. */
static PathMention cut_link(Span target)
{
	Span path = { target.data, 0 };
	for (; path.length < target.length; path.length++) {
		char c = path.data[path.length];
		if (c == '#' || c == '?')
			break;
		if (!is_path_byte(c) && !text_is_one_of(c, "% ()[]@"))
			return (PathMention){ 0 };
	}
	return (PathMention){ .written = path, .is_whole = true };
}

static void add(GArray *mentions, const Snippet *snippet, PathMention mention)
{
	Span *written = &mention.written;
	bool is_link = snippet->kind == SNIPPET_LINK;
	if (!written->length || written->length > MAX_PATH_BYTES || text_find(*written, "//") ||
	    text_find(*written, "...") || (*written->data == '/' && !is_link))
		return;
	mention.is_folder = text_ends_with(*written, "/");
	written->length -= mention.is_folder;
	g_autofree char *path =
		g_uri_unescape_segment(written->data, written->data + written->length, NULL);
	if (!path || !*path || !g_utf8_validate(path, -1, NULL))
		return;
	if (!strchr(path, '/') && !(mention.is_folder && mention.is_whole) &&
	    !path_has_file_extension(path))
		return;
	if (mention.is_folder && !is_link && path_is_conventional(path))
		return;
	mention.snippet = snippet;
	mention.path = g_steal_pointer(&path);
	g_array_append_val(mentions, mention);
}

static void add_code(GArray *mentions, const Snippet *snippet)
{
	Span rest = snippet->text;
	Span word;
	if (!prose_next_word(&rest, &word))
		return;
	if (!rest.length) {
		add(mentions, snippet, cut_code(word));
		return;
	}
	g_autofree char *program = g_strndup(word.data, word.length);
	if (!text_starts_with(word, "./") && !word_list_has(RUNNERS, program))
		return;
	do { /* up to the script: its own arguments may be what it writes */
		PathMention mention = cut_code(word);
		if (text_starts_with(word, "-") || text_starts_with(word, ">"))
			return;
		if (mention.is_whole && text_find(word, "/")) {
			mention.is_whole = false;
			add(mentions, snippet, mention);
			return;
		}
	} while (prose_next_word(&rest, &word));
}

static void *find_mentions(void *document)
{
	const GArray *snippets = prose_snippets(document);
	GArray *mentions = g_array_new(FALSE, FALSE, sizeof(PathMention));
	g_array_set_clear_func(mentions, mention_clear);
	for (guint i = 0; i < snippets->len; i++) {
		const Snippet *snippet = &g_array_index(snippets, Snippet, i);
		if (snippet->kind == SNIPPET_CODE_SPAN)
			add_code(mentions, snippet);
		else if (snippet->kind == SNIPPET_LINK)
			add(mentions, snippet, cut_link(snippet->text));
	}
	return mentions;
}

GArray *path_mentions_find(const Prose *prose)
{
	static const Derivation in_document = { find_mentions, (GDestroyNotify)g_array_unref };
	const GArray *known = document_derive(prose->decision->document, &in_document);
	GArray *mentions = g_array_new(FALSE, FALSE, sizeof(PathMention));
	g_array_append_vals(mentions, known->data, known->len);
	for (guint i = 0; i < mentions->len; i++)
		g_array_index(mentions, PathMention, i).prose = prose;
	return mentions;
}
