#include "ctxfs/engine/decision.h"

static const DecisionDescriptor descriptors[] = {
#define DECISION(code, ...) [DECISION_##code] = { __VA_ARGS__ },
#include "ctxfs/engine/decision_codes.def"
#undef DECISION
};

static const struct {
	bool is_near_miss;
	int relevance; /* of two decisions about one file, the higher tells more */
} classes[] = {
	[CLASS_LOADS] = { false, 5 },      [CLASS_THIS_ACCESS] = { true, 4 },
	[CLASS_OTHER_PATH] = { false, 4 }, [CLASS_FAULT] = { true, 3 },
	[CLASS_HARMLESS] = { false, 2 },   [CLASS_REPEAT] = { false, 1 },
	[CLASS_UNDECIDED] = { false, 0 },
};

static const struct {
	const char *name;
	bool is_layer, is_definition;
} kinds[] = {
	[KIND_CLAUDE_MD] = { "claude-md", .is_layer = true },
	[KIND_AGENTS_MD] = { "agents-md", .is_layer = true },
	[KIND_INSTRUCTIONS] = { "instructions", .is_layer = true },
	[KIND_RULE] = { "rule", .is_layer = true },
	[KIND_IMPORT] = { "import", .is_layer = true },
	[KIND_MEMORY] = { "memory", .is_layer = true },
	[KIND_INDEX] = { "index", .is_layer = true },
	[KIND_SETTINGS] = { .name = "settings" },
	[KIND_OTHER] = { .name = "other" },
	[KIND_PLUGIN] = { .name = "plugin" },
	[KIND_SKILL] = { "skill", .is_definition = true },
	[KIND_COMMAND] = { "command", .is_definition = true },
	[KIND_AGENT] = { "agent-prompt", .is_definition = true },
	[KIND_PRELOADED] = { "preloaded-skill", .is_definition = true },
	[KIND_AGENT_MEMORY] = { "agent-memory", .is_definition = true },
	[KIND_MCP_SERVER] = { "mcp-server", .is_definition = true },
	[KIND_OUTPUT_STYLE] = { "output-style", .is_definition = true },
};

void decision_free(void *data)
{
	Decision *decision = data;
	if (decision->lender) /* which frees it later */
		return;
	g_clear_pointer(&decision->document, document_unref);
	g_clear_pointer(&decision->content, content_unref);
	g_clear_pointer(&decision->inlined, g_ptr_array_unref);
	g_free(decision);
}

Decision *decision_cut(const Decision *layer, size_t bytes, guint parts)
{
	Decision *cut = g_memdup2(layer, sizeof(*layer));
	cut->cut = true;
	cut->lender = NULL;
	cut->twin = layer;
	cut->document = document_ref(layer->document);
	cut->content = content_new_start(layer->content, bytes);
	cut->inlined = parts ? g_ptr_array_copy(layer->inlined, NULL, NULL) : NULL;
	if (parts)
		g_ptr_array_set_size(cut->inlined, (int)parts);
	return cut;
}

bool decision_is_less_cut(const Decision *one, const Decision *other)
{
	return other->cut && one->content &&
	       content_span(one->content).length > content_span(other->content).length;
}

GPtrArray *decisions_new(void)
{
	return g_ptr_array_new_with_free_func(decision_free);
}

const DecisionDescriptor *decision_code_describe(DecisionCode code)
{
	return &descriptors[code];
}

const char *decision_code_name(DecisionCode code)
{
	return descriptors[code].name;
}

const char *phase_name(Phase phase)
{
	return phase == PHASE_LAUNCH ? "launch" : "access";
}

const char *scope_name(Scope scope)
{
	static const char *const names[] = {
		[SCOPE_MANAGED] = "managed", [SCOPE_USER] = "user",     [SCOPE_PROJECT] = "project",
		[SCOPE_LOCAL] = "local",     [SCOPE_MEMORY] = "memory", [SCOPE_OPTION] = "option",
		[SCOPE_PLUGIN] = "plugin",
	};
	return names[scope];
}

const char *kind_name(Kind kind)
{
	return kinds[kind].name;
}

bool kind_is_layer(Kind kind)
{
	return kinds[kind].is_layer;
}

bool kind_is_definition(Kind kind)
{
	return kinds[kind].is_definition;
}

bool decision_is_layer(const Decision *decision)
{
	return decision->code == DECISION_LOADS && kind_is_layer(decision->kind);
}

bool decision_code_is_near_miss(DecisionCode code)
{
	return classes[descriptors[code].class].is_near_miss;
}

bool decision_is_notable(const Decision *decision)
{
	return decision->code == DECISION_LOADS || decision_code_is_near_miss(decision->code);
}

bool decision_code_tells_more(DecisionCode one, DecisionCode other)
{
	return classes[descriptors[one].class].relevance >
	       classes[descriptors[other].class].relevance;
}

const Decision *decision_origin(const Decision *decision)
{
	while (decision->importer)
		decision = decision->importer;
	return decision;
}

Content *decision_written(const Decision *decision)
{
	const Document *document = decision->document;
	bool is_own = !document || decision->content == document->trimmed ||
		      (decision->cut && !decision->inlined);
	return is_own ? decision->content : document->content;
}
