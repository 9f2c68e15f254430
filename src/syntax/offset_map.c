#include "offset_map.h"

/* From here to the next mark, the two texts run side by side. */
typedef struct {
	size_t rewritten;
	size_t original;
} Mark;

struct OffsetMap {
	GArray *marks; /* of Mark, in order. The first is at the start of both texts. */
	const OffsetMap *earlier;
};

static Mark *mark_at(const OffsetMap *map, guint index)
{
	return &g_array_index(map->marks, Mark, index);
}

OffsetMap *offset_map_new(const OffsetMap *earlier)
{
	OffsetMap *map = g_new(OffsetMap, 1);
	map->marks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Mark)), 1);
	map->earlier = earlier;
	return map;
}

void offset_map_free(OffsetMap *map)
{
	g_array_unref(map->marks);
	g_free(map);
}

void offset_map_mark(OffsetMap *map, size_t rewritten, size_t original)
{
	const Mark *last = mark_at(map, map->marks->len - 1);
	Mark mark = { rewritten, original };
	if (rewritten - last->rewritten != original - last->original)
		g_array_append_val(map->marks, mark);
}

/* The index of the last mark that is not after `offset`. */
static guint find_mark(const OffsetMap *map, size_t offset)
{
	guint low = 0;
	for (guint high = map->marks->len; high - low > 1;) {
		guint middle = low + (high - low) / 2;
		if (mark_at(map, middle)->rewritten <= offset)
			low = middle;
		else
			high = middle;
	}
	return low;
}

/* Bytes that were inserted lead back to the place of their insertion. */
static size_t step_back(const OffsetMap *map, size_t offset)
{
	guint index = find_mark(map, offset);
	size_t original = mark_at(map, index)->original + offset - mark_at(map, index)->rewritten;
	return index + 1 < map->marks->len ? MIN(original, mark_at(map, index + 1)->original)
					   : original;
}

void offset_map_replace(OffsetMap *map, size_t offset, size_t removed, size_t added)
{
	Mark after = { offset + added, step_back(map, offset + removed) };
	guint first = find_mark(map, offset) + 1;
	g_array_remove_range(map->marks, first, find_mark(map, offset + removed) + 1 - first);
	for (guint i = first; i < map->marks->len; i++)
		mark_at(map, i)->rewritten += added - removed;
	g_array_insert_val(map->marks, first, after);
}

size_t offset_map_back(const OffsetMap *map, size_t offset)
{
	for (; map; map = map->earlier)
		offset = step_back(map, offset);
	return offset;
}
