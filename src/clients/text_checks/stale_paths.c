/*
 * Most paths in backticks that do not exist are examples or build output. So a finding needs
 * evidence: git once tracked the path, or one path of today differs from it only by the folders in
 * its middle. A link to a file is evidence in itself, since it is written to be followed.
 */
#include "stale_paths.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/git/history.h"
#include "ctxfs/syntax/credential.h"
#include "path_index.h"
#include "path_mentions.h"

#include <string.h>

/* A link that has one of these as a part or a name only shows what a link looks like. */
#define PLACEHOLDERS "path file filename name example foo bar link url doc image img screenshot x"

enum {
	MAX_ABSENT_PATHS = 5000, /* that are looked into, in all files together */
	MAX_BASES = 8,
	MAX_NAMESAKES = 100, /* among which the history is asked for a file's new place */
	MAX_OLD_TEXT_BYTES = 4 << 20,
};

typedef struct {
	Checker *checker;
	const PathIndex *index; /* NULL until a path is absent */
	const Prose *in_doubt;  /* the first text for which the history is asked */
	GHashTable *findings;   /* by their file, line and path, so that a repeat adds its edit */
	guint absent_paths;
} Search;

/* One way to read a mention. */
typedef struct {
	const char *base; /* the absolute folder that it starts at */
	char *path;       /* that it then names, relative to the repository */
} Reading;

/* What became of a path. */
typedef struct {
	const Reading *reading; /* NULL if there is no evidence that it is stale */
	const char *moved_to;   /* relative to the repository; NULL unless there is one candidate */
	bool was_tracked;
	bool is_folder;
} Fate;

static void reading_clear(void *data)
{
	g_free(((Reading *)data)->path);
}

/* A new array of the Readings, the nearest first; NULL if the mention leads out of the repository.
 */
static GArray *list_readings(const Search *search, const PathMention *mention)
{
	g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
	g_array_set_clear_func(readings, reading_clear);
	const GPtrArray *folders = mention->prose->folders;
	bool is_rooted = *mention->path == '/';
	for (guint i = 0; i < folders->len; i++) {
		if (i + 1 < folders->len && (is_rooted || i + 1 >= MAX_BASES))
			continue;
		g_autofree char *absolute =
			path_resolve(folders->pdata[i], mention->path + is_rooted);
		const char *path = path_below(search->checker->options->repository, absolute);
		if (!path)
			break;
		Reading reading = { folders->pdata[i], g_strdup(path) };
		g_array_append_val(readings, reading);
	}
	return readings->len ? g_steal_pointer(&readings) : NULL;
}

/* Whether the path is there, or would be in a clone that leaves nothing out. */
static bool exists(const Search *search, const char *path)
{
	Checker *checker = search->checker;
	g_autofree char *absolute = path_join(checker->options->repository, path);
	return !*path || source_find_any(checker->source, absolute)->type != SOURCE_ABSENT ||
	       checker_is_not_checked_out(checker, absolute) ||
	       (file_list_is_sparse(checker->files) &&
		file_list_tracks_below(checker->files, path));
}

static bool is_absent(const Search *search, const GArray *readings)
{
	for (guint i = readings->len; i-- > 0;) /* most paths start at the repository's root */
		if (exists(search, g_array_index(readings, Reading, i).path))
			return false;
	return true;
}

/* The path as it is written, without the "./" or "../" that it starts with. */
static const char *skip_dots(const char *path)
{
	while (g_str_has_prefix(path, "./") || g_str_has_prefix(path, "../") || *path == '/')
		path = strchr(path, '/') + 1;
	return path;
}

/* Counts the paths of today that end with the mention, up to 2, and sets `found` to one. */
static int count_longer(const Search *search, const PathMention *mention, const IndexedPath **found)
{
	const char *end = skip_dots(mention->path);
	int count = 0;
	for (const GSList *item = path_index_named(search->index, path_name(end));
	     item && count < 2; item = item->next) {
		const IndexedPath *candidate = item->data;
		if (path_ends_with_parts(candidate->path, end)) {
			*found = candidate;
			count++;
		}
	}
	return count;
}

