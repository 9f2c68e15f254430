#include "ctxfs/query/check.h"

#include "ctxfs/base/error.h"
#include "ctxfs/query/effects.h"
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

/* The findings of one state, less what is disabled and what that state itself waives. */
static Findings *check_state(const Survey *survey, const Configuration *configuration,
			     const bool *is_disabled, GError **error)
{
	GPtrArray *all = findings_collect(survey, error);
	if (!all)
		return NULL;
	g_ptr_array_sort(all, worst_first);
	Findings *findings = g_new(Findings, 1);
	*findings = (Findings){ survey->options, all, .findings = g_ptr_array_new() };
	g_autoptr(Waivers) waivers = waivers_new(survey, configuration);
	for (guint i = 0; i < all->len; i++) {
		Finding *finding = all->pdata[i];
		if (is_disabled[finding->code])
			continue;
		bool is_named = waivers_cover(waivers, finding);
		bool is_binding = finding_code_describe(finding->code)->force == BINDING;
		if (is_named && !is_binding)
			findings->waived++;
		else
			g_ptr_array_add(findings->findings, finding);
	}
	return findings;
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
	g_autoptr(Findings) old = check_state(&since, configuration, is_disabled, error);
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

/* Learns what the fix of each reported finding does, and drops those that turn out to be moot. */
static bool try_fixes(Findings *findings, const Survey *survey, bool as_patch, GError **error)
{
	GPtrArray *reported = findings->findings;
	if (!effects_measure(survey, reported, error))
		return false;
	for (guint i = reported->len; i-- > 0;)
		if (((Finding *)reported->pdata[i])->is_moot)
			g_ptr_array_remove_index(reported, i);
	g_ptr_array_sort(reported, worst_first); /* again, as some costs are known only now */
	findings->repair = repair_plan(survey, findings->all, reported, as_patch, error);
	return findings->repair != NULL;
}

static void count(Findings *findings, const Survey *survey, const Configuration *configuration)
{
	g_autoptr(Waivers) waivers = waivers_new(survey, configuration);
	for (guint i = 0; i < findings->findings->len; i++) {
		const Finding *finding = findings->findings->pdata[i];
		findings->counts[finding_severity(finding)]++;
		if (finding_code_describe(finding->code)->force == BINDING)
			findings->binding += waivers_cover(waivers, finding);
	}
}

Findings *findings_new(const Survey *survey, CheckFilter filter, bool as_patch, GError **error)
{
	bool is_disabled[FINDING_COUNT] = { 0 };
	if (!read_codes(filter.disabled, is_disabled, error))
		return NULL;
	g_autoptr(Configuration) configuration = configuration_load(survey, error);
	g_autoptr(Findings) findings =
		configuration ? check_state(survey, configuration, is_disabled, error) : NULL;
	if (!findings)
		return NULL;
	if (filter.since && findings->findings->len > 0 &&
	    !drop_old(findings, survey, filter, is_disabled, error))
		return NULL;
	if (!try_fixes(findings, survey, as_patch, error))
		return NULL;
	count(findings, survey, configuration);
	return g_steal_pointer(&findings);
}

void findings_free(Findings *findings)
{
	g_clear_pointer(&findings->repair, repair_free);
	g_ptr_array_unref(findings->findings);
	g_ptr_array_unref(findings->all);
	g_free(findings);
}
