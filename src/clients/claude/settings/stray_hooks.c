#include "stray_hooks.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

#define GUARD_EVENTS "PreToolUse PermissionRequest"
#define SEARCH_DEPTH 3

/* Outside `hooks`: where people choose the keys, or another program's settings are kept. */
#define EXEMPT_KEYS                                                                                \
	"additionalMarketplaces enabledPlugins env extraKnownMarketplaces isolation lspServers"    \
	" managedMcpServers mcpServers modelSettings pluginConfigs skillOverrides"

typedef struct {
	bool (*is_event)(const char *name);
	const char *exempt_keys;
	int depth;          /* how many more levels to look into */
	bool counts_groups; /* a group counts only where no event says what it is for */
} Search;

static bool sets_a_guard_event(const cJSON *member)
{
	bool is_empty = cJSON_IsNull(member) || (cJSON_IsArray(member) && !member->child);
	/* Most keys fail on their first letter, before the slower test. */
	return member->string && *member->string == 'P' && !is_empty &&
	       word_list_has(GUARD_EVENTS, member->string);
}

static bool looks_like_a_group(const cJSON *value, Search search)
{
	const cJSON *hooks = json_get(value, "hooks");
	bool has_a_list = cJSON_IsArray(hooks) && hooks->child;
	if (json_get(value, "matcher"))
		return has_a_list || cJSON_IsObject(hooks);
	if (!has_a_list && !cJSON_IsString(json_get(hooks, "type")))
		return false;
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, value)
		if (search.is_event(member->string))
			return false;
	return true;
}

static bool holds_a_guard(const cJSON *value, Search search);

/* `search` is for the member itself. */
static bool member_holds_a_guard(const cJSON *member, Search search)
{
	if (sets_a_guard_event(member))
		return true;
	if (!member->child || search.depth < 0)
		return false;
	search.counts_groups &= !(member->string && search.is_event(member->string));
	return holds_a_guard(member, search) &&
	       !(member->string && word_list_has(search.exempt_keys, member->string));
}

static bool holds_a_guard(const cJSON *value, Search search)
{
	if (search.counts_groups && looks_like_a_group(value, search))
		return true;
	search.depth--;
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, value)
		if (member_holds_a_guard(member, search))
			return true;
	return false;
}

/* In lists inside lists, the client goes to any depth, but looks at only the top of an object. */
static bool list_holds_a_guard(const cJSON *list, Search search)
{
	search.depth = 0;
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, list)
		if (cJSON_IsArray(item) ? list_holds_a_guard(item, search)
					: holds_a_guard(item, search))
			return true;
	return false;
}

static bool event_holds_a_guard(const cJSON *event, Search search)
{
	bool is_known = search.is_event(event->string);
	search.counts_groups = !is_known && !cJSON_IsArray(event);
	if (!is_known || !cJSON_IsArray(event))
		return holds_a_guard(event, search);
	const cJSON *group = NULL;
	cJSON_ArrayForEach (group, event)
		if (holds_a_guard(group, search))
			return true;
	return false;
}

static const cJSON *find_in_hooks(const cJSON *hooks, Search search)
{
	if (looks_like_a_group(hooks, search) ||
	    (cJSON_IsArray(hooks) && list_holds_a_guard(hooks, search)))
		return hooks;
	const cJSON *inner = NULL;
	cJSON_ArrayForEach (inner, hooks) {
		if (cJSON_IsArray(hooks) && cJSON_IsObject(inner))
			return hooks;
		if (cJSON_IsObject(hooks) && event_holds_a_guard(inner, search))
			return inner;
	}
	return NULL;
}

const cJSON *stray_hooks_find(const cJSON *settings, bool (*is_event)(const char *name))
{
	Search search = { is_event, EXEMPT_KEYS, SEARCH_DEPTH, true };
	const cJSON *hooks = json_get(settings, "hooks");
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, settings)
		if (member != hooks && member_holds_a_guard(member, search))
			return member;
	search.exempt_keys = "";
	return find_in_hooks(hooks, search);
}
