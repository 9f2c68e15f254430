#include "ctxfs/render/grep.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/wrap.h"

#include <string.h>

#define MARGIN_BYTES 80 /* that a terminal shows on each side of a match */
#define INDENT 4

/* A new string with `text`, and U+FFFD for each NUL in it. */
static char *string_of(Span text)
{
	return g_utf8_make_valid(text.data, (gssize)text.length);
}

static void append_part(GString *out, Screen screen, const char *style, const char *start,
			const char *end)
{
	g_autofree char *part = string_of((Span){ start, end - start });
	g_autofree char *shown = display_text(g_strdelimit(part, "\t", ' '));
	display_append_styled(out, style && *shown ? screen : (Screen){ 0 }, style, shown);
}

/* The start of the character that `at` is in. */
static const char *whole_character(const char *at)
{
	while (((guchar)*at & 0xc0) == 0x80)
		at--;
	return at;
}

static void append_excerpt(GString *out, const GrepMatch *match, Screen screen)
{
	Span line = match->line.text;
	const char *line_end = line.data + line.length;
	const char *start = line.data + match->start;
	const char *end = line.data + match->end;
	const char *from = MIN(text_trim_start(line).data, start);
	bool is_cut_before = start - from > MARGIN_BYTES;
	bool is_cut_after = line_end - end > MARGIN_BYTES;

	g_autoptr(GString) text = g_string_new(is_cut_before ? "…" : "");
	append_part(text, screen, NULL,
		    is_cut_before ? whole_character(start - MARGIN_BYTES) : from, start);
	append_part(text, screen, STYLE_RED, start, end);
	append_part(text, screen, NULL, end,
		    is_cut_after ? whole_character(end + MARGIN_BYTES) : line_end);
	wrap_pad(g_string_append_c(out, '\n'), ' ', INDENT);
	wrap_append(out, screen.columns, INDENT,
		    g_string_append(text, is_cut_after ? "…" : "")->str);
}

void grep_append_text(const Grep *grep, GString *out, Screen screen)
{
	for (guint i = 0; i < grep->matches->len; i++) {
		const GrepMatch *match = &g_array_index(grep->matches, GrepMatch, i);
		const Decision *decision = match->layer->decision;
		g_autofree char *place =
			display_position(grep->options, decision->file, match->line.number);
		g_autofree char *reach = g_strdup_printf(
			"(%s, %s)", decision->phase == PHASE_LAUNCH ? "at launch" : "on access",
			display_count(match->layer->files, "path").text);
		display_append_styled(out, screen, STYLE_BOLD, place);
		bool fits = !screen.columns ||
			    text_columns(place) + strlen(": ") + strlen(reach) <= screen.columns;
		g_string_append(g_string_append(out, fits ? ": " : ":\n  "), reach);
		Span line = match->line.text;
		if (screen.is_terminal)
			append_excerpt(out, match, screen);
		else
			append_part(g_string_append_c(out, ' '), screen, NULL, line.data,
				    line.data + line.length);
		g_string_append_c(out, '\n');
	}
}

void grep_append_json(const Grep *grep, GString *out)
{
	for (guint i = 0; i < grep->matches->len; i++) {
		const GrepMatch *match = &g_array_index(grep->matches, GrepMatch, i);
		g_autoptr(GBytes) quoted = json_quote(match->line.text);
		g_autofree char *text = string_of(text_span(quoted));
		g_autoptr(cJSON) object = cJSON_CreateObject();
		json_add_text(object, "file", match->layer->decision->file);
		json_add_count(object, "line", match->line.number);
		cJSON_AddRawToObject(object, "text", text);
		json_add_text(object, "loads", phase_name(match->layer->decision->phase));
		json_add_count(object, "files", match->layer->files);
		json_print(out, object);
	}
}
