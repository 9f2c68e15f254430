#include "ctxfs/render/budget.h"

#include "changes.h"
#include "ctxfs/base/json_out.h"
#include "ctxfs/base/table.h"
#include "ctxfs/base/wrap.h"
#include "ctxfs/render/yardstick.h"

#define FIRST_GROUPS 10
#define FIRST_LAYERS 8
#define FIRST_PEAK_LAYERS 6
#define FIRST_DRIFTS 5
#define FIRST_GROUPS_WITH_DRIFTS 3

static void append_groups(const Budget *budget, GString *out, Screen screen, guint most)
{
	g_autoptr(Table) table =
		table_new(CELLS(">tokens", "?>launch", ">access", "?>layers", ">paths", "example"));
	guint shown = MIN(budget->groups->len, most);
	for (guint i = 0; i < shown; i++) {
		const BudgetGroup *group = budget->groups->pdata[i];
		g_autofree char *example = display_text(group->example);
		table_add(table, CELLS(display_number(group->cost.total).text,
				       display_number(group->cost.launch).text,
				       display_number(group->cost.access).text,
				       display_number(group->context->layers->len).text,
				       display_number(group->files).text, example));
		table_add_bar(table, group->cost.launch, group->cost.access);
	}
	table_append_to(table, g_string_append_c(out, '\n'), screen);
	change_append_rest(out, "", shown, budget->groups->len, "cheaper group");
}

static void append_layers(const Budget *budget, GString *out, Screen screen, guint most)
{
	g_autoptr(GArray) uses = budget_layer_uses(budget);
	if (uses->len == 0)
		return;
	g_autoptr(Table) table =
		table_new(CELLS(">average", ">tokens", ">paths", "loads", "layer"));
	guint shown = MIN(uses->len, most);
	for (guint i = 0; i < shown; i++) {
		const LayerUse *use = &g_array_index(uses, LayerUse, i);
		size_t average = (use->total + budget->files / 2) / budget->files;
		g_autofree char *name =
			display_path(budget->launch->launch->options, use->decision->file);
		table_add(table,
			  CELLS(display_number(average).text, display_number(use->tokens).text,
				display_number(use->files).text, phase_name(use->decision->phase),
				name));
		bool at_launch = use->decision->phase == PHASE_LAUNCH;
		table_add_bar(table, at_launch ? average : 0, at_launch ? 0 : average);
	}
	g_string_append(out, "\nThe layers that add most to the average path:\n\n");
	table_append_to(table, out, screen);
	change_append_rest(out, "", shown, uses->len, "more layer");
}

static void append_peak(const Budget *budget, GString *out, Screen screen, guint most)
{
	BudgetPeak peak = budget_peak(budget);
	g_autoptr(GArray) uses = peak.uses;
	if (uses->len == 0 || peak.files == budget->files)
		return;
	g_autoptr(Table) table = table_new(CELLS(">tokens", ">paths", "layer"));
	guint shown = MIN(uses->len, most);
	for (guint i = 0; i < shown; i++) {
		const LayerUse *use = &g_array_index(uses, LayerUse, i);
		g_autofree char *name =
			display_path(budget->launch->launch->options, use->decision->file);
		table_add(table, CELLS(display_number(use->tokens).text,
				       display_number(use->files).text, name));
		table_add_bar(table, 0, use->total / peak.files);
	}
	g_string_append_printf(out, "\nWhat adds most on access to the %s of %s or more:\n\n",
			       display_count(peak.files, "path").text,
			       display_count(peak.least, "token").text);
	table_append_to(table, out, screen);
	change_append_rest(out, "", shown, uses->len, "more layer");
}

static void append_drift(const Budget *budget, const LayerDrift *drift, GString *out)
{
	g_autofree char *name = display_path(budget->launch->launch->options, drift->file);
	g_autofree char *example = display_text(drift->example);
	Phrase paths = display_count(drift->files, "path");
	Phrase tokens = display_count(drift->after, "token");
	const char *such_as = drift->files > 1 ? ", such as" : ":";
	g_string_append_printf(out, "  %s ", name);
	if (drift->kind == DRIFT_LOST)
		g_string_append_printf(out, "no longer loads for %s%s %s", paths.text, such_as,
				       example);
	else if (drift->kind == DRIFT_LARGER)
		change_append_costs(g_string_append(out, "grew: "), drift->before, drift->after);
	else if (drift->kind == DRIFT_WIDER)
		g_string_append_printf(out, "loads for more paths: %s", tokens.text);
	else
		g_string_append_printf(out, "%s: %s",
				       drift->kind == DRIFT_NEW ? "is new" : "now loads at launch",
				       tokens.text);
	g_string_append_c(out, '\n');
}

static void append_drifts(const Budget *budget, const GPtrArray *drifts, GString *out, bool whole)
{
	guint shown = whole ? drifts->len : MIN(drifts->len, FIRST_DRIFTS);
	for (guint i = 0; i < shown; i++)
		append_drift(budget, drifts->pdata[i], out);
	change_append_rest(out, "  ", shown, drifts->len, "more layer");
}

