/* Which tokenizer a model's name stands for. */
#include "ctxfs/tokens/tokens.h"

#include <glib.h>
#include <string.h>

/*
 * Names for which the client sends a model of version 5 or later: its aliases, and the
 * retired Opus models that it replaces with the current one.
 */
static const char *const names_of_current_models[] = {
	"default",
	"best",
	"fable",
	"opus",
	"opusplan",
	"sonnet",
	"haiku",
	"claude-opus-4-0",
	"claude-opus-4-20250514",
	"claude-opus-4-1",
	"claude-opus-4-1-20250805",
	NULL,
};

/*
 * Providers add prefixes and suffixes, a name such as opus comes before or after the version, and a
 * date may stand where the minor version would: us.anthropic.claude-sonnet-4-20250514-v1:0,
 * claude-3-5-haiku@20241022, anthropic/claude-opus-4.7.
 */
static const char version_pattern[] =
	"claude-(?:[a-z]+-)?([0-9]{1,2})(?:[-.]([0-9]{1,2}))?(?![0-9a-z])";

const char *token_family_name(TokenFamily family)
{
	return family == TOKENS_V3 ? "v3" : "v4.7";
}

static int group_number(const GMatchInfo *match, int group)
{
	g_autofree char *digits = g_match_info_fetch(match, group);
	return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

int model_version_of(const char *name)
{
	g_autoptr(GRegex) regex = g_regex_new(version_pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	if (!g_regex_match(regex, name, 0, &match))
		return 0;
	return MODEL_VERSION(group_number(match, 1), group_number(match, 2));
}

TokenFamily token_family_of_version(int version)
{
	return version < MODEL_VERSION(4, 7) ? TOKENS_V3 : TOKENS_V4_7;
}

bool token_family_of_model(const char *model, TokenFamily *family)
{
	static const char long_context[] = "[1m]";

	g_autofree char *name = g_strstrip(g_ascii_strdown(model, -1));
	if (g_str_has_suffix(name, long_context))
		name[strlen(name) - strlen(long_context)] = '\0';

	if (g_str_equal(name, token_family_name(TOKENS_V3))) {
		*family = TOKENS_V3;
		return true;
	}
	if (g_str_equal(name, token_family_name(TOKENS_V4_7)) ||
	    g_strv_contains(names_of_current_models, name)) {
		*family = TOKENS_V4_7;
		return true;
	}
	int version = model_version_of(name);
	if (version < MODEL_VERSION(3, 0))
		return false;
	*family = token_family_of_version(version);
	return true;
}
