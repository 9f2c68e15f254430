/* JSON-RPC: takes each message to its handler, and decides when to check. */
#include "state.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/syntax/json.h"
#include "diagnostics.h"
#include "requests.h"

#include <string.h>

/* A save or a checkout is many events, which should lead to one check. */
#define DISK_QUIET_US (20 * G_TIME_SPAN_MILLISECOND)
#define TYPING_PAUSE_US (500 * G_TIME_SPAN_MILLISECOND)

/* If the user never pauses, the work of a pause is done after this many checks. */
#define MAX_CHECKS_WITHOUT_PAUSE 100

/* For what raises no event: files that cannot be watched; and, more rarely, new mounts. */
#define POLL_US (500 * G_TIME_SPAN_MILLISECOND)
#define SLOW_POLL_US (5 * G_TIME_SPAN_SECOND)

/* After work in the background, the server waits this many times as long as that work took. */
#define REST_AFTER_CHECK 2
#define REST_AFTER_POLL 20

typedef enum {
	RPC_PARSE_ERROR = -32700,
	RPC_INVALID_REQUEST = -32600,
	RPC_METHOD_NOT_FOUND = -32601,
	RPC_INVALID_PARAMS = -32602,
	RPC_NOT_INITIALIZED = -32002,
	RPC_CANCELLED = -32800,
	RPC_FAILED = -32803,
} RpcError;

enum {
	MESSAGE_ERROR = 1,
	MESSAGE_WARNING = 2,
};

static const char introduction[] =
	"{\"capabilities\": {"
	" \"positionEncoding\": \"utf-16\","
	" \"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": {}},"
	" \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\", \"source.fixAll.ctxfs\"]},"
	" \"codeLensProvider\": {\"resolveProvider\": false},"
	" \"hoverProvider\": true,"
	" \"definitionProvider\": true},"
	"\"serverInfo\": {\"name\": \"ctxfs\", \"version\": \"" CTXFS_VERSION "\"}}";

LspServer *lsp_server_new(LspHost host, GString *out)
{
	LspServer *server = g_new0(LspServer, 1);
	server->host = host;
	server->out = out;
	server->published = published_new();
	server->check_at = server->tidy_at = server->refresh_at = NEVER;
	return server;
}

void lsp_server_free(LspServer *server)
{
	g_clear_pointer(&server->workspace, workspace_free);
	g_queue_clear_full(&server->inbox, (GDestroyNotify)cJSON_Delete);
	frame_reader_clear(&server->frames);
	g_hash_table_unref(server->published);
	g_free(server->told_failure);
	g_free(server);
}

/*
 * Sending. Each function takes over the JSON that is not const.
 */

static cJSON *message_new(void)
{
	cJSON *message = cJSON_CreateObject();
	json_add_text(message, "jsonrpc", "2.0");
	return message;
}

static void respond(LspServer *server, const cJSON *id, const char *key, cJSON *value)
{
	g_autoptr(cJSON) message = message_new();
	cJSON_AddItemToObjectCS(message, "id",
				id ? cJSON_Duplicate(id, false) : cJSON_CreateNull());
	cJSON_AddItemToObjectCS(message, key, value);
	frame_append(server->out, message);
}

static void refuse(LspServer *server, const cJSON *id, RpcError code, const char *reason)
{
	g_autofree char *text = display_text(reason);
	cJSON *error = cJSON_CreateObject();
	cJSON_AddNumberToObject(error, "code", code);
	json_add_text(error, "message", text);
	respond(server, id, "error", error);
}

static void notify(LspServer *server, const char *method, cJSON *params)
{
	g_autoptr(cJSON) message = message_new();
	json_add_text(message, "method", method);
	if (params)
		cJSON_AddItemToObjectCS(message, "params", params);
	frame_append(server->out, message);
}

static void tell_user(LspServer *server, const char *method, int type, const char *reason)
{
	g_autofree char *text = display_printf("ctxfs: %s", reason);
	cJSON *params = cJSON_CreateObject();
	json_add_count(params, "type", type);
	json_add_text(params, "message", text);
	notify(server, method, params);
}

