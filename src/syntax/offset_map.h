/*
 * The way back from a rewritten text to its original. The parsers change their input before a
 * library sees it, and must still say where each value stands in the file.
 */
#pragma once

#include <glib.h>

/* The places at which a rewritten text and its original move apart. */
typedef struct OffsetMap OffsetMap;

/*
 * A map on which no byte has moved yet. If the original is itself a rewritten text, `earlier` is
 * its map, and must outlive this one. Otherwise it is NULL.
 */
OffsetMap *offset_map_new(const OffsetMap *earlier);

/* Frees `map`, but not the earlier one. */
void offset_map_free(OffsetMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OffsetMap, offset_map_free)

/*
 * Notes that the bytes from `rewritten` on are those from `original` on. Call it after each change,
 * while the text is written from start to end.
 */
void offset_map_mark(OffsetMap *map, size_t rewritten, size_t original);

/* Notes that `added` bytes have replaced `removed` bytes at `offset` in the finished text. */
void offset_map_replace(OffsetMap *map, size_t offset, size_t removed, size_t added);

/* Where `offset` of the rewritten text lies in the first original. A NULL `map` moves nothing. */
size_t offset_map_back(const OffsetMap *map, size_t offset);
