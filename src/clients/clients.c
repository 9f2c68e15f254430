#include "ctxfs/clients/clients.h"

#include "ctxfs/base/error.h"
#include "ctxfs/clients/claude.h"
#include "ctxfs/clients/codex.h"
#include "ctxfs/clients/copilot.h"
#include "ctxfs/clients/gemini.h"

const Client *const all_clients[] = {
	&claude_client, &codex_client, &copilot_client, &gemini_client, NULL,
};

const Client *client_find(const char *name, GError **error)
{
	for (const Client *const *client = all_clients; *client; client++)
		if (!name || g_str_equal(name, (*client)->name))
			return *client;
	g_autoptr(GString) names = g_string_new(NULL);
	for (const Client *const *client = all_clients; *client; client++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*client)->name);
	error_set(error, "unknown client '%s'; choose one of: %s", name, names->str);
	return NULL;
}