static void ask_to_refresh_lenses(LspServer *server)
{
	g_autoptr(cJSON) message = message_new();
	json_add_count(message, "id", ++server->requests_sent);
	json_add_text(message, "method", "workspace/codeLens/refresh");
	frame_append(server->out, message);
	server->has_lenses = false;
}

/*
 * Work that no request asks for
 */

static void check_by(LspServer *server, int64_t time)
{
	server->check_at = MIN(server->check_at, time);
}

static void refresh(LspServer *server)
{
	int64_t start = g_get_monotonic_time();
	bool has_changed = workspace_refresh(server->workspace);
	server->has_disk_news = false;
	int64_t now = g_get_monotonic_time();
	if (has_changed)
		check_by(server,
			 now + MAX(DISK_QUIET_US, server->last_check_us * REST_AFTER_CHECK));
	int64_t pause = workspace_needs_polling(server->workspace) ? POLL_US : SLOW_POLL_US;
	server->refresh_at = now + MAX(pause, (now - start) * REST_AFTER_POLL);
}

static void tell_failure(LspServer *server)
{
	const Workspace *workspace = server->workspace;
	const char *failure = workspace->failure ? workspace->failure->message : NULL;
	if (failure && g_strcmp0(failure, server->told_failure) != 0)
		tell_user(server, "window/showMessage",
			  workspace->findings ? MESSAGE_WARNING : MESSAGE_ERROR, failure);
	g_free(server->told_failure);
	server->told_failure = g_strdup(failure);
}

static void publish(LspServer *server)
{
	const Workspace *workspace = server->workspace;
	tell_failure(server);
	g_autoptr(cJSON) news = diagnostics_take_news(workspace, server->published);
	while (news->child)
		notify(server, "textDocument/publishDiagnostics",
		       cJSON_DetachItemFromArray(news, 0));
	if (server->told_changes == workspace->changes)
		return;
	server->told_changes = workspace->changes;
	if (server->can_refresh_lenses && server->has_lenses)
		ask_to_refresh_lenses(server);
	notify(server, "ctxfs/didChange", NULL);
}

static void tidy(LspServer *server)
{
	workspace_tidy(server->workspace);
	publish(server);
	server->tidy_at = NEVER;
	server->untidy_checks = 0;
}

static void check(LspServer *server)
{
	if (server->has_disk_news)
		refresh(server);
	int64_t start = g_get_monotonic_time();
	workspace_update(server->workspace);
	workspace_check(server->workspace);
	publish(server);
	int64_t now = g_get_monotonic_time();
	server->last_check_us = now - start;
	server->check_at = NEVER;
	server->tidy_at = now + TYPING_PAUSE_US;
	server->refresh_at = MIN(server->refresh_at, now + POLL_US);
	if (++server->untidy_checks >= MAX_CHECKS_WITHOUT_PAUSE)
		tidy(server);
}

/* Returns false if none is due. News from the disk waits for a check that is due soon anyway. */
static bool do_own_work(LspServer *server)
{
	int64_t now = g_get_monotonic_time();
	bool is_settled = server->check_at == NEVER;
	if (server->check_at <= now)
		check(server);
	else if (server->refresh_at <= now || (is_settled && server->has_disk_news))
		refresh(server);
	else if (is_settled && server->tidy_at <= now)
		tidy(server);
	else
		return false;
	return true;
}

/*
 * Requests
 */

/* A new string with the folder that the editor has open; or NULL. */
static char *folder_of(const cJSON *params)
{
	const cJSON *first = cJSON_GetArrayItem(json_get(params, "workspaceFolders"), 0);
	char *folder = path_from_uri(member_string(first, "uri"));
	return folder ? folder : path_from_uri(member_string(params, "rootUri"));
}

