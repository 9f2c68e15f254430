/* What would send a secret, or a file from outside the repository, to the model. */
#include "checks.h"

#include "../../link_checks.h"
#include "../layers/imports.h"
#include "../names.h"
#include "ctxfs/base/path.h"

#include <string.h>

/* A secret is absent from a fresh clone, but not from the machines where the agent runs. */
static bool would_load(const Decision *decision)
{
	if (decision->code == DECISION_MENTION || decision->code == DECISION_MISSING) {
		const char *written = decision->mention->path;
		return decision->mention->kind == MENTION_IMPORT &&
		       (strchr(path_name(written), '.') || strchr("./~", *written)) &&
		       import_type_loads(written);
	}
	if (kind_is_definition(decision->kind)) /* one without a name is no definition at all */
		return (decision->name && decision->real) || decision->content ||
		       decision->code == DECISION_BROKEN_LINK || decision->code == DECISION_PRIVATE;
	return decision_is_layer(decision) || decision->code == DECISION_EXTERNAL ||
	       decision->code == DECISION_BROKEN_LINK ||
	       (decision->code == DECISION_PRIVATE && import_type_loads(decision->file));
}

void check_leak(Checker *checker, const Decision *decision)
{
	if (would_load(decision))
		check_secret_loaded(checker, decision);
	if (decision->code != DECISION_BYSTANDER && decision->code != DECISION_NOT_AN_IMPORT)
		check_leads_outside(checker, decision);
}

/* No decision is made about a settings file that is sound, or that --project-only hides. */
static void check_linked_settings(Checker *checker)
{
	static const char *const names[] = { PROJECT_SETTINGS, LOCAL_SETTINGS, MCP_CONFIG };
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = path_join(checker->options->launch_dir, names[i]);
		const SourceFile *found = source_find(checker->source, path);
		if (found->type == SOURCE_OUTSIDE ||
		    (*found->path && !path_below(checker->options->repository, found->path)))
			check_link_outside(checker, path);
	}
}

static void check_personal_file(Checker *checker, const char *path)
{
	g_autofree char *file = path_join(checker->options->repository, path);
	bool is_tracked = file_list_find(checker->files, path)->object;
	checker_report(checker, FINDING_LOCAL_FILE_SHARED, file, 0,
		       g_strdup_printf("this file is for one person, but git %s it",
				       is_tracked ? "tracks" : "would add"),
		       g_strdup_printf("add %s to .gitignore%s", path_name(path),
				       is_tracked ? ", and untrack it with git rm --cached" : ""));
}

void check_shared_files(Checker *checker)
{
	check_linked_settings(checker);
	for (guint i = 0; i < checker->paths->len && file_list_is_from_git(checker->files); i++)
		if (name_is_personal(checker->paths->pdata[i]))
			check_personal_file(checker, checker->paths->pdata[i]);
}
