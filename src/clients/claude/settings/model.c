#include "model.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

#define LARGE_WINDOW 1000000
#define SMALL_WINDOW 200000

/* Whether `name`, which may be NULL, asks for a tokenizer and not for a model. */
static bool is_family(const char *name)
{
	return word_list_has_any_case("v3 v4.7", name);
}

/* `name` is NULL for the default model. */
static Model model_of(const Config *config, const char *name)
{
	Model model = { .family = TOKENS_V4_7 };
	model.is_known = !name || (token_family_of_model(name, &model.family) && !is_family(name));
	bool is_large = model.family == TOKENS_V4_7 || (name && strcasestr(name, "[1m]"));
	is_large &= !config_variable(config, "CLAUDE_CODE_DISABLE_1M_CONTEXT").is_on;
	model.window = is_large ? LARGE_WINDOW : SMALL_WINDOW;
	return model;
}

Model model_choose(const Config *config, const char *own_model)
{
	const char *name = config->options->model;
	if (own_model && !is_family(name))
		name = own_model;
	if (!name)
		name = cJSON_GetStringValue(settings_get(config->settings, "model", NULL).value);
	return model_of(config, name);
}
