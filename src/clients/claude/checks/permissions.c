/* Permission rules that never match, and allows that a deny overrides. */
#include "checks.h"

#include "../guards/guards.h"
#include "../launch.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/any_name.h"
#include "path_patterns.h"
#include "spelling.h"

#include <string.h>

#define FILE_TOOLS "Read Edit Write MultiEdit NotebookEdit Glob"
#define MAX_RULES_CHECKED 1000 /* each allow rule is compared with each deny rule */

static Defect find_defect_in_pattern(const Checker *checker, Effect effect, Setting rule,
				     RuleText text)
{
	const char *pattern = text.argument + (*text.argument == '!');
	PatternBases bases = policy_pattern_bases(claude_state(checker->launch)->policy, rule.file);
	PathPattern compiled = path_pattern_compile(pattern, &bases, effect == EFFECT_ALLOW);
	Defect found = path_pattern_find_defect(checker, text.name, text.argument, &compiled);
	path_pattern_clear(&compiled);
	return found;
}

/* Whether `argument` is of the form `parameter:value`, which deny and ask rules have for any tool.
 */
static bool names_a_parameter(const char *argument)
{
	size_t length = strspn(argument, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_- ");
	return length && argument[length] == ':' && argument[length + 1] != '/';
}

static Defect find_defect_in_mcp_rule(Effect effect, RuleText text)
{
	if (!text.argument || (effect != EFFECT_ALLOW && names_a_parameter(text.argument)))
		return (Defect){ 0 };
	return defect("a rule for an MCP server or tool takes no pattern in parentheses",
		      display_printf("write %s", text.name));
}

static Defect find_defect_in_command(Effect effect, const char *command)
{
	if (effect != EFFECT_ALLOW && g_str_has_prefix(command, "command:") &&
	    strcmp(command, "command:*") != 0)
		return defect("the command cannot be matched as a parameter",
			      g_strdup("remove \"command:\""));
	/* Elsewhere in a command, such as in a URL or after `npm run test`, a colon is likely
	 * meant. */
	const char *wildcard = strstr(command, ":*");
	if (wildcard && wildcard[2] == ' ' && !memchr(command, ' ', wildcard - command))
		return defect(":* counts only at the end, so here the colon is plain text",
			      g_strdup("write a space in place of the colon"));
	return (Defect){ 0 };
}

static Defect find_defect_in_address(const char *argument)
{
	if (names_a_parameter(argument) && !g_str_has_prefix(argument, "url:") &&
	    !strchr(argument, '/'))
		return (Defect){ 0 };
	return defect("WebFetch rules take only the name of a host",
		      g_strdup("write it as in WebFetch(domain:example.com)"));
}

static Defect find_defect(const Checker *checker, Effect effect, Setting setting)
{
	const char *rule = setting.value->valuestring;
	g_autofree char *name = g_strstrip(g_strndup(rule, strcspn(rule, "(")));
	g_autofree char *meant = spelling_find_tool(name);
	g_auto(RuleText) text = rule_text_parse(rule);
	const char *server = g_str_has_prefix(name, "mcp__") ? name + strlen("mcp__") : NULL;
	const char *star = strchr(name, '*');
	if (star && effect == EFFECT_ALLOW &&
	    !(server && g_strstr_len(server, star - server, "__")))
		return defect("an allow rule takes * in a name only after mcp__SERVER__",
			      g_strdup("write a rule for each tool or server"));
	if (server)
		return find_defect_in_mcp_rule(effect, text);
	if (!meant && !spelling_is_tool(name))
		return (Defect){ 0 };
	if (!text.name || strcmp(text.name, name) != 0)
		return defect("it is not of the form Tool or Tool(pattern)",
			      g_strdup("remove stray spaces, and close the parenthesis"));
	if (meant)
		return defect("no tool has exactly that name",
			      g_strdup_printf("spell the tool as %s", meant));
	if (!text.argument || strcmp(text.argument, "*") == 0)
		return (Defect){ 0 };
	if (strcmp(name, "Bash") == 0)
		return find_defect_in_command(effect, text.argument);
	if (strcmp(name, "WebFetch") == 0)
		return find_defect_in_address(text.argument);
	if (!word_list_has(FILE_TOOLS, name))
		return (Defect){ 0 };
	if (word_list_has("Read Edit", name))
		return find_defect_in_pattern(checker, effect, setting, text);

	const char *tool = *name == 'G' ? "Read" : "Edit";
	g_autofree char *working = g_strdup_printf("%s(%s)", tool, text.argument);
	if (json_list_has(permissions_written(setting.file->json->root, effect), working))
		return (Defect){ 0 }; /* harmless, since a rule that works is there too */
	return (Defect){ "only Read and Edit rules take a path",
			 display_printf("write %s", working), .right_tool = tool };
}

/* Has `check --fix` put `tool` in place of the tool's name in `rule`. */
static void fix_tool_name(const Checker *checker, Finding *finding, Setting rule, const char *tool)
{
	const JsonDocument *json = rule.file->json->document;
	TextRange range = json_range_of(json, rule.value);
	size_t length = strcspn(rule.value->valuestring, "(");
	range.start += strlen("\"");
	/* JSON can spell a letter as an escape. */
	if (!range.line || range.start + length > range.end ||
	    memcmp(text_span(json->text).data + range.start, rule.value->valuestring, length) != 0)
		return;
	range.end = range.start + length;
	finding_add_fix(finding, source_find(checker->source, rule.file->path)->path, range, tool);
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
	const Policy *policy = claude_state(checker->launch)->policy;
	Tool tool = *allowed.name == 'R' ? TOOL_READ : TOOL_EDIT;
	const PermissionRule *one =
		guards_find_denial_of_sample(policy, tool, allowed.argument, ANY_NAME);
	return one && guards_find_denial_of_sample(policy, tool, allowed.argument, ANY_OTHER_NAME)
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

/* Only a path is safe to quote: a command or an address can hold a password. */
static char *describe_dead_rule(const char *rule)
{
	g_autofree char *name = g_strstrip(g_strndup(rule, strcspn(rule, "(")));
	g_autofree char *meant = spelling_find_tool(name);
	bool is_safe =
		word_list_has(FILE_TOOLS, meant ? meant : name) || g_str_has_suffix(rule, "(*)");
	return g_strstrip(g_strdup(is_safe ? rule : name));
}

static void check_rule_of(Checker *checker, Effect effect, Setting rule, const GArray *denials)
{
	const char *text = rule.value->valuestring;
	Defect found = find_defect(checker, effect, rule);
	g_autofree char *unless_ignored = found.unless_ignored;
	Setting denial = effect == EFFECT_ALLOW && !found.fault
				 ? find_overriding_deny(checker, denials, text)
				 : (Setting){ 0 };
	if (found.fault) {
		g_autofree char *tool = describe_dead_rule(text);
		Finding *finding = checker_report_at(
			checker,
			effect == EFFECT_ALLOW ? FINDING_ALLOW_DEAD : FINDING_PERMISSION_DEAD,
			rule.file->path, setting_range(rule),
			display_printf("the %s rule %s never matches: %s", effect_name(effect),
				       tool, found.fault),
			found.fix);
		checker_excuse_if_ignored(checker, finding, unless_ignored);
		/* To make an allow or a negation work would loosen a guard. */
		if (found.right_tool && effect != EFFECT_ALLOW && !strstr(text, "(!") &&
		    *rule.file->path == '/')
			fix_tool_name(checker, finding, rule, found.right_tool);
	} else if (denial.value) {
		Cause cause = setting_cause(denial);
		g_autofree char *at = display_position(checker->options, cause.file, cause.line);
		g_autofree char *shown = describe_rule(text);
		g_autofree char *shown_denial = describe_rule(cause.text);
		checker_report_at(checker, FINDING_ALLOW_OVERRIDDEN, rule.file->path,
				  setting_range(rule),
				  display_printf("%s allows nothing: the deny rule %s at %s wins",
						 shown, shown_denial, at),
				  g_strdup("remove the allow rule, or narrow the deny rule if it "
					   "takes too much"));
	}
}

void check_permissions(Checker *checker)
{
	const Settings *settings = claude_state(checker->launch)->config->settings;
	g_autoptr(GArray) denials = settings_list(settings, "permissions", "deny");
	g_array_set_size(denials, MIN(denials->len, MAX_RULES_CHECKED));
	for (Effect effect = EFFECT_DENY; effect <= EFFECT_ALLOW; effect++) {
		g_autoptr(GArray) rules =
			settings_list(settings, "permissions", effect_name(effect));
		for (guint i = 0; i < MIN(rules->len, MAX_RULES_CHECKED); i++)
			check_rule_of(checker, effect, g_array_index(rules, Setting, i), denials);
	}
}
