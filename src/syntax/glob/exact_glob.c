#include "exact_glob.h"

#include <limits.h>
#include <string.h>

typedef enum {
	TOKEN_TEXT,
	TOKEN_SET,     /* one byte of a set */
	TOKEN_STAR,    /* any bytes but slashes */
	TOKEN_FOLDERS, /* nothing, or any bytes that end in a slash */
	TOKEN_REST,    /* any bytes */
	TOKEN_CHOICE,
} TokenKind;

typedef struct {
	TokenKind kind;
	GString *text;
	bool *set;           /* by byte */
	GPtrArray *branches; /* of a choice: each is an array of Token */
} Token;

struct ExactGlob {
	GArray *tokens;
	bool negated;
};

/*
 * Parsing
 */

typedef struct {
	const char *at; /* ends in NUL */
	int depth;      /* of braces */
	bool is_invalid;
} Parser;

static void token_clear(void *data)
{
	Token *token = data;
	if (token->text)
		g_string_free(token->text, TRUE);
	g_free(token->set);
	g_clear_pointer(&token->branches, g_ptr_array_unref);
}

static Token *last_token(const GArray *tokens)
{
	return tokens->len ? &g_array_index(tokens, Token, tokens->len - 1) : NULL;
}

static Token *add_token(GArray *tokens, TokenKind kind)
{
	g_array_append_vals(tokens, &(Token){ .kind = kind }, 1);
	return last_token(tokens);
}

static void add_byte(GArray *tokens, char byte)
{
	Token *last = last_token(tokens);
	if (!last || last->kind != TOKEN_TEXT) {
		last = add_token(tokens, TOKEN_TEXT);
		last->text = g_string_new(NULL);
	}
	g_string_append_c(last->text, byte);
}

static bool *add_set(GArray *tokens)
{
	return add_token(tokens, TOKEN_SET)->set = g_new0(bool, UCHAR_MAX + 1);
}

static void invert(bool *set)
{
	for (int byte = 0; byte <= UCHAR_MAX; byte++)
		set[byte] = !set[byte];
}

/* A class knows no escapes, and may take a slash. */
static void parse_class(Parser *parser, GArray *tokens)
{
	bool *set = add_set(tokens);
	bool is_inverted = text_is_one_of(*parser->at, "!^");
	const guchar *first = (const guchar *)parser->at + is_inverted;
	const guchar *at = first;
	for (; *at && (*at != ']' || at == first); at++) {
		int low = *at;
		if (at[1] == '-' && at[2] && at[2] != ']')
			at += 2;
		parser->is_invalid |= *at < low;
		for (int byte = low; byte <= *at; byte++)
			set[byte] = true;
	}
	parser->is_invalid |= !*at;
	parser->at = (const char *)at + (*at == ']');
	if (is_inverted)
		invert(set);
}

static bool ends_branch(const Parser *parser)
{
	return !*parser->at || (parser->depth > 0 && text_is_one_of(*parser->at, ",}"));
}

/* Two stars cross folders only if they are a whole name, with a slash on at least one side. */
static void parse_stars(Parser *parser, GArray *tokens)
{
	bool is_first = tokens->len == 0;
	bool starts_name = is_first || parser->at[-2] == '/';
	bool is_pair = *parser->at == '*';
	parser->at += is_pair;
	if (is_pair && starts_name && *parser->at == '/') {
		parser->at++;
		if (is_first || last_token(tokens)->kind != TOKEN_FOLDERS)
			add_token(tokens, TOKEN_FOLDERS);
	} else if (is_pair && starts_name && (is_first ? !*parser->at : ends_branch(parser))) {
		add_token(tokens, TOKEN_REST);
	} else {
		add_token(tokens, TOKEN_STAR);
	}
}

static GArray *parse_branch(Parser *parser);

static void parse_choice(Parser *parser, GArray *tokens)
{
	GPtrArray *branches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	add_token(tokens, TOKEN_CHOICE)->branches = branches;
	parser->depth++;
	char end = ',';
	while (end == ',') {
		g_ptr_array_add(branches, parse_branch(parser));
		end = *parser->at;
		parser->at += end != '\0';
	}
	parser->depth--;
	parser->is_invalid |= end != '}';
}

static GArray *parse_branch(Parser *parser)
{
	/* With room for one, so that an empty branch too has a start and an end. */
	GArray *tokens = g_array_sized_new(FALSE, FALSE, sizeof(Token), 1);
	g_array_set_clear_func(tokens, token_clear);
	while (!ends_branch(parser)) {
		char c = *parser->at++;
		if (c == '*') {
			parse_stars(parser, tokens);
		} else if (c == '?') {
			bool *set = add_set(tokens);
			set['/'] = true;
			invert(set);
		} else if (c == '[') {
			parse_class(parser, tokens);
		} else if (c == '{') {
			parse_choice(parser, tokens);
		} else if (c == '}' || (c == '\\' && !*parser->at)) {
			parser->is_invalid = true;
		} else {
			add_byte(tokens, c == '\\' ? *parser->at++ : c);
		}
	}
	return tokens;
}

ExactGlob *exact_glob_new(Span text)
{
	ExactGlob *glob = g_new0(ExactGlob, 1);
	g_autofree char *copy = g_strndup(text.data, text.length);
	Parser parser = { .at = copy };
	for (; *parser.at == '!'; parser.at++)
		glob->negated = !glob->negated;
	if (g_str_has_prefix(parser.at, "./"))
		parser.at += strlen("./");
	glob->tokens = parse_branch(&parser);
	if (glob->tokens->len == 1 && last_token(glob->tokens)->kind == TOKEN_FOLDERS)
		last_token(glob->tokens)->kind = TOKEN_REST;
	if (parser.is_invalid)
		g_clear_pointer(&glob, exact_glob_free);
	return glob;
}

