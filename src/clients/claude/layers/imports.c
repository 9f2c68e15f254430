/* Follows a layer's @path imports. */
#include "../pass.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"

#include <limits.h>
#include <string.h>

#define MAX_HOPS 4

bool import_type_loads(const char *path)
{
	/* As of client 2.1.358. */
	static const char types[] =
		"adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp"
		" cs css csv cts cxx dart diff edn ejs elm env erb erl ex exs f f90 fish for go gql"
		" gradle graphql h hbs hpp hrl hs htm html hxx ini jade java js json jsx kt kts"
		" latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm"
		" properties proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql"
		" svelte swift tex text toml ts tsx txt vue xml yaml yml zsh";
	const char *extension = path_extension(path);
	return !extension || word_list_has_any_case(types, extension);
}

/* Tells a missing file from a handle, a package, a decorator or a path alias in prose. */
static bool is_meant_as_file(Pass *pass, const Mention *mention, const char *path)
{
	const char *written = mention->path;
	const char *extension = path_extension(written);
	if (mention->kind != MENTION_IMPORT)
		return false;
	if (g_str_has_prefix(written, "./") || g_str_has_prefix(written, "../") ||
	    g_str_has_prefix(written, "~/"))
		return true;
	if (!extension)
		return false;
	if (word_list_has_any_case("md mdx mdc markdown", extension))
		return true;
	if (!strchr(written, '/'))
		return word_list_has_any_case("txt json yaml yml toml", extension);

	g_autofree char *folder = g_path_get_dirname(path);
	return import_type_loads(written) &&
	       source_find(pass->source, folder)->type == SOURCE_FOLDER;
}

static int hops_to(const Decision *decision)
{
	return decision->importer ? 1 + hops_to(decision->importer) : 0;
}

static DecisionCode screen(Pass *pass, const Decision *import, const SourceFile *found)
{
	const Mention *mention = import->mention;
	bool is_machine_path = *mention->path == '/' || g_str_has_prefix(mention->path, "~/");
	if (found->type == SOURCE_OUTSIDE ||
	    (pass->launch->options->project_only && is_machine_path))
		return is_meant_as_file(pass, mention, import->file) ? DECISION_PRIVATE
								     : DECISION_MENTION;
	if (found->type == SOURCE_ABSENT)
		return is_meant_as_file(pass, mention, import->file) ? DECISION_MISSING
								     : DECISION_MENTION;
	if (found->type == SOURCE_FOLDER)
		return DECISION_MENTION;
	if (mention->kind != MENTION_IMPORT)
		return found->type == SOURCE_FILE ? DECISION_NOT_AN_IMPORT : DECISION_MENTION;
	if (found->type == SOURCE_FILE && pass_is_external(pass, import->scope, found))
		return DECISION_EXTERNAL;
	return hops_to(import) > MAX_HOPS ? DECISION_TOO_DEEP : DECISION_LOADS;
}

/*
 * The file that `path` starts with, if more follows its ".md": a particle, a stop or a line number.
 */
static char *find_file_before_tail(Pass *pass, const char *path)
{
	const char *extension = g_strrstr(path_name(path), ".md");
	if (!extension || !extension[3] || g_ascii_isalnum(extension[3]) || extension[3] == '.')
		return NULL;
	g_autofree char *file = g_strndup(path, extension + strlen(".md") - path);
	bool is_meant = source_find(pass->source, path)->type == SOURCE_ABSENT &&
			source_find(pass->source, file)->type == SOURCE_FILE;
	return is_meant ? g_steal_pointer(&file) : NULL;
}

static void follow(Pass *pass, const Decision *importer, const char *folder, const Mention *mention)
{
	if (strlen(mention->path) >= PATH_MAX)
		return;
	bool from_home = g_str_has_prefix(mention->path, "~/");
	g_autofree char *from = from_home
					? path_join(pass->launch->options->home, mention->path + 2)
					: g_strdup(mention->path);
	g_autofree char *written = path_resolve(folder, from);
	g_autofree char *meant = find_file_before_tail(pass, written);
	const char *path = meant ? meant : written;
	Decision *import = pass_propose(pass, importer->scope, KIND_IMPORT, path);
	if (!import)
		return;
	import->importer = importer;
	import->mention = mention;

	const SourceFile *found = source_find(pass->source, path);
	import->code = meant ? DECISION_NOT_AN_IMPORT : screen(pass, import, found);
	if (import->code == DECISION_LOADS)
		pass_visit(pass, import, found);
	else if (found->type == SOURCE_FILE && import->code != DECISION_PRIVATE)
		import->real = pass_keep(pass, found->path);
}

void imports_follow(Pass *pass, const Decision *importer)
{
	const GPtrArray *mentions = importer->document->markdown->mentions;
	if (mentions->len == 0)
		return;
	g_autofree char *folder = g_path_get_dirname(importer->real);
	for (guint i = 0; i < mentions->len && !pass->exhausted; i++)
		follow(pass, importer, folder, mentions->pdata[i]);
}
