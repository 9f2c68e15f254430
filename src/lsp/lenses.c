#include "requests.h"

#include "ctxfs/base/display.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/query/pattern_reach.h"
#include "ctxfs/query/sections.h"

/* A lens only tells something, so its command is empty. */
static void add_lens(cJSON *lenses, const Request *request, TextRange range, const char *title)
{
	cJSON *lens = json_append_object(lenses);
	cJSON_AddItemToObjectCS(lens, "range", positions_range(request->positions, range));
	cJSON *command = cJSON_AddObjectToObject(lens, "command");
	json_add_text(command, "title", title);
	json_add_text(command, "command", "");
}

static void add_patterns(cJSON *lenses, const Request *request, const Decision *rule)
{
	g_autoptr(GArray) patterns = pattern_reach_find(&request->workspace->survey, rule, NULL);
	for (guint i = 0; patterns && i < patterns->len; i++) {
		const PatternReach *reach = &g_array_index(patterns, PatternReach, i);
		g_autofree char *title =
			g_strconcat(reach->is_negation ? "takes out " : "",
				    display_count(reach->files, "file").text, NULL);
		add_lens(lenses, request, reach->range, title);
	}
}

static void add_headings(cJSON *lenses, const Request *request, const Decision *decision)
{
	const Context *launch = workspace_inventory(request->workspace)->launch;
	g_autoptr(GArray) sections =
		decision_is_layer(decision)
			? sections_of_layer(launch, decision, NULL)
			: sections_of_file(launch->launch->model.family,
					   text_span(decision->document->text), NULL);
	for (guint i = 0; i < sections->len; i++) {
		const Section *section = &g_array_index(sections, Section, i);
		if (section->heading)
			add_lens(lenses, request,
				 positions_markdown_line(request->positions, section->line),
				 display_count(section->tokens, "token").text);
	}
}

cJSON *answer_lenses(const Request *request, G_GNUC_UNUSED GError **error)
{
	cJSON *lenses = cJSON_CreateArray();
	const Decision *decision = workspace_decision(request->workspace, request->real);
	if (!decision || privacy_withholds_text(&request->workspace->check_options, decision))
		return lenses;
	if (decision->base)
		add_patterns(lenses, request, decision);
	add_headings(lenses, request, decision);
	return lenses;
}
