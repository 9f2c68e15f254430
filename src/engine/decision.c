#include "ctxfs/engine/decision.h"

const char *decision_code_name(DecisionCode code)
{
	static const char *const names[] = {
		[DECISION_LOADS] = "loads",
		[DECISION_EMPTY] = "empty",
		[DECISION_VISITED] = "visited",
		[DECISION_AT_LAUNCH] = "loaded-at-launch",
		[DECISION_SCOPED] = "scoped",
		[DECISION_UNSCOPED] = "unscoped",
		[DECISION_SAME_TEXT] = "same-text",
		[DECISION_MENTION] = "mention",
		[DECISION_BYSTANDER] = "bystander",
		[DECISION_OTHER_AGENT] = "other-agent",
		[DECISION_NO_MATCH] = "no-match",
		[DECISION_SELF] = "self",
		[DECISION_MISSING] = "missing",
		[DECISION_NOT_AN_IMPORT] = "not-an-import",
		[DECISION_FILE_TYPE] = "file-type",
		[DECISION_EXTENSION] = "extension",
		[DECISION_MISPLACED] = "misplaced",
		[DECISION_TOO_DEEP] = "too-deep",
		[DECISION_EXTERNAL] = "external",
		[DECISION_PRIVATE] = "private",
		[DECISION_EXCLUDED] = "excluded",
		[DECISION_DENIED] = "denied",
		[DECISION_BROKEN_LINK] = "broken-link",
		[DECISION_NOT_A_FILE] = "not-a-file",
		[DECISION_UNREADABLE] = "unreadable",
		[DECISION_TOO_LARGE] = "too-large",
		[DECISION_OVER_LIMIT] = "over-limit",
		[DECISION_VOID] = "void",
		[DECISION_SHADOWED] = "shadowed",
		[DECISION_HIDDEN] = "hidden",
		[DECISION_NO_SUCH_SKILL] = "no-such-skill",
		[DECISION_SWITCHED_OFF] = "switched-off",
		[DECISION_WORKTREE] = "worktree",
		[DECISION_AGENT_OMITS] = "agent-omits",
		[DECISION_NOT_ON_CREATE] = "not-on-create",
		[DECISION_OUTSIDE_LAUNCH] = "outside-launch-folder",
		[DECISION_ACCESS_DENIED] = "access-denied",
		[DECISION_COMPACTED] = "compacted",
	};
	return names[code];
}

const char *phase_name(Phase phase)
{
	return phase == PHASE_LAUNCH ? "launch" : "access";
}

const char *scope_name(Scope scope)
{
	static const char *const names[] = {
		[SCOPE_MANAGED] = "managed", [SCOPE_USER] = "user",     [SCOPE_PROJECT] = "project",
		[SCOPE_LOCAL] = "local",     [SCOPE_MEMORY] = "memory",
	};
	return names[scope];
}

const char *kind_name(Kind kind)
{
	static const char *const names[] = {
		[KIND_CLAUDE_MD] = "claude-md",
		[KIND_AGENTS_MD] = "agents-md",
		[KIND_RULE] = "rule",
		[KIND_IMPORT] = "import",
		[KIND_MEMORY] = "memory",
		[KIND_SETTINGS] = "settings",
		[KIND_SKILL] = "skill",
		[KIND_COMMAND] = "command",
		[KIND_AGENT] = "agent-prompt",
		[KIND_PRELOADED] = "preloaded-skill",
		[KIND_AGENT_MEMORY] = "agent-memory",
		[KIND_MCP_SERVER] = "mcp-server",
		[KIND_OUTPUT_STYLE] = "output-style",
	};
	return names[kind];
}

bool kind_is_layer(Kind kind)
{
	return kind <= KIND_MEMORY;
}

bool decision_is_layer(const Decision *decision)
{
	return decision->code == DECISION_LOADS && kind_is_layer(decision->kind);
}

bool decision_code_is_near_miss(DecisionCode code)
{
	return code >= DECISION_MISSING;
}

const Decision *decision_origin(const Decision *decision)
{
	while (decision->importer)
		decision = decision->importer;
	return decision;
}

char *instruction_folder(const char *path)
{
	const char *rules = g_strrstr(path, "/.claude/rules/");
	if (rules)
		return g_strndup(path, MAX(rules - path, 1));
	g_autofree char *folder = g_path_get_dirname(path);
	return g_str_has_suffix(folder, "/.claude") ? g_path_get_dirname(folder)
						    : g_steal_pointer(&folder);
}
