#include "model.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

#define LARGE_WINDOW 1000000
#define SMALL_WINDOW 200000
#define LARGE_MARK "[1m]"

static const struct {
	const char *name;
	const char *aliases;
	const char *variable; /* which says what the aliases stand for */
	const char *current;  /* and what they do without that */
	int version;          /* of the current one */
} lines[LINE_UNKNOWN] = {
	[LINE_OPUS] = { "opus", "opus best", "ANTHROPIC_DEFAULT_OPUS_MODEL", "claude-opus-5-6",
			MODEL_VERSION(5, 6) },
	[LINE_SONNET] = { "sonnet", "sonnet opusplan", "ANTHROPIC_DEFAULT_SONNET_MODEL",
			  "claude-sonnet-5-6", MODEL_VERSION(5, 6) },
	[LINE_HAIKU] = { "haiku", "haiku", "ANTHROPIC_DEFAULT_HAIKU_MODEL", "claude-haiku-5-5",
			 MODEL_VERSION(5, 5) },
	[LINE_FABLE] = { "fable", "fable", "ANTHROPIC_DEFAULT_FABLE_MODEL", "claude-fable-5-2",
			 MODEL_VERSION(5, 2) },
};
#define PROVIDERS_HAIKU "claude-haiku-4-5"
#define RETIRED_MODELS                                                                             \
	"claude-opus-4-0 claude-opus-4-20250514 claude-opus-4-1 claude-opus-4-1-20250805"

/* A name in lower case, without its LARGE_MARK. */
typedef struct {
	char *text;
	bool is_large;
} Name;

static void name_free(Name *name)
{
	g_free(name->text);
	g_free(name);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Name, name_free)

/* NULL if `written` is NULL or blank. */
static Name *name_new(const char *written)
{
	g_autofree char *text = g_strstrip(g_ascii_strdown(written ? written : "", -1));
	if (!*text)
		return NULL;
	Name *name = g_new(Name, 1);
	name->is_large = g_str_has_suffix(text, LARGE_MARK);
	name->text = g_strndup(text, strlen(text) - (name->is_large ? strlen(LARGE_MARK) : 0));
	return name;
}

static Name *name_in_variable(const Config *config, const char *variable)
{
	g_autofree char *text = config_variable_text(config, variable);
	return name_new(text);
}

static ModelLine line_of_alias(const char *text)
{
	ModelLine line = 0;
	while (line < LINE_UNKNOWN && !word_list_has(lines[line].aliases, text))
		line++;
	return line;
}

static ModelLine line_of_name(const char *text)
{
	ModelLine line = 0;
	while (line < LINE_UNKNOWN && !strstr(text, lines[line].name))
		line++;
	return line;
}

static bool uses(const Config *config, const char *provider)
{
	g_autofree char *variable = g_strconcat("CLAUDE_CODE_USE_", provider, NULL);
	return config_variable(config, variable).is_on;
}

static bool uses_provider(const Config *config)
{
	return uses(config, "BEDROCK") || uses(config, "VERTEX") || uses(config, "FOUNDRY");
}

static Name *name_of_line(const Config *config, ModelLine line)
{
	Name *name = name_in_variable(config, lines[line].variable);
	return name ? name
		    : name_new(line == LINE_HAIKU && uses_provider(config) ? PROVIDERS_HAIKU
									   : lines[line].current);
}

/* The full name that `name` stands for. */
static Name *resolve(const Config *config, const Name *name)
{
	ModelLine line = line_of_alias(name->text);
	if (word_list_has(RETIRED_MODELS, name->text) && !uses_provider(config) &&
	    !config_variable(config, "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP").is_on)
		line = LINE_OPUS;
	Name *full = line == LINE_UNKNOWN ? name_new(name->text) : name_of_line(config, line);
	if (!full) /* the name was the mark alone */
		full = name_new(lines[LINE_OPUS].current);
	full->is_large |= name->is_large;
	return full;
}

