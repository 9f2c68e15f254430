/* Permission verdicts and hooks. */
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "parts.h"

/* The hooks of one occasion; `hooks` may be NULL. */
typedef struct {
	const char *name;
	const GPtrArray *hooks;
} Occasion;

static void add_verdict(const Page *page, const Launch *launch, const char *action,
			const Guard *guard)
{
	g_autofree char *ground = explain_guard(launch->options, guard);
	page_say(page, "- %s: %s, %s.", action, effect_name(guard->effect), ground);
}

static bool look_the_same(const GuardHook *a, const GuardHook *b)
{
	return g_str_equal(a->event, b->event) && g_strcmp0(a->matcher, b->matcher) == 0 &&
	       g_strcmp0(a->condition, b->condition) == 0 && g_str_equal(a->command, b->command) &&
	       g_strcmp0(a->file, b->file) == 0;
}

/* When the hook runs, and where it comes from. */
static char *describe_hook(const LaunchOptions *options, const GuardHook *hook,
			   const char *occasion)
{
	bool has_matcher = hook->matcher && *hook->matcher;
	g_autofree char *origin = hook->plugin ? display_printf("plugin %s", hook->plugin)
					       : display_path(options, hook->file);
	return display_printf("on %s, %s%s%s%s%s, from %s", occasion, hook->event,
			      has_matcher ? " " : "", has_matcher ? hook->matcher : "",
			      hook->condition ? " if " : "", hook->condition ? hook->condition : "",
			      origin);
}

/* Neighbours that differ only in their arguments, which are not shown, share a row. */
static void list_hooks(List *list, const LaunchOptions *options, Occasion on, size_t weight)
{
	for (guint first = 0, end = 0; on.hooks && first < on.hooks->len; first = end) {
		const GuardHook *hook = on.hooks->pdata[first];
		while (end < on.hooks->len && look_the_same(on.hooks->pdata[end], hook))
			end++;
		list->merged += end - first - 1;
		list_add(list, weight,
			 end - first > 1
				 ? display_printf("%s (%u times)", hook->command, end - first)
				 : display_text(hook->command),
			 describe_hook(options, hook, on.name));
	}
}

void guards_add_text(const Page *page, const Context *context)
{
	const ContextKey *key = &context->key;
	const Launch *launch = context->launch;
	List hooks = { .title = "Hooks, which ctxfs never runs or counts" };
	list_hooks(&hooks, launch->options, (Occasion){ "launch", launch->hooks }, 0);
	guint at_launch = hooks.rows ? hooks.rows->len : 0;
	list_hooks(&hooks, launch->options, (Occasion){ "read", key->read.hooks }, 1);
	list_hooks(&hooks, launch->options, (Occasion){ "edit", key->edit.hooks }, 1);
	/* Each takes several lines. Of many, the summary has those of this path, or else just one.
	 */
	guint of_path = hooks.rows ? hooks.rows->len - at_launch : 0;
	hooks.top = CLAMP(of_path, 1, TOP_ROWS);

	if (key->target != TARGET_LAUNCH && key->target != TARGET_PATHS) {
		page_add_heading(page, "Guards");
		if (!launch->options->client->find_guards) {
			page_say(page,
				 "Not known: ctxfs does not read the permissions and hooks of %s.",
				 launch->options->client->title);
		} else if (key->read.ground || key->edit.ground) {
			add_verdict(page, launch, "read", &key->read);
			add_verdict(page, launch, "edit", &key->edit);
		} else {
			page_say(page, "No permission rule%s applies to this path.",
				 hooks.rows ? "" : " or hook");
		}
	}
	page_add_list(page, &hooks);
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
	if (!context->launch->options->client->find_guards) {
		cJSON_AddNullToObject(report, "guards");
		return;
	}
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
