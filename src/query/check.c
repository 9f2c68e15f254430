#include "ctxfs/query/check.h"

#include "ctxfs/base/error.h"
#include "ctxfs/query/effects.h"
#include "ctxfs/query/finding_set.h"

#include <string.h>

static int by_place(const void *a, const void *b)
{
	const Finding *one = *(Finding *const *)a;
	const Finding *other = *(Finding *const *)b;
	int order = strcmp(one->file, other->file);
	if (!order)
		order = one->line - other->line;
	if (!order)
		order = (int)finding_severity(one) - (int)finding_severity(other);
	return order ? order : strcmp(one->message, other->message);
}

static bool find_codes(const GPtrArray *names, bool *is_named, GError **error)
{
	for (guint i = 0; i < names->len; i++) {
		FindingCode code;
		if (!finding_code_find(names->pdata[i], &code))
			return error_set(
				error,
				"unknown code '%s'; use one that a finding shows in brackets",
				(char *)names->pdata[i]);
		is_named[code] = true;
	}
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
	findings->repair = repair_plan(survey, findings->all, reported, as_patch, error);
	return findings->repair != NULL;
}

Findings *findings_new(const Survey *survey, const GPtrArray *disabled, bool as_patch,
		       GError **error)
{
	bool is_disabled[FINDING_COUNT] = { 0 };
	GPtrArray *all =
		find_codes(disabled, is_disabled, error) ? findings_collect(survey, error) : NULL;
	if (!all)
		return NULL;
	g_autoptr(Findings) findings = g_new0(Findings, 1);
	findings->options = survey->options;
	findings->all = all;
	findings->findings = g_ptr_array_new();
	g_ptr_array_sort(all, by_place);
	for (guint i = 0; i < all->len; i++)
		if (!is_disabled[((Finding *)all->pdata[i])->code])
			g_ptr_array_add(findings->findings, all->pdata[i]);
	if (!try_fixes(findings, survey, as_patch, error))
		return NULL;
	for (guint i = 0; i < findings->findings->len; i++)
		findings->counts[finding_severity(findings->findings->pdata[i])]++;
	return g_steal_pointer(&findings);
}

void findings_free(Findings *findings)
{
	g_clear_pointer(&findings->repair, repair_free);
	g_ptr_array_unref(findings->findings);
	g_ptr_array_unref(findings->all);
	g_free(findings);
}
