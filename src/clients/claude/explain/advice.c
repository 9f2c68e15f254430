#include "advice.h"

#include "../names.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "definitions.h"

#include <string.h>

char *advise_import(const char *importer, const char *file)
{
	g_autofree char *folder = g_path_get_dirname(importer);
	g_autofree char *way = path_relative(folder, file);
	g_autoptr(GString) escaped = g_string_new(way);
	g_string_replace(escaped, " ", "\\ ", 0);
	bool starts_well = g_ascii_isalnum(*way) || *way == '.';
	return display_printf("@%s%s", starts_well ? "" : "./", escaped->str);
}

char *advise_scoping(Scoping scoping)
{
	static const char *const fixes[] = {
		[SCOPING_BROKEN] =
			"put a space after each colon, and each pattern in double quotes",
		[SCOPING_UNOPENED] =
			"put a line of exactly --- before the keys, and one after them",
		[SCOPING_NESTED] = "start the line with paths, outside any other key",
		[SCOPING_MISPLACED] = "make the opening --- the first line of the file",
		[SCOPING_UNCLOSED] = "end the front matter with a line of ---",
		[SCOPING_CUT_SHORT] = "take the --- out of that line",
		[SCOPING_NO_PATTERNS] = "put each pattern in double quotes",
	};
	if (scoping.fault == SCOPING_FOREIGN_KEY)
		return display_printf("add \"paths:\" with the same patterns as \"%s:\"",
				      scoping.key);
	return g_strdup(fixes[scoping.fault]);
}

/*
 * The file that a missing import was meant to name: from the repository's root, or in other case.
 */
static char *find_meant_file(Source *source, const LaunchOptions *options, const Decision *import)
{
	g_autofree char *from_root = path_join(options->repository, import->mention->path);
	const SourceFile *found = source_find(source, from_root);
	if (found->type == SOURCE_FILE)
		return g_strdup(found->path);

	g_autofree char *folder = g_path_get_dirname(import->file);
	found = source_find(source, folder);
	g_autoptr(Listing) listing =
		found->type == SOURCE_FOLDER ? source_list(source, found) : NULL;
	for (guint i = 0; listing && i < listing->entries->len; i++) {
		const char *name = g_array_index(listing->entries, ListingEntry, i).name;
		if (strcmp(name, path_name(import->file)) != 0 &&
		    g_ascii_strcasecmp(name, path_name(import->file)) == 0)
			return path_join(folder, name);
	}
	return NULL;
}

char *advise_meant_import(Source *source, const LaunchOptions *options, const Decision *import)
{
	g_autofree char *meant = find_meant_file(source, options, import);
	if (!meant || privacy_is_strict(privacy_of_path(options, source_find(source, meant)->path)))
		return NULL;
	return advise_import(import->importer->real, meant);
}

static char *advise_missing(Source *source, const LaunchOptions *options, const Decision *import)
{
	g_autofree char *line = advise_meant_import(source, options, import);
	return line ? g_strconcat("write ", line, NULL)
		    : g_strdup("create the file, correct the path, or put it in backticks if it is "
			       "no import");
}

static char *advise_miswritten(const Decision *import)
{
	if (import->mention->kind == MENTION_EMPHASIS)
		return g_strdup("put the import in a list item of its own, with no escapes in it");
	g_autofree char *line = advise_import(import->importer->real, import->file);
	return g_strdup_printf(
		"write %s with white space on both sides, or drop the @ if it is no import", line);
}

static char *advise_shadowed(const LaunchOptions *options, const Decision *decision)
{
	const char *file = decision_origin(decision)->file;
	g_autofree char *folder = instruction_folder(file);
	g_autofree char *claude_md = path_join(folder, CLAUDE_MD);
	g_autofree char *line = advise_import(claude_md, file);
	g_autofree char *name = display_path(options, claude_md);
	return g_strdup_printf("put the line %s in %s", line, name);
}

static char *advise_external(const Decision *decision)
{
	bool can_approve = decision->phase == PHASE_LAUNCH ||
			   decision_origin(decision)->kind == KIND_AGENTS_MD;
	return g_strconcat("move the file into the launch folder, or launch in a folder above it",
			   can_approve ? ", or approve external imports when Claude Code asks" : "",
			   NULL);
}

/* The CLAUDE.md of the launch folder loads for every path, so any file can be imported there. */
static char *advise_importing(const LaunchOptions *options, const char *file,
			      const char *first_choice)
{
	g_autofree char *claude_md = path_join(options->launch_dir, CLAUDE_MD);
	g_autofree char *line = advise_import(claude_md, file);
	g_autofree char *name = display_path(options, claude_md);
	return g_strdup_printf("%s, or put the line %s in %s", first_choice, line, name);
}

static char *advise_renaming(const LaunchOptions *options, const char *file)
{
	g_autofree char *right = name_correct(file);
	g_autofree char *name = display_path(options, right);
	return g_strconcat("rename it to ", name, NULL);
}

static char *advise_reaching(const LaunchOptions *options, const char *file)
{
	g_autofree char *folder = instruction_folder(file);
	g_autofree char *name = display_path(options, folder);
	return g_strdup_printf(
		"launch above %s, or use --add-dir with " ADDED_FOLDERS_VARIABLE "=1", name);
}

char *claude_advise(Source *source, const Context *context, const Outcome *outcome)
{
	const LaunchOptions *options = context->launch->options;
	const Decision *decision = outcome->decision;
	char *fix = kind_is_layer(decision->kind) ? NULL : advise_definition(context, outcome);
	if (fix)
		return fix;
	switch (outcome->code) {
	case DECISION_FILE_TYPE:
		return g_strdup(
			document_name_is_markdown(decision->file)
				? "rename it to end in .md, or import a link to it whose name does"
				: "put the path in backticks, for the agent to read when it needs "
				  "to");
	case DECISION_MISSING:
		return advise_missing(source, options, decision);
	case DECISION_NOT_AN_IMPORT:
		return advise_miswritten(decision);
	case DECISION_EXTERNAL:
		return advise_external(decision);
	case DECISION_SHADOWED:
		return kind_is_layer(decision->kind) ? advise_shadowed(options, decision) : NULL;
	case DECISION_NOT_ON_CREATE:
		return g_strdup("put the line @" AGENTS_MD " in a " CLAUDE_MD " beside it");
	case DECISION_OTHER_FOLDER:
		return advise_importing(options, decision->spelled,
					"move it to a folder that holds the path");
	case DECISION_NOT_INSTRUCTIONS:
		return advise_importing(options, decision->spelled,
					"move it into " RULES_FOLDER
					", with a name that ends in .md");
	case DECISION_WRONG_NAME:
		return advise_renaming(options, decision->spelled);
	case DECISION_OUT_OF_REACH:
		return advise_reaching(options, decision->spelled);
	default:
		return NULL;
	}
}
