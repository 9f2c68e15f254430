#include "advice.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "explain.h"

#include <string.h>

#define SECRET_NAMES                                                                               \
	".env .envrc .netrc .npmrc .pgpass .pypirc .git-credentials .htpasswd id_rsa id_dsa "      \
	"id_ecdsa "                                                                                \
	"id_ed25519 credentials credentials.json credentials.toml secrets.json secrets.yaml "      \
	"secrets.yml secrets.toml secrets.txt service-account.json .claude.json"

bool name_suggests_secrets(const char *path)
{
	const char *name = path_name(path);
	if (word_list_has_any_case("example sample template dist defaults md",
				   path_extension(name)) ||
	    word_list_has_any_case("example.env sample.env template.env", name))
		return false;
	return word_list_has_any_case(SECRET_NAMES, name) || g_str_has_prefix(name, ".env.") ||
	       g_str_has_suffix(name, ".env") || strstr(path, "/.ssh/") || strstr(path, "/.aws/");
}

char *advise_import(const char *importer, const char *file)
{
	g_autofree char *folder = g_path_get_dirname(importer);
	g_autofree char *way = path_relative(folder, file);
	g_autoptr(GString) escaped = g_string_new(way);
	g_string_replace(escaped, " ", "\\ ", 0);
	bool starts_well = g_ascii_isalnum(*way) || *way == '.';
	return display_printf("@%s%s", starts_well ? "" : "./", escaped->str);
}

char *advise_name(const char *path)
{
	static const struct {
		const char *wrong, *right;
	} names[] = {
		{ "claude.md claude claude.txt claude.md.txt claude.markdown claude.mdx .claude.md",
		  "CLAUDE.md" },
		{ "claude.local.md claude-local.md claude_local.md claude.md.local",
		  "CLAUDE.local.md" },
		{ "agents.md agent.md agents.txt agents.mdx agents.markdown", "AGENTS.md" },
	};
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *owner = instruction_folder(path);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (!word_list_has_any_case(names[i].wrong, path_name(path)))
			continue;
		g_autofree char *right = path_join(
			strstr(names[i].right, ".local.") ? owner : folder, names[i].right);
		return strcmp(right, path) == 0 ? NULL : g_steal_pointer(&right);
	}
	return NULL;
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

static char *advise_missing(Source *source, const LaunchOptions *options, const Decision *import)
{
	g_autofree char *meant = find_meant_file(source, options, import);
	if (!meant)
		return g_strdup("create the file, correct the path, or put it in backticks if it "
				"is no import");
	g_autofree char *line = advise_import(import->importer->real, meant);
	return g_strconcat("write ", line, NULL);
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
	g_autofree char *claude_md = path_join(folder, "CLAUDE.md");
	g_autofree char *line = advise_import(claude_md, file);
	g_autofree char *name = display_path(options, claude_md);
	return g_strdup_printf("put the line %s in %s", line, name);
}

static char *advise_cause(const LaunchOptions *options, const char *verb, Cause cause)
{
	if (!cause.file)
		return display_printf("unset %s", cause.text);
	g_autofree char *at = explain_position(options, cause.file, cause.line);
	return display_printf("%s %s at %s", verb, cause.text, at);
}

static char *advise_external(const Decision *decision)
{
	bool can_approve = decision->phase == PHASE_LAUNCH ||
			   decision_origin(decision)->kind == KIND_AGENTS_MD;
	return g_strconcat("move the file into the launch folder, or launch in a folder above it",
			   can_approve ? ", or approve external imports when Claude Code asks" : "",
			   NULL);
}

static const char *fixed_advice(DecisionCode code)
{
	static const char *const fixes[DECISION_COMPACTED + 1] = {
		[DECISION_EMPTY] = "give it text outside comments and front matter",
		[DECISION_VISITED] = "remove the import or link by which it is reached first",
		[DECISION_AT_LAUNCH] = "none is needed",
		[DECISION_SCOPED] = "ask about a path in the launch folder, or remove its paths",
		[DECISION_UNSCOPED] = "give it paths, so that it loads on access",
		[DECISION_SAME_TEXT] = "none is needed: the agent has its text",
		[DECISION_MENTION] = "import a file that exists",
		[DECISION_NO_MATCH] = "add a pattern that matches to its paths",
		[DECISION_SELF] = "none is needed: the agent has the file from reading it",
		[DECISION_BYSTANDER] = "rename it to end in .md",
		[DECISION_EXTENSION] = "rename it to end in .md",
		[DECISION_MISPLACED] = "move it to skills/NAME/SKILL.md",
		[DECISION_TOO_DEEP] = "import it from a file nearer the start of the chain",
		[DECISION_PRIVATE] = "move the file into the repository",
		[DECISION_BROKEN_LINK] = "point the link at a file, or remove it",
		[DECISION_NOT_A_FILE] = "replace it with a regular file",
		[DECISION_UNREADABLE] = "make it readable",
		[DECISION_TOO_LARGE] = "split it into smaller files",
		[DECISION_OVER_LIMIT] = "make it smaller or simpler",
		[DECISION_VOID] = "correct that, and the rest of the file counts again",
		[DECISION_NO_SUCH_SKILL] = "name a skill that is listed at launch",
		[DECISION_WORKTREE] = "launch Claude Code in the worktree",
		[DECISION_AGENT_OMITS] = "move the text to a rule with paths",
		[DECISION_NOT_ON_CREATE] = "put the line @AGENTS.md in a CLAUDE.md beside it",
		[DECISION_OUTSIDE_LAUNCH] = "launch in a folder that holds the path",
		[DECISION_COMPACTED] = "move the text to a file that loads at launch",
	};
	return fixes[code];
}

char *advise_outcome(Source *source, const Context *context, const Outcome *outcome)
{
	const LaunchOptions *options = context->launch->options;
	const Decision *decision = outcome->decision;
	if (decision->kind == KIND_IMPORT && name_suggests_secrets(decision->file))
		return g_strdup("remove the import: by its name, the file holds secrets");
	switch (outcome->code) {
	case DECISION_FILE_TYPE:
		return g_strdup(
			word_list_has_any_case("mdx mdc markdown", path_extension(decision->file))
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
		return advise_shadowed(options, decision);
	case DECISION_EXCLUDED:
	case DECISION_DENIED:
		return advise_cause(options, "remove or narrow", decision->cause);
	case DECISION_ACCESS_DENIED:
		if (!context_guard(context)->rule)
			return g_strdup("add that tool to the agent's tools");
		return advise_cause(options, "remove or narrow",
				    setting_cause(context_guard(context)->rule->setting));
	case DECISION_SWITCHED_OFF:
		return advise_cause(options, "change", decision->cause);
	default:
		return g_strdup(fixed_advice(outcome->code));
	}
}
