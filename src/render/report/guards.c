/* Permission verdicts and hooks. */
#include "ctxfs/engine/explain.h"
#include "sections.h"

/* The hooks of one occasion; `hooks` may be NULL. */
typedef struct {
	const char *name;
	const GPtrArray *hooks;
} Occasion;

static void append_verdict(GString *out, const Launch *launch, const char *action,
			   const Guard *guard)
{
	g_autofree char *ground = explain_guard(launch->options, guard);
	g_string_append_printf(out, "- %s: %s, %s.\n", action, effect_name(guard->effect), ground);
}

static char *describe_hook(const LaunchOptions *options, const GuardHook *hook)
{
	g_autofree char *origin = hook->plugin ? display_printf("plugin %s", hook->plugin)
					       : display_path(options, hook->file);
	g_autofree char *trigger = g_strjoin(
		" ", hook->event, hook->matcher && *hook->matcher ? hook->matcher : NULL, NULL);
	g_autofree char *line =
		display_printf("%s%s%s: %s", trigger, hook->condition ? " if " : "",
			       hook->condition ? hook->condition : "", hook->command);
	return g_strdup_printf("%s (%s)", line, origin);
}

/* Neighbours that differ only in their arguments, which are not shown, share a line. */
static void append_hooks(GString *out, const LaunchOptions *options, Occasion on)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; on.hooks && i < on.hooks->len; i++)
		g_ptr_array_add(lines, describe_hook(options, on.hooks->pdata[i]));
	for (guint first = 0, end = 0; first < lines->len; first = end) {
		const char *line = lines->pdata[first];
		while (end < lines->len && g_str_equal(lines->pdata[end], line))
			end++;
		g_string_append_printf(out, "- %s on %s, %s\n",
				       end - first > 1 ? display_count(end - first, "hook").text
						       : "hook",
				       on.name, line);
	}
}

void guards_append_text(GString *out, const Context *context)
{
	const ContextKey *key = &context->key;
	const GPtrArray *at_launch = context->launch->hooks;
	bool has_path = key->target != TARGET_LAUNCH;
	bool has_hooks = at_launch->len || key->read.hooks || key->edit.hooks;
	if (!has_hooks && !key->read.ground && !key->edit.ground) {
		g_string_append(
			out,
			has_path ? "\nGuards: no permission rule or hook applies to this path.\n"
				 : "");
		return;
	}

	g_string_append(
		out,
		has_hooks ? "\nGuards (ctxfs never runs a hook, so their output is not counted):\n"
			  : "\nGuards:\n");
	if (has_path) {
		append_verdict(out, context->launch, "read", &key->read);
		append_verdict(out, context->launch, "edit", &key->edit);
	}
	const Occasion occasions[] = { { "launch", at_launch },
				       { "read", key->read.hooks },
				       { "edit", key->edit.hooks } };
	for (const Occasion *on = occasions; on < occasions + G_N_ELEMENTS(occasions); on++)
		append_hooks(out, context->launch->options, *on);
}

static void add_rule(cJSON *rules, const GuardRule *rule)
{
	Cause cause = rule->cause;
	cJSON *object = json_append_object(rules);
	json_add_text(object, "rule", cause.text);
	json_add_text(object, "effect", effect_name(rule->effect));
	json_add_text(object, "file", cause.file);
	json_add_count(object, "line", cause.line);
}

static void add_hooks(cJSON *hooks, Occasion on)
{
	for (guint i = 0; on.hooks && i < on.hooks->len; i++) {
		const GuardHook *hook = on.hooks->pdata[i];
		cJSON *object = json_append_object(hooks);
		json_add_text(object, "on", on.name);
		json_add_text(object, "event", hook->event);
		json_add_text(object, "matcher", hook->matcher ? hook->matcher : "");
		if (hook->condition)
			json_add_text(object, "if", hook->condition);
		json_add_text(object, "command", hook->command);
		json_add_text(object, "file", hook->file);
		if (hook->plugin)
			json_add_text(object, "plugin", hook->plugin);
	}
}

void guards_add_json(cJSON *report, const Context *context)
{
	const ContextKey *key = &context->key;
	cJSON *guards = cJSON_AddObjectToObject(report, "guards");
	json_add_text(guards, "read", effect_name(key->read.effect));
	json_add_text(guards, "edit", effect_name(key->edit.effect));

	cJSON *rules = cJSON_AddArrayToObject(guards, "rules");
	if (key->read.rule)
		add_rule(rules, key->read.rule);
	if (key->edit.rule && key->edit.rule != key->read.rule)
		add_rule(rules, key->edit.rule);

	cJSON *hooks = cJSON_AddArrayToObject(guards, "hooks");
	const GPtrArray *at_launch = context->launch->hooks;
	add_hooks(hooks, (Occasion){ "launch", at_launch });
	add_hooks(hooks, (Occasion){ "read", key->read.hooks });
	add_hooks(hooks, (Occasion){ "edit", key->edit.hooks });
}
