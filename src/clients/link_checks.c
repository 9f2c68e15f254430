#include "link_checks.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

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

void check_secret_loaded(Checker *checker, const Decision *decision)
{
	g_autofree char *secret = find_secret(checker, decision);
	if (!secret)
		return;
	g_autofree char *name = display_path(checker->options, secret);
	const Decision *importer = decision->importer;
	checker_report_at(
		checker, FINDING_SECRET_LOADED, importer ? importer->real : decision->spelled,
		importer ? decision->mention->range : (TextRange){ 0 },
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

void check_link_outside(Checker *checker, const char *path)
{
	g_autofree char *link = find_shared_link(checker, path);
	if (link)
		checker_report(
			checker, FINDING_LINK_OUTSIDE, link, 0,
			g_strdup(
				"this link leads out of the repository, so what it gives the model "
				"depends on each machine"),
			g_strdup("replace it with a file of the repository's own, or have git "
				 "ignore the link if it is yours alone"));
}

void check_leads_outside(Checker *checker, const Decision *decision)
{
	if (decision->code == DECISION_PRIVATE ||
	    (decision->real && !path_below(checker->options->repository, decision->real)))
		check_link_outside(checker, decision->spelled);
}

void check_broken_link(Checker *checker, const Decision *link)
{
	const SourceFile *end = source_find_any(checker->source, link->spelled);
	bool is_hidden =
		end->type == SOURCE_FILE || end->type == SOURCE_FOLDER; /* by --project-only */
	if (!is_hidden && !checker_is_not_checked_out(checker, end->path))
		checker_excuse_if_ignored(
			checker, checker_report_miss(checker, FINDING_FILE_UNREADABLE, link),
			end->path);
}
