#include "requests.h"

#include "ctxfs/engine/privacy.h"
#include "ctxfs/query/pattern_reach.h"
#include "ctxfs/query/sections.h"

static void add_patterns(GArray *lenses, const Request *request, const Decision *rule)
{
	g_autoptr(GArray) patterns = pattern_reach_find(&request->workspace->survey, rule, NULL);
	for (guint i = 0; patterns && i < patterns->len; i++) {
		const PatternReach *reach = &g_array_index(patterns, PatternReach, i);
		Lens lens = { .range = reach->range };
		g_snprintf(lens.title.text, sizeof(lens.title.text), "%s%s",
			   reach->is_negation ? "takes out " : "",
			   display_count(reach->files, "file").text);
		g_array_append_val(lenses, lens);
	}
}

static void add_headings(GArray *lenses, const Request *request, const Decision *decision)
{
	const Context *launch = workspace_inventory(request->workspace)->launch;
	/* The sections of a layer include the headings of its inlined files. */
	g_autoptr(GArray) sections =
		decision_is_layer(decision) && !decision->inlined
			? sections_of_layer(launch, decision, NULL)
			: sections_of_file(launch->launch->model.family,
					   text_span(decision->document->text), NULL);
	for (guint i = 0; i < sections->len; i++) {
		const Section *section = &g_array_index(sections, Section, i);
		if (!section->heading)
			continue;
		Lens lens = { positions_markdown_line(request->positions, section->line),
			      display_count(section->tokens, "token") };
		g_array_append_val(lenses, lens);
	}
}

GArray *lenses_find(const Request *request)
{
	GArray *lenses = g_array_new(FALSE, FALSE, sizeof(Lens));
	const Decision *decision = workspace_decision(request->workspace, request->real);
	if (!decision || privacy_withholds_text(&request->workspace->check_options, decision))
		return lenses;
	if (decision->base)
		add_patterns(lenses, request, decision);
	add_headings(lenses, request, decision);
	return lenses;
}

cJSON *answer_lenses(const Request *request, G_GNUC_UNUSED GError **error)
{
	g_autoptr(GArray) lenses = lenses_find(request);
	cJSON *list = cJSON_CreateArray();
	for (guint i = 0; i < lenses->len; i++) {
		const Lens *lens = &g_array_index(lenses, Lens, i);
		cJSON *item = json_append_object(list);
		cJSON_AddItemToObjectCS(item, "range",
					positions_range(request->positions, lens->range));
		cJSON *command = cJSON_AddObjectToObject(item, "command");
		json_add_text(command, "title", lens->title.text);
		json_add_text(command, "command", ""); /* the lens is only a label */
	}
	return list;
}
