/*
 * Most patterns spell out some text that every path which they match must contain. Such a pattern
 * is filed under three bytes of that text, its key, and is not tried until a path has those bytes.
 * A folder keeps the patterns whose keys its own path has, for as long as they can match below it.
 */
#include "ctxfs/syntax/pattern_index.h"

#include "pattern_program.h"

#include <string.h>

enum {
	KEY_BYTES = 3,
	MIN_BUCKET_BITS = 10,
	MAX_BUCKET_BITS = 20,
	BUCKETS_A_PATTERN = 4, /* or up to twice that, so that most of them are empty */
	WORD_BITS = sizeof(gulong) * 8,
};

/* One pattern. Entries lie in the order of the lists, and of the patterns in each. */
typedef struct Entry Entry;
struct Entry {
	const Pattern *pattern;
	const PatternProgram *program; /* the pattern's, which saves a step in the inner loop */
	guint list;
	guint base_length;
	const Entry *next; /* in its bucket */
};

/* Reference counted. */
typedef struct {
	GArray *lists;         /* of BasedList */
	GArray *entries;       /* of Entry */
	const Entry **buckets; /* by the hash of a key */
	guint bucket_bits;
	GPtrArray *keyless; /* of Entry */

	/* Room for the work on one path. */
	gulong *marks;         /* a bit for each list that has a pattern which matches */
	const Entry **winners; /* the last such of each marked list; NULL if a folder above won */
	GPtrArray *woken;
	GArray *hits;
} Index;

struct PatternFolder {
	Index *index;
	size_t length;         /* of its path; 0 for "/" */
	GArray *hits;          /* of the lists that match it or a folder above it */
	GPtrArray *candidates; /* each Entry that is awake, and can match below it */
};

/*
 * The index
 */

/* The hash of the key at `text`. A letter has the same in both cases. */
static guint bucket_of(const Index *index, const char *text)
{
	const guchar *bytes = (const guchar *)text;
	guint32 key = (bytes[0] | bytes[1] << 8 | bytes[2] << 16) | 0x202020;
	return key * 0x9e3779b1 >> (32 - index->bucket_bits);
}

/* Fills `buckets` with those of all the keys that `entry` could have. */
static void list_keys(const Index *index, const Entry *entry, GArray *buckets)
{
	const PatternProgram *program = entry->program;
	const char *texts[] = { program->prefix, program->middle, program->suffix };
	g_array_set_size(buckets, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		for (size_t at = 0, length = strlen(texts[i]); at + KEY_BYTES <= length; at++) {
			guint bucket = bucket_of(index, texts[i] + at);
			g_array_append_val(buckets, bucket);
		}
	}
}

/* A key that few patterns could have is likely to be rare in paths too. */
static void file_entries(Index *index)
{
	g_autofree guint *claims = g_new0(guint, 1 << index->bucket_bits);
	g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint));
	for (guint i = 0; i < index->entries->len; i++) {
		list_keys(index, &g_array_index(index->entries, Entry, i), keys);
		for (guint j = 0; j < keys->len; j++)
			claims[g_array_index(keys, guint, j)]++;
	}
	for (guint i = 0; i < index->entries->len; i++) {
		Entry *entry = &g_array_index(index->entries, Entry, i);
		list_keys(index, entry, keys);
		if (keys->len == 0) {
			g_ptr_array_add(index->keyless, entry);
			continue;
		}
		guint rarest = g_array_index(keys, guint, 0);
		for (guint j = 1; j < keys->len; j++)
			if (claims[g_array_index(keys, guint, j)] <= claims[rarest])
				rarest = g_array_index(keys, guint, j);
		entry->next = index->buckets[rarest];
		index->buckets[rarest] = entry;
	}
}

