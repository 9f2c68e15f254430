/* ctxfs lsp: a language server on standard input and output. */
#include "cli.h"

#include "ctxfs/lsp/server.h"

#include <unistd.h>

typedef struct {
	const Arguments *arguments;
	Session *session; /* NULL until the editor has named its workspace */
} Host;

/* The server answers as the other commands do when they are run in the workspace's folder. */
static const LaunchOptions *open_workspace(const char *folder, void *data, GError **error)
{
	Host *host = data;
	if (folder && chdir(folder) < 0) {
		error_set(error, "cannot open '%s': %s", folder, g_strerror(errno));
		return NULL;
	}
	g_clear_pointer(&host->session, session_free);
	host->session = session_open(host->arguments, NULL, error);
	if (!host->session)
		return NULL;
	session_forget(host->session);
	return &host->session->options;
}

static ExitStatus run(Arguments *arguments)
{
	arguments->takes_failure = true; /* the editor is told, and the user may fix it there */
	Host host = { arguments, NULL };
	bool is_shut_down = lsp_serve((LspHost){ open_workspace, &host, source_new }, STDIN_FILENO,
				      STDOUT_FILENO);
	g_clear_pointer(&host.session, session_free);
	return is_shut_down ? EXIT_YES : EXIT_NO;
}

const Command lsp_command = {
	.name = "lsp",
	.operands = "",
	.options = "stdio",
	.summary = "serve findings and costs to an editor, as a language server",
	.run = run,
};
