#include "ctxfs/render/budget.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/table.h"

#define FIRST_GROUPS 15
#define FIRST_LAYERS 10

static void append_rest(GString *out, guint shown, guint all, const char *noun)
{
	if (shown < all)
		g_string_append_printf(out, "and %s; --all lists them.\n",
				       display_count(all - shown, noun).text);
}

static void append_groups(const Budget *budget, GString *out, Screen screen, guint most)
{
	g_autoptr(Table) table =
		table_new(CELLS(">tokens", ">launch", ">access", ">layers", ">paths", "example"));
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
	append_rest(out, shown, budget->groups->len, "cheaper group");
}

static void append_layers(const Budget *budget, GString *out, Screen screen, guint most)
{
	g_autoptr(GArray) uses = budget_layer_uses(budget);
	if (uses->len == 0)
		return;
	g_autoptr(Table) table = table_new(CELLS(">a path", ">tokens", ">paths", "loads", "layer"));
	guint shown = MIN(uses->len, most);
	for (guint i = 0; i < shown; i++) {
		const LayerUse *use = &g_array_index(uses, LayerUse, i);
		size_t average = (use->tokens * use->files + budget->files / 2) / budget->files;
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
	append_rest(out, shown, uses->len, "more layer");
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
	append_rest(out, MIN(groups, most), groups, "more group");
}

void budget_append_verdict(const Budget *budget, GString *out, Screen screen, bool whole)
{
	if (budget->files_over == 0) {
		display_append_styled(out, screen, STYLE_GREEN, "Every path is within budget.\n");
		return;
	}
	display_append_styled(out, screen, STYLE_RED, "Over budget:");
	g_string_append_printf(out, " %s.\n\n", display_count(budget->files_over, "path").text);
	append_excess(budget, out, screen, whole ? G_MAXUINT : FIRST_GROUPS);
	g_string_append(out, "\n'ctxfs show --summary PATH' lists what one loads");
	if (budget->is_over_configured_max)
		g_string_append(out, "; the limit is in " CONFIGURATION_NAME);
	else if (budget->gate.baseline)
		g_string_append(out, "; --update-baseline accepts the rise");
	g_string_append(out, ".\n");
}

void budget_append_text(const Budget *budget, GString *out, Screen screen, bool whole)
{
	g_string_append_printf(out, "%s in %s. Each pays %s at launch.\n",
			       display_count(budget->files, "path").text,
			       display_count(budget->groups->len, "group").text,
			       display_count(context_cost(budget->launch).launch, "token").text);
	if (budget->files > 0) {
		append_groups(budget, out, screen, whole ? G_MAXUINT : FIRST_GROUPS);
		append_layers(budget, out, screen, whole ? G_MAXUINT : FIRST_LAYERS);
	}
	if (gate_is_set(&budget->gate))
		budget_append_verdict(budget, g_string_append_c(out, '\n'), screen, whole);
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
		json_print(out, object);
	}
}
