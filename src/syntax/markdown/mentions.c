/* The client's syntax of imports. */
#include "mentions.h"

#include "../limit.h"
#include "ctxfs/base/path.h"

#include <string.h>

#define CLOSING_PUNCTUATION ".,;:!?)]}"

enum {
	MAX_IMPORTS = 10000,
	MAX_NEAR_MISSES = 1000, /* they are only hints, so later ones are passed over */
	PATH_MAX_BYTES = 4096,  /* no file has a longer name */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cmark_iter, cmark_iter_free)

typedef struct {
	const MarkdownTree *tree;
	const OffsetMap *map;
	int first_line;
	GPtrArray *mentions;
	GTree *imported; /* the imports among `mentions`, by their paths */
	GTree *missed;   /* and the others */
	int near_misses; /* looked at so far */
	GArray *signs;   /* of MarkdownSign: those of the text node at hand */
} Finder;

static void free_mention(gpointer data)
{
	Mention *mention = data;
	g_free(mention->path);
	g_clear_pointer(&mention->repeats, g_array_unref);
	g_free(mention);
}

GPtrArray *mentions_new(void)
{
	return g_ptr_array_new_with_free_func(free_mention);
}

/* `written` is the mention in the source, from its @ on. */
static void add(Finder *finder, MentionKind kind, Span written, Span path)
{
	if (!path.length || path.length > PATH_MAX_BYTES || memchr(path.data, '\0', path.length) ||
	    g_tree_nnodes(finder->imported) > MAX_IMPORTS)
		return;
	g_autofree char *name = g_strndup(path.data, path.length);
	GTree *seen = kind == MENTION_IMPORT ? finder->imported : finder->missed;
	if (seen == finder->missed && g_tree_lookup(finder->imported, name))
		return;

	int line = finder->first_line - 1 + markdown_tree_line_at(finder->tree, written.data);
	size_t start = written.data - finder->tree->source.data;
	TextRange range = { offset_map_back(finder->map, start),
			    offset_map_back(finder->map, start + written.length), line };
	Mention *mention = g_tree_lookup(seen, name);
	if (mention) {
		if (!mention->repeats)
			mention->repeats = g_array_new(FALSE, FALSE, sizeof(TextRange));
		g_array_append_val(mention->repeats, range);
		return;
	}
	mention = g_new(Mention, 1);
	*mention = (Mention){ kind, g_steal_pointer(&name), line, range, NULL };
	g_tree_insert(seen, mention->path, mention);
	g_ptr_array_add(finder->mentions, mention);
}

/* The start of `text` up to `limit` bytes, white space other than `\ `, or one of `stops`. */
static Span word_of(Span text, size_t limit, const char *stops)
{
	const char *at = text.data;
	const char *end = text.data + MIN(text.length, limit);
	while (at < end && !text_is_space(g_utf8_get_char(at))) {
		if (*at == '\\' && at + 1 < end && at[1] == ' ')
			at++;
		else if (text_is_one_of(*at, stops))
			break;
		at = g_utf8_next_char(at);
	}
	return (Span){ text.data, at - text.data };
}

/* `word` without its backslashes and its #fragment. */
static GString *path_of(Span word)
{
	GString *path = g_string_sized_new(word.length);
	for (size_t i = 0; i < word.length && word.data[i] != '#'; i++) {
		if (word.data[i] != '\\')
			g_string_append_c(path, word.data[i]);
	}
	return path;
}

/* The source from the @ at `sign` to the end of the first `length` bytes of its path_of(). */
static Span written_of(const char *sign, size_t length)
{
	const char *end = sign + 1;
	for (; length; end++)
		length -= *end != '\\';
	return (Span){ sign, end - sign };
}

static Span strip_end(Span text, const char *set)
{
	while (text.length && text_is_one_of(text.data[text.length - 1], set))
		text.length--;
	return text;
}

static bool starts_well(Span path)
{
	if (text_starts_with(path, "/"))
		return path.length > 1;
	return text_starts_with(path, "~/") ||
	       (path.length &&
		(g_ascii_isalnum(path.data[0]) || text_is_one_of(path.data[0], "._-")));
}

static bool is_markdown_name(Span path)
{
	size_t length = strlen(".md");
	return path.length >= length &&
	       g_ascii_strncasecmp(path.data + path.length - length, ".md", length) == 0;
}

static void add_near_miss(Finder *finder, MentionKind kind, Span written, Span path)
{
	if (finder->near_misses++ < MAX_NEAR_MISSES)
		add(finder, kind, written, path);
}

/* `run` starts at an @ that may start an import. Returns where the path ends. */
static const char *take_import(Finder *finder, Span run)
{
	Span word = word_of(text_skip(run, 1), run.length, "\\");
	g_autoptr(GString) text = path_of(word);
	Span path = text_trim((Span){ text->str, text->len });
	Span bare = strip_end(path, CLOSING_PUNCTUATION);
	Span written = written_of(run.data, bare.data + bare.length - text->str);
	if (!starts_well(path))
		add_near_miss(finder, MENTION_FIRST_CHAR, written, bare);
	else if (bare.length < path.length && !is_markdown_name(bare))
		add_near_miss(finder, MENTION_PUNCTUATION, written, bare);
	else
		add(finder, MENTION_IMPORT, written, bare);
	return word.data + word.length;
}

