/* `--sections`: the headings of each layer, with their tokens. */
#include "ctxfs/query/sections.h"

#include "ctxfs/engine/privacy.h"
#include "parts.h"

#define TOP_SECTIONS 5
#define MAX_HEADING_CHARACTERS 120

char *report_section_name(const Section *section, bool is_alone)
{
	if (!section->heading)
		return g_strdup(is_alone ? "(no heading)" : "(before the first heading)");
	bool is_cut = g_utf8_strlen(section->heading, -1) > MAX_HEADING_CHARACTERS;
	g_autofree char *start =
		is_cut ? g_utf8_substring(section->heading, 0, MAX_HEADING_CHARACTERS) : NULL;
	return display_printf("%.*s %s%s", section->level, "######",
			      is_cut ? start : section->heading, is_cut ? "…" : "");
}

/* Writes the list of one layer to `page`, and adds its sections to `largest`. */
static void add_layer(const Page *page, const Context *context, const Decision *layer,
		      List *largest)
{
	const LaunchOptions *options = context->launch->options;
	g_autofree char *title = display_path(options, layer->file);
	g_autoptr(GError) problem = NULL;
	g_autoptr(GArray) sections = sections_of_layer(context, layer, &problem);
	bool is_withheld = privacy_withholds_text(options, layer);
	List list = { .title = title, .noun = "section", .has_tokens = true };
	for (guint i = 0; i < sections->len; i++) {
		const Section *section = &g_array_index(sections, Section, i);
		char *name = is_withheld ? g_strdup("(withheld)")
			     : problem   ? display_printf("(not split: %s)", problem->message)
					 : report_section_name(section, sections->len == 1);
		list_add(largest, section->tokens, g_strdup(name),
			 display_position(options, layer->file, section->line));
		list_add(&list, section->tokens, name, g_strdup_printf("line %d", section->line));
	}
	page_add_list(page, &list);
}

void sections_add_text(const Page *page, const Context *context)
{
	g_autoptr(GString) layers = g_string_new(NULL);
	Page below = page_make(layers, NULL, page->screen);
	List largest = { .title = "Sections, the largest first",
			 .top = TOP_SECTIONS,
			 .has_tokens = true };
	for (guint i = 0; i < context->layers->len; i++)
		add_layer(&below, context, context_layer(context, i), &largest);
	if (largest.rows && largest.rows->len <= 2 * TOP_SECTIONS)
		g_clear_pointer(&largest.rows, g_array_unref); /* all fit on the first screen */
	page_add_list(page, &largest);
	g_string_append(page->summary, layers->str);
}

void sections_add_json(cJSON *object, const Context *context, const Decision *layer)
{
	cJSON *list = cJSON_AddArrayToObject(object, "sections");
	g_autoptr(GArray) sections = sections_of_layer(context, layer, NULL);
	for (guint i = 0; i < sections->len; i++) {
		const Section *section = &g_array_index(sections, Section, i);
		cJSON *item = json_append_object(list);
		json_add_count(item, "line", section->line);
		json_add_text(item, "heading", section->heading);
		json_add_count(item, "level", section->level);
		json_add_count(item, "tokens", section->tokens);
	}
}
