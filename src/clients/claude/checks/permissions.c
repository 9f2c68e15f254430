/* Permission rules that never match, and allows that a deny overrides. */
#include "checker.h"

#define FILE_TOOLS "read edit write multiedit glob"
#define SYSTEM_FOLDERS "home Users root etc usr"
#define MAX_RULES_CHECKED 1000 /* each allow is held against each deny */

static Defect defect(const char *fault, char *fix)
{
	return (Defect){ fault, fix };
}

static bool is_absolute_path(const Checker *checker, const char *pattern)
{
	if (*pattern != '/' || pattern[1] == '/')
		return false;
	g_autofree char *first = g_strndup(pattern + 1, strcspn(pattern + 1, "/"));
	g_autofree char *here = path_join(checker->options->launch_dir, first);
	return word_list_has(SYSTEM_FOLDERS, first) &&
	       source_peek(checker->source, here) == SOURCE_ABSENT;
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

Defect find_defect_in_pattern(const Checker *checker, const char *tool, const char *pattern)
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
	if (is_absolute_path(checker, pattern))
		return defect("one leading / is the launch folder, not the root",
			      display_printf("write %s(/%s)", tool, pattern));
	return (Defect){ 0 };
}

static Defect find_defect(const Checker *checker, const char *rule, const cJSON *list)
{
	g_autofree char *name = g_strstrip(g_strndup(rule, strcspn(rule, "(")));
	if (!word_list_has_any_case(FILE_TOOLS " bash", name))
		return (Defect){ 0 };
	g_auto(RuleText) text = rule_text_parse(rule);
	if (!text.name || strcmp(text.name, name) != 0)
		return defect("it is not of the form Tool or Tool(pattern)",
			      g_strdup("remove stray spaces, and close the parenthesis"));
	if (!word_list_has("Read Edit Write MultiEdit Glob Bash", name))
		return defect("tool names are case-sensitive",
			      g_strdup("spell the tool as Read, Edit, Write or Bash"));
	if (!text.argument || strcmp(text.argument, "*") == 0 || strcmp(name, "Bash") == 0)
		return (Defect){ 0 };
	if (word_list_has("Read Edit", name))
		return find_defect_in_pattern(checker, name, text.argument);

	g_autofree char *working =
		g_strdup_printf("%s(%s)", *name == 'G' ? "Read" : "Edit", text.argument);
	if (json_list_has(list, working)) /* a spare, beside one that does the job */
		return (Defect){ 0 };
	return defect("only Read and Edit rules take a path", display_printf("write %s", working));
}

/* Whether every command or path that the argument `narrow` takes, `wide` takes too. */
static bool argument_covers(const char *tool, const char *wide, const char *narrow)
{
	if (!wide || strcmp(wide, "*") == 0 || g_strcmp0(wide, narrow) == 0)
		return true;
	if (!narrow || strcmp(tool, "Bash") != 0 ||
	    !(g_str_has_suffix(wide, ":*") || g_str_has_suffix(wide, " *")))
		return false;
	size_t length = strlen(wide) - strlen(":*");
	return strncmp(wide, narrow, length) == 0 &&
	       (strchr(" ", narrow[length]) || strcmp(narrow + length, ":*") == 0);
}

/* The rule that denies the path which `pattern` spells with `filler` for its wildcards. */
static const PermissionRule *find_denial_of(const Checker *checker, Tool tool, const char *pattern,
					    const char *filler)
{
	g_autoptr(GString) sample = g_string_new(pattern);
	g_string_replace(sample, "**", "*", 0);
	g_string_replace(sample, "*", filler, 0);
	bool from_home = g_str_has_prefix(pattern, "~/");
	bool from_root = g_str_has_prefix(pattern, "//");
	const char *base = from_home ? checker->options->home : checker->options->launch_dir;
	g_autofree char *path = path_resolve(
		from_root ? "/" : base, sample->str + strspn(sample->str, from_home ? "~/" : "/"));
	return guard_find_denial(checker->launch, tool, (Access){ path, NULL }).rule;
}

