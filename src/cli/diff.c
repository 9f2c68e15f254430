/* ctxfs diff. */
#include "survey.h"

#include "ctxfs/base/parallel.h"
#include "ctxfs/git/git.h"
#include "ctxfs/git/index.h"
#include "ctxfs/render/diff.h"
#include "revision.h"

#include <string.h>

enum {
	AS_TEXT,
	AS_JSON,
	AS_MARKDOWN
};
static const char *const formats[] = { "text", "json", "markdown", NULL };

static char *find_merge_base(const char *repository, const char *one, const char *other,
			     GError **error)
{
	g_autoptr(GBytes) output =
		git_ask(repository, GIT_ARGUMENTS("merge-base", "--", one, other), NULL, error);
	if (!output) {
		g_prefix_error(error, "cannot find where '%s' and '%s' part: ", one, other);
		return NULL;
	}
	if (g_bytes_get_size(output) > 0)
		return g_strchomp(g_strdup(g_bytes_get_data(output, NULL)));
	error_set(error, "cannot find where '%s' and '%s' part; fetch more of a shallow clone", one,
		  other);
	return NULL;
}

/* Takes "A B", "A" or nothing, and as git does "A..B" and "A...B". */
static bool name_revisions(const Arguments *arguments, const char *repository, Revision *before,
			   Revision *after, GError **error)
{
	const char *first = arguments_operand(arguments, 0);
	const char *dots = arguments->operands->len == 1 ? strstr(first, "..") : NULL;
	if (arguments->staged && (dots || arguments->operands->len > 1))
		return error_set(error,
				 "--staged compares one revision with the index; name only one");
	if (!dots) {
		const char *name = first ? first : "HEAD";
		before->name = arguments->staged ? git_revision_or_empty(repository, name)
						 : g_strdup(name);
		after->name = g_strdup(arguments_operand(arguments, 1));
		return true;
	}
	const char *second = dots + strspn(dots, ".");
	g_autofree char *start = dots > first ? g_strndup(first, dots - first) : g_strdup("HEAD");
	after->name = g_strdup(*second ? second : "HEAD");
	before->name = second - dots > 2 ? find_merge_base(repository, start, after->name, error)
					 : g_steal_pointer(&start);
	return before->name != NULL;
}

/* The arguments and the result of one revision_open(). */
typedef struct {
	Revision *revision;
	RevisionForm form;
	Survey *survey;
	GError *error;
} Opening;

static void open_side(void *data)
{
	Opening *opening = data;
	revision_open(opening->revision, opening->form, opening->survey, &opening->error);
}

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	g_auto(Revision) old = { 0 };
	g_auto(Revision) new = { 0 };
	int format = output_choose_format(arguments, formats, error);
	if (format < 0 ||
	    !name_revisions(arguments, session->options.repository, &old, &new, error))
		return EXIT_TROUBLE;
	RevisionForm form = new.name ? REVISION_AS_STORED : REVISION_AS_CHECKED_OUT;
	DiffSide before = { *survey, old.name }, after = { *survey, new.name };
	Opening first = { &old, form, &before.survey, NULL };
	Opening second = { &new, form, &after.survey, NULL };
	parallel_run(open_side, &first, open_side, &second);
	if (!parallel_pass_error(error, first.error, second.error))
		return EXIT_TROUBLE;
	if (arguments->agent && !agent_is_known(before.survey.resolver, NULL) &&
	    !agent_is_known(after.survey.resolver, error))
		return EXIT_TROUBLE;
	g_autoptr(Diff) diff = diff_new(&before, &after, error);
	if (!diff)
		return EXIT_TROUBLE;

	ExitStatus status = diff->files ? EXIT_NO : EXIT_YES;
	if (format == AS_JSON && !arguments->layers) {
		diff_append_json(diff, out);
		return status;
	}
	if (arguments->quiet && status == EXIT_YES)
		return status;
	g_autoptr(Trim) trim = trim_new(diff, &before, &after, error);
	if (!trim)
		return EXIT_TROUBLE;

	DiffExtent extent = { arguments->all || arguments->layers, arguments->layers };
	if (format == AS_JSON)
		diff_append_layers_json(diff, trim, out);
	else if (format == AS_MARKDOWN)
		diff_append_markdown(diff, trim, out, extent);
	else
		diff_append_text(diff, trim, out, output_screen(), extent);
	return status;
}

static ExitStatus run(Arguments *arguments)
{
	arguments->project_only = arguments->finds_own_agent = true;
	const char *first = arguments_operand(arguments, 0);
	arguments->skips_work_tree = arguments->operands->len > 1 || (first && strstr(first, ".."));
	return survey_judge(arguments, answer);
}

const Command diff_command = {
	.name = "diff",
	.operands = "[REV [REV]]",
	.max_operands = 2,
	.options = "json format layers all staged quiet",
	.summary = "show how contexts change; by default from HEAD to the work tree",
	.run = run,
};