/* The one tracked path that differs from `reading` by the middle of what is written; or NULL. */
static const IndexedPath *find_by_middle(const Search *search, const PathMention *mention,
					 const Reading *reading)
{
	const char *written = skip_dots(mention->path);
	if (!g_str_has_suffix(reading->path, written) || path_is_conventional(written))
		return NULL;
	const IndexedPath *found = NULL;
	size_t base_length = strlen(reading->path) - strlen(written);
	for (const GSList *item = path_index_named(search->index, path_name(written)); item;
	     item = item->next) {
		const IndexedPath *candidate = item->data;
		bool is_of_kind = candidate->is_folder ? !path_below(candidate->path, reading->path)
						       : !mention->is_folder;
		if (!is_of_kind || strncmp(candidate->path, reading->path, base_length) != 0 ||
		    !paths_differ_by_middle(candidate->path + base_length, written))
			continue;
		if (found)
			return NULL;
		found = candidate;
	}
	return found;
}

/* The one path of today that has the name of `past`, and came only after it; or NULL. */
static const char *find_successor(const Search *search, const char *path, const PastFile *past)
{
	const GSList *namesakes = path_index_named(search->index, path_name(path));
	if (g_slist_nth((GSList *)namesakes, MAX_NAMESAKES))
		return NULL;
	const IndexedPath *only = NULL;
	int count = 0;
	for (const GSList *item = namesakes; item && count < 2; item = item->next) {
		const IndexedPath *candidate = item->data;
		if (candidate->is_folder != past->is_folder ||
		    *git_history_find_at(search->checker->history, past->commit, candidate->path)
			     .object)
			continue;
		only = candidate;
		count++;
	}
	if (count != 1)
		return NULL;
	/* A new file may have a common name, such as README.md, by chance. */
	bool is_same = only->object && g_str_has_prefix(only->object, past->object);
	return is_same || !namesakes->next || path_ends_with_parts(only->path, path) ? only->path
										     : NULL;
}

static Fate judge_by_history(Search *search, const PathMention *mention, const Reading *reading,
			     PastFile *past)
{
	if (!file_list_is_from_git(search->checker->files))
		return (Fate){ 0 };
	if (!search->in_doubt)
		search->in_doubt = mention->prose;
	*past = git_history_find(search->checker->history, reading->path);
	if (!*past->object || (mention->is_folder && !past->is_folder))
		return (Fate){ 0 };
	return (Fate){ reading, find_successor(search, reading->path, past), true,
		       past->is_folder };
}

/* Whether the text already named the path in `commit`. */
static bool was_written_by(const Search *search, const PathMention *mention, guint commit)
{
	const char *file =
		path_below(search->checker->options->repository, mention->prose->decision->real);
	PastFile past = git_history_find_at(search->checker->history, commit, file);
	g_autoptr(GBytes) text =
		git_history_read(search->checker->history, &past, MAX_OLD_TEXT_BYTES);
	return text && text_find(text_span(text), mention->path);
}

/*
 * The end of a longer path is a usual short form of it. It is stale only if it was written in full,
 * and the file has since been moved down into another folder.
 */
static Fate judge_short_form(Search *search, const PathMention *mention, const GArray *readings,
			     const IndexedPath *longer)
{
	if (!strchr(mention->path, '/') || longer->is_folder)
		return (Fate){ 0 };
	PastFile past = { 0 };
	const Reading *from_root = &g_array_index(readings, Reading, readings->len - 1);
	Fate fate = judge_by_history(search, mention, from_root, &past);
	return g_strcmp0(fate.moved_to, longer->path) == 0 &&
			       was_written_by(search, mention, past.commit)
		       ? fate
		       : (Fate){ 0 };
}

