#include "ctxfs/query/repair.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/query/finding_set.h"
#include "ctxfs/query/hunks.h"

#include <string.h>

#define MAX_ROUNDS 4   /* a fix may lay bare another mistake, as `./` behind broken quoting */
#define MAX_CHECKS 200 /* of the whole repository */

/* The fixes that have been proven so far. Findings are known by their identities, which last. */
typedef struct {
	const Survey *survey;
	Source *source;
	const GPtrArray *original; /* of Finding */
	bool as_patch;
	Draft *draft;
	GPtrArray *findings; /* with the draft in place */
	GHashTable *fixed, *unshown;
	int checks_left;
	GError *error;
} Planner;

static GHashTable *string_set_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool may_fix(const Planner *planner, const Finding *finding)
{
	const LaunchOptions *options = planner->survey->options;
	for (guint i = 0; i < finding->edits->len; i++) {
		const char *file = g_array_index(finding->edits, Edit, i).file;
		const SourceFile *found = source_find_link(planner->source, file);
		if (found->type != SOURCE_FILE || strcmp(found->path, file) != 0 ||
		    privacy_of_path(options, file) != PRIVACY_NONE)
			return false;
	}
	return finding->intent_is_plain;
}

static bool has(GHashTable *identities, const Finding *finding)
{
	g_autofree char *identity = finding_identity(finding);
	return g_hash_table_contains(identities, identity);
}

/* A new list of those of `findings` that are among `identities`. */
static GPtrArray *select_findings(const GPtrArray *findings, GHashTable *identities)
{
	GPtrArray *selected = g_ptr_array_new();
	for (guint i = 0; i < findings->len; i++)
		if (has(identities, findings->pdata[i]))
			g_ptr_array_add(selected, findings->pdata[i]);
	return selected;
}

static void add_identities(GHashTable *identities, const GPtrArray *findings)
{
	for (guint i = 0; i < findings->len; i++)
		g_hash_table_add(identities, finding_identity(findings->pdata[i]));
}

static GPtrArray *check_draft(Planner *planner, const Draft *draft)
{
	if (planner->error || planner->checks_left-- <= 0)
		return NULL;
	draft_show(draft, planner->source);
	GPtrArray *findings = findings_collect(planner->survey, &planner->error);
	draft_hide(draft, planner->source);
	return findings;
}

static void blame_files_that_show_secrets(const Planner *planner, const Draft *draft,
					  GHashTable *blamed)
{
	for (guint i = 0; planner->as_patch && i < draft->len; i++) {
		const FileChange *change = draft->pdata[i];
		if (hunks_show_secret(change, planner->original))
			g_hash_table_add(blamed, g_strdup(change->file));
	}
}

typedef enum {
	ATTEMPT_WORKS,
	ATTEMPT_FAILS,
	ATTEMPT_SHOWS_SECRET,
} Attempt;

/* Fixes `chosen`, which are among the planner's findings; or else adds the files at fault to
 * `blamed`. */
static Attempt attempt(Planner *planner, const GPtrArray *chosen, GHashTable *blamed)
{
	g_autoptr(GPtrArray) others = findings_subtract(planner->findings, chosen);
	g_autoptr(GPtrArray) draft = draft_copy(planner->draft);
	g_autoptr(GPtrArray) findings = NULL;
	g_autoptr(GPtrArray) left = findings_subtract(planner->findings, others);
	for (int round = 0; left->len > 0; round++) {
		for (guint i = 0; i < left->len; i++)
			if (round == MAX_ROUNDS || !may_fix(planner, left->pdata[i]))
				g_hash_table_add(blamed,
						 g_strdup(((Finding *)left->pdata[i])->file));
		if (g_hash_table_size(blamed) > 0)
			return ATTEMPT_FAILS;
		draft_apply(draft, planner->source, left);
		g_clear_pointer(&findings, g_ptr_array_unref);
		findings = check_draft(planner, draft);
		if (!findings)
			return ATTEMPT_FAILS;
		g_ptr_array_unref(left);
		left = findings_subtract(findings, others);
	}
	blame_files_that_show_secrets(planner, draft, blamed);
	if (g_hash_table_size(blamed) > 0)
		return ATTEMPT_SHOWS_SECRET;
	if (!findings) /* an earlier fix has removed them too */
		return ATTEMPT_WORKS;

	g_ptr_array_unref(planner->draft);
	planner->draft = g_steal_pointer(&draft);
	g_ptr_array_unref(planner->findings);
	planner->findings = g_steal_pointer(&findings);
	return ATTEMPT_WORKS;
}