static Setting find_overriding_deny(const Checker *checker, const GArray *denials,
				    const char *allow)
{
	g_auto(RuleText) allowed = rule_text_parse(allow);
	for (guint i = 0; allowed.name && i < denials->len; i++) {
		Setting denial = g_array_index(denials, Setting, i);
		g_auto(RuleText) denied = rule_text_parse(denial.value->valuestring);
		if (g_strcmp0(denied.name, allowed.name) == 0 &&
		    argument_covers(allowed.name, denied.argument, allowed.argument))
			return denial;
	}
	if (!allowed.name || !allowed.argument || !word_list_has("Read Edit", allowed.name) ||
	    strpbrk(allowed.argument, "![?"))
		return (Setting){ 0 };
	Tool tool = *allowed.name == 'R' ? TOOL_READ : TOOL_EDIT;
	const PermissionRule *one = find_denial_of(checker, tool, allowed.argument, "\x01");
	return one && find_denial_of(checker, tool, allowed.argument, "\x02\x02.\x02")
		       ? one->setting
		       : (Setting){ 0 };
}

/* A command that was once allowed can hold a password, and findings go into logs. */
static char *describe_rule(const char *rule)
{
	if (!g_str_has_prefix(rule, "Bash("))
		return g_strdup(rule);
	size_t length = strlen("Bash(") + strspn(rule + strlen("Bash("), G_CSET_a_2_z "./-");
	bool is_whole = word_list_has(") :*) *)", rule + length + (rule[length] == ' '));
	return is_whole ? g_strdup(rule) : g_strdup_printf("%.*s …)", (int)length, rule);
}

static void check_rule_of(Checker *checker, Effect effect, Setting rule, const GArray *denials)
{
	const char *text = rule.value->valuestring;
	const cJSON *list = permissions_written(rule.file->json->root, effect);
	Defect found = find_defect(checker, text, list);
	Setting denial = effect == EFFECT_ALLOW && !found.fault
				 ? find_overriding_deny(checker, denials, text)
				 : (Setting){ 0 };
	if (found.fault) {
		g_autofree char *tool = g_strstrip(g_strndup(
			text, strcasestr(text, "bash") ? strcspn(text, "(") : strlen(text)));
		report(checker, effect == EFFECT_ALLOW ? CODE_ALLOW_DEAD : CODE_PERMISSION_DEAD,
		       rule.file->path, setting_cause(rule).line,
		       display_printf("the %s rule %s never matches: %s", effect_name(effect), tool,
				      found.fault),
		       found.fix);
	} else if (denial.value) {
		Cause cause = setting_cause(denial);
		g_autofree char *at = explain_position(checker->options, cause.file, cause.line);
		g_autofree char *shown = describe_rule(text);
		g_autofree char *shown_denial = describe_rule(cause.text);
		report(checker, CODE_ALLOW_OVERRIDDEN, rule.file->path, setting_cause(rule).line,
		       display_printf("%s allows nothing: the deny rule %s at %s wins", shown,
				      shown_denial, at),
		       g_strdup("narrow the deny rule, or remove the allow rule"));
	}
}

void check_permissions(Checker *checker)
{
	const Settings *settings = checker->launch->settings;
	g_autoptr(GArray) denials = settings_list(settings, "permissions", "deny");
	g_array_set_size(denials, MIN(denials->len, MAX_RULES_CHECKED));
	for (Effect effect = EFFECT_DENY; effect < EFFECT_DEFAULT; effect++) {
		g_autoptr(GArray) rules =
			settings_list(settings, "permissions", effect_name(effect));
		for (guint i = 0; i < MIN(rules->len, MAX_RULES_CHECKED); i++)
			check_rule_of(checker, effect, g_array_index(rules, Setting, i), denials);
	}
}
