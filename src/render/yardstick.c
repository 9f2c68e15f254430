#include "ctxfs/render/yardstick.h"

#include "ctxfs/engine/client.h"

char *yardstick_describe(const Client *client)
{
	if (client->has_tokenizer)
		return NULL;
	return g_strdup_printf(
		"Tokens are a yardstick, by Claude's tokenizer, and not the count of %s's model.",
		client->title);
}

void yardstick_add_json(cJSON *object, const Client *client)
{
	g_autofree char *sentence = yardstick_describe(client);
	if (sentence)
		json_add_text(object, "yardstick", sentence);
}

void yardstick_append(GString *out, const Client *client)
{
	g_autofree char *sentence = yardstick_describe(client);
	if (sentence)
		g_string_append_printf(out, "%s\n", sentence);
}
