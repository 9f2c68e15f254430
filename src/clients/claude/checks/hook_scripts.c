/* Hooks whose script cannot start. Nothing is run, and a command that is not plain is no finding.
 */
#include "checks.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "hook_script.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_SCRIPT_BYTES (1 << 20)
#define PROJECT_DIR "${CLAUDE_PROJECT_DIR}"

/* How a file starts, which is how the system finds what runs it. */
typedef enum {
	START_SOUND,
	START_NO_SHEBANG,
	START_CR_IN_SHEBANG,
} Start;

/* One hook and its script. */
typedef struct {
	Checker *checker;
	const Hook *hook;
	HookScript script;
	const SourceFile *found;
} Subject;

static void *read_start(GBytes *bytes)
{
	Start *start = g_new0(Start, 1);
	Span rest = text_span(bytes);
	Span line;
	if (!text_next_line(&rest, &line) || memchr(line.data, '\0', line.length))
		return start; /* it is empty, or is a binary */
	if (!text_starts_with(line, "#!"))
		*start = START_NO_SHEBANG;
	else if (text_ends_with(line, "\r") && !text_find(line, " -"))
		*start = START_CR_IN_SHEBANG; /* after an option, the CR may do no harm */
	return start;
}

/* A command may hold secrets, but the name of a script in the repository does not. */
static char *name_of(const Subject *subject)
{
	const LaunchOptions *options = subject->checker->options;
	const char *path = subject->script.path;
	return subject->hook->origin.is_shared || path_below(options->repository, path)
		       ? display_path(options, path)
		       : display_text(path_name(path));
}

static Finding *report(const Subject *subject, FindingCode code, const char *verb,
		       const char *fault, char *fix)
{
	const Hook *hook = subject->hook;
	static const char *const effects[] = {
		[FAILURE_UNKNOWN] = "",
		[FAILURE_PASSES] = ", so it lets everything pass",
		[FAILURE_BLOCKS] = ", so it blocks every call",
	};
	bool is_guard = strcmp(hook->event, "PreToolUse") == 0 && code == FINDING_HOOK_CANNOT_START;
	const char *effect = effects[is_guard ? subject->script.failure : FAILURE_UNKNOWN];
	return checker_report_at(
		subject->checker, code, hook->origin.file,
		json_range_of(hook->origin.json, json_get(hook->entry, "command")),
		g_strdup_printf("this %s hook %s%s: %s", hook->event, verb, effect, fault), fix);
}

/* `fault` follows the name of the script. */
static Finding *report_script(const Subject *subject, const char *fault, char *fix)
{
	g_autofree char *name = name_of(subject);
	g_autofree char *whole = g_strjoin(" ", name, fault, NULL);
	return report(subject, FINDING_HOOK_CANNOT_START, "cannot run", whole, fix);
}

/* Returns whether the script is executable. It uses stat(), since a Source has no file modes. */
static bool check_mode(const Subject *subject)
{
	const Checker *checker = subject->checker;
	const char *real = subject->found->path;
	const char *relative = path_below(checker->options->repository, real);
	const RepoFile *file = relative ? file_list_find(checker->files, relative) : NULL;
	bool is_tracked = file && file->object && file->type == SOURCE_FILE;
	struct stat status;
	if (!(is_tracked && checker->options->project_only) && stat(real, &status) == 0 &&
	    !(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)))
		report_script(subject, "is not executable",
			      g_strdup(is_tracked ? "run chmod +x on it, and add that change to git"
						  : "run chmod +x on it"));
	else if (is_tracked && !file->is_executable)
		report_script(subject, "is not executable in a fresh clone, by its mode in git",
			      g_strdup("run chmod +x and git add --chmod=+x on it"));
	else
		return true;
	return false;
}

static void check_start(const Subject *subject)
{
	static const SourceReader reader = { MAX_SCRIPT_BYTES, read_start, .unref = g_free };
	const Start *start = source_load(subject->checker->source, subject->found, &reader, NULL);
	/* Given a file with no #! line, a shell runs it as a shell script. */
	bool needs_shebang = json_get(subject->hook->entry, "args") ||
			     word_list_has_any_case("py js mjs cjs ts mts rb pl php",
						    path_extension(subject->script.path));
	if (start && *start == START_CR_IN_SHEBANG)
		report_script(subject, "has a #! line that ends in CRLF",
			      g_strdup("save it with LF line ends"));
	else if (start && *start == START_NO_SHEBANG && needs_shebang)
		report_script(subject, "does not start with #!",
			      g_strdup("make a line such as #!/usr/bin/env python3 its very first "
				       "bytes"));
}

static void check_relative(const Subject *subject)
{
	/* At SessionStart and Setup, no command has changed the folder yet. */
	if (!subject->script.is_relative ||
	    word_list_has("SessionStart Setup", subject->hook->event))
		return;
	report(subject, FINDING_HOOK_RELATIVE, "stops working once the agent changes folder",
	       "its script has a relative path",
	       g_strdup(json_get(subject->hook->entry, "args")
				? "start the path with " PROJECT_DIR "/"
				: "start the path with \"" PROJECT_DIR "\"/"));
}

/* Whether the script may exist on some machines and not on others. */
static bool depends_on_machine(const Subject *subject)
{
	const Checker *checker = subject->checker;
	const char *repository = checker->options->repository;
	if (subject->found->type == SOURCE_OUTSIDE ||
	    checker_is_not_checked_out(checker, subject->script.path))
		return true;
	/* The user's own hooks are run in every project, and only some may have the script. */
	bool is_projects = path_below(repository, subject->hook->origin.file) != NULL;
	bool is_inside = path_below(repository, subject->script.path) != NULL;
	if (subject->found->type == SOURCE_ABSENT)
		return is_projects != is_inside;
	return is_projects && !is_inside;
}

/* Authors often take a relative path to start at the folder of their skill or plugin. */
static char *advise_on_missing(const Subject *subject)
{
	const Checker *checker = subject->checker;
	const char *root = subject->hook->origin.root;
	const char *written = path_below(checker->options->launch_dir, subject->script.path);
	if (root && written && subject->script.is_relative) {
		g_autofree char *meant = path_join(root, written);
		if (source_find(checker->source, meant)->type == SOURCE_FILE)
			return g_strdup("start the path with ${CLAUDE_PLUGIN_ROOT}/");
	}
	return g_strdup("correct the path, or remove the hook");
}

static void check_script(Subject *subject)
{
	Checker *checker = subject->checker;
	subject->found = source_find(checker->source, subject->script.path);
	if (depends_on_machine(subject))
		return;
	if (subject->found->type == SOURCE_ABSENT)
		checker_excuse_if_ignored(
			checker, report_script(subject, "is missing", advise_on_missing(subject)),
			subject->script.path);
	if (subject->found->type != SOURCE_FILE)
		return;
	if (subject->script.is_direct && check_mode(subject))
		check_start(subject);
	check_relative(subject);
}

void check_hook_script(Checker *checker, const Hook *hook)
{
	Subject subject = { checker, hook,
			    .script = hook_script_find(hook->entry, checker->options,
						       hook->origin.root) };
	g_autofree char *path = subject.script.path;
	if (subject.script.fault)
		report(&subject, FINDING_HOOK_CANNOT_START, "cannot run", subject.script.fault,
		       g_strdup(subject.script.fix));
	else if (path)
		check_script(&subject);
}
