#include "skill_listing.h"

#include "../costs/tokens.h"
#include "../names.h"
#include "../unread/unused.h"
#include "ctxfs/base/display.h"
#include "ctxfs/base/word_list.h"
#include "definitions.h"
#include "skill_text.h"

#include <string.h>

/* Sizes are in columns of a terminal. */
#define BUDGET_FRACTION 0.01 /* of the context window */
#define BUDGET_VARIABLE "SLASH_COMMAND_TOOL_CHAR_BUDGET"
#define MAX_SKILLS_NAMED 3

/* The client's own lines. */
static const struct {
	const char *name;
	int size;
	Tokens tokens;
	const char *off_variable, *off_key;
	bool is_unbundled; /* it stays with disableBundledSkills */
} built_in[] = {
	{ "claude-api", 1187, .tokens = { 491, 365 } },
	{ "code-review", 1076, .tokens = { 354, 273 } },
	{ "dataviz", 1448, .tokens = { 497, 347 } },
	{ "fewer-permission-prompts", 192, .tokens = { 69, 48 } },
	{ "init", 7, .tokens = { 26, 17 } },
	{ "keybindings-help", 249, .tokens = { 99, 69 } },
	{ "loop", 345, { 132, 98 }, .off_variable = "CLAUDE_CODE_DISABLE_CRON" },
	{ "plugin-authoring", 276, { 97, 70 }, .is_unbundled = true },
	{ "run", 369, .tokens = { 113, 86 } },
	{ "security-review", 18, .tokens = { 23, 18 } },
	{ "simplify", 189, .tokens = { 38, 27 } }, /* less what a tool's description then gains */
	{ "update-config", 708, .tokens = { 240, 171 } },
	{ "workflow-authoring",
	  253,
	  { 78, 54 },
	  "CLAUDE_CODE_DISABLE_WORKFLOWS",
	  .off_key = "disableWorkflows" },
};

/* For these two, the sizes above are of the names alone. Their descriptions get any room left. */
static const struct {
	const char *name;
	int size;
	Tokens tokens;
} served_last[] = {
	{ "init", 61, { 23, 14 } },
	{ "security-review", 73, { 18, 13 } },
};

/* Those that have been seen; the client has more. */
static const char reserved_names[] =
	"agents batch branch bug clear code-review color compact config context copy cost dataviz"
	" debug deep-research diff doctor effort exit export fast feedback fewer-permission-prompts"
	" focus fork goal help hooks ide init insights keybindings-help login loop mcp memory model"
	" new output-style permissions plan plugin plugin-authoring recap release-notes"
	" reload-skills rename reset resume review rewind run run-skill-generator sandbox"
	" security-review simplify skills stats status statusline tasks theme update-config usage"
	" verify";

typedef struct {
	const Decision *skill;
	char *name;
	char *head;    /* "- NAME" or "- NAME (ALIAS)" */
	char *summary; /* NULL if the settings say that it is listed by name alone */
	size_t head_columns, summary_columns;
} Line;

typedef struct {
	const Config *config;
	GArray *lines;
	const Skills *unseen; /* whose names are not yet in `taken`, as most listings never ask */
	GHashTable *taken;    /* names, and aliases so far */
} SkillListing;

static void line_clear(void *data)
{
	Line *line = data;
	g_free(line->name);
	g_free(line->head);
	g_free(line->summary);
}

