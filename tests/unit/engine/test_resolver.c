/* The resolver with Claude Code's table, on the back end in memory. */
#include "world.h"

#include "ctxfs/engine/explain.h"

#define SCOPED(patterns) "---\npaths: \"" patterns "\"\n---\nText."
#define RULE ".claude/rules/r.md="
#define SETTINGS ".claude/settings.json="

/* Each layer's name, with "+" before one that loads on access; and then each near miss's code. */
static char *describe(const Context *context)
{
	const LaunchOptions *options = context->launch->options;
	GString *words = g_string_new(NULL);
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		g_autofree char *name = display_path(options, layer->file);
		g_autofree char *word =
			g_strconcat(layer->phase == PHASE_ACCESS ? "+" : "", name, NULL);
		add_word(words, word);
	}
	g_autoptr(GArray) misses = context_near_misses(context);
	for (guint i = 0; i < misses->len; i++)
		add_word(words, decision_code_name(g_array_index(misses, Outcome, i).code));
	return g_string_free(words, FALSE);
}

static char *describe_set_up(const char *changes)
{
	g_autoptr(World) world = world_new();
	world_change(world, changes);
	return describe(world_resolve(world, "src/a.ts"));
}

static const Row set_ups[] = {
	{ "x=", "" },
	{ "CLAUDE.md=A & CLAUDE.local.md=B & .claude/CLAUDE.md=C",
	  "CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md" },
	{ "CLAUDE.md=A & ../.claude/CLAUDE.md=B & /managed/CLAUDE.md=C",
	  "/managed/CLAUDE.md ~/.claude/CLAUDE.md CLAUDE.md" },
	{ "src/CLAUDE.md=A & lib/CLAUDE.md=B", "+src/CLAUDE.md" },
	{ "CLAUDE.md= \n<!-- A. -->\n", "" },
	{ RULE "Text.", ".claude/rules/r.md" },
	{ RULE SCOPED("*.ts") " & src/CLAUDE.md=A", "+src/CLAUDE.md +.claude/rules/r.md" },
	{ RULE SCOPED("*.py"), "" },
	{ RULE SCOPED("*.py") " & src/CLAUDE.md=@../.claude/rules/r.md",
	  "+src/CLAUDE.md +.claude/rules/r.md" },
	{ RULE SCOPED("*.ts") " & src/CLAUDE.md=@../.claude/rules/r.md",
	  "+src/CLAUDE.md +.claude/rules/r.md" },
	{ RULE SCOPED("*.ts") " @../../b.md & b.md=" SCOPED("src") " & src/CLAUDE.md=A",
	  "+src/CLAUDE.md +.claude/rules/r.md +b.md" },
	{ RULE SCOPED("*.ts, !a.ts"), "" },
	{ ".claude/rules/r.mdc=Text.", "extension" },
	{ "CLAUDE.md=@a.md @b.md & a.md=@b.md & b.md=@CLAUDE.md", "CLAUDE.md a.md b.md" },
	{ "CLAUDE.md=@./gone.md @someone", "CLAUDE.md missing" },
	{ "CLAUDE.md=@a.mdx & a.mdx=A", "CLAUDE.md file-type" },
	{ "CLAUDE.md=@../a.md & ../a.md=A", "CLAUDE.md external" },
	{ "CLAUDE.md=@1 & 1=@2 & 2=@3 & 3=@4 & 4=@5 & 5=A", "CLAUDE.md 1 2 3 4 too-deep" },
	{ "CLAUDE.md>gone.md", "broken-link" },
	{ "CLAUDE.md>CLAUDE.md", "broken-link" },
	{ "CLAUDE.md/a=A", "not-a-file" },
	{ "AGENTS.md=A & src/AGENTS.md=B", "AGENTS.md +src/AGENTS.md" },
	{ "AGENTS.md=A & CLAUDE.md=B", "CLAUDE.md shadowed" },
	{ "AGENTS.md=A & CLAUDE.md>AGENTS.md", "CLAUDE.md" },
	{ "CLAUDE.md=A & " SETTINGS "{\"claudeMdExcludes\": [\"**/CLAUDE.md\"]}", "excluded" },
	{ "CLAUDE.md=A & " SETTINGS "{\"claudeMdExcludes\": \"**/CLAUDE.md\"}", "CLAUDE.md void" },
	{ "CLAUDE.md=A & " SETTINGS "{\"permissions\": {\"deny\": [\"Read(*.md)\"]}}", "denied" },
	{ "src/CLAUDE.md=A & " SETTINGS "{\"permissions\": {\"deny\": [\"Read(*.ts)\"]}}",
	  "access-denied" },
	{ "CLAUDE.md=A & " SETTINGS "{\"env\": {\"CLAUDE_CODE_DISABLE_CLAUDE_MDS\": 1}}",
	  "switched-off" },
	{ "src/CLAUDE.md=A & src/a.ts>/elsewhere & /elsewhere=", "outside-launch-folder" },
	{ ".claude/skills/s.md=A", "misplaced" },
	{ "../.claude/projects/-home-r/memory/MEMORY.md=A",
	  "~/.claude/projects/-home-r/memory/MEMORY.md" },
};

