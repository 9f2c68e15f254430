/* The source, on the back end in memory. */
#include "../syntax/common.h"

#include "ctxfs/base/path.h"
#include "ctxfs/source/files.h"
#include "ctxfs/source/git_layout.h"
#include "ctxfs/source/memory.h"

#include <errno.h>
#include <glib/gstdio.h>

static void *parse_text(GBytes *bytes)
{
	return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static const SourceReader text_reader = { 16, parse_text, .unref = g_free };

/* Makes changes: "PATH=TEXT", "PATH>TARGET", "PATH/", "-PATH" (remove) and "~PATH" (revert). */
static void change(Source *source, const char *root, const char *changes)
{
	Memory *memory = source_memory(source);
	g_auto(GStrv) words = g_strsplit(changes, " ", -1);
	for (char **word = words; *word; word++) {
		const char *name = *word + strspn(*word, "-~");
		const char *sign = name + strcspn(name, "=>");
		g_autofree char *relative = g_strndup(name, sign - name);
		g_autofree char *path = path_resolve(root, relative);
		if (**word == '-')
			memory_remove(memory, path);
		else if (**word == '~')
			memory_revert(memory, path);
		else if (*sign == '=')
			memory_put_text(memory, path, sign + 1);
		else if (*sign == '>')
			memory_put_link(memory, path, sign + 1);
		else
			memory_put_folder(memory, path);
	}
}

static Source *new_tree(void)
{
	Source *source = source_new_empty();
	change(source, "/r",
	       "a=A d/b=B d/e/ big=0123456789abcdefg to-a>a to-d>/r/d d/up>../a nowhere>x "
	       "loop>loop "
	       "out>../o /o=O");
	return source;
}

/* A file's text, a folder's names in brackets, or why there is neither. */
static char *describe(Source *source, const char *path)
{
	const SourceFile *found = source_find(source, path);
	if (found->type == SOURCE_FILE) {
		g_autoptr(GError) error = NULL;
		const char *text = source_load(source, found, &text_reader, &error);
		return g_strdup(is_over_limit(error) ? "too large" : text);
	}
	if (found->type != SOURCE_FOLDER)
		return g_strdup(found->type == SOURCE_OUTSIDE ? "outside"
				: found->error == ELOOP       ? "loop"
							      : "absent");
	g_autoptr(Listing) listing = source_list(source, found);
	g_autoptr(GString) names = g_string_new(NULL);
	for (guint i = 0; i < listing->entries->len; i++)
		add_word(names, g_array_index(listing->entries, ListingEntry, i).name);
	return g_strdup_printf("[%s]", names->str);
}

static char *describe_in_tree(const char *path)
{
	g_autoptr(Source) source = new_tree();
	return describe(source, path);
}

static void test_walks(G_GNUC_UNUSED void **state)
{
	static const Row rows[] = {
		{ "/", "[o r]" },       { "/r/a", "A" },           { "/r//d/./b", "B" },
		{ "/r/d", "[b e up]" }, { "/r/d/e", "[]" },        { "/../r/a", "A" },
		{ "/r/to-a", "A" },     { "/r/to-d/up", "A" },     { "/r/to-d/../../o", "O" },
		{ "/r/a/b", "absent" }, { "/r/x/../a", "absent" }, { "/r/nowhere", "absent" },
		{ "/r/loop", "loop" },  { "/r/big", "too large" }, { "/etc", "absent" },
	};
	CHECK_ROWS(rows, describe_in_tree);
}

/* Takes "PATH CHANGES". Says what PATH is after them, and "new" if a generation has begun. */
static char *describe_change(const char *input)
{
	g_autoptr(Source) source = new_tree();
	g_auto(GStrv) parts = g_strsplit(input, " ", 2);
	g_free(describe(source, parts[0]));
	uint64_t generation = source_generation(source);
	change(source, "/r", parts[1]);
	g_autofree char *after = describe(source, parts[0]);
	return g_strconcat(after, source_generation(source) == generation ? "" : " new", NULL);
}

static void test_changes(G_GNUC_UNUSED void **state)
{
	static const Row rows[] = {
		{ "/r/a a=2", "2 new" },
		{ "/r/a -a", "absent new" },
		{ "/r/a a/", "[] new" },
		{ "/r/a a>d/b", "B new" },
		{ "/r/a d/b=2 c=3 -d", "A" },
		{ "/r/to-a a=2", "2 new" },
		{ "/r/nowhere x=X", "X new" },
		{ "/r/n/e/w n/e/w=N", "N new" },
		{ "/r/d d/c=C", "[b c e up] new" },
		{ "/r/d d/ d/e/f=F", "[b e up]" },
		{ "/r/d -d d/c=C", "[c] new" },
		{ "/r/d/b d=D", "absent new" },
		{ "/r/a -a/b", "A" },
	};
	CHECK_ROWS(rows, describe_change);
}

static char *list_files(Source *source, const char *repository)
{
	FileList *files = source_files(source, repository, NULL);
	GString *paths = g_string_new(NULL);
	const RepoFile *file = NULL;
	for (size_t i = 0; (file = file_list_at(files, i)); i++)
		add_word(paths, file->path);
	return g_string_free(paths, FALSE);
}

static char *list_files_after(const char *changes)
{
	g_autoptr(Source) source = source_new_empty();
	change(source, "/r", "a=A d/b=B .git/HEAD= /o=O");
	g_free(list_files(source, "/r"));
	change(source, "/r", changes);
	return list_files(source, "/r");
}

static void test_file_list_follows(G_GNUC_UNUSED void **state)
{
	static const Row rows[] = {
		{ "e/", "a d/b" }, { "c=C l>a", "a c d/b l" }, { "-d", "a" },
		{ "d=D", "a d" },  { "a/x=X", "a/x d/b" },
	};
	CHECK_ROWS(rows, list_files_after);
}

/* Makes a folder on disk that has "a" and "d/b". Returns a new string with its real path. */
static char *lay_out_disk(Source *source)
{
	g_autofree char *made = g_dir_make_tmp("ctxfs-test-XXXXXX", NULL);
	char *root = g_strdup(source_find(source, made)->path);
	g_autofree char *a = path_join(root, "a");
	g_autofree char *d = path_join(root, "d");
	g_autofree char *b = path_join(d, "b");
	assert_true(g_mkdir(d, 0700) == 0 && g_file_set_contents(a, "A", -1, NULL) &&
		    g_file_set_contents(b, "B", -1, NULL));
	return root;
}

/* Fails unless the disk is as it was laid out. */
static void clear_disk(const char *root)
{
	g_autofree char *a = path_join(root, "a");
	g_autofree char *d = path_join(root, "d");
	g_autofree char *b = path_join(d, "b");
	assert_int_equal(g_remove(b) | g_remove(d) | g_remove(a) | g_remove(root), 0);
}

/* Lays `changes` over that folder. Lists its files with their texts. */
static char *describe_over_disk(const char *changes)
{
	g_autoptr(Source) source = source_new();
	g_autofree char *root = lay_out_disk(source);
	g_autofree char *d = path_join(root, "d");
	g_autofree char *b = path_join(d, "b");
	g_free(describe(source, b));
	change(source, root, changes);

	g_autofree char *names = list_files(source, root);
	g_auto(GStrv) paths = g_strsplit(names, " ", -1);
	GString *all = g_string_new(NULL);
	for (char **name = paths; *name; name++) {
		g_autofree char *path = path_join(root, *name);
		g_autofree char *text = describe(source, path);
		g_string_append_printf(all, "%s=%s ", *name, text);
	}
	g_autofree char *folder = describe(source, d);
	clear_disk(root);
	return g_string_free(g_string_append(all, folder), FALSE);
}

static void test_over_disk(G_GNUC_UNUSED void **state)
{
	static const Row rows[] = {
		{ "d/", "a=A d/b=B [b]" },
		{ "d/b=2", "a=A d/b=2 [b]" },
		{ "d/c>../a", "a=A d/b=B d/c=A [b c]" },
		{ "-d/b", "a=A []" },
		{ "-d d/c=C", "a=A d/c=C [c]" },
		{ "-d ~d a=2 ~a", "a=A d/b=B [b]" },
		{ "a/x=X", "a/x=X d/b=B [b]" },
	};
	CHECK_ROWS(rows, describe_over_disk);
}

/* The list is the disk's, corrected by each change. Looking at each path must give the same. */
static void test_file_list_agrees_with_looking(G_GNUC_UNUSED void **state)
{
	static const char *const paths[] = { "a", "a/x", "d", "d/b", "d/b/y", "d0" };
	static const char *const forms[][2] = {
		{ "", "=T" }, { "-", "" }, { "~", "" }, { "", "/" }
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(Source) source = source_new();
	g_autofree char *root = lay_out_disk(source);
	for (int round = 0; round < 2000; round++) {
		const char *const *form = forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))];
		const char *name = paths[g_rand_int_range(random, 0, G_N_ELEMENTS(paths))];
		g_autofree char *word = g_strconcat(form[0], name, form[1], NULL);
		change(source, root, word);
		g_autoptr(GString) seen = g_string_new(NULL);
		for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
			g_autofree char *path = path_join(root, paths[i]);
			if (source_find(source, path)->type == SOURCE_FILE)
				add_word(seen, paths[i]);
		}
		g_autofree char *listed = list_files(source, root);
		assert_string_equal(listed, seen->str);
	}
	clear_disk(root);
}

