#include "ctxfs/render/findings.h"

#include "ctxfs/base/json_out.h"

#include <string.h>

static const struct {
	const char *name, *style, *github;
} severities[SEVERITY_COUNT] = {
	[SEVERITY_ERROR] = { "error", STYLE_RED, "error" },
	[SEVERITY_WARNING] = { "warning", STYLE_YELLOW, "warning" },
	[SEVERITY_NOTE] = { "note", STYLE_BLUE, "notice" },
};

static void append_counts(const Findings *findings, GString *out)
{
	if (findings->findings->len == 0) {
		g_string_append(out, "No findings.\n");
		return;
	}
	for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
		g_string_append_printf(
			out, "%s%s", severity ? ", " : "\n",
			display_count(findings->counts[severity], severities[severity].name).text);
	g_string_append(out, ".\n");
}

void findings_append_text(const Findings *findings, GString *out, Screen screen)
{
	for (guint i = 0; i < findings->findings->len; i++) {
		const Finding *finding = findings->findings->pdata[i];
		g_autofree char *file =
			display_text(display_relative(findings->options, finding->file));
		g_string_append_printf(out, "%s:%d: ", file, finding->line);
		display_append_styled(out, screen, severities[finding_severity(finding)].style,
				      severities[finding_severity(finding)].name);
		g_string_append_printf(out, ": %s [%s]\n  fix: %s\n", finding->message,
				       finding_code_describe(finding->code)->name, finding->fix);
	}
	if (screen.is_terminal)
		append_counts(findings, out);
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
