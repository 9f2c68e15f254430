/* The skill listing, and what an agent brings along. */
#include "sections.h"

#define WRAP_COLUMNS 100

enum {
	AS_TEXT,
	AS_JSON
};
typedef void (*Renderer)(Rope *rope, const Launch *launch, const Extras *extras);

size_t extras_tokens_at(const Context *context)
{
	TokenFamily family = context->launch->model.family;
	g_autoptr(GArray) on_access = context_access_extras(context);
	return extras_tokens(context->launch->extras, family) + extras_tokens(on_access, family);
}

/* The launch's part is the same in thousands of reports, so it is made once and shared. */
static void append_both_parts(Rope *rope, const Context *context, int format, Renderer render,
			      const char *between)
{
	Launch *launch = context->launch;
	if (!launch->rendered_extras[format]) {
		g_autoptr(Rope) part = rope_new();
		render(part, launch, launch->extras);
		launch->rendered_extras[format] = rope_flatten(part);
	}
	rope_share(rope, launch->rendered_extras[format]);
	g_autoptr(GArray) on_access = context_access_extras(context);
	if (launch->extras->len && on_access->len)
		g_string_append(rope->own, between);
	render(rope, launch, on_access);
}

static const char *heading_of(const Decision *decision)
{
	switch (decision->kind) {
	case KIND_AGENT:
		return "the agent's prompt";
	case KIND_PRELOADED:
		return "preloaded skills";
	case KIND_AGENT_MEMORY:
		return "the agent's memory";
	default:
		return decision->phase == PHASE_LAUNCH ? "skills and commands listed at launch"
						       : "skills listed on access";
	}
}

static void render_text(Rope *rope, const Launch *launch, const Extras *extras)
{
	GString *out = rope->own;
	const char *heading = NULL;
	size_t column = 0;
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		g_autofree char *item = display_printf(
			"%s (%s)", extra->name,
			display_number(content_tokens(extra->content, launch->model.family)).text);
		if (heading != heading_of(extra->decision)) {
			heading = heading_of(extra->decision);
			g_string_append_printf(out, "%s- %s:", i ? "\n" : "", heading);
			column = text_columns(heading) + 3;
		} else if (column + text_columns(item) + 3 > WRAP_COLUMNS) {
			g_string_append(out, ",\n ");
			column = 0;
		} else {
			g_string_append_c(out, ',');
		}
		g_string_append_printf(out, " %s", item);
		column += text_columns(item) + 2;
	}
	if (extras->len)
		g_string_append_c(out, '\n');
}

void extras_append_text(Rope *rope, const Context *context)
{
	size_t tokens = extras_tokens_at(context);
	if (tokens == 0)
		return;
	g_string_append_printf(rope->own, "\nExtras, %s more:\n",
			       display_count(tokens, "token").text);
	append_both_parts(rope, context, AS_TEXT, render_text, "");
}

void json_append_with_content(Rope *rope, const cJSON *object, Content *content)
{
	if (!content->quoted)
		content->quoted = json_quote(content_span(content));
	g_string_append_c(rope->own, '{');
	json_print_inside(rope->own, object);
	g_string_append(rope->own, ",\"content\":");
	rope_share(rope, content->quoted);
	g_string_append_c(rope->own, '}');
}

static void render_json(Rope *rope, const Launch *launch, const Extras *extras)
{
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		g_autoptr(cJSON) object = cJSON_CreateObject();
		json_add_text(object, "kind", kind_name(extra->decision->kind));
		json_add_text(object, "name", extra->name);
		json_add_text(object, "file", extra->decision->file);
		json_add_text(object, "loads", phase_name(extra->decision->phase));
		json_add_count(object, "tokens",
			       content_tokens(extra->content, launch->model.family));
		g_string_append(rope->own, i ? "," : "");
		json_append_with_content(rope, object, extra->content);
	}
}

void extras_append_json(Rope *rope, const Context *context)
{
	append_both_parts(rope, context, AS_JSON, render_json, ",");
}
