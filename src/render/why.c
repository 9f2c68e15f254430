#include "ctxfs/render/why.h"

#include "ctxfs/base/json_out.h"

static void append_chain(GString *out, const LaunchOptions *options, const Decision *decision,
			 int line)
{
	if (decision->importer) {
		append_chain(out, options, decision->importer, decision->mention->line);
		g_string_append(out, " -> ");
	}
	g_autofree char *position = display_position(options, decision->file, line);
	g_string_append(out, position);
}

static const char *verb_for(const Decision *decision)
{
	if (decision->kind == KIND_SKILL || decision->kind == KIND_COMMAND)
		return "is listed";
	return decision->kind == KIND_SETTINGS || decision->kind == KIND_MCP_SERVER ? "is read"
										    : "loads";
}

void verdict_append_text(const Verdict *verdict, GString *out, Screen screen)
{
	const LaunchOptions *options = verdict->options;
	const Decision *decision = verdict->decision;
	g_autofree char *file = display_path(options, verdict->file);
	g_autofree char *path = display_path(options, verdict->path);
	bool loads = verdict->code == DECISION_LOADS;
	display_append_styled(out, screen, loads ? STYLE_GREEN : STYLE_RED, loads ? "yes" : "no");
	if (loads)
		g_string_append_printf(out, ": %s %s for %s, %s\n", file, verb_for(decision), path,
				       decision->phase == PHASE_LAUNCH ? "at launch" : "on access");
	else
		g_string_append_printf(out, ": %s does not load for %s\n", file, path);

	g_string_append_printf(out, "  why:     %s\n", verdict->reason);
	if (verdict->line) {
		g_autofree char *at =
			display_position(options, verdict->deciding_file, verdict->line);
		g_string_append_printf(out, "  decided: %s\n", at);
	}
	if (decision && decision->importer) {
		append_chain(g_string_append(out, "  imports: "), options, decision, 0);
		g_string_append_c(out, '\n');
	}
	if (verdict->fix)
		g_string_append_printf(out, "  fix:     %s\n", verdict->fix);
}

static void add_importers(cJSON *chain, const Decision *import)
{
	if (!import || !import->importer)
		return;
	add_importers(chain, import->importer);
	cJSON *link = json_append_object(chain);
	json_add_text(link, "file", import->importer->file);
	json_add_count(link, "line", import->mention->line);
}

void verdict_append_json(const Verdict *verdict, GString *out)
{
	g_autoptr(cJSON) object = cJSON_CreateObject();
	json_add_text(object, "path", display_relative(verdict->options, verdict->path));
	json_add_text(object, "file", verdict->file);
	json_add_text(object, "loads",
		      verdict->code == DECISION_LOADS ? phase_name(verdict->decision->phase)
						      : "never");
	json_add_text(object, "code", decision_code_name(verdict->code));
	json_add_text(object, "reason", verdict->reason);
	if (verdict->line) {
		json_add_text(object, "decided_in", verdict->deciding_file);
		json_add_count(object, "line", verdict->line);
	}
	if (verdict->pattern)
		json_add_text(object, "pattern", verdict->pattern);
	add_importers(cJSON_AddArrayToObject(object, "imports"), verdict->decision);
	if (verdict->fix)
		json_add_text(object, "fix", verdict->fix);
	json_print(out, object);
}