static bool is_personal(const char *path)
{
	return strcmp(path_name(path), "b") == 0;
}

static char *describe_confined(const char *path)
{
	g_autoptr(Source) source = new_tree();
	assert_true(source_confine(source, "/r", is_personal, NULL));
	change(source, "/r", "late=L to-b>d/b");
	return describe(source, path);
}

static void test_confinement(G_GNUC_UNUSED void **state)
{
	static const Row rows[] = {
		{ "/r/a", "A" },         { "/r/to-d/up", "A" },   { "/r/late", "L" },
		{ "/o", "outside" },     { "/r/out", "outside" }, { "/r/d/b", "absent" },
		{ "/r/to-b", "absent" },
	};
	CHECK_ROWS(rows, describe_confined);
}

/* Says which work tree, main checkout and git directory "/r/w/d" has after `changes`. */
static char *describe_layout(const char *changes)
{
	g_autoptr(Source) source = source_new_empty();
	change(source, "/r", "w/d/");
	change(source, "/r", changes);
	memory_put_text(source_memory(source), "/pointer", "gitdir: /r/.git/worktrees/w\r\n");
	g_auto(GitLayout) layout = git_layout_find(source, "/r/w/d");
	return g_strjoin(" ", layout.work_tree, layout.checkout, layout.git_dir, NULL);
}