static void try_group(Planner *planner, const GPtrArray *group);

static void try_halves(Planner *planner, const GPtrArray *group)
{
	for (guint half = 0; half < 2 && group->len > 1; half++) {
		g_autoptr(GPtrArray) part = g_ptr_array_new();
		for (guint i = half * (group->len / 2); i < (half ? group->len : group->len / 2);
		     i++)
			g_ptr_array_add(part, group->pdata[i]);
		try_group(planner, part);
	}
}

/* After `group` has failed: tries together those in sound files, and apart those in each other
 * file. */
static void try_by_file(Planner *planner, const GPtrArray *group, GHashTable *blamed,
			Attempt failure)
{
	g_autoptr(GPtrArray) sound = g_ptr_array_new();
	for (guint i = 0; i < group->len; i++)
		if (!g_hash_table_contains(blamed, ((Finding *)group->pdata[i])->file))
			g_ptr_array_add(sound, group->pdata[i]);
	if (sound->len == group->len) { /* the trouble is in a file that one of them brings in */
		try_halves(planner, group);
		return;
	}
	try_group(planner, sound);

	g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(blamed), (GCompareFunc)strcmp);
	for (const GList *file = files; file; file = file->next) {
		g_autoptr(GPtrArray) of_file = g_ptr_array_new();
		for (guint i = 0; i < group->len; i++)
			if (strcmp(((Finding *)group->pdata[i])->file, file->data) == 0)
				g_ptr_array_add(of_file, group->pdata[i]);
		if (of_file->len == 1 && failure == ATTEMPT_SHOWS_SECRET)
			add_identities(planner->unshown, of_file);
		try_halves(planner, of_file);
	}
}

/* Fixes as many as it can of `group`, which are among the original findings. */
static void try_group(Planner *planner, const GPtrArray *group)
{
	if (group->len == 0 || planner->checks_left <= 0)
		return;
	g_autoptr(GHashTable) identities = string_set_new();
	add_identities(identities, group);
	g_autoptr(GPtrArray) chosen = select_findings(planner->findings, identities);
	g_autoptr(GHashTable) blamed = string_set_new();
	Attempt result = attempt(planner, chosen, blamed);
	if (result == ATTEMPT_WORKS)
		add_identities(planner->fixed, group);
	else
		try_by_file(planner, group, blamed, result);
}

/* One fix may clear the way for another, and a second run must find nothing more to do. */
static void try_until_settled(Planner *planner, const GPtrArray *wanted)
{
	guint fixed_before = 0;
	do {
		fixed_before = g_hash_table_size(planner->fixed);
		g_autoptr(GPtrArray) group = g_ptr_array_new();
		for (guint i = 0; i < wanted->len; i++)
			if (may_fix(planner, wanted->pdata[i]) &&
			    !has(planner->fixed, wanted->pdata[i]))
				g_ptr_array_add(group, wanted->pdata[i]);
		try_group(planner, group);
	} while (g_hash_table_size(planner->fixed) > fixed_before);
}

static int by_file(const void *a, const void *b)
{
	return strcmp((*(FileChange *const *)a)->file, (*(FileChange *const *)b)->file);
}

Repair *repair_plan(const Survey *survey, GPtrArray *all, const GPtrArray *wanted, bool as_patch,
		    GError **error)
{
	g_autoptr(GHashTable) fixed = string_set_new();
	g_autoptr(GHashTable) unshown = string_set_new();
	Planner planner = { survey,
			    resolver_source(survey->resolver),
			    all,
			    as_patch,
			    draft_copy(NULL),
			    g_ptr_array_ref(all),
			    fixed,
			    unshown,
			    .checks_left = MAX_CHECKS };
	try_until_settled(&planner, wanted);
	g_ptr_array_unref(planner.findings);

	g_autoptr(Repair) repair = g_new(Repair, 1);
	*repair = (Repair){ planner.draft, select_findings(wanted, fixed),
			    select_findings(wanted, unshown) };
	if (planner.error) {
		g_propagate_error(error, planner.error);
		return NULL;
	}
	g_ptr_array_sort(repair->draft, by_file);
	for (guint i = 0; i < repair->fixed->len; i++)
		((Finding *)repair->fixed->pdata[i])->is_fixable = true;
	return g_steal_pointer(&repair);
}

void repair_free(Repair *repair)
{
	g_ptr_array_unref(repair->draft);
	g_ptr_array_unref(repair->fixed);
	g_ptr_array_unref(repair->unshown);
	g_free(repair);
}
