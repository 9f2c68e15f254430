/* Entries of claudeMdExcludes that do not do what they seem to. */
#include "checks.h"

#include "../launch.h"
#include "ctxfs/base/word_list.h"

#include <string.h>

/* Folders whose instruction files come and go with an install or a build. */
#define TRANSIENT_FOLDERS                                                                          \
	"node_modules vendor third_party dist build target out .venv venv worktrees .worktrees"

static bool matches_anything(const Checker *checker, const Exclusion *exclusion)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (decision->real && exclusion_matches(exclusion, decision))
			return true;
	}
	return false;
}

static bool names_transient_folder(const char *glob)
{
	g_auto(GStrv) parts = g_strsplit(glob, "/", -1);
	for (char **part = parts; *part; part++)
		if (part[1] && word_list_has(TRANSIENT_FOLDERS, *part) &&
		    g_str_has_suffix(glob, "**"))
			return true;
	return false;
}

static char *advise_glob(const Checker *checker, const char *glob)
{
	if (g_str_has_prefix(glob, "~/"))
		return display_printf("write \"%s%s\"", checker->options->home, glob + 1);
	return display_printf("write \"**/%s\"",
			      g_str_has_prefix(glob, "./") ? glob + strlen("./") : glob);
}

static void check_exclusion(Checker *checker, const Exclusion *exclusion)
{
	const char *file = exclusion->setting.file->path;
	TextRange range = setting_range(exclusion->setting);
	const char *glob = exclusion->setting.value->valuestring;
	Scope scope = exclusion->setting.file->scope;
	if (*glob == '!')
		checker_report_at(
			checker, FINDING_EXCLUDE_NEGATED, file, range,
			display_printf(
				"%s takes nothing back, but excludes every other instruction file",
				glob),
			g_strdup("remove it, and narrow the other excludes instead"));
	else if (matches_anything(checker, exclusion))
		return;
	else if (*glob != '/' && !g_str_has_prefix(glob, "**") && !strchr("{@(", *glob))
		checker_report_at(
			checker, FINDING_EXCLUDE_DEAD, file, range,
			display_printf(
				"%s cannot match: excludes are held against whole absolute paths",
				glob),
			advise_glob(checker, glob));
	else if ((scope == SCOPE_PROJECT || scope == SCOPE_LOCAL) &&
		 !names_transient_folder(glob) && !checker_has_gaps(checker))
		checker_report_at(
			checker, FINDING_EXCLUDE_UNMATCHED, file, range,
			display_printf("%s matches no instruction file", glob),
			g_strdup("correct or remove it: letter case counts, a folder needs /** "
				 "after it, and ( ) make a group"));
}

void check_excludes(Checker *checker)
{
	const GArray *exclusions = claude_state(checker->launch)->layers->filter.exclusions;
	for (guint i = 0; i < exclusions->len; i++)
		check_exclusion(checker, &g_array_index(exclusions, Exclusion, i));
}