static void test_git_layouts(G_GNUC_UNUSED void **state)
{
	static const Row rows[] = {
		{ "a=A", "/r/w/d /r/w/d" },
		{ ".git/", "/r /r /r/.git" },
		{ ".git/ w/.git/", "/r/w /r/w /r/w/.git" },
		{ ".git/ w/.git=nonsense", "/r /r /r/.git" },
		{ ".git/worktrees/w/ w/.git>/pointer", "/r/w /r/w /r/.git/worktrees/w" },
		{ ".git/worktrees/w/commondir=../.. w/.git>/pointer",
		  "/r/w /r /r/.git/worktrees/w" },
	};
	CHECK_ROWS(rows, describe_layout);
}

static gboolean start_alike(const void *a, const void *b)
{
	return *(const char *)a == *(const char *)b;
}

static void test_equal_values_keep_the_generation(G_GNUC_UNUSED void **state)
{
	static const SourceReader by_start = { 16, parse_text, g_free, start_alike };
	static const struct {
		const SourceReader *reader;
		const char *next;
		bool renews;
	} steps[] = {
		{ &by_start, "a2", false }, { &by_start, "a3", false },
		{ &by_start, "b1", true },  { &text_reader, "b2", true },
		{ &by_start, "b3", false }, { &by_start, "b, but too long to be read", true },
	};
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = path_join(folder, "file");
	g_autoptr(Source) source = source_new();
	bool has_events = source_watch(source, -1) >= 0; /* without them, values are not compared */
	assert_true(g_file_set_contents(path, "a1", -1, NULL));
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		SourceNotes notes = { 0 };
		source_take_notes(source, &notes);
		assert_non_null(
			source_load(source, source_find(source, path), steps[i].reader, NULL));
		source_take_notes(source, NULL);
		uint64_t before = source_generation(source);
		assert_true(g_file_set_contents(path, steps[i].next, -1, NULL));
		source_refresh(source);
		source_recheck(source, &notes);
		source_notes_clear(&notes);
		assert_int_equal(source_generation(source) != before,
				 steps[i].renews || !has_events);
	}
	assert_int_equal(g_remove(path) | g_remove(folder), 0);
}

