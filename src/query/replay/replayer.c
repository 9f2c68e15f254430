#include "replayer.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

#include <limits.h>
#include <string.h>

#define MAX_PLACES 1000
#define NAMES_MAX_BYTES (8 << 20)
#define PATH_MAX_DEPTH 64

static void place_free(void *data)
{
	Place *place = data;
	resolver_free(place->resolver);
	git_layout_clear(&place->git);
	g_free(place);
}

Replayer *replayer_new(Source *source, const LaunchOptions *options, GError **error)
{
	if (!options->client->transcripts) {
		error_set(error, "cannot read the transcripts of %s", options->client->title);
		return NULL;
	}
	Replayer *replayer = g_new(Replayer, 1);
	*replayer = (Replayer){
		.source = source,
		.options = options,
		.transcripts = options->client->transcripts,
		.places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, place_free),
		.names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.modified = g_hash_table_new_full(NULL, NULL, NULL, g_free),
	};
	replayer_place(replayer, options->launch_dir, NULL); /* so that no limit keeps it out */
	return replayer;
}

void replayer_free(Replayer *replayer)
{
	g_hash_table_unref(replayer->places);
	g_hash_table_unref(replayer->names);
	g_hash_table_unref(replayer->modified);
	g_free(replayer);
}

const char *replayer_intern(Replayer *replayer, const char *name)
{
	char *copy = g_hash_table_lookup(replayer->names, name);
	if (copy)
		return copy;
	size_t length = 0, depth = 0;
	for (; name[length]; length++)
		depth += name[length] == '/';
	if (length >= PATH_MAX || depth > PATH_MAX_DEPTH || replayer->name_bytes > NAMES_MAX_BYTES)
		return NULL;
	replayer->name_bytes += length;
	copy = g_strdup(name);
	g_hash_table_add(replayer->names, copy);
	return copy;
}

gint64 replayer_modified_us(Replayer *replayer, const char *file)
{
	gint64 *time_us = g_hash_table_lookup(replayer->modified, file);
	if (!time_us) {
		time_us = g_new(gint64, 1);
		*time_us = file_modified_us(file);
		g_hash_table_insert(replayer->modified, (char *)file, time_us);
	}
	return *time_us;
}

const Place *replayer_place(Replayer *replayer, const char *folder, const char *agent)
{
	const SourceFile *found = source_find(replayer->source, folder);
	if (found->type != SOURCE_FOLDER)
		return NULL;
	g_autofree char *key = g_strconcat(found->path, "//", agent, NULL);
	Place *place = g_hash_table_lookup(replayer->places, key);
	if (place || g_hash_table_size(replayer->places) >= MAX_PLACES)
		return place;

	place = g_new(Place, 1);
	place->git = git_layout_find(replayer->source, found->path);
	place->options = *replayer->options;
	place->options.launch_dir = found->path;
	place->options.repository = place->git.work_tree;
	place->options.agent = (char *)agent;
	place->options.after_compact = false;
	place->resolver = resolver_new(replayer->source, &place->options);
	g_hash_table_insert(replayer->places, g_steal_pointer(&key), place);
	return place;
}

bool replayer_feed(const Replayer *replayer, LogFile *log, TranscriptReader *reader,
		   TranscriptFacts *facts, bool is_growing, const bool *stop)
{
	LogStatus status = LOG_LINE;
	while (status != LOG_UNFINISHED && !(stop && *stop)) {
		Span line;
		status = log_file_next(log, &line);
		if (status == LOG_END || status == LOG_FAILED ||
		    (status == LOG_UNFINISHED && is_growing))
			break;
		if (status == LOG_LINE && line.length <= 1) /* empty, but for a CR */
			continue;
		if (status == LOG_TOO_LONG || !replayer->transcripts->read_line(reader, line))
			facts->skipped++;
	}
	return status != LOG_FAILED;
}

/* The first folder that a transcript names. */
typedef struct {
	char *folder;
	bool is_found; /* which stops replayer_feed() */
} Start;

static void note_start(const Event *event, void *data)
{
	Start *start = data;
	if (event->type == EVENT_FOLDER && !start->is_found)
		*start = (Start){ g_strdup(event->path), true };
}

static char *find_start(const Replayer *replayer, const TranscriptFile *file)
{
	g_autoptr(LogFile) log = log_file_open(file->path, NULL);
	if (!log)
		return NULL;
	Start start = { 0 };
	TranscriptFacts facts = { 0 };
	TranscriptReader *reader =
		replayer->transcripts->reader_new(file, &facts, note_start, &start);
	replayer_feed(replayer, log, reader, &facts, false, &start.is_found);
	replayer->transcripts->reader_finish(reader);
	g_free(facts.version);
	return start.folder;
}

static bool is_of_checkout(const Replayer *replayer, const TranscriptFile *file,
			   const char *checkout)
{
	g_autofree char *folder = find_start(replayer, file);
	if (!folder)
		return false;
	const SourceFile *found = source_find(replayer->source, folder);
	if (found->type != SOURCE_FOLDER)
		return path_below(checkout, folder) != NULL;
	g_auto(GitLayout) git = git_layout_find(replayer->source, found->path);
	return strcmp(git.checkout, checkout) == 0;
}

typedef struct {
	gint64 modified_us;
	guint index;
} Age;

static int newest_first(const void *a, const void *b)
{
	gint64 one = ((const Age *)a)->modified_us, other = ((const Age *)b)->modified_us;
	return (one < other) - (one > other);
}

GPtrArray *replayer_list(Replayer *replayer, guint limit)
{
	g_autoptr(GPtrArray) all = replayer->transcripts->list(replayer->source, replayer->options);
	g_autoptr(GArray) ages = g_array_new(FALSE, FALSE, sizeof(Age));
	for (guint i = 0; i < all->len; i++) {
		const TranscriptFile *file = all->pdata[i];
		Age age = { file_modified_us(file->path), i };
		g_array_append_val(ages, age);
	}
	g_array_sort(ages, newest_first);

	g_auto(GitLayout) git = git_layout_find(replayer->source, replayer->options->launch_dir);
	GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)transcript_file_free);
	for (guint i = 0; i < ages->len && files->len < limit; i++) {
		const TranscriptFile *file = all->pdata[g_array_index(ages, Age, i).index];
		if (is_of_checkout(replayer, file, git.checkout))
			g_ptr_array_add(files, replayer->transcripts->describe(file->path));
	}
	return files;
}

TranscriptFile *replayer_find(Replayer *replayer, const char *prefix, GError **error)
{
	g_autoptr(GPtrArray) all = replayer->transcripts->list(replayer->source, replayer->options);
	const TranscriptFile *match = NULL;
	guint count = 0;
	for (guint i = 0; i < all->len && *prefix; i++) {
		const TranscriptFile *file = all->pdata[i];
		if (g_str_has_prefix(file->id, prefix)) {
			match = file;
			count++;
		}
	}
	if (count == 1)
		return replayer->transcripts->describe(match->path);
	if (count)
		error_set(error, "the ids of %u conversations start with '%s'; give more of the id",
			  count, prefix);
	else
		error_set(error, "there is no conversation '%s'; name an id or a transcript",
			  prefix);
	return NULL;
}
