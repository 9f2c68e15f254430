/* A fix is tried, and its effect measured, only when the editor asks for it. */
#include "requests.h"

#include "ctxfs/base/error.h"
#include "ctxfs/syntax/json.h"
#include "diagnostics.h"

#include <string.h>

/* Each takes several surveys of the repository. */
#define MAX_FIXES_A_REQUEST 8

#define KIND_QUICK_FIX "quickfix"
#define KIND_FIX_ALL "source.fixAll.ctxfs"

static void add_changes(cJSON *changes, const Workspace *workspace, const FileChange *change)
{
	g_autofree char *uri = workspace_uri(workspace, change->file);
	g_autoptr(Positions) positions = workspace_positions(workspace, change->file);
	cJSON *edits = cJSON_AddArrayToObject(changes, uri);
	for (guint i = 0; i < change->splices->len; i++) {
		const Splice *splice = &g_array_index(change->splices, Splice, i);
		g_autofree char *text = g_strndup(text_span(change->after).data + splice->new_start,
						  splice->new_end - splice->new_start);
		TextRange old = { splice->old_start, splice->old_end, 0 };
		cJSON *edit = json_append_object(edits);
		cJSON_AddItemToObjectCS(edit, "range", positions_range(positions, old));
		json_add_text(edit, "newText", text);
	}
}

/* An action without a title that fixes as many of `wanted` as can be; NULL if that is none. */
static cJSON *plan_action(const Request *request, const GPtrArray *wanted, const char *kind)
{
	const Workspace *workspace = request->workspace;
	g_autoptr(Repair) repair =
		repair_plan(&workspace->survey, workspace->findings->all, wanted, false, NULL);
	if (!repair || repair->fixed->len == 0)
		return NULL;
	cJSON *action = cJSON_CreateObject();
	json_add_text(action, "kind", kind);
	cJSON *diagnostics = cJSON_AddArrayToObject(action, "diagnostics");
	for (guint i = 0; i < repair->fixed->len; i++)
		cJSON_AddItemToArray(diagnostics,
				     diagnostic_new(repair->fixed->pdata[i], request->positions));
	cJSON *changes =
		cJSON_AddObjectToObject(cJSON_AddObjectToObject(action, "edit"), "changes");
	for (guint i = 0; i < repair->draft->len; i++)
		add_changes(changes, workspace, repair->draft->pdata[i]);
	return action;
}

static cJSON *plan_quick_fix(const Request *request, Finding *finding)
{
	const GPtrArray alone = { (void **)&finding, 1 };
	cJSON *action = plan_action(request, &alone, KIND_QUICK_FIX);
	if (!action)
		return NULL;
	effects_measure(&request->workspace->survey, &alone, NULL);
	g_autofree char *title = g_strdup(finding->fix ? finding->fix : finding->message);
	*title = g_ascii_toupper(*title);
	json_add_text(action, "title", title);
	cJSON_AddTrueToObject(action, "isPreferred");
	return action;
}

/* An editor asks whenever the cursor moves, so the answers are kept. */
static void add_quick_fix(cJSON *actions, const Request *request, Finding *finding)
{
	GHashTable *known = request->workspace->actions;
	g_autofree char *key =
		g_strdup_printf("%s\n%d\n%s", finding->file, finding->line, finding->message);
	if (!g_hash_table_contains(known, key))
		g_hash_table_insert(known, g_strdup(key), plan_quick_fix(request, finding));
	const cJSON *action = g_hash_table_lookup(known, key);
	if (action)
		cJSON_AddItemToArray(actions, cJSON_Duplicate(action, true));
}

static void add_fix_all(cJSON *actions, const Request *request, const GPtrArray *findings)
{
	cJSON *action = plan_action(request, findings, KIND_FIX_ALL);
	if (!action)
		return;
	json_add_text(action, "title", "Make every fix of ctxfs in this file");
	cJSON_AddItemToArray(actions, action);
}

/* Whether `only`, a list of kinds, has `kind` or one above it. */
static bool names_kind(const cJSON *only, const char *kind)
{
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, only) {
		const char *name = cJSON_GetStringValue(item);
		if (name && g_str_has_prefix(kind, name) &&
		    (!kind[strlen(name)] || kind[strlen(name)] == '.'))
			return true;
	}
	return false;
}

/* A user need not put the cursor on the very word: its line will do. */
static bool shares_line(const Request *request, const Finding *finding)
{
	g_autoptr(cJSON) range =
		positions_range(request->positions, diagnostic_range(finding, request->positions));
	const cJSON *asked = json_get(request->params, "range");
	return json_get(json_get(range, "start"), "line")->valuedouble <=
		       json_get(json_get(asked, "end"), "line")->valuedouble &&
	       json_get(json_get(asked, "start"), "line")->valuedouble <=
		       json_get(json_get(range, "end"), "line")->valuedouble;
}

/* A new list of the file's findings that `check --fix` would try: all, or those asked for. */
static GPtrArray *find_fixable(const Request *request, bool all)
{
	const Workspace *workspace = request->workspace;
	GPtrArray *fixable = g_ptr_array_new();
	for (guint i = 0; workspace->findings && i < workspace->findings->findings->len; i++) {
		Finding *finding = workspace->findings->findings->pdata[i];
		if (finding->intent_is_plain &&
		    strcmp(source_find_any(workspace->source, finding->file)->path,
			   request->real) == 0 &&
		    (all || shares_line(request, finding)))
			g_ptr_array_add(fixable, finding);
	}
	return fixable;
}

cJSON *answer_actions(const Request *request, GError **error)
{
	Workspace *workspace = request->workspace;
	if (!positions_read_range(request->positions, json_get(request->params, "range"),
				  &(TextRange){ 0 })) {
		error_set(error, "'range' is not a range");
		return NULL;
	}
	workspace_check(workspace);
	const cJSON *only = json_get(json_get(request->params, "context"), "only");
	g_autoptr(GPtrArray) wanted = find_fixable(request, names_kind(only, KIND_FIX_ALL));
	if (wanted->len == 0)
		return cJSON_CreateArray();
	workspace_check_exactly(workspace);
	g_autoptr(GPtrArray) fixable = find_fixable(request, true);
	cJSON *actions = cJSON_CreateArray();
	if (names_kind(only, KIND_FIX_ALL) &&
	    fixable->len > 0) /* the exact check may have failed */
		add_fix_all(actions, request, fixable);
	bool wants_quick_fixes = cJSON_GetArraySize(only) == 0 || names_kind(only, KIND_QUICK_FIX);
	for (guint i = 0, tried = 0; wants_quick_fixes && i < fixable->len; i++)
		if (shares_line(request, fixable->pdata[i]) && tried++ < MAX_FIXES_A_REQUEST)
			add_quick_fix(actions, request, fixable->pdata[i]);
	if (workspace->generation != source_generation(workspace->source))
		workspace_end_trial(workspace);
	return actions;
}