/* Whether the mention is a link to a file, and not to a web site or a placeholder. */
static bool links_to_file(const PathMention *mention)
{
	const char *path = skip_dots(mention->path);
	if (mention->snippet->kind != SNIPPET_LINK || *mention->path == '/' ||
	    !path_has_file_extension(path) || strpbrk(path, "[(") || strstr(path, "NN") ||
	    strstr(path, "XX") ||
	    (*path != '.' && strcspn(path, ".") < strcspn(path, "/") && strchr(path, '/')))
		return false;
	g_auto(GStrv) parts = g_strsplit_set(path, "/.", -1);
	for (char **part = parts; *part; part++)
		if (word_list_has_any_case(PLACEHOLDERS, *part))
			return false;
	return true;
}

static Fate judge_reading(Search *search, const PathMention *mention, const Reading *reading)
{
	PastFile past = { 0 };
	Fate fate = judge_by_history(search, mention, reading, &past);
	bool may_be_planned = mention->is_folder && !mention->is_whole && !fate.was_tracked;
	const IndexedPath *near = may_be_planned ? NULL : find_by_middle(search, mention, reading);
	/* It has not moved to a path that was there at the same time. */
	if (!near ||
	    (fate.reading &&
	     *git_history_find_at(search->checker->history, past.commit, near->path).object))
		return fate;
	return (Fate){ reading, near->path, fate.was_tracked, near->is_folder };
}

static Fate judge(Search *search, const PathMention *mention, const GArray *readings)
{
	const IndexedPath *longer = NULL;
	int count = count_longer(search, mention, &longer);
	if (count > 0 && mention->snippet->kind != SNIPPET_LINK)
		return count == 1 ? judge_short_form(search, mention, readings, longer)
				  : (Fate){ 0 };

	Fate fate = { 0 };
	for (guint i = 0; i < readings->len && !fate.reading; i++)
		fate = judge_reading(search, mention, &g_array_index(readings, Reading, i));
	if (!fate.reading && count == 0 && links_to_file(mention))
		fate.reading = &g_array_index(readings, Reading, 0);
	return fate;
}

/* A new string with the path's new place, in the form in which the old one is written. */
static char *respell(const Search *search, const PathMention *mention, const Fate *fate)
{
	g_autofree char *absolute = path_join(search->checker->options->repository, fate->moved_to);
	g_autofree char *relative = path_relative(fate->reading->base, absolute);
	bool keeps_dot =
		g_str_has_prefix(mention->path, "./") && !g_str_has_prefix(relative, "../");
	const char *start = *mention->path == '/' ? "/" : keeps_dot ? "./" : "";
	if (mention->snippet->kind != SNIPPET_LINK)
		return g_strconcat(start, relative, NULL);
	g_autofree char *escaped = g_uri_escape_string(relative, "/+@", TRUE);
	return g_strconcat(start, escaped, NULL);
}

static void add_edit(Finding *finding, const PathMention *mention, Span written, const char *text)
{
	finding_add_fix(finding, mention->prose->decision->real,
			prose_range(mention->prose, mention->snippet, written), text);
}

/* Puts `text` in place of the mention, and of a link's label that repeats it. */
static void add_edits(Finding *finding, const PathMention *mention, const char *text)
{
	if (strpbrk(text, "`\n\r")) /* it would end the code span or the line */
		return;
	Span label = mention->snippet->label;
	if (text_starts_with(label, "`") && text_ends_with(label, "`") && label.length > 2)
		label = (Span){ label.data + 1, label.length - 2 };
	Span written = mention->written;
	if (label.length == written.length + mention->is_folder &&
	    memcmp(label.data, written.data, written.length) == 0)
		add_edit(finding, mention, (Span){ label.data, written.length }, text);
	add_edit(finding, mention, written, text);
}