/* A new array of Setting, or NULL if every model is allowed. A managed list stands alone. */
static GArray *find_available(const Config *config)
{
	Setting strongest = settings_get(config->settings, "availableModels", NULL);
	if (!cJSON_IsArray(strongest.value))
		return NULL;
	GArray *entries = settings_list(config->settings, "availableModels", NULL);
	for (guint i = entries->len; strongest.file->scope == SCOPE_MANAGED && i-- > 0;)
		if (g_array_index(entries, Setting, i).file->scope != SCOPE_MANAGED)
			g_array_remove_index(entries, i);
	return entries;
}

static bool is_allowed(const Config *config, const Name *full)
{
	g_autoptr(GArray) entries = find_available(config);
	for (guint i = 0; entries && i < entries->len; i++) {
		g_autoptr(Name) entry =
			name_new(g_array_index(entries, Setting, i).value->valuestring);
		ModelLine line = entry ? line_of_alias(entry->text) : LINE_UNKNOWN;
		if (line != LINE_UNKNOWN ? line == line_of_name(full->text)
					 : entry && g_str_has_prefix(full->text, entry->text))
			return true;
	}
	return !entries;
}

static Name *choose_built_in_default(const Config *config)
{
	g_autoptr(Name) opus = name_in_variable(config, lines[LINE_OPUS].variable);
	g_autoptr(Name) sonnet = name_in_variable(config, lines[LINE_SONNET].variable);
	if (uses(config, "FOUNDRY") || (sonnet && !opus && uses(config, "BEDROCK")))
		return name_of_line(config, LINE_SONNET);
	Name *name = name_of_line(config, LINE_OPUS);
	name->is_large |= opus && line_of_name(opus->text) == LINE_OPUS &&
			  model_version_of(opus->text) >= MODEL_VERSION(4, 6);
	return name;
}

static Name *choose_default(const Config *config)
{
	g_autoptr(Name) name = choose_built_in_default(config);
	g_autoptr(GArray) entries = find_available(config);
	bool is_enforced =
		cJSON_IsTrue(settings_get(config->settings, "enforceAvailableModels", NULL).value);
	g_autoptr(Name) first =
		is_enforced && entries && entries->len && !is_allowed(config, name)
			? name_new(g_array_index(entries, Setting, 0).value->valuestring)
			: NULL;
	return first ? resolve(config, first) : g_steal_pointer(&name);
}

/* The name that the user has asked for, from the strongest place; or NULL. */
static Name *find_wish(const Config *config, const char *of_agent)
{
	Name *name = name_new(config->options->model);
	if (name && strcmp(name->text, "default") == 0) {
		name_free(name);
		return NULL;
	}
	if (!name && g_strcmp0(of_agent, "inherit") != 0)
		name = name_new(of_agent);
	if (!name)
		name = name_in_variable(config, "ANTHROPIC_MODEL");
	if (!name)
		name = name_new(
			cJSON_GetStringValue(settings_get(config->settings, "model", NULL).value));
	if (name)
		return name;
	g_autoptr(Name) fallback = name_in_variable(config, "ANTHROPIC_DEFAULT_MODEL");
	return fallback && !word_list_has("haiku default inherit", fallback->text)
		       ? g_steal_pointer(&fallback)
		       : NULL;
}

static Name *choose_for_conversation(const Config *config, const char *of_agent)
{
	g_autoptr(Name) wish = find_wish(config, of_agent);
	if (wish && strcmp(wish->text, "default") == 0) /* the client leaves that to the server */
		return name_new(lines[LINE_OPUS].current);
	g_autoptr(Name) full = wish ? resolve(config, wish) : NULL;
	return full && is_allowed(config, full) ? g_steal_pointer(&full) : choose_default(config);
}