static GArray *list_entries(const GArray *lists)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
	for (guint i = 0; i < lists->len; i++) {
		const BasedList *list = &g_array_index(lists, BasedList, i);
		for (size_t j = 0; j < pattern_list_length(list->patterns); j++) {
			const Pattern *pattern = pattern_list_get(list->patterns, j);
			Entry entry = { pattern, pattern->program, i, list->base_length, NULL };
			g_array_append_val(entries, entry);
		}
	}
	return entries;
}

static Index *index_new(const GArray *lists)
{
	GArray *entries = list_entries(lists);
	guint bits = g_bit_storage((gulong)entries->len * BUCKETS_A_PATTERN);
	bits = CLAMP(bits, MIN_BUCKET_BITS, MAX_BUCKET_BITS);
	Index *index = g_rc_box_new(Index);
	*index = (Index){
		.lists = g_array_copy((GArray *)lists),
		.entries = entries,
		.buckets = g_new0(const Entry *, 1 << bits),
		.bucket_bits = bits,
		.keyless = g_ptr_array_new(),
		.marks = g_new0(gulong, lists->len / WORD_BITS + 1),
		.winners = g_new(const Entry *, lists->len),
		.woken = g_ptr_array_new(),
		.hits = g_array_new(FALSE, FALSE, sizeof(PatternHit)),
	};
	file_entries(index);
	return index;
}

static void index_clear(void *data)
{
	Index *index = data;
	g_array_unref(index->hits);
	g_ptr_array_unref(index->woken);
	g_free(index->winners);
	g_free(index->marks);
	g_ptr_array_unref(index->keyless);
	g_free(index->buckets);
	g_array_unref(index->entries);
	g_array_unref(index->lists);
}

static bool index_is_of(const Index *index, const GArray *lists)
{
	return index->lists->len == lists->len &&
	       (lists->len == 0 ||
		memcmp(index->lists->data, lists->data, lists->len * sizeof(BasedList)) == 0);
}

/*
 * One step down, to a file or a folder
 */

/* Empty if `path` is not below the base. */
static Span from_base(Span path, size_t base_length)
{
	size_t skipped = MIN(base_length + 1, path.length);
	return (Span){ path.data + skipped, path.length - skipped };
}

/* Fills `woken` with the entries whose keys `path` has, and the path of `above` has not. */
static void wake(const PatternFolder *above, Span path)
{
	Index *index = above->index;
	g_ptr_array_set_size(index->woken, 0);
	size_t start = above->length - MIN(above->length, KEY_BYTES - 1);
	for (size_t at = start; at + KEY_BYTES <= path.length; at++)
		for (const Entry *entry = index->buckets[bucket_of(index, path.data + at)]; entry;
		     entry = entry->next)
			g_ptr_array_add(index->woken, (void *)entry);
}

static bool is_marked(const Index *index, guint list)
{
	return index->marks[list / WORD_BITS] >> list % WORD_BITS & 1;
}

static void mark(Index *index, guint list, const Entry *winner)
{
	index->marks[list / WORD_BITS] |= 1UL << list % WORD_BITS;
	index->winners[list] = winner;
}

static bool may_win(const Index *index, const Entry *entry)
{
	return !is_marked(index, entry->list) ||
	       (index->winners[entry->list] && index->winners[entry->list] < entry);
}

static void mark_matching(Index *index, const GPtrArray *entries, Span path, bool is_folder)
{
	for (guint i = entries->len; i-- > 0;) {
		const Entry *entry = entries->pdata[i];
		Span relative = from_base(path, entry->base_length);
		if (relative.length && pattern_ends_fit(entry->program, relative) &&
		    may_win(index, entry) &&
		    pattern_program_matches(entry->program, relative, is_folder))
			mark(index, entry->list, entry);
	}
}

static void mark_hits(Index *index, const GArray *hits)
{
	memset(index->marks, 0, (index->lists->len / WORD_BITS + 1) * sizeof(gulong));
	for (guint i = 0; i < hits->len; i++)
		mark(index, g_array_index(hits, PatternHit, i).list, NULL);
}

