#include "ctxfs/syntax/front_matter.h"
#include "ctxfs/syntax/pattern.h"
#include "fuzz.h"

/* Folding changes white space, and quotes are doubled. Escapes and stand-ins change more. */
#define FOLDED " \t\r\n'\""

static bool is_literal(Span written)
{
	return !text_find(written, "\\") && !text_find(written, "\xf4\x80");
}

static void check_value(Span text, const YamlValue *value)
{
	Span written = fuzz_text_of(text, value->range);
	if (value->type == YAML_VALUE_STRING && written.length && is_literal(written) &&
	    !text_is_one_of(written.data[0], "!&|>"))
		g_assert_true(fuzz_equal_without(written, value->text, FOLDED));
	g_assert_cmpint(value->line, >=, 1);
	if (!value->items) {
		g_assert_true(g_utf8_validate(value->text, -1, NULL));
		return;
	}
	for (guint i = 0; i < value->items->len; i++) {
		check_value(text, value->items->pdata[i]);
		const YamlValue *key = value->keys ? value->keys->pdata[i] : NULL;
		if (key && key->text)
			g_assert_true(yaml_value_get(value, key->text) == value->items->pdata[i]);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GBytes) decoded = fuzz_decode(data, size);
	Span text = text_span(decoded);
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text);
	FrontMatterStatus status = front_matter->status;

	bool is_read = status == FRONT_MATTER_VALID || status == FRONT_MATTER_REPAIRED;
	bool is_sound = status == FRONT_MATTER_VALID || status == FRONT_MATTER_NONE;
	g_assert_true(is_read == (front_matter->root != NULL));
	g_assert_true(is_sound == (front_matter->problem == NULL));
	g_assert_true(is_sound || front_matter->problem_line >= 1);
	g_assert_cmpuint(front_matter->body_offset, <=, text.length);
	if (is_read)
		check_value(text, front_matter->root);
	for (guint i = 0; i < front_matter->keys->len; i++) {
		const FrontMatterKey *key = front_matter->keys->pdata[i];
		g_assert_true(fuzz_equal_without(fuzz_text_of(text, key->range), key->name, ""));
	}

	g_autoptr(PatternList) list =
		pattern_list_new(yaml_value_get(front_matter->root, "paths"), NULL);
	g_assert_true(!list || pattern_list_length(list) > 0);
	for (size_t i = 0; list && i < pattern_list_length(list); i++) {
		const Pattern *pattern = pattern_list_get(list, i);
		Span written = fuzz_text_of(text, pattern->range);
		g_assert_true(!is_literal(written) ||
			      fuzz_equal_without(written, pattern->written, FOLDED));
	}
	return 0;
}