static SkillListing listing_begin(const Config *config, const Skills *skills)
{
	SkillListing listing = { config, g_array_new(FALSE, FALSE, sizeof(Line)), skills,
				 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	g_array_set_clear_func(listing.lines, line_clear);
	return listing;
}

static void listing_end(SkillListing *listing)
{
	g_array_unref(listing->lines);
	g_hash_table_unref(listing->taken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkillListing, listing_end)

bool skill_name_is_reserved(const char *name)
{
	return word_list_has(reserved_names, name);
}

static bool has_name(SkillListing *listing, const char *name)
{
	const Skills *skills = g_steal_pointer(&listing->unseen);
	for (guint i = 0; skills && i < skills->len; i++) {
		const Decision *skill = skills->pdata[i];
		if (skill->code != DECISION_SCOPED)
			g_hash_table_add(listing->taken, g_strdup(skill->name));
	}
	return g_hash_table_contains(listing->taken, name);
}

static bool is_taken(SkillListing *listing, const char *name)
{
	return has_name(listing, name) || skill_name_is_reserved(name);
}

static const char *claim_alias(SkillListing *listing, const Decision *skill)
{
	const char *given = skill->kind == KIND_SKILL || skill->plugin
				    ? definition_string(skill->document, "name")
				    : NULL;
	if (!given || strpbrk(given, " \t\r\n/,()"))
		return NULL;
	g_autofree char *alias =
		skill->plugin ? g_strconcat(skill->plugin, ":",
					    definition_without_plugin(skill, given), NULL)
			      : g_strdup(given);
	if (g_strcmp0(alias, skill->name) == 0 || is_taken(listing, alias))
		return NULL;
	g_hash_table_add(listing->taken, alias);
	return g_steal_pointer(&alias); /* which `taken` now owns */
}

static char *note_for(const Decision *skill, bool stands_in)
{
	const char *folder = skill->qualifier;
	if (!folder)
		return NULL;
	if (stands_in)
		return g_strdup_printf(" (scoped to %s/ — use this instead of the unscoped \"%s\" "
				       "skill when the files being changed are under %s/)",
				       folder, skill->name, folder);
	return g_strdup_printf(" (from %s/" SKILLS_FOLDER
			       " — applies when working on files under %s/)",
			       folder, folder);
}

/* `qualified`: another skill has the same name. `stands_in`: that one is for all paths. */
static void add_line(SkillListing *listing, const Decision *skill, bool qualified, bool stands_in)
{
	Line line = { skill,
		      qualified ? g_strconcat(skill->qualifier, ":", skill->name, NULL)
				: g_strdup(skill->name),
		      .head = NULL };
	const char *alias = claim_alias(listing, skill);
	line.head = alias ? g_strdup_printf("- %s (%s)", line.name, alias)
			  : g_strconcat("- ", line.name, NULL);
	g_autofree char *note = note_for(skill, stands_in);
	if (skill->plugin ||
	    g_strcmp0(skill_override(listing->config, line.name), "name-only") != 0)
		line.summary = skill_summary(listing->config, skill, note);
	line.head_columns = text_columns(line.head);
	line.summary_columns = line.summary ? text_columns(line.summary) : 0;
	g_array_append_val(listing->lines, line);
}

static int columns_a_token(ClaudeModel model)
{
	return model.version && token_family_of_version(model.version) == TOKENS_V3 ? 4 : 3;
}

static long budget_of(const Config *config, ClaudeModel model)
{
	g_autofree char *chosen = config_variable_text(config, BUDGET_VARIABLE);
	long budget = (long)MIN(g_ascii_strtoull(chosen, NULL, 10), G_MAXINT32);
	if (budget > 0)
		return budget;
	double fraction =
		settings_number(config->settings, "skillListingBudgetFraction", BUDGET_FRACTION);
	return (long)((double)model.model.window * MIN(fraction, 1) * columns_a_token(model));
}

/*
 * A line that does not fit keeps its name alone, and a later, shorter one may still fit. Returns
 * the room that is left.
 */
static long write_lines(const SkillListing *listing, long room, Extras *extras)
{
	room++; /* the last line has no line feed */
	for (guint i = 0; i < listing->lines->len; i++)
		room -= (long)g_array_index(listing->lines, Line, i).head_columns + 1;
	for (guint i = 0; i < listing->lines->len; i++) {
		const Line *line = &g_array_index(listing->lines, Line, i);
		long size = line->summary ? (long)(line->summary_columns + strlen(": ")) : 0;
		bool fits = line->summary && size <= room;
		room -= fits ? size : 0;
		g_autofree char *text =
			g_strjoin(": ", line->head, fits ? line->summary : NULL, NULL);
		extras_add(extras, line->skill, line->name, content_new(text_of(text)));
		g_array_index(extras, Extra, extras->len - 1).is_cut = line->summary && !fits;
	}
	return room;
}

/* Returns the size of the client's lines that stay, and adds their names to `staying`. */
static long keep_built_ins(SkillListing *listing, TokenFamily family, GHashTable *staying,
			   LinesLost *lost)
{
	const Config *config = listing->config;
	bool is_unbundled = config_is_switched_on(config, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
						  "disableBundledSkills");
	long size = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
		const char *override = skill_override(config, built_in[i].name);
		if ((is_unbundled && !built_in[i].is_unbundled) ||
		    (override && strcmp(override, "on") != 0) ||
		    config_is_switched_on(config, built_in[i].off_variable, built_in[i].off_key)) {
			lost->turned_off += tokens_for(built_in[i].tokens, family);
		} else if (has_name(listing, built_in[i].name)) {
			lost->displaced += tokens_for(built_in[i].tokens, family);
		} else {
			size += built_in[i].size;
			g_hash_table_add(staying, (char *)built_in[i].name);
		}
	}
	return size;
}

/* A new string that says how to make the budget `size`. */
static char *advise_budget(const ListingInputs *inputs, long size)
{
	if (config_variable(inputs->config, BUDGET_VARIABLE).cause.text)
		return g_strdup_printf("set " BUDGET_VARIABLE " to %ld", size);
	long thousandths =
		1 +
		1000 * size / ((long)inputs->model.model.window * columns_a_token(inputs->model));
	return g_strdup_printf("set \"skillListingBudgetFraction\" to %ld.%03ld in the settings",
			       thousandths / 1000, thousandths % 1000);
}

/* Says which lines are cut, if any. `size` is what the client's own lines take. */
static void report_cut_lines(const ListingInputs *inputs, const SkillListing *listing,
			     Collector *collector, const Extras *extras, long size)
{
	g_autoptr(GString) names = g_string_new(NULL);
	const Extra *first = NULL;
	size_t count = 0;
	for (guint i = 0; i < extras->len; i++) {
		const Extra *extra = &g_array_index(extras, Extra, i);
		if (!extra->is_cut || count++ >= MAX_SKILLS_NAMED)
			continue;
		g_string_append_printf(names, "%s%s", first ? ", " : "", extra->name);
		first = first ? first : extra;
	}
	if (!first)
		return;
	for (guint i = 0; i < listing->lines->len; i++) {
		const Line *line = &g_array_index(listing->lines, Line, i);
		size += (long)(line->head_columns + strlen(": \n") + line->summary_columns);
	}
	g_autofree char *reason =
		g_strdup_printf("the listing of skills is over its budget, so the model sees no "
				"description for %zu of %s: %s%s",
				count, display_count(listing->lines->len, "skill").text, names->str,
				count > MAX_SKILLS_NAMED ? " and more" : "");
	g_autofree char *more_room = advise_budget(inputs, size);
	g_autofree char *remedy =
		g_strconcat("shorten descriptions, hide skills with disable-model-invocation, or ",
			    more_room, NULL);
	decide_unused(collector, DECISION_OVER_BUDGET, (Cause){ reason, first->decision->file, 0 },
		      remedy);
}

LinesLost listing_at_launch(const ListingInputs *inputs, Collector *collector, Extras *extras)
{
	const Skills *skills = inputs->skills;
	TokenFamily family = inputs->model.model.family;
	g_auto(SkillListing) listing = listing_begin(inputs->config, skills);
	g_autoptr(GHashTable) staying = g_hash_table_new(g_str_hash, g_str_equal);
	LinesLost lost = { 0 };
	long built_in_size = keep_built_ins(&listing, family, staying, &lost);
	long room = budget_of(inputs->config, inputs->model) - built_in_size;
	for (int qualified = 0; qualified <= 1; qualified++) {
		for (guint i = 0; i < skills->len; i++) {
			const Decision *skill = skills->pdata[i];
			if (skill->code == DECISION_LOADS && !skill->qualifier == !qualified)
				add_line(&listing, skill, qualified, qualified);
		}
	}
	room = write_lines(&listing, room, extras);
	report_cut_lines(inputs, &listing, collector, extras, built_in_size);

	for (size_t i = 0; i < G_N_ELEMENTS(served_last) && listing.lines->len; i++) {
		if (!g_hash_table_contains(staying, served_last[i].name))
			continue;
		if (served_last[i].size <= room)
			room -= served_last[i].size;
		else
			lost.displaced += tokens_for(served_last[i].tokens, family);
	}
	return lost;
}

static const char *name_at(const GPtrArray *skills, guint index)
{
	return index < skills->len ? ((const Decision *)skills->pdata[index])->name : NULL;
}

void listing_on_access(const ListingInputs *inputs, GPtrArray *joining, Extras *extras)
{
	/* The sort is stable, and the plan has the nested ones last. */
	g_ptr_array_sort(joining, skills_compare);

	g_auto(SkillListing) listing = listing_begin(inputs->config, inputs->skills);
	for (guint i = 0; i < joining->len; i++) {
		const Decision *skill = joining->pdata[i];
		bool stands_in = skill->qualifier && is_taken(&listing, skill->name);
		bool clashes = name_at(joining, i - 1) == skill->name ||
			       name_at(joining, i + 1) == skill->name;
		add_line(&listing, skill, stands_in || (skill->qualifier && clashes), stands_in);
		if (!skill->qualifier)
			g_hash_table_add(listing.taken, g_strdup(skill->name));
	}
	write_lines(&listing, budget_of(inputs->config, inputs->model), extras);
}
