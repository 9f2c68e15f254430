#include "ctxfs/render/why_summary.h"

#include "ctxfs/base/wrap.h"

#define FIRST_GROUPS 5
#define FIRST_PATHS 3

static bool loads(const Verdict *verdict)
{
	return verdict->code == DECISION_LOADS;
}

/* What does not load comes first, and then what holds for more paths. */
static int by_weight(const void *a, const void *b)
{
	const GPtrArray *one = *(GPtrArray *const *)a;
	const GPtrArray *other = *(GPtrArray *const *)b;
	int order = loads(one->pdata[0]) - loads(other->pdata[0]);
	return order ? order : (one->len < other->len) - (one->len > other->len);
}

/* A new list of lists, each of the verdicts that have one code and are decided in one place. */
static GPtrArray *group_verdicts(const GPtrArray *verdicts)
{
	GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < verdicts->len; i++) {
		const Verdict *verdict = verdicts->pdata[i];
		char *key = g_strdup_printf("%d %d %s %s", verdict->code, verdict->line,
					    verdict->deciding_file ? verdict->deciding_file : "",
					    verdict->pattern ? verdict->pattern : "");
		GPtrArray *group = g_hash_table_lookup(by_key, key);
		if (!group) {
			group = g_ptr_array_new();
			g_ptr_array_add(groups, group);
		}
		g_hash_table_insert(by_key, key, group);
		g_ptr_array_add(group, (void *)verdict);
	}
	g_ptr_array_sort(groups, by_weight);
	return groups;
}

static void append_total(const GPtrArray *verdicts, GString *out, Screen screen)
{
	guint count = 0;
	for (guint i = 0; i < verdicts->len; i++)
		count += loads(verdicts->pdata[i]);
	const Verdict *first = verdicts->pdata[0];
	g_autofree char *file = display_path(first->options, first->file);
	bool for_all = count == verdicts->len;
	display_append_styled(out, screen, for_all ? STYLE_GREEN : STYLE_RED,
			      for_all ? "yes" : "no");
	g_string_append_printf(out, ": %s loads for %s of %s\n", file, display_number(count).text,
			       display_count(verdicts->len, "path").text);
}

static void append_group(const GPtrArray *group, GString *out, Screen screen, bool whole)
{
	verdict_append_text(group->pdata[0], g_string_append_c(out, '\n'), screen);
	guint shown = whole || group->len <= FIRST_PATHS + 2 ? group->len : FIRST_PATHS + 1;
	for (guint i = 1; i < shown; i++) {
		const Verdict *verdict = group->pdata[i];
		g_autofree char *path = display_path(verdict->options, verdict->path);
		g_string_append_printf(out, "  %-8s %s\n", i == 1 ? "also:" : "", path);
	}
	if (shown < group->len)
		g_string_append_printf(out, "  %-8s and %s; --all lists them\n", "",
				       display_count(group->len - shown, "more path").text);
}

void verdicts_append_text(const GPtrArray *verdicts, GString *out, Screen screen, bool whole)
{
	size_t start = out->len;
	if (verdicts->len == 1) {
		verdict_append_text(verdicts->pdata[0], out, screen);
	} else {
		append_total(verdicts, out, screen);
		g_autoptr(GPtrArray) groups = group_verdicts(verdicts);
		guint shown = whole ? groups->len : MIN(groups->len, FIRST_GROUPS);
		for (guint i = 0; i < shown; i++)
			append_group(groups->pdata[i], out, screen, whole);
		if (shown < groups->len)
			g_string_append_printf(
				out, "\nAnd %s; --all lists them.\n",
				display_count(groups->len - shown, "more reason").text);
	}
	wrap_lines(out, start, screen.columns);
}
