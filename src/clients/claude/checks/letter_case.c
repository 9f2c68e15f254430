/* What loads only because this file system ignores letter case, and so is lost on Linux. */
#include "checks.h"

#include "../explain/advice.h"
#include "../launch.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

#define ONLY_HERE " only because this file system ignores letter case; on Linux it "

/* Reports each name in `asked`, a path that the client asks for, that the disk spells otherwise. */
static void check_spelling(Checker *checker, const char *asked)
{
	const LaunchOptions *options = checker->options;
	const char *relative = path_below(options->repository, asked);
	if (!relative || !*relative || path_below(asked, options->launch_dir))
		return;
	g_autofree char *above = g_path_get_dirname(asked);
	check_spelling(checker, above);

	g_autofree char *stored = checker_stored_path(checker, asked);
	if (strcmp(path_name(stored), path_name(asked)) == 0)
		return;
	checker_report(checker, FINDING_FILE_MISNAMED, stored, 0,
		       display_printf("Claude Code takes this for %s" ONLY_HERE "does not",
				      path_name(asked)),
		       display_printf("rename it to %s with git mv; or, if it is not meant for "
				      "Claude Code, to any other name",
				      path_name(asked)));
}

static void check_link_target(Checker *checker, const Decision *decision)
{
	if (strcmp(decision->real, decision->spelled) == 0 ||
	    !checker_is_shared(checker, decision->spelled))
		return;
	g_autofree char *stored = checker_stored_path(checker, decision->real);
	g_autofree char *link = checker_stored_path(checker, decision->spelled);
	/* The wrong case may be in the path to the link, and not in its target. */
	const SourceFile *target = source_find(checker->source, link);
	if (target->type != SOURCE_FILE || strcmp(target->path, stored) == 0)
		return;
	checker_report(checker, FINDING_FILE_UNREADABLE, link, 0,
		       g_strdup("this link leads to a file" ONLY_HERE "is broken"),
		       display_printf("point it at %s, in that spelling",
				      display_relative(checker->options, stored)));
}

static void check_import_spelling(Checker *checker, const Decision *import)
{
	const Mention *mention = import->mention;
	g_autofree char *importer = checker_stored_path(checker, import->importer->real);
	g_autofree char *folder = g_path_get_dirname(importer);
	g_autofree char *written = path_resolve(folder, mention->path);
	g_autofree char *stored = checker_stored_path(checker, written);
	if (g_str_has_prefix(mention->path, "~/") || strcmp(written, stored) == 0)
		return;
	g_autofree char *line = advise_import(importer, stored);
	Finding *finding = checker_report(
		checker, FINDING_IMPORT_MISSING, import->importer->real, mention->line,
		display_printf("the import of %s loads" ONLY_HERE "names no file", mention->path),
		g_strconcat("write ", line, NULL));
	checker_excuse_if_ignored(checker, finding, stored);
	if (privacy_of(checker->options, import) == PRIVACY_NONE)
		finding_add_fix(finding, import->importer->real, mention->range, line);
}

void check_letter_case(Checker *checker)
{
	if (!checker->ignores_case)
		return;
	const Settings *settings = claude_state(checker->launch)->config->settings;
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (file->scope != SCOPE_OPTION)
			check_spelling(checker, file->path);
	}

	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (!decision->document)
			continue;
		if (decision->importer)
			check_import_spelling(checker, decision);
		else
			check_spelling(checker, decision->spelled);
		check_link_target(checker, decision);
	}
}
