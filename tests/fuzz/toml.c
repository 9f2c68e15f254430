#include "ctxfs/syntax/toml.h"
#include "fuzz.h"

static void check_value(const TomlValue *value, size_t lines)
{
	g_assert_true(value->line >= 1 && (size_t)value->line <= lines);
	g_assert_true(!value->text == (value->type != TOML_TYPE_STRING));
	g_assert_true(!value->text || g_utf8_validate(value->text, -1, NULL));
	for (guint i = 0; value->items && i < value->items->len; i++) {
		const TomlValue *item = value->items->pdata[i];
		g_assert_true(!item->key == (value->type == TOML_TYPE_LIST));
		check_value(item, lines);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Span text = { (const char *)data, size };
	size_t lines = text_count_lines(text) + 1;
	g_autoptr(GError) error = NULL;
	int line = 0;
	g_autoptr(TomlValue) root = toml_parse(text, &line, &error);
	g_assert_true(!root != !error);
	if (root)
		check_value(root, lines);
	else
		g_assert_true(line >= 0 && (size_t)line <= lines);
	return 0;
}
