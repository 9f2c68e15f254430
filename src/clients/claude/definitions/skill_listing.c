/* The listing of skills and commands: each line's name and text, within the client's budget. */
#include "definitions.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

/* As of client 2.1.358. Sizes are in columns of a terminal. */
#define BUDGET_FRACTION 0.01 /* of the context window */
#define UNBUNDLED_SIZE 276   /* what the built-in skills take with disableBundledSkills */

static const struct {
	const char *name;
	int size;
} bundled[] = {
	{ "claude-api", 1187 },
	{ "code-review", 1076 },
	{ "dataviz", 1448 },
	{ "fewer-permission-prompts", 192 },
	{ "init", 7 },
	{ "keybindings-help", 249 },
	{ "loop", 345 },
	{ "plugin-authoring", 276 },
	{ "run", 369 },
	{ "security-review", 18 },
	{ "simplify", 189 },
	{ "update-config", 708 },
	{ "workflow-authoring", 253 },
};

/* Those that have been seen; the client has more. */
#define RESERVED_NAMES                                                                             \
	"agents batch branch bug clear code-review color compact config context copy cost "        \
	"dataviz debug "                                                                           \
	"deep-research diff doctor effort exit export fast feedback fewer-permission-prompts "     \
	"focus fork "                                                                              \
	"goal help hooks ide init insights keybindings-help login loop mcp memory model new "      \
	"output-style "                                                                            \
	"permissions plan plugin plugin-authoring recap release-notes reload-skills rename reset " \
	"resume "                                                                                  \
	"review rewind run run-skill-generator sandbox security-review simplify skills stats "     \
	"status "                                                                                  \
	"statusline tasks theme update-config usage verify"

typedef struct {
	const Decision *skill;
	char *name;
	char *head;    /* "- NAME" or "- NAME (ALIAS)" */
	char *summary; /* NULL if the settings say that it is listed by name alone */
} Line;

typedef struct {
	const Launch *launch;
	GArray *lines;
	GHashTable *taken; /* names, and aliases so far */
} SkillListing;

static void line_clear(void *data)
{
	Line *line = data;
	g_free(line->name);
	g_free(line->head);
	g_free(line->summary);
}

static SkillListing listing_begin(const Launch *launch)
{
	SkillListing listing = { launch, g_array_new(FALSE, FALSE, sizeof(Line)),
				 g_hash_table_new(g_str_hash, g_str_equal) };
	g_array_set_clear_func(listing.lines, line_clear);
	for (guint i = 0; i < launch->skills->len; i++) {
		const Decision *skill = launch->skills->pdata[i];
		if (skill->code != DECISION_SCOPED)
			g_hash_table_add(listing.taken, (char *)skill->name);
	}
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
	return word_list_has(RESERVED_NAMES, name);
}

static bool is_taken(const SkillListing *listing, const char *name)
{
	return g_hash_table_contains(listing->taken, name) || skill_name_is_reserved(name);
}

static const char *claim_alias(SkillListing *listing, const Decision *skill)
{
	const char *alias = skill->kind == KIND_SKILL
				    ? yaml_value_string(document_field(skill->document, "name"))
				    : NULL;
	if (!alias || !*alias || g_strcmp0(alias, skill->name) == 0 ||
	    strpbrk(alias, " \t\r\n/,()") || is_taken(listing, alias))
		return NULL;
	g_hash_table_add(listing->taken, (char *)alias);
	return alias;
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
	return g_strdup_printf(
		" (from %s/.claude/skills — applies when working on files under %s/)", folder,
		folder);
}

/* `stands_in` is for one whose name a skill for all paths has, and `qualified` for any clash. */
static void add_line(SkillListing *listing, const Decision *skill, bool qualified, bool stands_in)
{
	Line line = { skill,
		      qualified ? g_strconcat(skill->qualifier, ":", skill->name, NULL)
				: g_strdup(skill->name),
		      NULL, NULL };
	const char *alias = claim_alias(listing, skill);
	line.head = alias ? g_strdup_printf("- %s (%s)", line.name, alias)
			  : g_strconcat("- ", line.name, NULL);
	g_autofree char *note = note_for(skill, stands_in);
	if (g_strcmp0(skill_override(listing->launch, line.name), "name-only") != 0)
		line.summary = skill_summary(listing->launch, skill, note);
	g_array_append_val(listing->lines, line);
}

