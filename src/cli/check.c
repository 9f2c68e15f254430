/* ctxfs check. */
#include "survey.h"

#include "ctxfs/git/index.h"
#include "ctxfs/render/findings.h"
#include "ctxfs/render/sarif.h"
#include "fix.h"
#include "revision.h"

#include <string.h>

enum {
	AS_TEXT,
	AS_JSON,
	AS_GITHUB,
	AS_SARIF
};
static const char *const formats[] = { "text", "json", "github", "sarif", NULL };

static GPtrArray *split_codes(const GPtrArray *lists)
{
	GPtrArray *codes = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < lists->len; i++) {
		g_auto(GStrv) names = g_strsplit(lists->pdata[i], ",", -1);
		for (char **name = names; *name; name++)
			g_ptr_array_add(codes, g_strdup(g_strstrip(*name)));
	}
	return codes;
}

static Findings *find(const Arguments *arguments, int format, const Survey *survey, GError **error)
{
	g_autoptr(GPtrArray) disabled = split_codes(arguments->disabled);
	g_auto(Revision) revision = { 0 };
	if (arguments->since)
		revision.name =
			git_revision_or_empty(survey->options->repository, arguments->since);
	Survey since = *survey;
	if (!revision_open(&revision, REVISION_AS_CHECKED_OUT, &since, error))
		return NULL;
	CheckFilter filter = { disabled, revision.name ? &since : NULL, revision.name };
	bool needs_proof = arguments->fix || format == AS_JSON || format == AS_SARIF;
	FixUse fixes = needs_proof ? FIXES_PROVEN : FIXES_UNPROVEN;
	return findings_new(survey, filter, arguments->dry_run ? FIXES_AS_PATCH : fixes, error);
}

static ExitStatus answer(const Arguments *arguments, G_GNUC_UNUSED const Session *session,
			 const Survey *survey, GString *out, GError **error)
{
	int format = output_choose_format(arguments, formats, error);
	g_autoptr(Findings) findings = format < 0 ? NULL : find(arguments, format, survey, error);
	if (!findings)
		return EXIT_TROUBLE;

	if (arguments->fix)
		fix_carry_out(findings->repair, arguments, survey->options, out, error);
	else if (format == AS_JSON)
		findings_append_json(findings, out);
	else if (format == AS_GITHUB)
		findings_append_github(findings, out);
	else if (format == AS_SARIF)
		sarif_append(findings, CTXFS_VERSION, out);
	else
		findings_append_text(findings, out, output_screen(), arguments->all);
	bool fails = findings->counts[SEVERITY_ERROR] ||
		     (arguments->strict && findings->counts[SEVERITY_WARNING]);
	return fails ? EXIT_NO : EXIT_YES;
}

static ExitStatus run(Arguments *arguments)
{
	arguments->with_extras = arguments->with_agents = true;
	if (arguments->dry_run && !arguments->fix)
		return complain("--dry-run needs --fix");
	if (arguments->dry_run && output_choose_format(arguments, formats, NULL) > AS_TEXT)
		return complain("--dry-run prints a patch, so it takes no other format");
	if (arguments->fix && arguments->staged)
		return complain("--fix changes the work tree, so it cannot take --staged");
	ExitStatus status = survey_judge(arguments, answer);
	if (!arguments->fix || arguments->dry_run || status == EXIT_TROUBLE)
		return status;
	arguments->fix = false; /* what is left, as the disk now has it */
	return survey_judge(arguments, answer);
}

const Command check_command = {
	.name = "check",
	.operands = "",
	.options = "json format strict disable all since staged quiet fix dry-run",
	.summary = "find mistakes in instructions and settings",
	.run = run,
};
