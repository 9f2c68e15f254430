#include "ctxfs/engine/guards.h"

#include <string.h>

const char *effect_name(Effect effect)
{
	static const char *const names[] = {
		[EFFECT_DEFAULT] = "default",
		[EFFECT_DENY] = "deny",
		[EFFECT_ASK] = "ask",
		[EFFECT_ALLOW] = "allow",
	};
	return names[effect];
}

Guard guard_copy(const Guard *guard)
{
	if (guard->hooks)
		g_ptr_array_ref(guard->hooks);
	return *guard;
}

void guard_clear(Guard *guard)
{
	g_clear_pointer(&guard->hooks, g_ptr_array_unref);
}

bool guard_equal(const Guard *a, const Guard *b)
{
	if (a->effect != b->effect || a->ground != b->ground || a->rule != b->rule ||
	    a->seeming != b->seeming)
		return false;
	if (!a->hooks || !b->hooks)
		return a->hooks == b->hooks;
	return a->hooks->len == b->hooks->len &&
	       memcmp(a->hooks->pdata, b->hooks->pdata, a->hooks->len * sizeof(void *)) == 0;
}