static Name *choose_for_subagent(const Config *config, const char *of_agent, const char *own)
{
	g_autoptr(Name) inherited = choose_for_conversation(config, of_agent);
	g_autoptr(Name) wish = config_variable(config, "CLAUDE_CODE_SUBAGENT_MODEL_FORCE").is_on
				       ? NULL
				       : name_new(own);
	if (!wish)
		wish = name_in_variable(config, "CLAUDE_CODE_SUBAGENT_MODEL");
	ModelLine alias = wish ? line_of_alias(wish->text) : LINE_UNKNOWN;
	if (!wish || strcmp(wish->text, "inherit") == 0 ||
	    (alias != LINE_UNKNOWN && alias == line_of_name(inherited->text)))
		return g_steal_pointer(&inherited);
	g_autoptr(Name) full = resolve(config, wish);
	return is_allowed(config, full) ? g_steal_pointer(&full) : g_steal_pointer(&inherited);
}

/* 0 for a name that is not known. The usual names need no regular expression. */
static int version_of(const char *text)
{
	for (ModelLine line = 0; line < LINE_UNKNOWN; line++)
		if (strcmp(text, lines[line].current) == 0)
			return lines[line].version;
	int version = model_version_of(text);
	return version < MODEL_VERSION(3, 0) ? 0 : version;
}

/* 0 if the user has set none. */
static size_t chosen_window(const Config *config)
{
	g_autofree char *text = config_variable_text(config, "CLAUDE_CODE_MAX_CONTEXT_TOKENS");
	return MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT32);
}

static size_t find_window(const Config *config, int version, bool is_large)
{
	size_t chosen = chosen_window(config);
	if (chosen && (!version || config_variable(config, "DISABLE_COMPACT").is_on))
		return chosen;
	is_large |= !version || token_family_of_version(version) == TOKENS_V4_7;
	return is_large && !config_variable(config, "CLAUDE_CODE_DISABLE_1M_CONTEXT").is_on
		       ? LARGE_WINDOW
		       : SMALL_WINDOW;
}

static ClaudeModel describe(const Config *config, const Name *name)
{
	ClaudeModel model = { .line = line_of_name(name->text), .version = version_of(name->text) };
	g_autoptr(Name) sent = name_new(cJSON_GetStringValue(
		settings_get(config->settings, "modelOverrides", name->text).value));
	int version = sent && version_of(sent->text) ? version_of(sent->text) : model.version;
	model.model = (Model){
		.family = version ? token_family_of_version(version) : TOKENS_V4_7,
		.window = find_window(config, version, name->is_large || (sent && sent->is_large)),
		.is_known = version || chosen_window(config),
	};
	return model;
}

/* --model may name a tokenizer, which then holds for every agent. Returns whether it does. */
static bool describe_family(const Config *config, ClaudeModel *model)
{
	g_autoptr(Name) name = name_new(config->options->model);
	if (!name || !word_list_has("v3 v4.7", name->text))
		return false;
	*model = (ClaudeModel){ .line = LINE_UNKNOWN };
	token_family_of_model(name->text, &model->model.family);
	model->version =
		model->model.family == TOKENS_V3 ? MODEL_VERSION(4, 6) : lines[LINE_OPUS].version;
	model->model.window = find_window(config, model->version, name->is_large);
	return true;
}

ClaudeModel model_of_conversation(const Config *config, const char *of_agent)
{
	ClaudeModel model;
	if (describe_family(config, &model))
		return model;
	g_autoptr(Name) name = choose_for_conversation(config, of_agent);
	return describe(config, name);
}

ClaudeModel model_of_subagent(const Config *config, const char *of_agent, const char *own)
{
	ClaudeModel model;
	if (describe_family(config, &model))
		return model;
	g_autoptr(Name) name = choose_for_subagent(config, of_agent, own);
	return describe(config, name);
}

bool model_takes_notices(ClaudeModel model)
{
	return model.version && model.version <= MODEL_VERSION(4, 7);
}
