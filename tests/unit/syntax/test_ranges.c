/* Each row lists what the ranges cover in its input, as LINE«TEXT». */
#include "common.h"
#include "ctxfs/syntax/front_matter.h"
#include "ctxfs/syntax/json.h"
#include "ctxfs/syntax/markdown.h"
#include "ctxfs/syntax/pattern.h"

static void add_range(GString *found, const char *file, TextRange range)
{
	assert_in_range(range.end, range.start, strlen(file));
	g_autofree char *word = g_strdup_printf("%d«%.*s»", range.line,
						(int)(range.end - range.start), file + range.start);
	add_word(found, word);
}

static void add_children(GString *found, const char *file, const JsonDocument *document,
			 const cJSON *parent)
{
	for (const cJSON *value = parent->child; value; value = value->next) {
		add_range(found, file, json_range_of(document, value));
		add_children(found, file, document, value);
	}
}

static char *json_ranges(const char *file)
{
	g_autoptr(GBytes) text = g_bytes_new(file, strlen(file));
	g_autoptr(JsonDocument) document = json_document_parse(text, NULL, NULL);
	GString *found = g_string_new(NULL);
	if (!document->root->child)
		add_range(found, file, json_range_of(document, document->root));
	add_children(found, file, document, document->root);
	return g_string_free(found, FALSE);
}

static void json_values_have_ranges(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "-1.5e+3", "1«-1.5e+3»" },
		{ "\ufeff\r\n{ }\r\n", "2«{ }»" },
		{ "[true,\r\nnull , \"é\"]", "1«true» 2«null» 2«\"é\"»" },
		{ "[\n\"caf\\u00e9\",\n\"\\\"]\\\\\"]", "2«\"caf\\u00e9\"» 3«\"\\\"]\\\\\"»" },
		{ "{\"x\": [\n\"x\"],\n\"y\"\n:\n1}",
		  "1«\"x\": [\n\"x\"]» 2«\"x\"» 3«\"y\"\n:\n1»" },
		{ "{\"a\": {\"a\": [1]},\n\"b\": 2,\n\"\\u0061\": 3}",
		  "2«\"b\": 2» 3«\"\\u0061\": 3»" },
		{ "{\"a\":1,\"b\":2,\"a\":3,\"c\":4,\"b\":5,\"a\":6}",
		  "1«\"c\":4» 1«\"b\":5» 1«\"a\":6»" },
	};
	CHECK_ROWS(rows, json_ranges);
}

static void a_foreign_value_has_no_range(void **state G_GNUC_UNUSED)
{
	g_autoptr(GBytes) text = g_bytes_new_static("[1]", 3);
	g_autoptr(JsonDocument) document = json_document_parse(text, NULL, NULL);
	g_autoptr(cJSON) foreign = cJSON_CreateNull();
	assert_int_equal(json_range_of(document, foreign).line, 0);
	assert_int_equal(json_range_of(document, NULL).line, 0);
}

static char *yaml_ranges(const char *file)
{
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text_of(file));
	GString *found = g_string_new(NULL);
	for (guint i = 0; front_matter->root && i < front_matter->root->items->len; i++) {
		const YamlValue *value = front_matter->root->items->pdata[i];
		add_range(found, file, value->range);
	}
	return g_string_free(found, FALSE);
}

static void yaml_values_have_ranges(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "---\na: é b # c\nb: 'x'\nc:\n---", "2«é b» 3«'x'» 4«»" },
		{ "\ufeff---\r\n\r\na: [1,\r\n 2]\r\nb: 3\r\n---", "3«[1,\r\n 2]» 5«3»" },
		{ "---\na:\n- 1\n- 2 # c\n\n# d\nb:\n  c: 3\n\n---", "3«- 1\n- 2» 8«c: 3»" },
		{ "---\na: |\n  x\n\nb: !t &n y\nc: *n\n---", "2«|\n  x» 5«!t &n y» 5«!t &n y»" },
		{ "---\na: 1\na: 2\nb: x---", "3«2» 4«x»" },
		/* What is respelled for libyaml. */
		{ "---\na: \x01\u2028\nb: [?x, y:]\nc: , d\ne: 1\n---",
		  "2«\x01\u2028» 3«[?x, y:]» 4«, d» 5«1»" },
		{ "---\na: \"\\ud83d\\ude00\"\nb: !é[x] y\nc: 1\n---",
		  "2«\"\\ud83d\\ude00\"» 3«!é[x] y» 4«1»" },
		/* What the client repairs. */
		{ "---\na:   *.ts\nb: x: \"y\\\"\nc:\n\t- 1\nd: 2\n---",
		  "2«*.ts» 3«x: \"y\\\"» 5«- 1» 6«2»" },
		{ "---\r\na: **/*.ts\r\nb: 1\r\nc: @x\r\n---", "2«**/*.ts» 3«1» 4«@x»" },
	};
	CHECK_ROWS(rows, yaml_ranges);
}

static char *converted_ranges(const char *file)
{
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text_of(file));
	g_autoptr(JsonDocument) document = json_document_from_yaml(front_matter->root);
	g_autofree char *printed = cJSON_PrintUnformatted(document->root);
	GString *found = g_string_new(printed);
	add_children(found, file, document, document->root);
	return g_string_free(found, FALSE);
}

