/* A language server for one workspace. docs/language-server.md says what it answers. */
#pragma once

#include "ctxfs/engine/options.h"
#include "ctxfs/source/source.h"

/* What the program around a server gives it. */
typedef struct {
	/*
	 * The options of a launch for the workspace `folder`, or for the current folder if that is
	 * NULL. They must outlive the server. NULL, with `error` set, if there can be none.
	 */
	const LaunchOptions *(*open)(const char *folder, void *data, GError **error);
	void *data;

	/* Makes a source that shows the files as they are saved, such as source_new(). */
	Source *(*new_source)(void);
} LspHost;

typedef struct LspServer LspServer;

/* A server that waits for `initialize`, and appends all that it sends to `out`. */
LspServer *lsp_server_new(LspHost host, GString *out);
void lsp_server_free(LspServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LspServer, lsp_server_free)

/* Takes the next bytes from the editor, which may end anywhere. They wait for lsp_server_work(). */
void lsp_server_receive(LspServer *server, const char *bytes, size_t length);

/*
 * Does one step of what is due, and returns false if nothing was. Messages come before checks: so
 * if all input is received between steps, only the last of several edits is checked.
 */
bool lsp_server_work(LspServer *server);

/*
 * Serves on the two descriptors until the editor says `exit` or goes away. Returns whether it had
 * asked for a shutdown before.
 */
bool lsp_serve(LspHost host, int input, int output);