static void set_ups_give_their_layers(G_GNUC_UNUSED void **state)
{
	CHECK_ROWS(set_ups, describe_set_up);
}

/* One resolver goes through them all, so whatever it remembered for too long would show. */
static void a_change_is_seen_at_once(G_GNUC_UNUSED void **state)
{
	g_autoptr(World) world = world_new();
	for (size_t i = 0; i < G_N_ELEMENTS(set_ups); i++) {
		world_change(world, "/home & /managed & /home/r/x=");
		world_change(world, set_ups[i].input);
		g_autofree char *actual = describe(world_resolve(world, "src/a.ts"));
		assert_string_equal(actual, set_ups[i].expected);
	}
}

static void every_near_miss_has_a_reason_and_a_fix(G_GNUC_UNUSED void **state)
{
	for (size_t row = 0; row < G_N_ELEMENTS(set_ups); row++) {
		g_autoptr(World) world = world_new();
		world_change(world, set_ups[row].input);
		const Context *context = world_resolve(world, "src/a.ts");
		g_autoptr(GArray) misses = context_near_misses(context);
		for (guint i = 0; i < misses->len; i++) {
			const Outcome *miss = &g_array_index(misses, Outcome, i);
			g_autofree char *reason = explain_outcome(context, miss);
			g_autofree char *fix = advise_outcome(world->source, context, miss);
			assert_true(*reason && *fix && !strchr(reason, '{') && !strchr(fix, '{'));
		}
	}
}

static void paths_with_one_answer_share_a_context(G_GNUC_UNUSED void **state)
{
	g_autoptr(World) world = world_new();
	world_change(world, RULE SCOPED("*.ts") " & lib/CLAUDE.md=A");
	const Context *context = world_resolve(world, "src/a.ts");
	assert_ptr_equal(context, world_resolve(world, "test/deep/b.ts"));
	assert_ptr_not_equal(context, world_resolve(world, "src/a.py"));
	assert_ptr_not_equal(context, world_resolve(world, "lib/a.ts"));
}

static void a_context_outlives_its_generation(G_GNUC_UNUSED void **state)
{
	g_autoptr(World) world = world_new();
	world_change(world, "CLAUDE.md=A & src/CLAUDE.md=B");
	g_autoptr(Context) before = context_ref(world_resolve(world, "src/a.ts"));
	world_change(world, "CLAUDE.md & src");
	assert_int_equal(world_resolve(world, "src/a.ts")->layers->len, 0);
	g_autofree char *kept = describe(before);
	assert_string_equal(kept, "CLAUDE.md +src/CLAUDE.md");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(set_ups_give_their_layers),
		cmocka_unit_test(a_change_is_seen_at_once),
		cmocka_unit_test(every_near_miss_has_a_reason_and_a_fix),
		cmocka_unit_test(paths_with_one_answer_share_a_context),
		cmocka_unit_test(a_context_outlives_its_generation),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
