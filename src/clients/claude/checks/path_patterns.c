#include "path_patterns.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/any_name.h"

#include <string.h>

#define SYSTEM_FOLDERS "home Users root etc usr var tmp opt mnt proc sys Volumes"
#define COMMON_FOLDERS "bin boot data dev lib lib64 media run sbin srv app work"

/* What the user's folder may come to hold. */
#define USERS_OWN_NAMES                                                                            \
	".credentials.json CLAUDE.md agents commands history.jsonl hooks output-styles plans "     \
	"plugins projects rules settings.json skills"

static bool is_there(const Checker *checker, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	return source_peek(checker->source, path) != SOURCE_ABSENT ||
	       checker_is_not_checked_out(checker, path);
}

/* For a `pattern` that starts with one slash, which stands for the folder `base`. */
static Defect suspect_slash(const Checker *checker, const char *tool, const char *pattern,
			    const char *base)
{
	const LaunchOptions *options = checker->options;
	g_autofree char *first = g_strndup(pattern + 1, strcspn(pattern + 1, "/"));
	if (!*first || strpbrk(first, "*?[\\") || is_there(checker, base, first))
		return (Defect){ 0 };

	/* The folders that it names in full. Many projects have a lib or a bin of their own. */
	g_autofree char *plain = g_strndup(pattern + 1, strcspn(pattern + 1, "*?["));
	if (strrchr(plain, '/'))
		*strrchr(plain, '/') = '\0';
	bool is_at_root = word_list_has(SYSTEM_FOLDERS, first) ||
			  (!options->project_only && !word_list_has(COMMON_FOLDERS, plain) &&
			   is_there(checker, "/", plain));
	g_autofree char *from_root = display_printf("write %s(/%s)", tool, pattern);
	if (strcmp(base, options->launch_dir) == 0) {
		if (is_at_root)
			return (Defect){ "one leading / is the launch folder, not the root",
					 g_steal_pointer(&from_root),
					 .unless_ignored =
						 g_build_filename(base, first, ANY_NAME, NULL) };
	} else if (!word_list_has(USERS_OWN_NAMES, first)) {
		return defect("one leading / is the folder of these settings, not the root or the "
			      "launch folder",
			      is_at_root ? g_steal_pointer(&from_root)
					 : display_printf("write %s(.%s) for the launch folder, or "
							  "%s(/%s) for the root",
							  tool, pattern, tool, pattern));
	}
	return (Defect){ 0 };
}

static bool names_bracketed_file(const Checker *checker, const char *pattern)
{
	const char *open = strchr(pattern, '[');
	const char *close = open ? strchr(open, ']') : NULL;
	g_autofree char *bracketed =
		close && !strstr(pattern, "\\[") ? g_strndup(open, close + 1 - open) : NULL;
	for (guint i = 0; bracketed && i < checker->paths->len; i++)
		if (strstr(checker->paths->pdata[i], bracketed))
			return true;
	return false;
}

/* What the text suggests. A file may have such a name all the same. */
static Defect suspect(const Checker *checker, const char *tool, const char *pattern,
		      const char *base)
{
	if (!*pattern)
		return defect("its parentheses are empty", display_printf("write %s", tool));
	if (g_ascii_isspace(*pattern))
		return defect("its pattern starts with a space", g_strdup("remove the space"));
	if (*pattern == '$' && (pattern[1] == '{' || g_ascii_isupper(pattern[1])))
		return defect("variables are not expanded",
			      g_strdup("start it with ~/ for the home folder, or / for the launch "
				       "folder"));
	if (strchr(pattern, '[') && !strchr(pattern, ']') && !strstr(pattern, "\\["))
		return defect("its [ is not closed", g_strdup("close it"));
	if (names_bracketed_file(checker, pattern))
		return defect("brackets make a character class",
			      g_strdup("write ? in place of each bracket"));
	if (strchr(pattern, ','))
		return defect("braces and lists are plain text here",
			      g_strdup("write a rule for each pattern"));
	if (g_str_has_suffix(pattern, ":*"))
		return defect(":* is for Bash commands, not paths",
			      display_printf("write %s(%.*s/**)", tool, (int)strlen(pattern) - 2,
					     pattern));
	if (g_str_has_prefix(pattern, "../"))
		return defect("a pattern cannot start with ../",
			      g_strdup("start it with ~/, or with // for an absolute path"));
	if (*pattern == '/' && pattern[1] != '/')
		return suspect_slash(checker, tool, pattern, base);
	return (Defect){ 0 };
}

static bool matches_a_file(const Checker *checker, const PathPattern *compiled)
{
	g_autoptr(GString) path = g_string_new(NULL);
	for (guint i = 0; i < checker->paths->len; i++) {
		g_string_append_c(g_string_assign(path, checker->options->repository), '/');
		g_string_append(path, checker->paths->pdata[i]);
		if (path_pattern_matches(compiled, path->str))
			return true;
	}
	return false;
}

Defect path_pattern_find_defect(const Checker *checker, const char *tool, const char *pattern,
				const PathPattern *compiled)
{
	Defect found = suspect(checker, tool, pattern, compiled->base);
	if (!found.fault || !*pattern)
		return found;

	/* The file that the pattern spells out. Git may ignore it, or it may be outside. */
	const char *relative = pattern + (g_str_has_prefix(pattern, "~/") ? 1 : 0);
	g_autofree char *spelled = path_resolve(compiled->base, relative + strspn(relative, "/"));
	bool takes_spelled = path_pattern_matches(compiled, spelled);
	if ((takes_spelled && source_peek(checker->source, spelled) != SOURCE_ABSENT) ||
	    matches_a_file(checker, compiled)) {
		g_free(found.fix);
		g_free(found.unless_ignored);
		return (Defect){ 0 };
	}
	if (takes_spelled && strchr(pattern, ',') && !strpbrk(pattern, "{*"))
		found.unless_ignored = g_steal_pointer(&spelled);
	return found;
}
