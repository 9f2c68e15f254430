#include "listing.h"

#include <string.h>

Listing *listing_new(void)
{
	Listing *listing = g_rc_box_new0(Listing);
	listing->entries = g_array_new(FALSE, FALSE, sizeof(ListingEntry));
	listing->names = g_string_chunk_new(256);
	return listing;
}

Listing *listing_ref(Listing *listing)
{
	return g_rc_box_acquire(listing);
}

static void listing_clear(void *data)
{
	Listing *listing = data;
	g_clear_pointer(&listing->types, g_hash_table_unref);
	g_array_unref(listing->entries);
	g_string_chunk_free(listing->names);
}

void listing_unref(Listing *listing)
{
	g_rc_box_release_full(listing, listing_clear);
}

void listing_add(Listing *listing, const char *name, SourceType type)
{
	ListingEntry entry = { g_string_chunk_insert(listing->names, name), type };
	g_array_append_val(listing->entries, entry);
	if (listing->types)
		g_hash_table_insert(listing->types, (char *)entry.name, GINT_TO_POINTER(type));
}

SourceType listing_type_of(Listing *listing, const char *name)
{
	if (!listing->types) {
		listing->types = g_hash_table_new(g_str_hash, g_str_equal);
		for (guint i = 0; i < listing->entries->len; i++) {
			ListingEntry *entry = &g_array_index(listing->entries, ListingEntry, i);
			g_hash_table_insert(listing->types, (char *)entry->name,
					    GINT_TO_POINTER(entry->type));
		}
	}
	return GPOINTER_TO_INT(g_hash_table_lookup(listing->types, name)); /* 0 is SOURCE_ABSENT */
}

bool listing_equal(const Listing *a, const Listing *b)
{
	if (a->entries->len != b->entries->len || a->error != b->error)
		return false;
	for (guint i = 0; i < a->entries->len; i++) {
		const ListingEntry *one = &g_array_index(a->entries, ListingEntry, i);
		const ListingEntry *other = &g_array_index(b->entries, ListingEntry, i);
		if (one->type != other->type || strcmp(one->name, other->name) != 0)
			return false;
	}
	return true;
}