/* Describes `path`, makes the file `written` hold `text`, and says as describe_change() does. */
static char *describe_write(Source *source, const char *path, const char *written, const char *text)
{
	SourceNotes notes = { 0 };
	source_take_notes(source, &notes);
	g_free(describe(source, path));
	source_take_notes(source, NULL);
	uint64_t generation = source_generation(source);

	assert_true(
		g_file_set_contents_full(written, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	source_refresh(source);
	source_recheck(source, &notes);
	source_notes_clear(&notes);
	bool is_new = source_generation(source) != generation;
	g_autofree char *after = describe(source, path);
	return g_strconcat(after, is_new ? " new" : "", NULL);
}

static void test_stays_fresh_without_watches(G_GNUC_UNUSED void **state)
{
	static const struct {
		const char *asked, *written, *text, *expected;
	} steps[] = {
		{ ".", "a", "1", "[a] new" },
		{ "a", "a", "2", "2 new" },
		{ "b", "b", "B", "B new" },
		{ "a", "b", "C", "2" },
	};
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autoptr(Source) source = source_new();
	source_watch(source, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		g_autofree char *asked = path_join(folder, steps[i].asked);
		g_autofree char *written = path_join(folder, steps[i].written);
		g_autofree char *seen = describe_write(source, asked, written, steps[i].text);
		assert_string_equal(seen, steps[i].expected);
	}
	g_autofree char *a = path_join(folder, "a");
	g_autofree char *b = path_join(folder, "b");
	assert_int_equal(g_remove(a) | g_remove(b) | g_remove(folder), 0);
}

/* Where case is ignored, the event for a file has another name than the one that was asked for. */
static void test_an_event_counts_in_any_case(G_GNUC_UNUSED void **state)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *asked = path_join(folder, "NOTES");
	g_autofree char *other = path_join(folder, "other");
	g_autofree char *twin = path_join(folder, "notes");
	g_autoptr(Source) source = source_new();
	bool has_events = source_watch(source, -1) >= 0;
	g_autofree char *after_other = describe_write(source, asked, other, "O");
	g_autofree char *after_twin = describe_write(source, asked, twin, "T");
	assert_int_equal(g_remove(other) | g_remove(twin) | g_remove(folder), 0);
	if (has_events) {
		assert_string_equal(after_other, "absent");
		assert_true(g_str_has_suffix(after_twin, " new"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_walks),
		cmocka_unit_test(test_changes),
		cmocka_unit_test(test_file_list_follows),
		cmocka_unit_test(test_over_disk),
		cmocka_unit_test(test_file_list_agrees_with_looking),
		cmocka_unit_test(test_confinement),
		cmocka_unit_test(test_git_layouts),
		cmocka_unit_test(test_equal_values_keep_the_generation),
		cmocka_unit_test(test_stays_fresh_without_watches),
		cmocka_unit_test(test_an_event_counts_in_any_case),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
