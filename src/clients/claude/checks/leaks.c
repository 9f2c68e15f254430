/* What would send a secret, or a file from outside the repository, to the model. */
#include "checker.h"

/* A secret is absent from a fresh clone, but not from the machines where the agent runs. */
static bool would_load(const Decision *decision)
{
	if (decision->code == DECISION_MENTION || decision->code == DECISION_MISSING) {
		const char *written = decision->mention->path;
		return decision->mention->kind == MENTION_IMPORT &&
		       (strchr(path_name(written), '.') || strchr("./~", *written)) &&
		       import_type_loads(written);
	}
	return decision_is_layer(decision) || decision->code == DECISION_EXTERNAL ||
	       (decision->code == DECISION_PRIVATE && import_type_loads(decision->file));
}

static void check_secret(Checker *checker, const Decision *decision)
{
	const char *secret = decision->real && name_suggests_secrets(decision->real)
				     ? decision->real
				     : decision->file;
	if (!would_load(decision) || !name_suggests_secrets(secret))
		return;
	g_autofree char *name = display_path(checker->options, secret);
	const Decision *importer = decision->importer;
	report(checker, CODE_SECRET_LOADED, importer ? importer->real : decision->spelled,
	       importer ? decision->mention->line : 0,
	       g_strdup_printf(
		       "this pulls %s, which by its name holds secrets, into the model's context",
		       name),
	       g_strdup(importer ? "remove the @, or put the path in backticks"
				 : "remove the link"));
}

/* The first link on the way to `path` that other clones have too, or NULL. */
static char *find_shared_link(const Checker *checker, const char *path)
{
	g_autoptr(GPtrArray) chain = path_chain(path);
	for (guint i = 0; i < chain->len; i++)
		if (is_shared(checker, chain->pdata[i]) &&
		    source_peek(checker->source, chain->pdata[i]) == SOURCE_LINK)
			return g_strdup(chain->pdata[i]);
	return NULL;
}

static void check_link(Checker *checker, const Decision *decision)
{
	const char *repository = checker->options->repository;
	bool leads_out = decision->code == DECISION_PRIVATE ||
			 (decision->real && !path_below(repository, decision->real));
	if (!leads_out || decision->code == DECISION_BYSTANDER ||
	    decision->code == DECISION_NOT_AN_IMPORT)
		return;
	g_autofree char *link = find_shared_link(checker, decision->spelled);
	if (link)
		report(checker, CODE_LINK_OUTSIDE, link, 0,
		       g_strdup("this link leads out of the repository, so what it gives the model "
				"depends on each machine"),
		       g_strdup("copy the text into the repository, or have git ignore the link if "
				"it is yours alone"));
}

void check_leak(Checker *checker, const Decision *decision)
{
	check_secret(checker, decision);
	check_link(checker, decision);
}

void check_local_files(Checker *checker)
{
	for (guint i = 0; i < checker->paths->len && file_list_is_from_git(checker->files); i++) {
		const char *path = checker->paths->pdata[i];
		const char *name = path_name(path);
		bool is_settings = strcmp(name, "settings.local.json") == 0;
		if (!is_settings && strcmp(name, "CLAUDE.local.md") != 0)
			continue;
		g_autofree char *file = path_join(checker->options->repository, path);
		if (is_settings && !g_str_has_suffix(file, "/.claude/settings.local.json"))
			continue;
		bool is_tracked = file_list_find(checker->files, path)->object;
		report(checker, CODE_LOCAL_FILE_SHARED, file, 0,
		       g_strdup_printf("this file is for one person, but git %s it",
				       is_tracked ? "tracks" : "would add"),
		       g_strdup_printf("add %s to .gitignore%s", name,
				       is_tracked ? ", and untrack it with git rm --cached" : ""));
	}
}
