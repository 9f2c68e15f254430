/*
 * toml++ does the parsing, but cannot be given just any text. It does not bound the parts of a key,
 * and version 3.3 has undefined behaviour when it asks whether a letter such as é is white space.
 * So one pass comes first. It bounds depth, and leaves the library only ASCII wherever it would
 * ask.
 */
#include "ctxfs/base/error.h"
#include "toml_library.h"

#include <string.h>

typedef struct {
	Span rest;
	GString *safe; /* what the library gets */
} Pass;

static void copy(Pass *pass, size_t count)
{
	g_string_append_len(pass->safe, pass->rest.data, (gssize)count);
	pass->rest = text_skip(pass->rest, count);
}

static bool is_at_ascii(const Pass *pass)
{
	return pass->rest.length > 0 && !(*pass->rest.data & 0x80);
}

static void copy_as_escape(Pass *pass)
{
	const char *character = pass->rest.data;
	g_string_append_printf(pass->safe, "\\U%08X", g_utf8_get_char(character));
	pass->rest = text_skip(pass->rest, g_utf8_next_char(character) - character);
}

/* Copies a string of any of the four kinds. Returns false if it is plainly invalid. */
static bool copy_string(Pass *pass)
{
	char quote = *pass->rest.data;
	char mark[] = { quote, quote, quote, '\0' };
	bool is_multi_line = text_starts_with(pass->rest, mark);
	if (!is_multi_line)
		mark[1] = '\0';

	for (copy(pass, strlen(mark)); !text_starts_with(pass->rest, mark);) {
		if (pass->rest.length == 0 || (!is_multi_line && *pass->rest.data == '\n'))
			return false;
		if (quote == '"' && *pass->rest.data == '\\') {
			copy(pass, 1);
			if (!is_at_ascii(pass))
				return false;
		}
		if (quote == '"' && !is_at_ascii(pass))
			copy_as_escape(pass);
		else
			copy(pass, 1);
	}
	copy(pass, strlen(mark));

	/* The text of a multi-line string may itself end in one or two quotes. */
	for (int i = 0; is_multi_line && i < 2 && text_starts_with(pass->rest, mark + 2); i++)
		copy(pass, 1);
	return pass->rest.length == 0 || *pass->rest.data != quote;
}

/* Stops where the text is plainly invalid, and then returns false. */
static bool copy_document(Pass *pass)
{
	for (int dots = 0, depth = 0; pass->rest.length > 0;) {
		char next = *pass->rest.data;
		dots = text_is_one_of(next, "=,\n") ? 0 : dots + (next == '.');
		depth += text_is_one_of(next, "[{") - text_is_one_of(next, "]}");
		if (dots >= TOML_MAX_DEPTH || depth > TOML_MAX_DEPTH || !is_at_ascii(pass))
			return false;
		if (next == '#') {
			const char *end = memchr(pass->rest.data, '\n', pass->rest.length);
			copy(pass, end ? (size_t)(end - pass->rest.data) : pass->rest.length);
		} else if (next != '"' && next != '\'') {
			copy(pass, 1);
		} else if (!copy_string(pass)) {
			return false;
		}
	}
	return true;
}

TomlValue *toml_parse(Span text, int *error_line, GError **error)
{
	*error_line = 0;
	if (text.length > TOML_MAX_BYTES) {
		g_set_error(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT, "it is larger than %d MiB",
			    TOML_MAX_BYTES >> 20);
		return NULL;
	}
	const char *end;
	if (!g_utf8_validate_len(text.data, text.length, &end)) {
		*error_line = text_line_at(text, end);
		error_set(error, "it is not UTF-8 text");
		return NULL;
	}

	g_autoptr(GString) safe = g_string_sized_new(text.length);
	Pass pass = { text_skip_bom(text), safe };
	if (copy_document(&pass))
		return toml_library_parse((Span){ safe->str, safe->len }, error_line, error);
	*error_line = text_line_at(text, pass.rest.data);
	error_set(error, TOML_INVALID);
	return NULL;
}
