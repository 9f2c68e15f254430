/* Holds settings against the table in schema.txt. */
#include "schema.h"

#include "ctxfs/base/word_list.h"
#include "json_file.h"
#include "schema_table.h"
#include "stray_hooks.h"

#include <stdlib.h>
#include <string.h>

/* One walk over a value and its shape, side by side. */
typedef struct {
	Fault fault;        /* the first */
	GPtrArray *unknown; /* NULL if unknown keys are not wanted */
} Walk;

static const char *text_at(TextOffset offset)
{
	return schema_texts + offset;
}

static int compare_key(const void *key, const void *shape)
{
	return strcmp(key, text_at(((const Shape *)shape)->key));
}

static const Shape *find_shape(ShapeRun run, const char *key)
{
	return bsearch(key, schema_shapes + run.first, run.count, sizeof(Shape), compare_key);
}

static const Shape *item_shape(const Shape *list)
{
	return list->item.count ? schema_shapes + list->item.first : NULL;
}

static const Shape *member_shape(const Shape *object, const char *key)
{
	const Shape *member = find_shape(object->members, key);
	if (member || strcmp(key, "__proto__") == 0) /* which the client passes over */
		return member;
	return find_shape(object->members, "*");
}

static bool number_fits(double number, const Shape *shape)
{
	return number >= shape->lowest && number <= shape->highest &&
	       (!shape->is_integer || number == (double)(gint64)number);
}

static bool string_fits(const char *string, const Shape *shape)
{
	if (shape->choices)
		return word_list_has(text_at(shape->choices), string);
	if (shape->pattern)
		return g_regex_match_simple(text_at(shape->pattern), string, G_REGEX_DOLLAR_ENDONLY,
					    0);
	return true;
}

static bool has_required_members(const cJSON *object, const Shape *shape)
{
	const Shape *member = schema_shapes + shape->members.first;
	for (int left = shape->required_members; left > 0; member++) {
		if (member->is_required && !json_get(object, text_at(member->key)))
			return false;
		left -= member->is_required;
	}
	return true;
}

/* Whether the value itself fits. What is inside it may still be wrong. */
static bool fits(const cJSON *value, const Shape *shape)
{
	if (!(value->type & shape->types))
		return false;
	if (shape->is_nonempty && !(cJSON_IsString(value) ? *value->valuestring : !!value->child))
		return false;
	if (cJSON_IsNumber(value))
		return number_fits(value->valuedouble, shape);
	if (cJSON_IsString(value) && !string_fits(value->valuestring, shape))
		return false;
	if (cJSON_IsObject(value) && !has_required_members(value, shape))
		return false;
	return schema_rule_holds(shape->rule, value);
}

static void note_fault(Walk *walk, const cJSON *value, const Shape *shape)
{
	if (!walk->fault.member)
		walk->fault = (Fault){ .member = value, .expected = text_at(shape->expected) };
}

static void walk_value(Walk *walk, const cJSON *value, const Shape *shape, bool is_harmless);

static void walk_items(Walk *walk, const cJSON *list, const Shape *shape, bool is_harmless)
{
	const Shape *inner = item_shape(shape);
	if (!inner || (inner->is_harmless && !inner->members.count))
		return;
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, list) {
		/* "A list of strings" says more than the place of an item that is none. */
		if (!is_harmless && !inner->is_harmless && !(item->type & inner->types))
			note_fault(walk, list, shape);
		walk_value(walk, item, inner, is_harmless);
	}
}

static bool is_set(const cJSON *object, const char *key)
{
	return json_get(object, key) && !cJSON_IsNull(json_get(object, key));
}

static void walk_members(Walk *walk, const cJSON *object, const Shape *shape, bool is_harmless)
{
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, object) {
		const Shape *inner = member_shape(shape, member->string);
		if (!inner && walk->unknown)
			g_ptr_array_add(walk->unknown, (void *)member);
		if (inner && !(inner->unless && is_set(object, text_at(inner->unless))))
			walk_value(walk, member, inner, is_harmless);
	}
}

static void walk_kind(Walk *walk, const cJSON *object, const Shape *shape, bool is_harmless)
{
	const Shape *name_shape = schema_shapes + shape->members.first;
	const cJSON *name = json_get(object, text_at(name_shape->key));
	const Shape *kind =
		cJSON_IsString(name) ? find_shape(shape->kinds, name->valuestring) : NULL;
	if (kind)
		walk_value(walk, object, kind, is_harmless);
	else if (name && (!is_harmless || (name_shape->is_strict && cJSON_IsString(name))))
		note_fault(walk, name, name_shape);
}

/* `is_harmless` says whether a value around this one is. The table limits the depth. */
static void walk_value(Walk *walk, const cJSON *value, const Shape *shape, bool is_harmless)
{
	is_harmless |= shape->is_harmless;
	if (!is_harmless && !walk->unknown && !walk->fault.member && !fits(value, shape))
		note_fault(walk, value, shape);
	if (cJSON_IsArray(value))
		walk_items(walk, value, shape, is_harmless);
	else if (cJSON_IsObject(value) && shape->kinds.count)
		walk_kind(walk, value, shape, is_harmless);
	else if (cJSON_IsObject(value) && shape->members.count)
		walk_members(walk, value, shape, is_harmless);
}

static bool is_valid(const cJSON *value, const Shape *shape)
{
	Walk walk = { 0 };
	walk_value(&walk, value, shape, false);
	return !walk.fault.member;
}

static const Shape *event_shape(const char *name)
{
	return find_shape(find_shape(schema_shapes->members, "hooks")->members, name);
}

bool schema_is_hook_event(const char *name)
{
	return event_shape(name) != NULL;
}

