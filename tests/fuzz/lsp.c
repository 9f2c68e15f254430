/* The input is an editor's stream. It is served twice: as it is, and with each line as a message.
 */
#include "ctxfs/clients/clients.h"
#include "ctxfs/lsp/server.h"
#include "ctxfs/source/memory.h"
#include "ctxfs/syntax/json.h"
#include "fuzz.h"

/* No URI leads to the disk. */
static Source *new_source(void)
{
	Source *source = source_new_empty();
	memory_put_text(source_memory(source), "/repo/CLAUDE.md", "\xef\xbb\xbf# A\n@docs/a.md\n");
	memory_put_text(source_memory(source), "/repo/docs/a.md", "Caf\xe9\r@../src/b.md\r");
	memory_put_text(source_memory(source), "/repo/src/a.c", "");
	memory_put_link(source_memory(source), "/repo/src/CLAUDE.md", "../docs/a.md");
	return source;
}

static const LaunchOptions *open_workspace(G_GNUC_UNUSED const char *folder,
					   G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
	static GPtrArray no_folders;
	static char *no_variables[1];
	static LaunchOptions options = {
		.clients = all_clients,
		.launch_dir = (char *)"/repo",
		.repository = (char *)"/repo",
		.home = (char *)"/home",
		.managed_dir = (char *)"/managed",
		.add_dirs = &no_folders,
		.plugin_dirs = &no_folders,
		.environment = no_variables,
	};
	options.client = all_clients[0];
	return &options;
}

/* Whatever came in, all that goes out is framed JSON in UTF-8. */
static void check_output(const GString *out)
{
	for (char *at = out->str; *at;) {
		g_assert_true(g_str_has_prefix(at, "Content-Length: "));
		size_t length = g_ascii_strtoull(at + strlen("Content-Length: "), &at, 10);
		g_assert_true(g_str_has_prefix(at, "\r\n\r\n"));
		at += strlen("\r\n\r\n");
		g_assert_true(length <= strlen(at) && g_utf8_validate_len(at, length, NULL));
		g_autoptr(cJSON) message = json_parse((Span){ at, length }, NULL, NULL);
		g_assert_nonnull(json_get(message, "jsonrpc"));
		at += length;
	}
}

static void serve(Span input, bool adds_headers)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(LspServer) server =
		lsp_server_new((LspHost){ open_workspace, NULL, new_source }, out);
	for (Span rest = input, line; text_next_line(&rest, &line);) {
		size_t length = rest.data - line.data;
		g_autofree char *header = g_strdup_printf("Content-Length: %zu\r\n\r\n", length);
		lsp_server_receive(server, header, adds_headers ? strlen(header) : 0);
		lsp_server_receive(server, line.data, length);
		while (lsp_server_work(server))
			continue;
	}
	check_output(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	serve((Span){ (const char *)data, size }, false);
	serve((Span){ (const char *)data, size }, true);
	return 0;
}
