/* What would send a secret, or a file from outside the repository, to the model. */
#include "checks.h"

#include "../layers/imports.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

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

/* A new string with the name by which the file holds secrets, or NULL. */
static char *find_secret(const Checker *checker, const Decision *decision)
{
	const LaunchOptions *options = checker->options;
	if (decision->importer && privacy_is_strict(privacy_of(options, decision->importer)))
		return NULL; /* the importer is the finding, and its words are not to be quoted */
	const char *end = decision->real
				  ? decision->real
				  : source_find_any(checker->source, decision->spelled)->path;
	if (*end && privacy_of_path(options, end) == PRIVACY_SECRET)
		return g_strdup(end);
	return privacy_of_path(options, decision->spelled) == PRIVACY_SECRET
		       ? g_strdup(decision->spelled)
		       : NULL;
}

static void check_secret(Checker *checker, const Decision *decision)
{
	g_autofree char *secret = would_load(decision) ? find_secret(checker, decision) : NULL;
	if (!secret)
		return;
	g_autofree char *name = display_path(checker->options, secret);
	const Decision *importer = decision->importer;
	checker_report(checker, FINDING_SECRET_LOADED,
		       importer ? importer->real : decision->spelled,
		       importer ? decision->mention->line : 0,
		       g_strdup_printf("this pulls %s, which by its name or place holds secrets, "
				       "into the model's context",
				       name),
		       g_strdup(importer ? "remove the @, or put the path in backticks"
					 : "remove the link"));
}

/* The first link on the way to `path` that other clones have too, or NULL. */
static char *find_shared_link(const Checker *checker, const char *path)
{
	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i < chain->len; i++)
		if (checker_is_shared(checker, chain->pdata[i]) &&
		    source_peek(checker->source, chain->pdata[i]) == SOURCE_LINK)
			return g_strdup(chain->pdata[i]);
	return NULL;
}

/* `path` leads out of the repository. */
static void check_link(Checker *checker, const char *path)
{
	g_autofree char *link = find_shared_link(checker, path);
	if (link)
		checker_report(
			checker, FINDING_LINK_OUTSIDE, link, 0,
			g_strdup(
				"this link leads out of the repository, so what it gives the model "
				"depends on each machine"),
			g_strdup("replace it with a file of the repository's own, or have git "
				 "ignore the link if "
				 "it is yours alone"));
}

void check_leak(Checker *checker, const Decision *decision)
{
	check_secret(checker, decision);
	bool leads_out =
		decision->code == DECISION_PRIVATE ||
		(decision->real && !path_below(checker->options->repository, decision->real));
	if (leads_out && decision->code != DECISION_BYSTANDER &&
	    decision->code != DECISION_NOT_AN_IMPORT)
		check_link(checker, decision->spelled);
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
			check_link(checker, path);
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