static void initialize(LspServer *server, const cJSON *id, const cJSON *params)
{
	g_autofree char *folder = folder_of(params);
	g_autoptr(GError) error = NULL;
	server->workspace = workspace_new(server->host, folder, &error);
	if (!server->workspace) {
		refuse(server, id, RPC_FAILED, error->message);
		return;
	}
	const cJSON *abilities = json_get(json_get(params, "capabilities"), "workspace");
	server->can_refresh_lenses =
		cJSON_IsTrue(json_get(json_get(abilities, "codeLens"), "refreshSupport"));
	respond(server, id, "result", json_parse(text_of(introduction), NULL, NULL));
}

static Answer find_answer(const char *method)
{
	static const struct {
		const char *method;
		Answer answer;
	} answers[] = {
		{ "textDocument/codeAction", answer_actions },
		{ "textDocument/codeLens", answer_lenses },
		{ "textDocument/hover", answer_hover },
		{ "textDocument/definition", answer_definition },
		{ "ctxfs/context", answer_context },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
		if (strcmp(answers[i].method, method) == 0)
			return answers[i].answer;
	return NULL;
}

static cJSON *answer_about_file(LspServer *server, Answer answer, const cJSON *params,
				GError **error)
{
	Workspace *workspace = server->workspace;
	const char *uri = member_string(json_get(params, "textDocument"), "uri");
	g_autofree char *path = workspace_path(workspace, uri);
	if (!uri || (!path && answer == answer_context)) {
		error_set(error, "'textDocument' needs the 'uri' of a local file");
		return NULL;
	}
	refresh(server);
	workspace_update(workspace);
	Request request = { workspace, params, path, NULL, NULL };
	if (answer == answer_context)
		return answer(&request, error);

	/*
	 * Once the workspace's source has looked at a file, each edit of that file starts a check.
	 * So another source finds the path, which may be that of any file in the editor.
	 */
	g_autoptr(Source) disk = server->host.new_source();
	g_autofree char *real = path ? real_file_path(disk, path) : NULL;
	if (!real || !workspace_knows(workspace, real))
		return answer == answer_actions || answer == answer_lenses ? cJSON_CreateArray()
									   : cJSON_CreateNull();
	g_autoptr(Positions) positions = workspace_positions(workspace, real);
	request.real = real;
	request.positions = positions;
	return answer(&request, error);
}

static void take_request(LspServer *server, const cJSON *id, const char *method,
			 const cJSON *params)
{
	bool is_initialize = strcmp(method, "initialize") == 0;
	Answer answer = find_answer(method);
	if (server->is_shut_down) {
		refuse(server, id, RPC_INVALID_REQUEST, "the server is shut down");
	} else if (is_initialize && server->workspace) {
		refuse(server, id, RPC_INVALID_REQUEST, "the server is initialized already");
	} else if (is_initialize) {
		initialize(server, id, params);
	} else if (!server->workspace) {
		refuse(server, id, RPC_NOT_INITIALIZED, "send 'initialize' first");
	} else if (strcmp(method, "shutdown") == 0) {
		g_clear_pointer(&server->workspace, workspace_free);
		server->is_shut_down = true;
		respond(server, id, "result", cJSON_CreateNull());
	} else if (!answer) {
		refuse(server, id, RPC_METHOD_NOT_FOUND, "unknown method");
	} else {
		server->has_lenses |= answer == answer_lenses;
		g_autoptr(GError) error = NULL;
		cJSON *result = answer_about_file(server, answer, params, &error);
		if (error)
			refuse(server, id, RPC_INVALID_PARAMS, error->message);
		else
			respond(server, id, "result", result);
	}
}

/*
 * Notifications
 */

/* `changes` is the first of several, each with a text. Returns false if one is malformed. */
static bool edit(Workspace *workspace, const cJSON *document, const cJSON *changes, bool is_list)
{
	Buffer *buffer = workspace_edit(workspace, member_string(document, "uri"));
	if (!buffer)
		return true; /* such as a text that has no file yet */
	const cJSON *version = json_get(document, "version");
	buffer->version = cJSON_IsNumber(version) ? version->valueint : 0;
	for (const cJSON *change = changes; change; change = is_list ? change->next : NULL)
		if (!buffer_change(buffer, change))
			return false;
	return true;
}

/* Returns false if `params` are not those of `event`. */
static bool take_document_event(LspServer *server, const char *event, const cJSON *params)
{
	Workspace *workspace = server->workspace;
	const cJSON *document = json_get(params, "textDocument");
	const cJSON *changes = json_get(params, "contentChanges");
	const char *uri = member_string(document, "uri");
	bool is_open = workspace_buffer(workspace, uri) != NULL;
	if (strcmp(event, "Change") != 0)
		published_doubt(server->published, uri);
	if (strcmp(event, "Open") == 0)
		return uri && member_string(document, "text") &&
		       edit(workspace, document, document, false);
	if (strcmp(event, "Change") == 0)
		return uri && cJSON_IsArray(changes) &&
		       (!is_open || edit(workspace, document, changes->child, true));
	if (strcmp(event, "Save") == 0 && is_open)
		workspace_edit(workspace, uri); /* it may have been saved in another encoding */
	if (strcmp(event, "Close") == 0)
		workspace_close(workspace, uri);
	return uri != NULL;
}

static void take_notification(LspServer *server, const char *method, const cJSON *params)
{
	const char *prefix = "textDocument/did";
	server->has_exited = strcmp(method, "exit") == 0;
	if (!server->workspace)
		return;
	if (g_str_has_prefix(method, prefix)) {
		if (!take_document_event(server, method + strlen(prefix), params))
			tell_user(server, "window/logMessage", MESSAGE_WARNING,
				  "a notification about a document is malformed");
		check_by(server, 0);
	} else if (strcmp(method, "initialized") == 0) {
		check_by(server, 0);
	}
}

/*
 * Messages
 */

static void take_message(LspServer *server, const cJSON *message)
{
	const cJSON *id = json_get(message, "id");
	const char *method = member_string(message, "method");
	const cJSON *params = json_get(message, "params");
	bool has_id = cJSON_IsNumber(id) || cJSON_IsString(id);
	if (method && has_id)
		take_request(server, id, method, params);
	else if (method && !id)
		take_notification(server, method, params);
	else if (method || !(json_get(message, "result") || json_get(message, "error")))
		refuse(server, has_id ? id : NULL, RPC_INVALID_REQUEST,
		       "a message is neither a request, a notification nor a response");
}

static void cancel(LspServer *server, const cJSON *id)
{
	for (GList *item = server->inbox.tail; item; item = item->prev) {
		cJSON *message = item->data;
		const char *method = member_string(message, "method");
		if (!method || !find_answer(method) ||
		    !cJSON_Compare(json_get(message, "id"), id, true))
			continue;
		refuse(server, id, RPC_CANCELLED, "the request is cancelled");
		g_queue_delete_link(&server->inbox, item);
		cJSON_Delete(message);
		return;
	}
}

void lsp_server_receive(LspServer *server, const char *bytes, size_t length)
{
	frame_reader_add(&server->frames, (Span){ bytes, length });
	for (;;) {
		g_autoptr(GError) error = NULL;
		g_autoptr(GBytes) body = frame_reader_next(&server->frames, &error);
		g_autoptr(GBytes) text = body ? text_decode(body) : NULL;
		g_autoptr(cJSON) message = text ? json_parse(text_span(text), NULL, &error) : NULL;
		if (error)
			refuse(server, NULL, RPC_PARSE_ERROR, error->message);
		else if (!message)
			return;
		else if (g_strcmp0(member_string(message, "method"), "$/cancelRequest") == 0)
			cancel(server, json_get(json_get(message, "params"), "id"));
		else
			g_queue_push_tail(&server->inbox, g_steal_pointer(&message));
	}
}

bool lsp_server_work(LspServer *server)
{
	if (server->has_exited)
		return false;
	g_autoptr(cJSON) message = g_queue_pop_head(&server->inbox);
	if (message)
		take_message(server, message);
	return message || (server->workspace && do_own_work(server));
}
