#include "ctxfs/tokens/tokens.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static void assert_family(const char *const *models, TokenFamily expected)
{
	for (; *models; models++) {
		TokenFamily family = expected == TOKENS_V3 ? TOKENS_V4_7 : TOKENS_V3;
		if (!token_family_of_model(*models, &family) || family != expected)
			fail_msg("'%s' is not of family %s", *models, token_family_name(expected));
	}
}

static void aliases_are_current_models(void **state G_GNUC_UNUSED)
{
	static const char *const models[] = {
		"haiku", "sonnet",     "opus",     "opusplan", "default", "best",
		"fable", "sonnet[1m]", "Opus[1M]", " haiku ",  NULL,
	};
	assert_family(models, TOKENS_V4_7);
}

static void retired_opus_names_are_current_models(void **state G_GNUC_UNUSED)
{
	static const char *const models[] = { "claude-opus-4-0", "claude-opus-4-20250514",
					      "claude-opus-4-1[1m]", NULL };
	assert_family(models, TOKENS_V4_7);
}

static void versions_from_4_7_on(void **state G_GNUC_UNUSED)
{
	static const char *const models[] = {
		"v4.7",
		"claude-opus-4-7",
		"claude-opus-4-10",
		"claude-opus-5",
		"claude-sonnet-5-6[1m]",
		"claude-fable-5-2",
		"claude-haiku-5-5",
		"anthropic/claude-opus-4.7",
		"global.anthropic.claude-opus-4-8-v1:0",
		"claude-sonnet-5@20260630",
		NULL,
	};
	assert_family(models, TOKENS_V4_7);
}

static void versions_before_4_7(void **state G_GNUC_UNUSED)
{
	static const char *const models[] = {
		"v3",
		"claude-3-opus-20240229",
		"claude-3-7-sonnet-latest",
		"claude-3-5-haiku@20241022",
		"claude-haiku-4-5",
		"claude-sonnet-4-20250514",
		"claude-sonnet-4@20250514",
		"claude-sonnet-4-5-20250929[1m]",
		"claude-opus-4-6",
		"claude-opus-4-1@20250805",
		"us.anthropic.claude-opus-4-1-20250805-v1:0",
		"arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-4-6-v1",
		NULL,
	};
	assert_family(models, TOKENS_V3);
}

static void unknown_names_leave_the_family_alone(void **state G_GNUC_UNUSED)
{
	static const char *const models[] = {
		"",
		"[1m]",
		"v4",
		"inherit",
		"sonet",
		"gpt-5",
		"claude",
		"claude-opus",
		"claude-2.1",
		"claude-instant-1.2",
		"claude-opus-20250514",
		"\xff",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
		TokenFamily family = TOKENS_V3;
		if (token_family_of_model(models[i], &family) || family != TOKENS_V3)
			fail_msg("'%s' was taken for a model", models[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(aliases_are_current_models),
		cmocka_unit_test(retired_opus_names_are_current_models),
		cmocka_unit_test(versions_from_4_7_on),
		cmocka_unit_test(versions_before_4_7),
		cmocka_unit_test(unknown_names_leave_the_family_alone),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
