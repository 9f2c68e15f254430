/* Files that do not load, or not as they are written. */
#include "checks.h"

#include "../../file_checks.h"
#include "../explain/advice.h"
#include "../explain/explain.h"
#include "../names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"

#include <string.h>

#define ADVISED_MAX_LINES 200

static bool text_loads_elsewhere(const Checker *checker, const Decision *unused)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *other = decisions->pdata[i];
		if (decision_is_layer(other) && other->document &&
		    g_bytes_equal(other->document->trimmed->bytes,
				  unused->document->trimmed->bytes))
			return true;
	}
	return false;
}

/* Whether `path` leads to a file that it is safe to advise loading. */
static bool may_be_loaded(const Checker *checker, const char *path)
{
	const SourceFile *found = source_find(checker->source, path);
	return found->type == SOURCE_FILE &&
	       !privacy_is_strict(privacy_of_path(checker->options, found->path));
}

/* Where it cannot make links, git checks one out as a file that holds its target. */
static void check_link_as_text(Checker *checker, const Decision *layer)
{
	Span text = text_span(layer->document->text);
	if (layer->importer || text.length > 200 || !text_ends_with(text_trim(text), ".md"))
		return;
	g_autofree char *target = g_strchomp(g_strndup(text.data, text.length));
	g_autofree char *folder = g_path_get_dirname(layer->real);
	g_autofree char *path = path_resolve(folder, target);
	if (!may_be_loaded(checker, path))
		return;
	g_autofree char *import = advise_import(layer->real, path);
	checker_report(
		checker, FINDING_LINK_AS_TEXT, layer->real, 0,
		g_strdup("this file holds only the name of another, as a link does when it is "
			 "checked out as text"),
		g_strdup_printf("write %s, which works on every system", import));
}

static void check_layer(Checker *checker, const Decision *layer)
{
	const Document *document = layer->document;
	if (document->encoding)
		checker_report(
			checker, FINDING_FILE_ENCODING, layer->real, 0,
			g_strdup(explain_encoding(document->encoding)),
			g_strdup("save it as UTF-8 with LF line ends and no byte order mark"));
	if (layer->cut)
		checker_report(
			checker, FINDING_MEMORY_CUT, layer->real,
			(int)content_lines(layer->content) + 1,
			g_strdup_printf(
				"only the first %s of %s load",
				display_number(content_lines(layer->content)).text,
				display_count(content_lines(document->trimmed), "line").text),
			g_strdup("keep it to 200 lines and 25,000 characters, and move detail to "
				 "files beside it"));
	else if (content_lines(document->trimmed) > ADVISED_MAX_LINES)
		checker_charge(
			checker,
			checker_report(
				checker, FINDING_FILE_TOO_LONG, layer->real, 0,
				g_strdup_printf(
					"%s load (%s); long files are followed less well",
					display_count(content_lines(document->trimmed), "line")
						.text,
					checker_tokens(checker, document->trimmed).text),
				g_strdup("keep it to 200 lines: move detail to rules with narrower "
					 "paths, or to a skill")),
			document->trimmed);
	check_link_as_text(checker, layer);
}

/* The import goes at the top, where no open code fence or comment can swallow it. */
static void check_unused_agents_md(Checker *checker, const Decision *unused)
{
	Finding *finding = checker_report_miss(checker, FINDING_AGENTS_MD_UNUSED, unused);
	g_autofree char *folder = instruction_folder(unused->file);
	g_autofree char *claude_md = path_join(folder, CLAUDE_MD);
	const SourceFile *found = source_find(checker->source, claude_md);
	const Document *document = found->type == SOURCE_FILE
					   ? document_load(checker->source, found, true, NULL)
					   : NULL;
	if (!finding || (!document && found->type != SOURCE_ABSENT) ||
	    privacy_is_strict(privacy_of(checker->options, unused)))
		return;
	const char *importer = document ? found->path : claude_md;
	g_autofree char *import = advise_import(importer, unused->file);
	g_autofree char *line = g_strconcat(import, "\n\n", NULL);
	Span text = document ? text_span(document->text) : text_of("");
	size_t top = document ? MAX(document->front_matter->body_offset,
				    text.length - text_skip_bom(text).length)
			      : 0;
	finding_suggest_edit(finding, importer, (TextRange){ top, top, 0 }, line);
	finding->moves_layers = true;
}

void check_file(Checker *checker, const Decision *decision)
{
	switch (decision->code) {
	case DECISION_LOADS:
		if (decision_is_layer(decision) && decision->document)
			check_layer(checker, decision);
		break;
	case DECISION_SHADOWED:
		if (decision->kind == KIND_AGENTS_MD && !text_loads_elsewhere(checker, decision))
			check_unused_agents_md(checker, decision);
		break;
	case DECISION_MISPLACED:
		checker_report_miss(checker, FINDING_FILE_MISNAMED, decision);
		break;
	case DECISION_DENIED:
		checker_report_miss(checker, FINDING_FILE_DENIED, decision);
		break;
	case DECISION_VOID:
		if (decision->kind == KIND_SETTINGS)
			checker_report_miss(checker, FINDING_SETTINGS_VOID, decision);
		break;
	default:
		check_unreadable(checker, decision);
		break;
	}
}

static bool is_known(const Checker *checker, const char *path)
{
	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		/* A file in .claude loads for the paths in there, but only by chance. */
		bool is_chance = decision->phase == PHASE_ACCESS && !decision->importer;
		if (g_strcmp0(decision->real, path) == 0 && !is_chance)
			return true;
	}
	return false;
}

static void check_names_in(Checker *checker, const char *folder)
{
	const SourceFile *found = source_find(checker->source, folder);
	g_autoptr(Listing) listing =
		found->type == SOURCE_FOLDER ? source_list(checker->source, found) : NULL;
	for (guint i = 0; listing && i < listing->entries->len; i++) {
		const char *name = g_array_index(listing->entries, ListingEntry, i).name;
		g_autofree char *path = path_join(folder, name);
		g_autofree char *right = strchr(name, '.') ? name_correct(path) : NULL;
		if (right && source_find(checker->source, path)->type == SOURCE_FILE &&
		    source_find(checker->source, right)->type == SOURCE_ABSENT &&
		    !is_known(checker, path))
			check_misnamed(checker, path, right);
	}
}

/* Only the launch folder is searched: deeper down, a claude.md may be a page about Claude. */
void check_names(Checker *checker)
{
	g_autofree char *dot_claude = path_join(checker->options->launch_dir, DOT_CLAUDE);
	check_names_in(checker, checker->options->launch_dir);
	check_names_in(checker, dot_claude);
}
