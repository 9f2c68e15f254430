#include "imports.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/privacy.h"

#include <limits.h>
#include <string.h>

#define MAX_HOPS 4
#define MAX_SPACES 4 /* that are tried in a path */

bool import_type_loads(const char *path)
{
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
static bool is_meant_as_file(Collector *collector, const Mention *mention, const char *path)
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
	if (document_name_is_markdown(written))
		return true;
	if (!strchr(written, '/'))
		return word_list_has_any_case("txt json yaml yml toml", extension);

	g_autofree char *folder = g_path_get_dirname(path);
	return import_type_loads(written) &&
	       source_find(collector->source, folder)->type == SOURCE_FOLDER;
}

static int hops_to(const Decision *decision)
{
	return decision->importer ? 1 + hops_to(decision->importer) : 0;
}

bool import_is_too_deep(const Decision *import)
{
	return hops_to(import) > MAX_HOPS;
}

/* The name of a file that is not there is only a word of its importer, which may be withheld. */
static bool is_missed(Collector *collector, const Decision *import)
{
	return is_meant_as_file(collector, import->mention, import->file) &&
	       !privacy_withholds_text(collector->options, import->importer);
}

static DecisionCode classify(Collector *collector, const Decision *import, const SourceFile *found)
{
	const Mention *mention = import->mention;
	bool is_machine_path = *mention->path == '/' || g_str_has_prefix(mention->path, "~/");
	if (found->type == SOURCE_OUTSIDE || (collector->options->project_only && is_machine_path))
		return is_missed(collector, import) ? DECISION_PRIVATE : DECISION_MENTION;
	if (found->type == SOURCE_ABSENT)
		return is_missed(collector, import) ? DECISION_MISSING : DECISION_MENTION;
	if (found->type == SOURCE_FOLDER)
		return DECISION_MENTION;
	if (mention->kind != MENTION_IMPORT)
		return found->type == SOURCE_FILE ? DECISION_NOT_AN_IMPORT : DECISION_MENTION;
	return DECISION_LOADS;
}

/*
 * The file that `path` starts with, if more follows its ".md": a particle, a stop or a line number.
 */
static char *find_file_before_tail(Collector *collector, const char *path)
{
	const char *extension = g_strrstr(path_name(path), ".md");
	if (!extension || !extension[3] || g_ascii_isalnum(extension[3]) || extension[3] == '.')
		return NULL;
	g_autofree char *file = g_strndup(path, extension + strlen(".md") - path);
	bool is_meant = source_find(collector->source, path)->type == SOURCE_ABSENT &&
			source_find(collector->source, file)->type == SOURCE_FILE;
	return is_meant ? g_steal_pointer(&file) : NULL;
}

/* A new string with the absolute path that `written` names, in an import of `importer`. */
static char *resolve_import(const Collector *collector, const Decision *importer,
			    const char *written)
{
	if (g_str_has_prefix(written, "~/"))
		return path_resolve(collector->options->home,
				    written + 1 + strspn(written + 1, "/"));
	g_autofree char *folder = g_path_get_dirname(importer->real);
	return path_resolve(folder, written);
}

/* Makes `import`, which names no file, one of the file that it names with the next few words. */
static void check_spaces(Collector *collector, Decision *import)
{
	const Mention *mention = import->mention;
	Span text = text_span(import->importer->document->text);
	if (mention->kind != MENTION_IMPORT || mention->range.end >= text.length ||
	    mention->range.end - mention->range.start != strlen("@") + strlen(mention->path))
		return;
	const char *start = text.data + mention->range.start + strlen("@");
	const char *end = text.data + mention->range.end;
	const char *limit = text.data + MIN(text.length, mention->range.end + NAME_MAX);
	for (int spaces = 0; spaces < MAX_SPACES && end < limit && *end == ' '; spaces++) {
		for (end++; end < limit && *end && !g_ascii_isspace(*end);)
			end++;
		const char *last = end;
		while (text_is_one_of(last[-1], ".,;:)!?"))
			last--;
		g_autofree char *written = g_strndup(start, last - start);
		if (!path_extension(written) || !import_type_loads(written))
			continue;
		g_autofree char *path = resolve_import(collector, import->importer, written);
		if (source_find(collector->source, path)->type != SOURCE_FILE ||
		    privacy_withholds_text(collector->options, import->importer))
			continue;
		import->code = DECISION_CUT_BY_SPACE;
		import->file = import->spelled = collector_keep(collector, path);
		import->cause.text = collector_keep(collector, written);
		return;
	}
}

/* Without the submodule no one can tell whether the import names a file, so it may. */
static void check_submodule(Collector *collector, Decision *import, const SourceFile *found)
{
	if (found->type != SOURCE_ABSENT || import->code == DECISION_PRIVATE ||
	    import->mention->kind != MENTION_IMPORT || !import_type_loads(import->file) ||
	    import_is_too_deep(import))
		return;
	if (privacy_withholds_text(collector->options, import->importer))
		collector_report_submodule(collector, import->scope, KIND_RULE, found);
	else
		collector_blame_submodule(collector, import, found);
}

Decision *import_propose(Collector *collector, const Decision *importer, const Mention *mention,
			 const SourceFile **found)
{
	if (strlen(mention->path) >= PATH_MAX)
		return NULL;
	g_autofree char *written = resolve_import(collector, importer, mention->path);
	g_autofree char *meant = find_file_before_tail(collector, written);
	const char *path = meant ? meant : written;
	Decision *import = collector_propose(collector, importer->scope, KIND_IMPORT, path);
	if (!import)
		return NULL;
	import->importer = importer;
	import->mention = mention;

	*found = source_find(collector->source, path);
	import->code = meant ? DECISION_NOT_AN_IMPORT : classify(collector, import, *found);
	if ((*found)->type == SOURCE_ABSENT || (*found)->type == SOURCE_FOLDER)
		check_spaces(collector, import);
	check_submodule(collector, import, *found);
	if ((*found)->type == SOURCE_FILE && import->code != DECISION_PRIVATE)
		import->real = collector_keep(collector, (*found)->path);
	return import;
}