void exact_glob_free(ExactGlob *glob)
{
	g_array_unref(glob->tokens);
	g_free(glob);
}

bool exact_glob_next_part(Span *rest, Span *part)
{
	if (!rest->data)
		return false;
	size_t length = 0;
	bool in_class = false;
	for (int depth = 0; length < rest->length; length++) {
		char c = rest->data[length];
		if (c == '\\' && length + 1 < rest->length)
			length++;
		else if (in_class || c == '[')
			in_class = c != ']';
		else if (c == ',' && depth == 0)
			break;
		else
			depth += (c == '{') - (c == '}' && depth > 0);
	}
	*part = text_trim((Span){ rest->data, length });
	*rest = length < rest->length ? text_skip(*rest, length + 1) : (Span){ NULL, 0 };
	return true;
}

/*
 * Matching. `reached[n]` tells whether the tokens so far can match the first n bytes of the path.
 * Each token turns one such table into the next, so nothing is tried twice.
 */

static void take_tokens(const Token *token, const Token *end, Span path, bool *reached);

static void take_text(const GString *text, Span path, bool *reached)
{
	for (size_t end = path.length + 1; end-- > 0;)
		reached[end] = end >= text->len && reached[end - text->len] &&
			       path.data[end - text->len] == text->str[0] &&
			       memcmp(path.data + end - text->len, text->str, text->len) == 0;
}

static void take_set(const bool *set, Span path, bool *reached)
{
	for (size_t end = path.length; end > 0; end--)
		reached[end] = reached[end - 1] && set[(guchar)path.data[end - 1]];
	reached[0] = false;
}

static void take_stars(TokenKind kind, Span path, bool *reached)
{
	bool is_open = false;
	for (size_t end = 1; end <= path.length; end++) {
		bool is_slash = path.data[end - 1] == '/';
		is_open = (is_open || reached[end - 1]) && !(is_slash && kind == TOKEN_STAR);
		reached[end] |= is_open && (is_slash || kind != TOKEN_FOLDERS);
	}
}

static void take_choice(const GPtrArray *branches, Span path, bool *reached)
{
	size_t size = path.length + 1;
	g_autofree bool *before = g_memdup2(reached, size);
	g_autofree bool *after = g_malloc(size);
	memset(reached, 0, size);
	for (guint i = 0; i < branches->len; i++) {
		const GArray *branch = branches->pdata[i];
		const Token *first = (const Token *)(void *)branch->data;
		take_tokens(first, first + branch->len, path, memcpy(after, before, size));
		for (size_t end = 0; end < size; end++)
			reached[end] |= after[end];
	}
}

static void take_tokens(const Token *token, const Token *end, Span path, bool *reached)
{
	for (; token < end && memchr(reached, true, path.length + 1); token++) {
		if (token->kind == TOKEN_TEXT)
			take_text(token->text, path, reached);
		else if (token->kind == TOKEN_SET)
			take_set(token->set, path, reached);
		else if (token->kind == TOKEN_CHOICE)
			take_choice(token->branches, path, reached);
		else
			take_stars(token->kind, path, reached);
	}
}

/* Most globs are only stars between two texts, and need no table. */
static bool fits_tokens(const Token *first, const Token *end, Span path)
{
	if (first < end && first->kind == TOKEN_TEXT)
		return text_starts_with(path, first->text->str) &&
		       fits_tokens(first + 1, end, text_skip(path, first->text->len));
	if (first < end && end[-1].kind == TOKEN_TEXT)
		return text_ends_with(path, end[-1].text->str) &&
		       fits_tokens(first, end - 1,
				   (Span){ path.data, path.length - end[-1].text->len });
	if ((end - first == 1 && first->kind == TOKEN_REST) ||
	    (end - first == 2 && first->kind == TOKEN_FOLDERS && first[1].kind == TOKEN_STAR))
		return true;
	g_autofree bool *reached = g_new0(bool, path.length + 1);
	reached[0] = true;
	take_tokens(first, end, path, reached);
	return reached[path.length];
}

static bool fits(const ExactGlob *glob, Span path)
{
	const Token *first = (const Token *)(void *)glob->tokens->data;
	return fits_tokens(first, first + glob->tokens->len, path) != glob->negated;
}

bool exact_glob_matches(const ExactGlob *glob, Span path)
{
	size_t folder = path.length;
	while (folder > 0 && path.data[folder - 1] != '/')
		folder--;
	return fits(glob, text_skip(path, folder)) || (folder > 0 && fits(glob, path));
}

GlobLiterals exact_glob_literals(const ExactGlob *glob)
{
	GlobLiterals literals = { text_of(""), text_of(""), text_of("") };
	for (guint i = 0; i < glob->tokens->len && !glob->negated; i++) {
		const GString *text = g_array_index(glob->tokens, Token, i).text;
		Span span = text ? (Span){ text->str, text->len } : text_of("");
		if (i == 0 && text_find(span, "/")) /* else it may be the start of the name */
			literals.start = span;
		else if (i == glob->tokens->len - 1)
			literals.end = span;
		else if (span.length > literals.middle.length)
			literals.middle = span;
	}
	return literals;
}
