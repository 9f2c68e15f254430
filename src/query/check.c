#include "ctxfs/query/check.h"

#include "ctxfs/base/error.h"
#include "ctxfs/query/finding_set.h"
#include "renamed_files.h"
#include "waivers.h"

#include <string.h>

static int worst_first(const void *a, const void *b)
{
	const Finding *one = *(Finding *const *)a;
	const Finding *other = *(Finding *const *)b;
	if (finding_severity(one) != finding_severity(other))
		return (int)finding_severity(one) - (int)finding_severity(other);
	if (one->tokens != other->tokens)
		return one->tokens > other->tokens ? -1 : 1;
	int order = strcmp(one->file, other->file);
	if (!order)
		order = one->line - other->line;
	return order ? order : strcmp(one->message, other->message);
}

static bool read_codes(const GPtrArray *names, bool *is_disabled, GError **error)
{
	for (guint i = 0; names && i < names->len; i++) {
		FindingCode code;
		if (!finding_code_find(names->pdata[i], &code))
			return error_set(
				error,
				"unknown code '%s'; use one that a finding shows in brackets",
				(char *)names->pdata[i]);
		is_disabled[code] = true;
	}
	return true;
}

static bool is_binding(const Finding *finding)
{
	return finding_code_describe(finding->code)->force == BINDING;
}

/* Fills the list to report. What turns out to be moot is neither reported nor counted as waived. */
static bool choose(Findings *findings, const Survey *survey, const Configuration *configuration,
		   const bool *is_disabled, EffectMemo *memo, GError **error)
{
	g_autoptr(GPtrArray) enabled = g_ptr_array_new();
	for (guint i = 0; i < findings->all->len; i++)
		if (!is_disabled[((Finding *)findings->all->pdata[i])->code])
			g_ptr_array_add(enabled, findings->all->pdata[i]);
	if (memo ? !effects_recall(survey, enabled, memo, error)
		 : !effects_measure(survey, enabled, error))
		return false;
	g_ptr_array_sort(enabled, worst_first); /* again, as some costs are known only now */

	g_autoptr(Waivers) waivers = waivers_new(survey, configuration);
	for (guint i = 0; i < enabled->len; i++) {
		Finding *finding = enabled->pdata[i];
		if (finding->is_moot)
			continue;
		if (!is_binding(finding) && waivers_cover(waivers, finding))
			findings->waived++;
		else
			g_ptr_array_add(findings->findings, finding);
	}
	return true;
}

/* The findings of one state, less what is disabled and what that state itself waives. */
static Findings *check_state(const Survey *survey, const Configuration *configuration,
			     const bool *is_disabled, EffectMemo *memo, GError **error)
{
	GPtrArray *all = findings_collect(survey, error);
	if (!all)
		return NULL;
	g_ptr_array_sort(all, worst_first);
	g_autoptr(Findings) findings = g_new(Findings, 1);
	*findings = (Findings){ survey->options, all, .findings = g_ptr_array_new() };
	bool is_chosen = choose(findings, survey, configuration, is_disabled, memo, error);
	return is_chosen ? g_steal_pointer(&findings) : NULL;
}

static bool drop_old(Findings *findings, const Survey *survey, CheckFilter filter,
		     const bool *is_disabled, GError **error)
{
	/*
	 * A fault of the old state must not stop the change that repairs it. A broken configuration
	 * waives nothing, and what cannot be seen there has no findings.
	 */
	Survey since = *filter.since;
	since.strictness = SURVEY_LENIENT;
	since.gaps = NULL;
	g_autoptr(Configuration) configuration = configuration_load(&since, NULL);
	g_autoptr(Findings) old = check_state(&since, configuration, is_disabled, NULL, error);
	g_autoptr(GHashTable) renames =
		old ? renamed_files_find(&since, filter.revision, survey, error) : NULL;
	if (!renames)
		return false;
	g_autoptr(GPtrArray) present = findings->findings;
	findings->findings = findings_subtract_renamed(present, old->findings,
						       survey->options->repository, renames);
	findings->old = present->len - findings->findings->len;
	return true;
}

static void count(Findings *findings, const Survey *survey, const Configuration *configuration)
{
	g_autoptr(Waivers) waivers = waivers_new(survey, configuration);
	for (guint i = 0; i < findings->findings->len; i++) {
		const Finding *finding = findings->findings->pdata[i];
		findings->counts[finding_severity(finding)]++;
		findings->binding += is_binding(finding) && waivers_cover(waivers, finding);
	}
}

Findings *findings_new(const Survey *survey, CheckFilter filter, FixUse fixes, GError **error)
{
	g_autoptr(GitHistory) history =
		survey->history ? NULL : git_history_new(survey->options->repository);
	Survey sharing = *survey; /* each fix that is tried runs the checks again */
	sharing.history = history ? history : survey->history;
	survey = &sharing;
	FileList *files =
		source_files(resolver_source(survey->resolver), survey->options->repository, error);
	if (!files)
		return NULL;
	if (file_list_is_from_git(files))
		git_history_prepare(survey->history);
	bool is_disabled[FINDING_COUNT] = { 0 };
	if (!read_codes(filter.disabled, is_disabled, error))
		return NULL;
	g_autoptr(Configuration) configuration = configuration_load(survey, error);
	g_autoptr(Findings) findings =
		configuration ? check_state(survey, configuration, is_disabled, NULL, error) : NULL;
	if (!findings)
		return NULL;
	if (filter.since && findings->findings->len > 0 &&
	    !drop_old(findings, survey, filter, is_disabled, error))
		return NULL;
	if (fixes != FIXES_UNPROVEN) {
		findings->repair = repair_plan(survey, findings->all, findings->findings,
					       fixes == FIXES_AS_PATCH, error);
		if (!findings->repair)
			return NULL;
	}
	count(findings, survey, configuration);
	return g_steal_pointer(&findings);
}

Findings *findings_new_quickly(const Survey *survey, const Configuration *configuration,
			       EffectMemo *memo, GError **error)
{
	return check_state(survey, configuration, (bool[FINDING_COUNT]){ 0 }, memo, error);
}

void findings_free(Findings *findings)
{
	g_clear_pointer(&findings->repair, repair_free);
	g_ptr_array_unref(findings->findings);
	g_ptr_array_unref(findings->all);
	g_free(findings);
}