static void json_from_yaml_keeps_the_ranges(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "---\na:\n  - b: True\n---",
		  "{\"a\":[{\"b\":true}]} 2«a:\n  - b: True» 3«b: True» 3«b: True»" },
		{ "---\na: x\nb:\na: 1.5\n---", "{\"a\":1.5,\"b\":null} 4«a: 1.5» 3«b:»" },
		{ "---\na: &n x\nb: *n\n---", "{\"a\":\"x\",\"b\":\"x\"} 2«a: &n x» 3«b»" },
	};
	CHECK_ROWS(rows, converted_ranges);
}

static char *key_ranges(const char *file)
{
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text_of(file));
	GString *found = g_string_new(NULL);
	for (guint i = 0; i < front_matter->keys->len; i++)
		add_range(found, file,
			  ((const FrontMatterKey *)front_matter->keys->pdata[i])->range);
	return g_string_free(found, FALSE);
}

static void keys_have_ranges_even_in_an_unread_block(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "\ufeff---\r\na: é\r\n\"globs\": x\r\n---", "2«a» 3«globs»" },
		{ "# é\n---\npaths: x\n---", "3«paths»" },
		{ "---\npaths: x\n", "2«paths»" },
	};
	CHECK_ROWS(rows, key_ranges);
}

static char *pattern_ranges(const char *file)
{
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text_of(file));
	g_autoptr(PatternList) list =
		pattern_list_new(yaml_value_get(front_matter->root, "paths"), NULL);
	GString *found = g_string_new(NULL);
	for (size_t i = 0; list && i < pattern_list_length(list); i++) {
		assert_int_equal(pattern_list_get(list, i)->line,
				 pattern_list_get(list, i)->range.line);
		add_range(found, file, pattern_list_get(list, i)->range);
	}
	return g_string_free(found, FALSE);
}

static void patterns_have_the_range_of_their_written_text(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "---\npaths: é/a b , *.{c,h}\n---", "2«é/a b» 2«*.{c,h}» 2«*.{c,h}»" },
		{ "---\r\npaths:\r\n  - 'it''s, a'\r\n  - [b]\r\n---", "3«it''s» 3«a» 4«b»" },
		{ "---\npaths: \"\\u00e9\\\\, \\t\\x20\\ud83d\\ude00,\\\n  b\"\n---",
		  "2«\\u00e9\\\\» 2«\\ud83d\\ude00» 3«b»" },
		{ "---\npaths: >- # a\n  a,\n\n  b\n---", "3«a» 5«b»" },
		{ "---\npaths: !!str &a # a\n  a,\n  a\n---", "3«a» 4«a»" },
		{ "---\nx: &n a\npaths: *n\n---", "2«a»" },
		{ "---\npaths:  *\\\".ts, b\\c\n---", "2«*\\\".ts» 2«b\\c»" },
		{ "---\npaths: \"*.a\", \"*.b\" c\n---", "2«\"*.a\"» 2«\"*.b\" c»" },
		{ "---\r\nx: @\r\npaths: **/a, b\r\n---", "3«**/a» 3«b»" },
	};
	CHECK_ROWS(rows, pattern_ranges);
}

static char *mention_ranges(const char *file)
{
	g_autoptr(FrontMatter) front_matter = front_matter_parse(text_of(file));
	size_t offset = front_matter->body_offset;
	g_autoptr(GBytes) body = g_bytes_new(file + offset, strlen(file + offset));
	g_autoptr(Markdown) markdown =
		markdown_parse_at(body, offset, front_matter->body_line, NULL);
	GString *found = g_string_new(NULL);
	for (guint i = 0; i < markdown->mentions->len; i++)
		add_range(found, file, ((const Mention *)markdown->mentions->pdata[i])->range);
	return g_string_free(found, FALSE);
}

static void mentions_have_ranges(void **state G_GNUC_UNUSED)
{
	static const Row rows[] = {
		{ "é & @a.md, **@b\\ c.md** @d.md#e", "1«@a.md» 1«@b\\ c.md» 1«@d.md»" },
		{ "---\r\na: 1\r\n---\r\n\r\n@a\r\n- @b\r\n", "5«@a» 6«@b»" },
		{ "\ufeffx @a\r@b\r\n\r\n<!-- c --> @d", "1«@a» 2«@b» 4«@d»" },
		{ "(@a.md) @b.json. @c/__d__.py", "1«@a.md» 1«@b.json» 1«@c/» 1«@c/__d__.py»" },
	};
	CHECK_ROWS(rows, mention_ranges);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_values_have_ranges),
		cmocka_unit_test(a_foreign_value_has_no_range),
		cmocka_unit_test(yaml_values_have_ranges),
		cmocka_unit_test(json_from_yaml_keeps_the_ranges),
		cmocka_unit_test(keys_have_ranges_even_in_an_unread_block),
		cmocka_unit_test(patterns_have_the_range_of_their_written_text),
		cmocka_unit_test(mentions_have_ranges),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
