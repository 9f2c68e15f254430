#include "ctxfs/base/derived.h"

typedef struct {
	const Derivation *how;
	void *value;
} Entry;

void *derived_get(Derived *derived, const Derivation *how, void *owner)
{
	for (const GSList *item = derived->values; item; item = item->next)
		if (((Entry *)item->data)->how == how)
			return ((Entry *)item->data)->value;
	Entry entry = { how, how->make(owner) };
	derived->values = g_slist_prepend(derived->values, g_memdup2(&entry, sizeof(entry)));
	return entry.value;
}

static void entry_free(void *data)
{
	Entry *entry = data;
	entry->how->free(entry->value);
	g_free(entry);
}

void derived_clear(Derived *derived)
{
	g_clear_slist(&derived->values, entry_free);
}
