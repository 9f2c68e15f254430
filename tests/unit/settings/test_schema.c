/* Its argument is what settings_keys.py prints: the values that `drift` tries on the client. */
#include "schema.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Rows are written with ' for ". */
static cJSON *parse(const char *row)
{
	g_autofree char *text = g_strdelimit(g_strdup(row), "'", '"');
	cJSON *value = cJSON_Parse(text);
	assert_non_null(value);
	return value;
}

static void every_value_is_judged_as_the_table_says(void **state)
{
	g_autoptr(GIOChannel) trials = g_io_channel_new_file(*state, "r", NULL);
	assert_non_null(trials);
	int count = 0;
	for (char *line;
	     g_io_channel_read_line(trials, &line, NULL, NULL, NULL) == G_IO_STATUS_NORMAL;
	     g_free(line), count++) {
		g_autoptr(cJSON) trial = cJSON_Parse(line);
		bool voids = schema_find_fault(json_get(trial, "value")).member != NULL;
		if (voids != cJSON_IsTrue(json_get(trial, "voids")))
			fail_msg("judged otherwise: %s", line);
		const cJSON *managed = json_get(trial, "managed");
		g_autoptr(cJSON) repaired = schema_repair_managed(json_get(trial, "value"));
		if ((cJSON_IsObject(managed) && !cJSON_Compare(repaired, managed, true)) ||
		    (cJSON_IsTrue(json_get(trial, "is_valid")) && repaired))
			fail_msg("repaired otherwise: %s", line);
	}
	assert_true(count > 1000);
}

static void a_fault_names_its_key_and_not_its_value(G_GNUC_UNUSED void **state)
{
	static const struct {
		const char *settings, *message;
	} rows[] = {
		{ "{'sandbox': {'excludedCommands': 'x'}}",
		  "'sandbox.excludedCommands' must be a list of strings" },
		{ "{'claudeMdExcludes': ['x', 7]}",
		  "'claudeMdExcludes' must be a list of strings" },
		{ "{'tui': 'x'}", "'tui' must be 'default' or 'fullscreen'" },
		{ "{'disableWorkflows': 'x'}", "'disableWorkflows' must be true or false" },
		{ "{'cleanupPeriodDays': 1.5}",
		  "'cleanupPeriodDays' must be a whole number that is above 0" },
		{ "{'sandbox': {'network': {'httpProxyPort': 1e999}}}",
		  "'sandbox.network.httpProxyPort' must be a number" },
		{ "{'statusLine': {'command': 'x'}}",
		  "'statusLine' must be an object with 'type' and 'command'" },
		{ "{'hooks': {'PreToolUse': [{'hooks': []}, {'matcher': 'x'}]}}",
		  "'hooks.PreToolUse[1]' must be an object with 'hooks'" },
		{ "{'hooks': {'PreToolUse': [{'hooks': [{'type': 'http', 'url': 'x'}]}]}}",
		  "'hooks.PreToolUse[0].hooks[0].url' must be a URL" },
		{ "{'verbose': 1, 'model': 2}", "'verbose' must be true or false" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(cJSON) settings = parse(rows[i].settings);
		Fault fault = schema_find_fault(settings);
		assert_non_null(fault.member);
		g_autofree char *message = g_strdelimit(schema_describe_fault(fault), "\"", '\'');
		assert_string_equal(message, rows[i].message);
	}
}

static void unknown_keys_are_found_where_the_table_lists_members(G_GNUC_UNUSED void **state)
{
	static const struct {
		const char *settings, *paths;
	} rows[] = {
		{ "{'model': 'x', 'Model': 'x', 'a': {'b': 1}}", "Model a " },
		{ "{'sandbox': {'network': {'allowDomains': []}}}",
		  "sandbox.network.allowDomains " },
		{ "{'hooks': {'stop': [], 'Stop': [{'hooks': [{'type': 'agent', 'args': []}]}]}}",
		  "hooks.stop hooks.Stop[0].hooks[0].args " },
		{ "{'env': {'A': '1'}, 'enabledPlugins': {'a@b': true}}", "" },
		{ "{'modelPricing': {'overrides': {'a': {'b': 1}}}}", "" },
		{ "{'model': {'a': 1}, 'sandbox': [{'a': 1}]}", "" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(cJSON) settings = parse(rows[i].settings);
		g_autoptr(GPtrArray) unknown = schema_find_unknown_keys(settings);
		g_autoptr(GString) paths = g_string_new(NULL);
		for (guint k = 0; k < unknown->len; k++) {
			g_autofree char *path = schema_key_path(settings, unknown->pdata[k]);
			g_string_append_printf(paths, "%s ", path);
		}
		assert_string_equal(paths->str, rows[i].paths);
	}
}

static void a_hook_is_judged_alone(G_GNUC_UNUSED void **state)
{
	g_autoptr(cJSON) good = parse("{'type': 'command', 'command': 'x', 'once': true}");
	g_autoptr(cJSON) bad = parse("{'type': 'command', 'command': 'x', 'once': 'yes'}");
	assert_true(schema_hook_is_valid(good));
	assert_false(schema_hook_is_valid(bad));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_prestate(every_value_is_judged_as_the_table_says, argv[argc - 1]),
		cmocka_unit_test(a_fault_names_its_key_and_not_its_value),
		cmocka_unit_test(unknown_keys_are_found_where_the_table_lists_members),
		cmocka_unit_test(a_hook_is_judged_alone),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