/* Notes the path that the author seems to mean by the @ at `sign`, if it goes on past `cut`. */
static void note_meant_path(Finder *finder, MentionKind kind, const char *sign, const char *cut)
{
	if (finder->near_misses++ >= MAX_NEAR_MISSES)
		return;
	Span source = finder->tree->source;
	Span word = word_of(text_skip(source, sign + 1 - source.data), PATH_MAX_BYTES, "");
	word = strip_end(word, CLOSING_PUNCTUATION "\"'*_~|>");
	const char *end = word.data + word.length;
	while (cut < end && !g_ascii_isalnum(*cut))
		cut++;
	if (cut < end) {
		g_autoptr(GString) path = path_of(word);
		add(finder, kind, written_of(sign, path->len), (Span){ path->str, path->len });
	}
}

static bool follows_space(Span text, const char *at)
{
	return at > text.data && text_is_space(g_utf8_get_char(g_utf8_prev_char(at)));
}

/* Whether an odd number of backslashes stands before `at`. */
static bool is_escaped(Span text, const char *at)
{
	const char *first = at;
	while (first > text.data && first[-1] == '\\')
		first--;
	return (at - first) % 2;
}

/* Searches `text` without regard to Markdown. `open` says whether an @ may come first. */
static void search_raw(Finder *finder, Span text, bool open)
{
	const char *end = text.data + text.length;
	for (const char *at = text.data; (at = memchr(at, '@', end - at));) {
		if (at == text.data ? open : follows_space(text, at))
			at = take_import(finder, (Span){ at, end - at });
		else
			at++;
	}
}

static void search_beside_comments(Finder *finder, Span lines)
{
	const char *start = memchr(lines.data, '<', lines.length);
	bool open = true;
	for (Span rest = text_skip(lines, start ? start - lines.data : 0), piece;
	     markdown_next_uncommented(&rest, &piece);) {
		search_raw(finder, piece, open);
		if (piece.length)
			open = follows_space(piece, piece.data + piece.length);
	}
}

/* To the client an escape is a run of text of its own, so another starts after it. */
static bool starts_run(Span source, const MarkdownSign *sign)
{
	const char *at = sign->sign;
	return sign->starts_node || follows_space(source, at) ||
	       (at > source.data && g_ascii_ispunct(at[-1]) && is_escaped(source, at - 1));
}

static void search_text(Finder *finder, cmark_node *text)
{
	Span source = finder->tree->source;
	const char *end = source.data + source.length;
	const char *taken = source.data;
	markdown_tree_signs(finder->tree, text, finder->signs);
	for (guint i = 0; i < finder->signs->len; i++) {
		const MarkdownSign *sign = &g_array_index(finder->signs, MarkdownSign, i);
		const char *at = sign->sign;
		if (at < taken || is_escaped(source, at))
			continue;
		if (starts_run(source, sign)) {
			taken = take_import(finder, (Span){ at, sign->room });
			if (taken < end && text_is_one_of(*taken, "_*\\"))
				note_meant_path(finder, MENTION_EMPHASIS, at, taken);
		} else if (at > source.data && !g_ascii_isalnum(at[-1]) && at[-1] != '/') {
			note_meant_path(finder, MENTION_NO_SPACE, at, at);
		}
	}
}

static void search_node(Finder *finder, cmark_node *node)
{
	cmark_node_type type = cmark_node_get_type(node);
	if (type == CMARK_NODE_TEXT)
		search_text(finder, node);
	else if (markdown_tree_is_comment(node))
		search_beside_comments(finder, markdown_tree_lines(finder->tree, node));
	else if (type == CMARK_NODE_PARAGRAPH &&
		 cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM)
		search_raw(finder, markdown_tree_lines(finder->tree, node), true);
}

bool mentions_collect(GPtrArray *mentions, const MarkdownTree *tree, const OffsetMap *map,
		      int first_line, GError **error)
{
	g_autoptr(GTree) imported = paths_tree_new(NULL, NULL);
	g_autoptr(GTree) missed = paths_tree_new(NULL, NULL);
	g_autoptr(GArray) signs = g_array_new(FALSE, FALSE, sizeof(MarkdownSign));
	Finder finder = { tree, map, first_line, mentions, imported, missed, 0, signs };

	g_autoptr(cmark_iter) iter = cmark_iter_new(tree->root);
	for (cmark_event_type event; (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;) {
		cmark_node *node = cmark_iter_get_node(iter);
		if (event != CMARK_EVENT_ENTER)
			continue;
		if (cmark_node_get_type(node) == CMARK_NODE_IMAGE)
			cmark_iter_reset(iter, node, CMARK_EVENT_EXIT);
		else
			search_node(&finder, node);
	}

	return limit_check("Markdown", g_tree_nnodes(imported), MAX_IMPORTS, "imports", error);
}
