#include "calls.h"

#include "ctxfs/base/path.h"
#include "shell.h"

typedef struct {
	const char *name;
	EventType type;
	bool shows_text; /* afterwards, the model has the text of the file */
} FileTool;

static const FileTool tools[] = {
	{ "Read", EVENT_READ, true },
	{ "Write", EVENT_CHANGE, true },
	{ "Edit", EVENT_CHANGE, false },
	{ "MultiEdit", EVENT_CHANGE, false },
	{ "NotebookEdit", EVENT_CHANGE, false },
	{ "Bash", EVENT_SHELL, false },
};

struct Call {
	const FileTool *tool;
	char *argument; /* a path or a command */
	bool in_background;
};

const JsonField call_input_fields[] = {
	JSON_FIELD("file_path", CallInput, path, NULL),
	JSON_FIELD("notebook_path", CallInput, path, NULL),
	JSON_FIELD("command", CallInput, command, NULL),
	JSON_FIELD("run_in_background", CallInput, in_background, NULL),
	{ .offset = 0 },
};

Call *call_new(Span name, const CallInput *input)
{
	for (const FileTool *tool = tools; tool < tools + G_N_ELEMENTS(tools); tool++) {
		if (!json_raw_is(name, tool->name))
			continue;
		char *argument =
			json_raw_string(tool->type == EVENT_SHELL ? input->command : input->path);
		Call call = { tool, argument, json_raw_is_true(input->in_background) };
		return argument ? g_memdup2(&call, sizeof(call)) : NULL;
	}
	return NULL;
}

void call_free(Call *call)
{
	g_free(call->argument);
	g_free(call);
}

bool call_send_events(const Call *call, const char *folder, CallResult result, EventVisitor visit,
		      void *data)
{
	if (result == CALL_REFUSED)
		return true;
	if (call->tool->type == EVENT_SHELL) {
		bool is_open = call->in_background && result == CALL_DONE;
		shell_read(call->argument, folder, is_open ? CALL_STARTED : result, visit, data);
		return true;
	}
	if (result == CALL_FAILED)
		return true;
	if (!folder && *call->argument != '/')
		return false;
	g_autofree char *path = path_resolve(folder ? folder : "/", call->argument);
	visit(&(Event){ .type = call->tool->type, .path = path }, data);
	if (call->tool->shows_text)
		visit(&(Event){ .type = EVENT_SEEN, .path = path }, data);
	return true;
}
