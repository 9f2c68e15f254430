/* Only plumbing is run here: `git log` obeys settings that start other programs. */
#include "ctxfs/git/commits.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/text.h"
#include "ctxfs/git/git.h"

#include <string.h>

#define COMMIT_FORMAT "--format=%x00%H%x00%h%x00%P%x00%cI%x00%s%x00"

/* The records that git prints for a commit in that format. */
enum {
	FIELD_HEADER,
	FIELD_NAME,
	FIELD_SHORT_NAME,
	FIELD_PARENTS,
	FIELD_DATE,
	FIELD_SUBJECT,
	FIELD_COUNT
};

static GBytes *run_rev_list(const char *repository, const GPtrArray *revisions, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_strv_builder_add_many(builder, "rev-list", "--first-parent", "--encoding=UTF-8",
				COMMIT_FORMAT, NULL);
	if (revisions->len == 0)
		g_strv_builder_add_many(builder, "--ignore-missing", "HEAD", NULL);
	g_strv_builder_add(builder, "--end-of-options");
	for (guint i = 0; i < revisions->len; i++)
		g_strv_builder_add(builder, revisions->pdata[i]);
	g_strv_builder_add(builder, "--");
	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	return git_run(repository, (const char *const *)arguments, error);
}

GitCommits *git_commits_list(const char *repository, const GPtrArray *revisions, GError **error)
{
	GBytes *output = run_rev_list(repository, revisions, error);
	if (!output)
		return NULL;
	g_autoptr(GPtrArray) records = git_split(output);
	GitCommits *list = g_new(GitCommits, 1);
	*list = (GitCommits){ g_array_new(FALSE, FALSE, sizeof(GitCommit)),
			      g_bytes_unref_to_data(output, &(size_t){ 0 }) };
	for (guint i = 0; i + FIELD_COUNT <= records->len; i += FIELD_COUNT) {
		char **fields = (char **)records->pdata + i;
		char *parent = fields[FIELD_PARENTS];
		parent[strcspn(parent, " ")] = '\0';
		GitCommit commit = { fields[FIELD_NAME], fields[FIELD_SHORT_NAME],
				     *parent ? parent : NULL, fields[FIELD_DATE],
				     fields[FIELD_SUBJECT] };
		g_array_append_val(list->commits, commit);
	}
	return list;
}

void git_commits_free(GitCommits *commits)
{
	g_array_unref(commits->commits);
	g_free(commits->text);
	g_free(commits);
}

bool git_commit_is_cut_off(const char *repository, const GitCommit *commit)
{
	if (commit->parent)
		return false;
	g_autoptr(GBytes) object =
		git_run(repository, GIT_ARGUMENTS("cat-file", "commit", commit->name), NULL);
	return object && g_str_has_prefix(text_find_or_end(g_bytes_get_data(object, NULL), '\n'),
					  "\nparent ");
}

/* Cuts up ":OLD_MODE NEW_MODE OLD_OBJECT NEW_OBJECT STATUS", and returns the old side. */
static GitChange parse_change(char *record, const char *path)
{
	const char *mode = strsep(&record, " ") + 1;
	strsep(&record, " ");
	const char *object = strsep(&record, " ");
	return (GitChange){ path, strcmp(mode, "000000") == 0 ? NULL : mode, object };
}

char *git_steps_compare(const char *repository, GitStep *steps, size_t count, GError **error)
{
	/* Git takes the second name on a line for the parent of the first. */
	g_autoptr(GString) input = g_string_new(NULL);
	for (const GitStep *step = steps; step < steps + count; step++)
		g_string_append_printf(input, "%s%s%s\n", step->from, step->to ? " " : "",
				       step->to ? step->to : "");
	g_autoptr(GBytes) output =
		git_ask(repository,
			GIT_ARGUMENTS("diff-tree", "--stdin", "-r", "-z", "--always", "--root",
				      "--no-renames", "--no-abbrev", "--ignore-submodules=none"),
			input, error);
	if (!output)
		return NULL;

	g_autoptr(GPtrArray) records = git_split(output);
	size_t seen = 0;
	for (guint i = 0; i < records->len && seen <= count; i++) {
		char *record = records->pdata[i];
		if (*record == ':' && seen > 0 && ++i < records->len) {
			GitChange change = parse_change(record, records->pdata[i]);
			g_array_append_val(steps[seen - 1].changes, change);
		} else {
			seen++;
		}
	}
	if (seen == count)
		return g_bytes_unref_to_data(g_steal_pointer(&output), &(size_t){ 0 });
	error_set(error, "git cannot compare the commits; 'git fsck' tells what is damaged");
	return NULL;
}
