#include "requests.h"

#include "ctxfs/render/report.h"
#include "ctxfs/syntax/json.h"

static GBytes *make_report(const Context *context, Format format, const char *path)
{
	g_auto(ReportCache) cache = { 0 };
	g_autofree char *head = report_head(context, format, path);
	g_autoptr(Rope) body = report_body(context, format, &cache);
	g_autoptr(GBytes) rest = rope_flatten(body);
	Span text = text_span(rest);
	g_autoptr(GBytes) whole = g_string_free_to_bytes(
		g_string_append_len(g_string_new(head), text.data, (gssize)text.length));
	return text_decode(whole);
}

/* Sets each `content` to null, as the text report in the same answer has the layers' text. */
static void drop_content(cJSON *value)
{
	if (json_get(value, "content"))
		cJSON_ReplaceItemInObjectCaseSensitive(value, "content", cJSON_CreateNull());
	cJSON *child = NULL;
	cJSON_ArrayForEach (child, value)
		drop_content(child);
}

cJSON *answer_context(const Request *request, GError **error)
{
	const Context *context = workspace_context(request->workspace, request->path);
	g_autoptr(GBytes) json = make_report(context, FORMAT_JSON, request->path);
	cJSON *object = json_parse(text_span(json), NULL, error);
	if (!object)
		return NULL;
	drop_content(object);

	g_autoptr(GBytes) text = make_report(context, FORMAT_TEXT, request->path);
	g_autoptr(GBytes) quoted = json_quote(text_span(text));
	g_autofree char *raw = g_strndup(text_span(quoted).data, text_span(quoted).length);
	cJSON *result = cJSON_CreateObject();
	cJSON_AddRawToObject(result, "text", raw);
	cJSON_AddItemToObjectCS(result, "context", object);
	return result;
}
