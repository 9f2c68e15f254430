/* Hovers and definitions. */
#include "requests.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/syntax/credential.h"
#include "ctxfs/syntax/json.h"

/* An import at one of the places where it is written. */
typedef struct {
	const Decision *decision; /* NULL if there is none */
	TextRange range;
} Import;

/* The range of `mention` that has `offset`, or ends there; else NULL. */
static const TextRange *find_range(const Mention *mention, size_t offset)
{
	for (guint i = 0; i <= (mention->repeats ? mention->repeats->len : 0); i++) {
		const TextRange *range =
			i ? &g_array_index(mention->repeats, TextRange, i - 1) : &mention->range;
		if (range->start <= offset && offset <= range->end)
			return range;
	}
	return NULL;
}

static bool read_position(const Request *request, size_t *offset, GError **error)
{
	return positions_read(request->positions, json_get(request->params, "position"), offset) ||
	       error_set(error, "'position' is not a position");
}

static Import find_import(const Request *request, size_t offset)
{
	Import import = { 0 };
	const GPtrArray *decisions = workspace_inventory(request->workspace)->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (!decision->mention || g_strcmp0(decision->importer->real, request->real) != 0 ||
		    privacy_withholds_text(&request->workspace->check_options, decision->importer))
			continue;
		const TextRange *range = find_range(decision->mention, offset);
		if (range && (!import.decision ||
			      decision_code_tells_more(decision->code, import.decision->code)))
			import = (Import){ decision, *range };
	}
	return import;
}

static bool is_imported_by(const Decision *decision, const Decision *importer)
{
	while (decision && decision->importer != importer)
		decision = decision->importer;
	return decision != NULL;
}

static bool is_sent(const Decision *decision)
{
	return decision_is_layer(decision) || decision->code == DECISION_INLINED;
}

/* An empty file that is inlined may have no content. */
static size_t count_tokens(const Inventory *inventory, const Decision *decision)
{
	return decision->content ? context_tokens_of(inventory->launch, decision) : 0;
}

static void append_cost(GString *out, const Inventory *inventory, const Decision *import)
{
	size_t more = 0;
	for (guint i = 0; i < inventory->decisions->len; i++) {
		const Decision *other = inventory->decisions->pdata[i];
		if (is_sent(other) && is_imported_by(other, import))
			more += count_tokens(inventory, other);
	}
	g_string_append_printf(out, ": %s",
			       display_count(count_tokens(inventory, import), "token").text);
	if (more)
		g_string_append_printf(out, ", and %s more in what it imports",
				       display_number(more).text);
	g_string_append(out,
			import->phase == PHASE_LAUNCH ? "\nloads at launch" : "\nloads on access");
	if (privacy_withholds_text(inventory->launch->launch->options, import))
		g_string_append(out, "\nthis file is private, but the model is given its text");
}

static char *describe(Workspace *workspace, const Decision *import)
{
	const Inventory *inventory = workspace_inventory(workspace);
	g_autofree char *name = display_path(&workspace->check_options, import->file);
	GString *out = g_string_new(name);
	if (is_sent(import)) {
		append_cost(out, inventory, import);
		return g_string_free(out, FALSE);
	}
	Outcome outcome = { import, import->code, NULL };
	g_autofree char *reason = explain_outcome(inventory->launch, &outcome);
	g_string_append_printf(out, " does not load from here: %s", reason);
	g_autofree char *fix =
		decision_code_is_near_miss(import->code)
			? advise_outcome(workspace->source, inventory->launch, &outcome)
			: NULL;
	if (fix)
		g_string_append_printf(out, "\nfix: %s", fix);
	return g_string_free(out, FALSE);
}

static cJSON *hover_new(const Request *request, TextRange range, const char *text)
{
	cJSON *hover = cJSON_CreateObject();
	cJSON *contents = cJSON_AddObjectToObject(hover, "contents");
	json_add_text(contents, "kind", "plaintext"); /* so that no name is taken for markup */
	json_add_text(contents, "value", text);
	cJSON_AddItemToObjectCS(hover, "range", positions_range(request->positions, range));
	return hover;
}

/* Some editors show no lenses. */
static cJSON *hover_of_lens(const Request *request, size_t offset)
{
	g_autoptr(GArray) lenses = lenses_find(request);
	for (guint i = 0; i < lenses->len; i++) {
		const Lens *lens = &g_array_index(lenses, Lens, i);
		if (lens->range.start <= offset && offset <= lens->range.end)
			return hover_new(request, lens->range, lens->title.text);
	}
	return cJSON_CreateNull();
}

cJSON *answer_hover(const Request *request, GError **error)
{
	size_t offset = 0;
	if (!read_position(request, &offset, error))
		return NULL;
	Import import = find_import(request, offset);
	if (!import.decision)
		return hover_of_lens(request, offset);
	g_autofree char *whole = describe(request->workspace, import.decision);
	g_autofree char *text = credential_mask(text_of(whole));
	return hover_new(request, import.range, text);
}

cJSON *answer_definition(const Request *request, GError **error)
{
	size_t offset = 0;
	if (!read_position(request, &offset, error))
		return NULL;
	Import import = find_import(request, offset);
	const Workspace *workspace = request->workspace;
	if (!import.decision ||
	    source_find(workspace->source, import.decision->spelled)->type != SOURCE_FILE)
		return cJSON_CreateNull();
	g_autofree char *uri = workspace_uri(workspace, import.decision->spelled);
	cJSON *location = cJSON_CreateObject();
	json_add_text(location, "uri", uri);
	cJSON_AddItemToObjectCS(location, "range",
				positions_range(request->positions, (TextRange){ 0 }));
	return location;
}