static Finding *report_new(const Search *search, const PathMention *mention, const Fate *fate,
			   const char *text)
{
	Checker *checker = search->checker;
	const char *slash = mention->is_folder ? "/" : "";
	char *message =
		text ? display_printf("%s%s is not there; it seems to have moved to %s%s",
				      mention->path, slash, fate->moved_to, slash)
		     : display_printf("%s%s is not there%s", mention->path, slash,
				      fate->was_tracked ? " any more, though git once tracked it"
							: ", so this link leads nowhere");
	char *fix = text ? display_printf("write %s%s", text, slash)
			 : g_strdup("name what took its place, or remove the reference");
	Finding *finding = checker_report_at(
		checker, FINDING_PATH_STALE, mention->prose->decision->real,
		prose_range(mention->prose, mention->snippet, mention->written), message, fix);
	/* A pattern such as "build/" or "build/ *" is not seen to match a folder that is absent. */
	g_autofree char *path = g_build_filename(checker->options->repository, fate->reading->path,
						 fate->is_folder ? "any" : NULL, NULL);
	checker_excuse_if_ignored(checker, finding, path);
	return finding;
}

static void report(Search *search, const PathMention *mention, const Fate *fate)
{
	g_autofree char *text = fate->moved_to ? respell(search, mention, fate) : NULL;
	char *key = g_strdup_printf("%p %d %s", (void *)mention->prose, mention->snippet->line,
				    mention->path);
	Finding *finding = g_hash_table_lookup(search->findings, key);
	if (!finding)
		finding = report_new(search, mention, fate, text);
	g_hash_table_insert(search->findings, key, finding);
	if (text)
		add_edits(finding, mention, text);
}

/* Whether a sparse checkout leaves out a .gitignore that may have the path. */
static bool may_be_ignored_unseen(const Checker *checker, const char *path)
{
	g_autofree char *absolute = path_join(checker->options->repository, path);
	g_autoptr(GPtrArray) folders = path_chain(absolute);
	for (guint i = 0; i < folders->len; i++) {
		g_autofree char *patterns = path_join(folders->pdata[i], ".gitignore");
		if (checker_is_not_checked_out(checker, patterns))
			return true;
	}
	return false;
}

static void check_mention(Search *search, const PathMention *mention)
{
	g_autoptr(GArray) readings = list_readings(search, mention);
	if (!readings || !is_absent(search, readings))
		return;
	search->absent_paths++;
	/* Reading the sentence is cheaper than starting git, but not than asking a running git. */
	if (!search->in_doubt && prose_disowns(mention->prose, mention->snippet))
		return;
	if (!search->index)
		search->index = path_index_of(search->checker->files);
	Fate fate = judge(search, mention, readings);
	if (fate.reading && !prose_disowns(mention->prose, mention->snippet) &&
	    !credential_find(mention->written).name &&
	    !may_be_ignored_unseen(search->checker, fate.reading->path))
		report(search, mention, &fate);
}

static void report_gap(const Search *search)
{
	HistoryGap gap =
		search->in_doubt ? git_history_gap(search->checker->history) : HISTORY_WHOLE;
	if (gap == HISTORY_WHOLE)
		return;
	checker_report(
		search->checker, FINDING_HISTORY_MISSING, search->in_doubt->decision->real, 0,
		g_strdup_printf("this clone is %s, so ctxfs cannot tell whether instructions "
				"name files that were deleted",
				gap == HISTORY_SHALLOW ? "shallow" : "partial"),
		g_strdup(gap == HISTORY_SHALLOW
				 ? "run git fetch --unshallow, or check out with fetch-depth: 0"
				 : "clone with --filter=blob:none, which keeps old folders"));
}

void check_stale_paths(Checker *checker, const GPtrArray *texts)
{
	Search search = { checker, .findings = g_hash_table_new_full(g_str_hash, g_str_equal,
								     g_free, NULL) };
	for (guint i = 0; i < texts->len; i++) {
		g_autoptr(GArray) mentions = path_mentions_find(texts->pdata[i]);
		for (guint j = 0; j < mentions->len && search.absent_paths < MAX_ABSENT_PATHS; j++)
			check_mention(&search, &g_array_index(mentions, PathMention, j));
	}
	report_gap(&search);
	g_hash_table_unref(search.findings);
}
