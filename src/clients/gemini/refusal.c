/*
 * The client reads ignore files itself, and not as git does: letter case does not matter, and a
 * file that git tracks is ignored all the same. Its patterns are those of syntax/pattern.h.
 */
#include "refusal.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/any_name.h"
#include "launch.h"
#include "names.h"

#include <string.h>

#define MAX_FILE_BYTES (256 << 10) /* an ignore file that is larger is not read */
#define MAX_PATTERN_BYTES 4096

#define ENV_TEMPLATES ".env.example .env.sample .env.template .env.dist"

/* In lower case. The client may know more. */
#define BUILD_NAMES                                                                                \
	"makefile gnumakefile cmakelists.txt package.json package-lock.json "                      \
	"pnpm-lock.yaml yarn.lock cargo.toml cargo.lock go.mod go.sum pom.xml build.gradle "       \
	"build.gradle.kts settings.gradle setup.py setup.cfg pyproject.toml dockerfile build "     \
	"build.bazel workspace"
#define BUILD_EXTENSIONS "mk cmake bzl"

typedef struct {
	PatternList *pattern; /* without its ! */
	bool is_negated;
	int line;
} Rule;

typedef struct {
	const char *path;
	const GArray *rules; /* of Rule; the source owns it */
	size_t base_length;  /* of its folder and a slash, from the launch folder on */
} IgnoreFile;

static bool is_blocked_name(const char *spelled, size_t length)
{
	while (length && text_is_one_of(spelled[length - 1], ". "))
		length--;
	g_autofree char *name = g_ascii_strdown(spelled, (gssize)length);
	if (g_str_has_prefix(name, ".env."))
		return !word_list_has(ENV_TEMPLATES, name);
	return word_list_has(".git node_modules .env", name) ||
	       (g_str_has_prefix(name, "gha-creds-") && g_str_has_suffix(name, ".json"));
}

static bool is_blocked(const Launch *launch, const char *real)
{
	const char *name = NULL;
	for (guint i = 0; !name && i < launch->working_dirs->len; i++)
		name = path_below(launch->working_dirs->pdata[i], real);
	for (size_t length; name && *name; name += length + (name[length] == '/'))
		if (is_blocked_name(name, length = strcspn(name, "/")))
			return true;
	return false;
}

static bool needs_consent_to_create(const char *path)
{
	return word_list_has_any_case(BUILD_NAMES, path_name(path)) ||
	       word_list_has_any_case(BUILD_EXTENSIONS, path_extension(path)) ||
	       g_str_has_prefix(path_name(path), "Dockerfile.") ||
	       g_str_has_suffix(path, "/" GEMINI_SETTINGS);
}

static void rule_clear(void *rule)
{
	pattern_list_free(((Rule *)rule)->pattern);
}

/* Below the launch folder any slash anchors a pattern, even one at its end. */
static GArray *parse_rules(GBytes *bytes, bool is_nested)
{
	GArray *rules = g_array_new(FALSE, FALSE, sizeof(Rule));
	g_array_set_clear_func(rules, rule_clear);
	g_autoptr(GBytes) decoded = text_decode(bytes);
	Rule rule = { 0 };
	for (Span rest = text_span(decoded), line; markdown_next_line(&rest, &line);) {
		rule.line++;
		line = text_trim(line);
		rule.is_negated = text_starts_with(line, "!");
		if (line.length <= rule.is_negated || line.length > MAX_PATTERN_BYTES ||
		    *line.data == '#')
			continue;
		line = text_skip(line, rule.is_negated);
		bool needs_anchor = is_nested && *line.data != '/' && text_ends_with(line, "/");
		g_autofree char *pattern =
			g_strdup_printf("%s%.*s%s", needs_anchor ? "/" : "", (int)line.length,
					line.data, text_ends_with(line, "/**") ? "/*" : "");
		rule.pattern = pattern_list_new_single(pattern);
		g_array_append_val(rules, rule);
	}
	return rules;
}

static void *parse_top_rules(GBytes *bytes)
{
	return parse_rules(bytes, false);
}

static void *parse_nested_rules(GBytes *bytes)
{
	return parse_rules(bytes, true);
}