static long budget_of(const Launch *launch)
{
	g_autofree char *chosen = launch_variable_text(launch, "SLASH_COMMAND_TOOL_CHAR_BUDGET");
	long budget = (long)MIN(g_ascii_strtoull(chosen, NULL, 10), G_MAXINT32);
	if (budget > 0)
		return budget;
	Model model = launch->agent && launch->agent->model ? model_of(launch, launch->agent->model)
							    : launch->model;
	double fraction =
		settings_number(launch->settings, "skillListingBudgetFraction", BUDGET_FRACTION);
	int columns_a_token = model.family == TOKENS_V3 ? 4 : 3;
	return (long)((double)model.window * MIN(fraction, 1) * columns_a_token);
}

/* A line that does not fit keeps its name alone, and a later, shorter one may still fit. */
static void write_lines(const SkillListing *listing, long room, Extras *extras)
{
	room++; /* the last line has no line feed */
	for (guint i = 0; i < listing->lines->len; i++)
		room -= (long)text_columns(g_array_index(listing->lines, Line, i).head) + 1;
	for (guint i = 0; i < listing->lines->len; i++) {
		const Line *line = &g_array_index(listing->lines, Line, i);
		long size = line->summary ? (long)(text_columns(line->summary) + strlen(": ")) : 0;
		bool fits = line->summary && size <= room;
		room -= fits ? size : 0;
		g_autofree char *text =
			g_strjoin(": ", line->head, fits ? line->summary : NULL, NULL);
		extras_add(extras, line->skill, line->name, content_new(text_of(text)));
	}
}

static long size_of_built_ins(const SkillListing *listing)
{
	const Launch *launch = listing->launch;
	if (cJSON_IsTrue(settings_get(launch->settings, "disableBundledSkills", NULL).value))
		return UNBUNDLED_SIZE;
	long size = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(bundled); i++) {
		const char *override = skill_override(launch, bundled[i].name);
		if (!g_hash_table_contains(listing->taken, bundled[i].name) &&
		    (!override || strcmp(override, "on") == 0))
			size += bundled[i].size;
	}
	return size;
}

bool launch_lists_skills(const Launch *launch)
{
	return launch->tools & TOOL_BIT(TOOL_SKILL) &&
	       !permissions_find_bare(launch->permissions, EFFECT_DENY, TOOL_SKILL);
}

void listing_at_launch(Launch *launch)
{
	if (!launch_lists_skills(launch) || launch->skills->len == 0)
		return;
	g_auto(SkillListing) listing = listing_begin(launch);
	long room = budget_of(launch) - size_of_built_ins(&listing);
	for (int qualified = 0; qualified <= 1; qualified++) {
		for (guint i = 0; i < launch->skills->len; i++) {
			const Decision *skill = launch->skills->pdata[i];
			if (skill->code == DECISION_LOADS && !skill->qualifier == !qualified)
				add_line(&listing, skill, qualified, qualified);
		}
	}
	write_lines(&listing, room, launch->extras);
}

static int by_name(const void *a, const void *b)
{
	return skill_names_collate(((const Outcome *)a)->decision->name,
				   ((const Outcome *)b)->decision->name);
}

static const char *name_at(const GArray *skills, guint index)
{
	return index < skills->len ? g_array_index(skills, Outcome, index).decision->name : NULL;
}

Extras *context_access_extras(const Context *context)
{
	Extras *extras = extras_new();
	g_autoptr(GArray) skills = context_loaded(context, KIND_SKILL);
	if (skills->len == 0 || !launch_lists_skills(context->launch))
		return extras;
	g_array_sort(skills, by_name); /* which is stable, and the plan has the nested ones last */

	g_auto(SkillListing) listing = listing_begin(context->launch);
	for (guint i = 0; i < skills->len; i++) {
		const Decision *skill = g_array_index(skills, Outcome, i).decision;
		bool stands_in = skill->qualifier && is_taken(&listing, skill->name);
		bool clashes = name_at(skills, i - 1) == skill->name ||
			       name_at(skills, i + 1) == skill->name;
		add_line(&listing, skill, stands_in || (skill->qualifier && clashes), stands_in);
		if (!skill->qualifier)
			g_hash_table_add(listing.taken, (char *)skill->name);
	}
	write_lines(&listing, budget_of(context->launch), extras);
	return extras;
}