/* Fills the index's `hits` for `path`, which is an entry of `above`. */
static void find_hits(const PatternFolder *above, Span path, bool is_folder)
{
	Index *index = above->index;
	wake(above, path);
	mark_hits(index, above->hits);
	mark_matching(index, above->candidates, path, is_folder);
	mark_matching(index, index->woken, path, is_folder);

	g_array_set_size(index->hits, 0);
	for (guint word = 0, inherited = 0; word <= index->lists->len / WORD_BITS; word++) {
		for (gulong bits = index->marks[word]; bits; bits &= bits - 1) {
			guint list = word * WORD_BITS + __builtin_ctzl(bits);
			const Entry *winner = index->winners[list];
			PatternHit hit =
				winner ? (PatternHit){ list, is_folder, winner->pattern }
				       : g_array_index(above->hits, PatternHit, inherited++);
			if (!hit.pattern->negated)
				g_array_append_val(index->hits, hit);
		}
	}
}

static int by_address(const void *a, const void *b)
{
	const Entry *one = *(Entry *const *)a;
	const Entry *other = *(Entry *const *)b;
	return (one > other) - (one < other);
}

/* Of the candidates of `above` and the woken entries, each once, those that `path` still needs. */
static GPtrArray *keep_candidates(const PatternFolder *above, Span path)
{
	Index *index = above->index;
	GPtrArray *all = above->candidates;
	if (index->woken->len > 0) {
		all = index->woken;
		g_ptr_array_extend(all, above->candidates, NULL, NULL);
		g_ptr_array_sort(all, by_address);
	}
	mark_hits(index, index->hits);
	GPtrArray *kept = g_ptr_array_new();
	for (guint i = 0; i < all->len; i++) {
		const Entry *entry = all->pdata[i];
		if ((i == 0 || entry != all->pdata[i - 1]) && !is_marked(index, entry->list) &&
		    pattern_program_may_match_below(entry->program,
						    from_base(path, entry->base_length)))
			g_ptr_array_add(kept, (void *)entry);
	}
	return kept;
}

static PatternFolder *enter(const PatternFolder *above, Span path)
{
	Index *index = above->index;
	find_hits(above, path, true);
	bool has_new_hits = index->hits->len > above->hits->len;
	PatternFolder *folder = g_new(PatternFolder, 1);
	*folder = (PatternFolder){
		.index = g_rc_box_acquire(index),
		.length = path.length,
		.hits = has_new_hits ? g_array_copy(index->hits) : g_array_ref(above->hits),
		.candidates = keep_candidates(above, path),
	};
	return folder;
}

PatternFolder *pattern_folder_enter(const PatternFolder *above, const char *path)
{
	return enter(above, text_of(path));
}

PatternFolder *pattern_folder_new(const GArray *lists, const char *path, const PatternFolder *other)
{
	Index *index = other && index_is_of(other->index, lists) ? g_rc_box_acquire(other->index)
								 : index_new(lists);
	PatternFolder *folder = g_new(PatternFolder, 1);
	*folder = (PatternFolder){ index, 0, g_array_new(FALSE, FALSE, sizeof(PatternHit)),
				   g_ptr_array_ref(index->keyless) };
	for (const char *end = path; end[0] && end[1];) {
		end += 1 + strcspn(end + 1, "/");
		g_autoptr(PatternFolder) above = folder;
		folder = enter(above, (Span){ path, end - path });
	}
	return folder;
}

void pattern_folder_free(PatternFolder *folder)
{
	g_ptr_array_unref(folder->candidates);
	g_array_unref(folder->hits);
	g_rc_box_release_full(folder->index, index_clear);
	g_free(folder);
}

const GArray *pattern_folder_match(const PatternFolder *folder, const char *path)
{
	if (folder->index->entries->len == 0)
		return folder->hits;
	find_hits(folder, text_of(path), false);
	return folder->index->hits;
}
