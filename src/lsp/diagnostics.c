#include "diagnostics.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/syntax/json.h"

#include <string.h>

TextRange diagnostic_range(const Finding *finding, const Positions *positions)
{
	return finding->range.end ? positions_clip(positions, finding->range)
				  : positions_line(positions, finding->line);
}

static cJSON *diagnostic_at(cJSON *range, Severity severity, const char *message)
{
	static const size_t numbers[SEVERITY_COUNT] = {
		[SEVERITY_ERROR] = 1,
		[SEVERITY_WARNING] = 2,
		[SEVERITY_NOTE] = 3,
	};
	cJSON *diagnostic = cJSON_CreateObject();
	cJSON_AddItemToObjectCS(diagnostic, "range", range);
	json_add_count(diagnostic, "severity", numbers[severity]);
	json_add_text(diagnostic, "source", "ctxfs");
	json_add_text(diagnostic, "message", message);
	return diagnostic;
}

cJSON *diagnostic_new(const Finding *finding, const Positions *positions)
{
	g_autofree char *message = g_strjoin("\nfix: ", finding->message, finding->fix, NULL);
	cJSON *range = positions_range(positions, diagnostic_range(finding, positions));
	cJSON *diagnostic = diagnostic_at(range, finding_severity(finding), message);
	json_add_text(diagnostic, "code", finding_code_describe(finding->code)->name);
	return diagnostic;
}

/* One file's diagnostics in the making. */
typedef struct {
	cJSON *params;
	cJSON *list;          /* in `params` */
	Positions *positions; /* NULL until they are needed */
} Sheet;

static void sheet_free(void *data)
{
	Sheet *sheet = data;
	cJSON_Delete(sheet->params);
	g_clear_pointer(&sheet->positions, positions_free);
	g_free(sheet);
}

static Sheet *sheet_of_uri(GHashTable *sheets, const char *uri)
{
	Sheet *sheet = g_hash_table_lookup(sheets, uri);
	if (sheet)
		return sheet;
	sheet = g_new0(Sheet, 1);
	sheet->params = cJSON_CreateObject();
	json_add_text(sheet->params, "uri", uri);
	sheet->list = cJSON_AddArrayToObject(sheet->params, "diagnostics");
	g_hash_table_insert(sheets, g_strdup(uri), sheet);
	return sheet;
}

/* NULL if `path` is no file's, as for settings that an option gives. */
static Sheet *sheet_of_file(GHashTable *sheets, const Workspace *workspace, const char *path)
{
	g_autofree char *uri = *path == '/' ? workspace_uri(workspace, path) : NULL;
	Sheet *sheet = uri ? sheet_of_uri(sheets, uri) : NULL;
	if (sheet && !sheet->positions)
		sheet->positions = workspace_positions(workspace, path);
	return sheet;
}

/* Its message starts with the file's name, and with a line if there is one. */
static void add_configuration_fault(GHashTable *sheets, const Workspace *workspace)
{
	g_autofree char *message = display_text(workspace->configuration_fault->message);
	g_autofree char *path = path_join(workspace->check_options.repository, CONFIGURATION_NAME);
	const char *prefix = CONFIGURATION_NAME ":";
	gint64 line = g_str_has_prefix(message, prefix)
			      ? g_ascii_strtoll(message + strlen(prefix), NULL, 10)
			      : 1;
	Sheet *sheet = sheet_of_file(sheets, workspace, path);
	TextRange range = positions_line(sheet->positions, (int)line);
	cJSON_AddItemToArray(sheet->list, diagnostic_at(positions_range(sheet->positions, range),
							SEVERITY_ERROR, message));
}

static void fill_sheets(GHashTable *sheets, const Workspace *workspace)
{
	/* An editor moves the marks while its user types, so each version gets them afresh. */
	for (guint i = 0; i < workspace->buffers->len; i++) {
		const Buffer *buffer = workspace->buffers->pdata[i];
		cJSON_AddNumberToObject(sheet_of_uri(sheets, buffer->uri)->params, "version",
					buffer->version);
	}
	if (workspace->configuration_fault)
		add_configuration_fault(sheets, workspace);
	for (guint i = 0; workspace->findings && i < workspace->findings->findings->len; i++) {
		const Finding *finding = workspace->findings->findings->pdata[i];
		Sheet *sheet = sheet_of_file(sheets, workspace, finding->file);
		if (sheet)
			cJSON_AddItemToArray(sheet->list,
					     diagnostic_new(finding, sheet->positions));
	}
}

GHashTable *published_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
}

void published_doubt(GHashTable *published, const char *uri)
{
	cJSON *told = uri ? g_hash_table_lookup(published, uri) : NULL;
	if (told) /* without this key it differs from any new diagnostics, so those are sent */
		cJSON_DeleteItemFromObjectCaseSensitive(told, "uri");
}

/* Has the editor drop what it shows for a file that is not among `sheets`. */
static void withdraw(GHashTable *published, GHashTable *sheets, cJSON *news)
{
	GHashTableIter files;
	g_hash_table_iter_init(&files, published);
	for (void *uri, *told; g_hash_table_iter_next(&files, &uri, &told);) {
		if (g_hash_table_contains(sheets, uri))
			continue;
		if (json_get(told, "diagnostics")->child) {
			cJSON *params = json_append_object(news);
			json_add_text(params, "uri", uri);
			cJSON_AddArrayToObject(params, "diagnostics");
		}
		g_hash_table_iter_remove(&files);
	}
}

cJSON *diagnostics_take_news(const Workspace *workspace, GHashTable *published)
{
	g_autoptr(GHashTable) sheets =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sheet_free);
	fill_sheets(sheets, workspace);

	/* Withdrawals go first: two URIs may be one file to the editor, where the last one wins. */
	cJSON *news = cJSON_CreateArray();
	withdraw(published, sheets, news);
	GHashTableIter files;
	g_hash_table_iter_init(&files, sheets);
	for (void *uri, *value; g_hash_table_iter_next(&files, &uri, &value);) {
		Sheet *sheet = value;
		if (cJSON_Compare(sheet->params, g_hash_table_lookup(published, uri), true))
			continue;
		cJSON_AddItemToArray(news, cJSON_Duplicate(sheet->params, true));
		g_hash_table_insert(published, g_strdup(uri), g_steal_pointer(&sheet->params));
	}
	return news;
}
