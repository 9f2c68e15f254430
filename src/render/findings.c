#include "ctxfs/render/findings.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/render/yardstick.h"
#include "finding_folds.h"

#include <string.h>

#define FIRST_PLACES 3 /* that a fold names */

static const struct {
	const char *name, *style, *github;
} severities[SEVERITY_COUNT] = {
	[SEVERITY_ERROR] = { "error", STYLE_RED, "error" },
	[SEVERITY_WARNING] = { "warning", STYLE_YELLOW, "warning" },
	[SEVERITY_NOTE] = { "note", STYLE_BLUE, "notice" },
};

static void append_place(const Findings *findings, const Finding *finding, GString *out)
{
	g_autofree char *file = display_text(display_relative(findings->options, finding->file));
	g_string_append_printf(out, "%s:%d", file, finding->line);
}

static void append_finding(const Findings *findings, const Finding *finding, GString *out,
			   Screen screen)
{
	Severity severity = finding_severity(finding);
	append_place(findings, finding, out);
	display_append_styled(g_string_append(out, ": "), screen, severities[severity].style,
			      severities[severity].name);
	g_string_append_printf(out, ": %s [%s]\n  fix: %s\n", finding->message,
			       finding_code_describe(finding->code)->name, finding->fix);
}

static bool have_same_place(const Finding *one, const Finding *other)
{
	return one->line == other->line && strcmp(one->file, other->file) == 0;
}

static void append_others(const Findings *findings, const Fold *fold, GString *out)
{
	const GPtrArray *others = fold->others;
	g_string_append_printf(out,
			       "  and %s more %s (%s in all): ", display_number(others->len).text,
			       fold->are_alike ? "like it" : "with this code",
			       display_number(others->len + 1).text);
	for (guint i = 0, named = 0; i < others->len && named <= FIRST_PLACES; i++) {
		if (i > 0 && have_same_place(others->pdata[i - 1], others->pdata[i]))
			continue;
		g_string_append(out, named ? ", " : "");
		if (named++ < FIRST_PLACES)
			append_place(findings, others->pdata[i], out);
		else
			g_string_append(out, "...");
	}
	g_string_append_c(out, '\n');
}

/* Returns whether anything was folded. */
static bool append_folded(const Findings *findings, GString *out, Screen screen)
{
	g_autoptr(GArray) folds = finding_folds_new(findings->findings);
	for (guint i = 0; i < folds->len; i++) {
		const Fold *fold = &g_array_index(folds, Fold, i);
		append_finding(findings, fold->first, out, screen);
		if (fold->others->len > 0)
			append_others(findings, fold, out);
	}
	return folds->len < findings->findings->len;
}

static void append_totals(const Findings *findings, GString *out, bool is_folded)
{
	if (findings->findings->len == 0)
		g_string_append(out, findings->old ? "No new findings" : "No findings");
	for (Severity severity = 0; findings->findings->len && severity < SEVERITY_COUNT;
	     severity++)
		g_string_append_printf(
			out, "%s%s", severity ? ", " : "\n",
			display_count(findings->counts[severity], severities[severity].name).text);
	if (findings->old)
		g_string_append_printf(out, "; %s not new", display_number(findings->old).text);
	if (findings->waived)
		g_string_append_printf(out, "; %s waived", display_number(findings->waived).text);
	if (findings->binding)
		g_string_append_printf(out, "; %s that only --disable can turn off",
				       display_number(findings->binding).text);
	g_string_append(out, is_folded ? ". --all lists each one.\n" : ".\n");
}

static void append_yardsticks(const Findings *findings, GString *out)
{
	g_autoptr(GHashTable) clients = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < findings->findings->len; i++) {
		const Finding *finding = findings->findings->pdata[i];
		if (finding->tokens && g_hash_table_add(clients, (void *)finding->client))
			yardstick_append(out, finding->client);
	}
}

void findings_append_text(const Findings *findings, GString *out, Screen screen, bool whole)
{
	size_t start = out->len;
	for (guint i = 0; whole && i < findings->findings->len; i++)
		append_finding(findings, findings->findings->pdata[i], out, screen);
	bool is_folded = !whole && append_folded(findings, out, screen);
	if (screen.is_terminal || findings->findings->len || findings->waived || findings->old)
		append_totals(findings, out, is_folded);
	append_yardsticks(findings, out);
	wrap_lines(out, start, screen.columns);
}

void findings_append_json(const Findings *findings, GString *out)
{
	for (guint i = 0; i < findings->findings->len; i++) {
		const Finding *finding = findings->findings->pdata[i];
		g_autoptr(cJSON) object = cJSON_CreateObject();
		json_add_text(object, "code", finding_code_describe(finding->code)->name);
		json_add_text(object, "severity", severities[finding_severity(finding)].name);
		json_add_text(object, "file", finding->file);
		json_add_count(object, "line", finding->line);
		json_add_text(object, "message", finding->message);
		json_add_text(object, "fix", finding->fix);
		json_add_count(object, "tokens", finding->tokens);
		cJSON_AddBoolToObject(object, "fixable", finding->is_fixable);
		json_add_text(object, "client", finding->client->name);
		if (finding->tokens)
			yardstick_add_json(object, finding->client);
		json_print(out, object);
	}
}

/* `special` is what would end the field, and start another or a new command. */
static void append_field(GString *out, const char *text, const char *special)
{
	for (; *text; text++) {
		if (strchr(special, *text))
			g_string_append_printf(out, "%%%02X", *text);
		else
			g_string_append_c(out, *text);
	}
}

void findings_append_github(const Findings *findings, GString *out)
{
	for (guint i = 0; i < findings->findings->len; i++) {
		const Finding *finding = findings->findings->pdata[i];
		g_autofree char *file =
			display_text(display_relative(findings->options, finding->file));
		g_autofree char *text =
			g_strdup_printf("%s [%s]\nfix: %s", finding->message,
					finding_code_describe(finding->code)->name, finding->fix);
		g_string_append_printf(out,
				       "::%s file=", severities[finding_severity(finding)].github);
		append_field(out, file, "%:,");
		g_string_append_printf(out, ",line=%d,title=%s::", finding->line,
				       finding_code_describe(finding->code)->name);
		append_field(out, text, "%\n");
		g_string_append_c(out, '\n');
	}
}