static void add_file(Collector *collector, GArray *files, const char *path, size_t base_length)
{
	static const SourceReader readers[] = {
		{ MAX_FILE_BYTES, parse_top_rules, .unref = (GDestroyNotify)g_array_unref },
		{ MAX_FILE_BYTES, parse_nested_rules, .unref = (GDestroyNotify)g_array_unref },
	};
	const SourceFile *found = source_find(collector->source, path);
	const GArray *rules =
		found->type == SOURCE_FILE
			? source_load(collector->source, found, &readers[base_length > 0], NULL)
			: NULL;
	if (rules)
		g_array_append_vals(
			files, &(IgnoreFile){ collector_keep(collector, path), rules, base_length },
			1);
}

/* `name` is in the folder that the first `base_length` bytes of `relative` name. */
static void add_named_file(Collector *collector, GArray *files, const char *relative,
			   size_t base_length, const char *name)
{
	g_autofree char *below = g_strdup_printf("%.*s%s", (int)base_length, relative, name);
	g_autofree char *path = path_join(collector->options->launch_dir, below);
	add_file(collector, files, path, base_length);
}

/* Those above the launch folder do not count. */
static void add_git_files(Collector *collector, GArray *files, const char *relative)
{
	if (!collector->options->project_only)
		add_named_file(collector, files, relative, 0, ".git/info/exclude");
	add_named_file(collector, files, relative, 0, ".gitignore");
	for (const char *slash = relative; (slash = strchr(slash, '/')); slash++)
		add_named_file(collector, files, relative, slash + 1 - relative, ".gitignore");
}

/* The rule that decides about `level`, a path or a folder on the way to it. The last one wins. */
static Cause judge_level(const GArray *files, const char *level, bool is_folder)
{
	size_t length = strlen(level);
	for (guint i = files->len; i-- > 0;) {
		const IgnoreFile *file = &g_array_index(files, IgnoreFile, i);
		for (guint j = file->base_length < length ? file->rules->len : 0; j-- > 0;) {
			const Rule *rule = &g_array_index(file->rules, Rule, j);
			const char *own = level + file->base_length;
			if (is_folder ? !pattern_list_match_folder(rule->pattern, own)
				      : !pattern_list_match_file(rule->pattern, own,
								 length - file->base_length))
				continue;
			return rule->is_negated ? (Cause){ 0 }
						: (Cause){ "does not read a path that is ignored",
							   file->path, rule->line };
		}
	}
	return (Cause){ 0 };
}

/* Judges `relative` by `files`, and empties that list. Nothing can be taken out of a folder. */
static Cause judge(GArray *files, const char *relative)
{
	Cause cause = { 0 };
	for (const char *slash = relative; !cause.text && (slash = strchr(slash, '/')); slash++) {
		g_autofree char *folder = g_strndup(relative, slash - relative);
		cause = judge_level(files, folder, true);
	}
	if (!cause.text && !g_str_equal(path_name(relative), ANY_NAME))
		cause = judge_level(files, relative, false);
	g_array_set_size(files, 0);
	return cause;
}

/* The files make one list only if both kinds are respected. Else each kind can ignore a path. */
static Cause find_ignored(const Launch *launch, Collector *collector, const char *path)
{
	const GeminiState *state = gemini_state(launch);
	const GeminiSettings *settings = state->settings;
	const char *relative = path_below(launch->options->launch_dir, path);
	if (!relative)
		return (Cause){ 0 };
	bool are_one_list = settings->respects_gitignore && settings->respects_geminiignore;
	g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(IgnoreFile));
	if (settings->respects_gitignore && state->is_in_git)
		add_git_files(collector, files, relative);
	if (settings->respects_geminiignore)
		add_named_file(collector, files, relative, 0, GEMINI_IGNORE);
	Cause cause = are_one_list ? (Cause){ 0 } : judge(files, relative);
	for (guint i = settings->ignore_files->len; i-- > 0;)
		add_file(collector, files, settings->ignore_files->pdata[i], 0);
	return cause.text ? cause : judge(files, relative);
}

Cause refusal_find(const Launch *launch, Collector *collector, Access access, Target target)
{
	const char *real = access.real ? access.real : access.path;
	if (is_blocked(launch, real))
		return (Cause){ .text = "keeps its tools out of .git, node_modules and files of "
					"credentials, such as .env" };
	if (target == TARGET_NEW_FILE && needs_consent_to_create(real))
		return (Cause){ .text = "creates a file of the build or of settings only if a user "
					"at a terminal agrees" };
	if (target == TARGET_NEW_FILE)
		return (Cause){ 0 };
	Cause cause = find_ignored(launch, collector, access.path);
	if (!cause.text && access.real)
		cause = find_ignored(launch, collector, access.real);
	return cause;
}