bool schema_hook_is_valid(const cJSON *entry)
{
	const Shape *group = item_shape(event_shape("PreToolUse"));
	return is_valid(entry, item_shape(find_shape(group->members, "hooks")));
}

Fault schema_find_fault(const cJSON *settings)
{
	Walk walk = { 0 };
	walk_value(&walk, settings, schema_shapes, false);
	if (!walk.fault.member) {
		walk.fault.member = stray_hooks_find(settings, schema_is_hook_event);
		walk.fault.expected = "written as \"hooks\": {\"EVENT\": [GROUP, ...]}, because it"
				      " looks like a hook that guards a tool";
	}
	walk.fault.settings = settings;
	return walk.fault;
}

/* Puts the way from `value` down to `wanted` in front of `path`. False if there is none. */
static bool prepend_path(GString *path, const cJSON *value, const cJSON *wanted)
{
	int index = 0;
	for (const cJSON *inner = value->child; inner; inner = inner->next, index++) {
		if (inner != wanted && !prepend_path(path, inner, wanted))
			continue;
		g_autofree char *step = inner->string ? g_strconcat(".", inner->string, NULL)
						      : g_strdup_printf("[%d]", index);
		g_string_prepend(path, step);
		return true;
	}
	return false;
}

char *schema_key_path(const cJSON *settings, const cJSON *member)
{
	GString *path = g_string_new(NULL);
	if (prepend_path(path, settings, member))
		g_string_erase(path, 0, strlen("."));
	return g_string_free(path, FALSE);
}

char *schema_describe_fault(Fault fault)
{
	g_autofree char *path = schema_key_path(fault.settings, fault.member);
	return g_strdup_printf("\"%s\" must be %s", path, fault.expected);
}

GPtrArray *schema_find_unknown_keys(const cJSON *settings)
{
	Walk walk = { .unknown = g_ptr_array_new() };
	walk_value(&walk, settings, schema_shapes, false);
	return walk.unknown;
}

static void append_names(GString *names, const Shape *object)
{
	for (int i = 0; i < object->members.count; i++)
		g_string_append_printf(names, "%s%s", names->len ? " " : "",
				       text_at(schema_shapes[object->members.first + i].key));
	for (int i = 0; i < object->kinds.count; i++)
		append_names(names, &schema_shapes[object->kinds.first + i]);
}

char *schema_names_in(const char *path)
{
	const Shape *shape = schema_shapes;
	g_auto(GStrv) steps = g_strsplit_set(path, ".[", -1);
	for (char **step = steps; *step && shape; step++) {
		if (!g_str_has_suffix(*step, "]"))
			shape = member_shape(shape, *step);
		else
			shape = item_shape(shape);
	}
	GString *names = g_string_new(NULL);
	if (shape)
		append_names(names, shape);
	return g_string_free(names, FALSE);
}

/* What a wrong value counts as in a managed file; NULL for nothing. */
static cJSON *substitute_for(const cJSON *value, const Shape *shape)
{
	if (!shape->managed || (cJSON_IsNull(value) && shape->types != cJSON_Array))
		return NULL;
	bool spells_a_boolean = shape->types & cJSON_True && !shape->is_sieve &&
				cJSON_IsString(value) &&
				word_list_has("true false", value->valuestring);
	return json_parse(text_of(spells_a_boolean ? value->valuestring : text_at(shape->managed)),
			  NULL, NULL);
}

/* Repairs the items or members of `parent`. Returns whether it changed any. */
static bool repair_inside(cJSON *parent, const Shape *parent_shape)
{
	bool changed = false;
	for (cJSON *value = parent->child, *next; value; value = next) {
		next = value->next;
		const Shape *row = value->string ? member_shape(parent_shape, value->string)
						 : item_shape(parent_shape);
		if (!row)
			continue;
		Shape shape = *row;
		shape.is_harmless &= !shape.managed;
		if (is_valid(value, &shape))
			continue;
		changed = true;
		if (shape.is_sieve && value->child && fits(value, &shape)) {
			repair_inside(value, &shape);
			continue;
		}
		cJSON *substitute = substitute_for(value, &shape);
		if (substitute)
			cJSON_ReplaceItemInObjectCaseSensitive(parent, value->string, substitute);
		else
			cJSON_Delete(cJSON_DetachItemViaPointer(parent, value));
	}
	return changed;
}

/* Whether `rules` is set, and yet none of it can be a rule. */
static bool is_unreadable(const cJSON *rules)
{
	if (!cJSON_IsArray(rules))
		return rules && !cJSON_IsNull(rules);
	const cJSON *rule = NULL;
	cJSON_ArrayForEach (rule, rules)
		if (cJSON_IsString(rule))
			return false;
	return rules->child != NULL;
}

/* Where the client cannot read what is forbidden, it grants nothing. Returns whether that is so. */
static bool withdraw_grants(cJSON *permissions)
{
	if (!is_unreadable(json_get(permissions, "deny")) &&
	    !is_unreadable(json_get(permissions, "ask")))
		return false;
	cJSON_DeleteItemFromObjectCaseSensitive(permissions, "allow");
	cJSON_DeleteItemFromObjectCaseSensitive(permissions, "additionalDirectories");
	const char *mode = member_string(permissions, "defaultMode");
	if (mode && word_list_has("acceptEdits auto bypassPermissions", mode))
		cJSON_ReplaceItemInObjectCaseSensitive(permissions, "defaultMode",
						       cJSON_CreateString("default"));
	return true;
}

cJSON *schema_repair_managed(const cJSON *settings)
{
	g_autoptr(cJSON) repaired = cJSON_Duplicate(settings, true);
	bool changed = withdraw_grants(cJSON_GetObjectItemCaseSensitive(repaired, "permissions"));
	changed |= repair_inside(repaired, schema_shapes);
	return changed ? g_steal_pointer(&repaired) : NULL;
}
