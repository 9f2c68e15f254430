/*
 * A paragraph is kept if each of its sentences is somewhere, so it may be split, joined to another
 * or added to. One that is reworded is not: only a reader can tell whether it says the same.
 */
#include "ctxfs/query/moves.h"

#include "paragraphs.h"

#include <string.h>

typedef struct {
	const Decision *file;
	const Document *was;    /* NULL if it is new */
	Paragraphs *paragraphs; /* NULL until they are needed */
	GHashTable *lines;      /* sentence -> the line of the first paragraph that has it */
} Destination;

struct Destinations {
	GPtrArray *all;
	GHashTable *by_name; /* and by real path */

	/* Sentence -> the first Destination that has gained it, or has it. NULL until needed. */
	GHashTable *gainers, *holders;
};

static void destination_free(void *data)
{
	Destination *destination = data;
	g_clear_pointer(&destination->lines, g_hash_table_unref);
	g_clear_pointer(&destination->paragraphs, paragraphs_free);
	g_free(destination);
}

Destinations *destinations_new(void)
{
	Destinations *destinations = g_new0(Destinations, 1);
	destinations->all = g_ptr_array_new_with_free_func(destination_free);
	destinations->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	return destinations;
}

void destinations_free(Destinations *destinations)
{
	g_clear_pointer(&destinations->gainers, g_hash_table_unref);
	g_clear_pointer(&destinations->holders, g_hash_table_unref);
	g_hash_table_unref(destinations->by_name);
	g_ptr_array_unref(destinations->all);
	g_free(destinations);
}

void destinations_add(Destinations *destinations, const Decision *file, const Document *was)
{
	Destination *destination = g_new(Destination, 1);
	*destination = (Destination){ .file = file, .was = was };
	g_ptr_array_add(destinations->all, destination);
	g_hash_table_insert(destinations->by_name, (char *)file->file, destination);
	if (file->real && !g_hash_table_contains(destinations->by_name, file->real))
		g_hash_table_insert(destinations->by_name, (char *)file->real, destination);
}

static char **sentences_of(const Paragraphs *all, const Paragraph *paragraph)
{
	return (char **)all->sentences->pdata + paragraph->first_sentence;
}

static GHashTable *index_lines(const Paragraphs *all)
{
	GHashTable *lines = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = all->paragraphs->len; i-- > 0;) {
		const Paragraph *paragraph = &g_array_index(all->paragraphs, Paragraph, i);
		for (guint j = 0; j < paragraph->sentence_count; j++)
			g_hash_table_insert(lines, sentences_of(all, paragraph)[j],
					    GINT_TO_POINTER(paragraph->range.line));
	}
	return lines;
}

static const Paragraphs *paragraphs_of(Destination *destination)
{
	if (!destination->paragraphs)
		destination->paragraphs = paragraphs_new(destination->file->document);
	return destination->paragraphs;
}

static GHashTable *lines_of(Destination *destination)
{
	if (!destination->lines)
		destination->lines = index_lines(paragraphs_of(destination));
	return destination->lines;
}

/* The line of `sentence` in `destination`, which may be NULL; or 0. */
static int line_in(Destination *destination, const char *sentence)
{
	return destination ? GPOINTER_TO_INT(g_hash_table_lookup(lines_of(destination), sentence))
			   : 0;
}

/* Has `index` give `destination` for each of its sentences, but for those that `was` has. */
static void add_sentences(GHashTable *index, Destination *destination, const Document *was)
{
	if (was && g_bytes_equal(was->text, destination->file->document->text))
		return;
	g_autoptr(Paragraphs) old = was ? paragraphs_new(was) : NULL;
	g_autoptr(GHashTable) old_lines = old ? index_lines(old) : NULL;
	const Paragraphs *all = paragraphs_of(destination);
	for (guint i = 0; i < all->paragraphs->len; i++) {
		const Paragraph *paragraph = &g_array_index(all->paragraphs, Paragraph, i);
		char **sentences = sentences_of(all, paragraph);
		for (guint j = 0; j < paragraph->sentence_count; j++)
			if (!old_lines || !g_hash_table_contains(old_lines, sentences[j]))
				g_hash_table_insert(index, sentences[j], destination);
	}
}

static Destination *find_first(Destinations *destinations, const char *sentence, bool only_gained)
{
	GHashTable **index = only_gained ? &destinations->gainers : &destinations->holders;
	if (!*index) {
		*index = g_hash_table_new(g_str_hash, g_str_equal);
		for (guint i = destinations->all->len; i-- > 0;) {
			Destination *destination = destinations->all->pdata[i];
			add_sentences(*index, destination, only_gained ? destination->was : NULL);
		}
	}
	return g_hash_table_lookup(*index, sentence);
}

/* The search for the paragraphs of one file. */
typedef struct {
	Destinations *destinations;
	const Paragraphs *paragraphs;
	Destination *own;  /* what the file is now, or NULL */
	Destination *next; /* where the paragraph after this one went, or NULL */
} Search;

/* Headings such as "Examples" are in many files, and there they head something else. */
static Destination *find_elsewhere(const Search *search, const char *sentence, bool is_heading)
{
	if (line_in(search->next, sentence))
		return search->next;
	Destination *gainer = find_first(search->destinations, sentence, true);
	return gainer || is_heading ? gainer : find_first(search->destinations, sentence, false);
}

/* Returns false if all of `paragraph` stays. Else it went where its longest sentence did. */
static bool follow(Search *search, const Paragraph *paragraph, Departure *departure)
{
	char **sentences = sentences_of(search->paragraphs, paragraph);
	const char *longest = NULL;
	Destination *to = NULL;
	for (guint i = 0; i < paragraph->sentence_count; i++) {
		if (line_in(search->own, sentences[i]))
			continue;
		Destination *found = find_elsewhere(search, sentences[i], paragraph->is_heading);
		if (!found)
			return true;
		if (!longest || strlen(sentences[i]) > strlen(longest)) {
			longest = sentences[i];
			to = found;
		}
	}
	if (!to)
		return false;
	search->next = to;
	departure->to = to->file;
	departure->to_line = line_in(to, longest);
	return true;
}

GArray *destinations_follow(Destinations *destinations, const Decision *before, TokenFamily family)
{
	g_autoptr(Paragraphs) all = paragraphs_new(before->document);
	Search search = { destinations, all,
			  g_hash_table_lookup(destinations->by_name, before->file), NULL };
	if (!search.own && before->real)
		search.own = g_hash_table_lookup(destinations->by_name, before->real);
	const char *text = text_span(before->document->text).data;

	/* From the end, so that a heading goes with what it heads. */
	g_autoptr(GArray) reversed = g_array_new(FALSE, FALSE, sizeof(Departure));
	bool next_has_left = false;
	for (guint i = all->paragraphs->len; i-- > 0;) {
		const Paragraph *paragraph = &g_array_index(all->paragraphs, Paragraph, i);
		TextRange range = paragraph->range;
		Departure departure = { range.line, .last_line = paragraph->last_line };
		bool has_left = follow(&search, paragraph, &departure);
		if (has_left && next_has_left)
			g_array_index(reversed, Departure, reversed->len - 1).follows_on = true;
		next_has_left = has_left;
		if (!has_left)
			continue;
		departure.tokens =
			tokens_count(family, text + range.start, range.end - range.start);
		g_array_append_val(reversed, departure);
	}
	GArray *departures = g_array_sized_new(FALSE, FALSE, sizeof(Departure), reversed->len);
	for (guint i = reversed->len; i-- > 0;)
		g_array_append_vals(departures, &g_array_index(reversed, Departure, i), 1);
	return departures;
}