static void append_lost_reach(const Budget *budget, GString *out, Screen screen, bool whole)
{
	bool fails = budget->gate.keeps_reach;
	display_append_styled(out, screen, fails ? STYLE_RED : STYLE_YELLOW, "Lost reach:");
	g_string_append_printf(out, " %s.\n", display_count(budget->lost->len, "layer").text);
	append_drifts(budget, budget->lost, out, whole);
	g_string_append_printf(out, "'ctxfs why PATH LAYER' gives the cause; %s.\n",
			       fails ? "--update-baseline accepts the loss"
				     : "--keep-reach fails on this");
}

static void append_excess(const Budget *budget, GString *out, Screen screen, guint most)
{
	g_autoptr(Table) table = table_new(CELLS(">tokens", ">allowed", ">paths", "example"));
	guint groups = 0;
	for (guint i = 0; i < budget->groups->len; i++) {
		const BudgetGroup *group = budget->groups->pdata[i];
		if (group->files_over == 0 || groups++ >= most)
			continue;
		g_autofree char *example = display_text(group->example_over);
		table_add(table, CELLS(display_number(group->cost.total).text,
				       display_number(group->allowed).text,
				       display_number(group->files_over).text, example));
	}
	table_append_to(table, out, screen);
	change_append_rest(out, "", MIN(groups, most), groups, "more group");
}

static void append_over(const Budget *budget, GString *out, Screen screen, bool whole)
{
	display_append_styled(out, screen, STYLE_RED, "Over budget:");
	g_string_append_printf(out, " %s.\n", display_count(budget->files_over, "path").text);
	append_drifts(budget, budget->grown, out, whole);
	guint first = budget->grown->len ? FIRST_GROUPS_WITH_DRIFTS : FIRST_GROUPS;
	append_excess(budget, g_string_append_c(out, '\n'), screen, whole ? G_MAXUINT : first);
	g_string_append(out, "\n'ctxfs show --summary PATH' lists what one loads");
	if (budget->is_over_configured_max)
		g_string_append(out, "; the limit is in " CONFIGURATION_NAME);
	else if (budget->gate.baseline)
		g_string_append(out, "; --update-baseline accepts the rise");
	g_string_append(out, ".\n");
}

void budget_append_verdict(const Budget *budget, GString *out, Screen screen, bool whole)
{
	size_t start = out->len;
	if (budget->files_over > 0)
		append_over(budget, out, screen, whole);
	else
		display_append_styled(out, screen, STYLE_GREEN, "Every path is within budget.\n");
	if (budget->lost->len > 0)
		append_lost_reach(budget, g_string_append_c(out, '\n'), screen, whole);
	wrap_lines(out, start, screen.columns);
}

void budget_append_text(const Budget *budget, GString *out, Screen screen, bool whole)
{
	size_t start = out->len;
	g_string_append_printf(out, "%s in %s. Each pays %s at launch.\n",
			       display_count(budget->files, "path").text,
			       display_count(budget->groups->len, "group").text,
			       display_count(context_cost(budget->launch).launch, "token").text);
	yardstick_append(out, budget->launch->launch->options->client);
	/* Where a baseline fails, what has changed matters, and not what was there before. */
	if (budget->files > 0 && (whole || !budget->gate.baseline || !budget_fails(budget))) {
		append_groups(budget, out, screen, whole ? G_MAXUINT : FIRST_GROUPS);
		append_peak(budget, out, screen, whole ? G_MAXUINT : FIRST_PEAK_LAYERS);
		append_layers(budget, out, screen, whole ? G_MAXUINT : FIRST_LAYERS);
	}
	wrap_lines(out, start, screen.columns);
	if (gate_is_set(&budget->gate))
		budget_append_verdict(budget, g_string_append_c(out, '\n'), screen, whole);
}

/* Adds the files of those `drifts` that have happened to `group`, if there are any. */
static void add_drifts(cJSON *object, const char *key, const GPtrArray *drifts,
		       const BudgetGroup *group)
{
	cJSON *files = NULL;
	for (guint i = 0; i < drifts->len; i++) {
		const LayerDrift *drift = drifts->pdata[i];
		if (!g_hash_table_contains(drift->groups, group))
			continue;
		files = files ? files : cJSON_AddArrayToObject(object, key);
		json_append_text(files, drift->file);
	}
}

void budget_append_json(const Budget *budget, GString *out)
{
	for (guint i = 0; i < budget->groups->len; i++) {
		const BudgetGroup *group = budget->groups->pdata[i];
		g_autoptr(cJSON) object = cJSON_CreateObject();
		json_add_count(object, "tokens", group->cost.total);
		json_add_count(object, "launch", group->cost.launch);
		json_add_count(object, "access", group->cost.access);
		json_add_count(object, "files", group->files);
		json_add_text(object, "example", group->example);
		cJSON *layers = cJSON_AddArrayToObject(object, "layers");
		for (guint j = 0; j < group->context->layers->len; j++)
			json_append_text(layers, context_layer(group->context, j)->file);
		if (group->files_over > 0) {
			cJSON *over = cJSON_AddObjectToObject(object, "over");
			json_add_count(over, "files", group->files_over);
			json_add_text(over, "example", group->example_over);
			json_add_count(over, "allowed", group->allowed);
		}
		add_drifts(object, "grown", budget->grown, group);
		add_drifts(object, "lost", budget->lost, group);
		yardstick_add_json(object, budget->launch->launch->options->client);
		json_print(out, object);
	}
}
