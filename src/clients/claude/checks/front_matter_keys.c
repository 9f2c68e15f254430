/* Keys in the front matter of an agent, skill, command or style that the client does not read. */
#include "checks.h"

#include "../definitions/definitions.h"
#include "../guards/permissions.h"
#include "ctxfs/base/word_list.h"
#include "spelling.h"

#include <string.h>

#define MAX_NAMES_CHECKED 100

/* The keys of one kind of definition. Other tools add theirs, so only near misses are reported. */
typedef struct {
	const char *noun;
	const char *keys;
	struct {
		const char *written; /* in lower case */
		const char *meant;
	} synonyms[3];
} Vocabulary;

static const Vocabulary of_agent = {
	"an agent",
	"name description tools disallowedTools model permissionMode maxTurns skills mcpServers "
	"hooks memory background effort isolation color initialPrompt omitClaudeMd",
	{ { "allowedtools allowed-tools allowed_tools", "tools" },
	  { "deniedtools denied-tools blockedtools excludetools forbidden-tools",
	    "disallowedTools" } },
};

#define COMMAND_KEYS                                                                               \
	"name description when_to_use argument-hint arguments disable-model-invocation"            \
	" user-invocable allowed-tools disallowed-tools model effort context agent background"     \
	" hooks shell"

static const Vocabulary of_skill = {
	"a skill",
	COMMAND_KEYS " paths",
	{ { "tools", "allowed-tools" }, { "globs applyto", "paths" } },
};
static const Vocabulary of_command = { "a command",
				       COMMAND_KEYS,
				       { { "tools", "allowed-tools" } } };
static const Vocabulary of_style = { "an output style",
				     .keys = "name description keep-coding-instructions" };

/* These are spelled like a key, but are ordinary words and no mistakes. */
#define OTHER_WORDS "content contexts agents models names"

static const Vocabulary *vocabulary_of(Kind kind)
{
	switch (kind) {
	case KIND_AGENT:
		return &of_agent;
	case KIND_SKILL:
		return &of_skill;
	case KIND_COMMAND:
		return &of_command;
	case KIND_OUTPUT_STYLE:
		return &of_style;
	default:
		return NULL;
	}
}

static char *find_meant_key(const Vocabulary *vocabulary, const char *key)
{
	for (size_t i = 0; vocabulary->synonyms[i].written; i++)
		if (word_list_has_any_case(vocabulary->synonyms[i].written, key))
			return g_strdup(vocabulary->synonyms[i].meant);
	return word_list_has(OTHER_WORDS, key) ? NULL : spelling_find_meant(vocabulary->keys, key);
}

/* What the definition can do because it lacks the key `meant`; NULL if that guards nothing. */
static const char *describe_lost_guard(const Decision *definition, const char *meant,
				       const YamlValue *value)
{
	if (definition->kind == KIND_AGENT && strcmp(meant, "tools") == 0)
		return document_field(definition->document, "disallowedTools")
			       ? ", so this one has every tool that it does not disallow"
			       : ", so this one has every tool";
	if (definition->kind == KIND_AGENT && strcmp(meant, "disallowedTools") == 0 &&
	    !document_field(definition->document, "tools"))
		return ", so this one keeps those tools";
	if (strcmp(meant, "disable-model-invocation") == 0 && value &&
	    g_strcmp0(value->text, "true") == 0)
		return ", so the model can use this one unasked";
	return NULL;
}

static void check_key(Checker *checker, const Decision *definition, const Vocabulary *vocabulary,
		      const FrontMatterKey *key)
{
	g_autofree char *meant = find_meant_key(vocabulary, key->name);
	if (!meant || document_field(definition->document, meant))
		return; /* beside the right key, it is for another tool */
	const char *loss = describe_lost_guard(definition, meant,
					       document_field(definition->document, key->name));
	checker_report_at(checker, loss ? FINDING_GUARD_IGNORED : FINDING_KEY_IGNORED,
			  definition->real, key->range,
			  display_printf("\"%s\" is no key of %s%s", key->name, vocabulary->noun,
					 loss ? loss : ""),
			  g_strdup_printf("write \"%s\"", meant));
}

static void check_tool_names(Checker *checker, const Decision *agent, const char *key,
			     FindingCode code)
{
	g_autoptr(GPtrArray) names = definition_list(agent->document, key);
	for (guint i = 0; i < MIN(names->len, MAX_NAMES_CHECKED); i++) {
		g_auto(RuleText) text = rule_text_parse(names->pdata[i]);
		g_autofree char *meant = text.name ? spelling_find_tool(text.name) : NULL;
		if (meant && !g_ptr_array_find_with_equal_func(names, meant, g_str_equal, NULL))
			checker_report_at(
				checker, code, agent->real,
				document_narrow(agent->document,
						document_field(agent->document, key)->range,
						text.name),
				display_printf("\"%s\" in this agent's \"%s\" names no tool",
					       text.name, key),
				g_strdup_printf("write \"%s\"", meant));
	}
}

void check_front_matter_keys(Checker *checker, const Decision *definition)
{
	const Vocabulary *vocabulary = vocabulary_of(definition->kind);
	if (!vocabulary || !definition->name || !definition->document ||
	    !definition->document->front_matter->root)
		return;
	const GPtrArray *keys = definition->document->front_matter->keys;
	for (guint i = 0; i < MIN(keys->len, MAX_NAMES_CHECKED); i++)
		check_key(checker, definition, vocabulary, keys->pdata[i]);
	if (definition->kind == KIND_AGENT) {
		check_tool_names(checker, definition, "tools", FINDING_KEY_IGNORED);
		check_tool_names(checker, definition, "disallowedTools", FINDING_GUARD_IGNORED);
	}
}
