/* Permission rules, on the back end in memory. */
#include "world.h"

/* Takes "PATH RULES", where RULES are the members of `permissions` in the user's settings. */
static World *world_with_rules(const char *input, char **path)
{
	World *world = world_new();
	const char *rules = strchr(input, ' ');
	g_autofree char *changes = g_strdup_printf(
		"../.claude/settings.json={'permissions': {%s}} & link>lib/b.ts & lib/b.ts=",
		rules);
	world_change(world, g_strdelimit(changes, "'", '"'));
	*path = g_strndup(input, rules - input);
	return world;
}

/* The verdicts for reading and for editing. */
static char *describe(const char *input)
{
	g_autofree char *path = NULL;
	g_autoptr(World) world = world_with_rules(input, &path);
	const ContextKey *key = &world_resolve(world, path)->key;
	return g_strjoin(" ", effect_name(key->read.effect), effect_name(key->edit.effect), NULL);
}

static const Row rows[] = {
	{ "a.ts 'deny': []", "default default" },
	{ "a.ts 'deny': ['Read']", "deny deny" },
	{ "a.ts 'deny': ['Edit']", "default deny" },
	{ "a.ts 'deny': ['R*']", "deny deny" },
	{ "a.ts 'deny': ['Read(*.ts)']", "deny deny" },
	{ "a.ts 'deny': ['Edit(*.ts)']", "default deny" },
	{ "a.ts 'deny': ['Write(*.ts)']", "default default" },
	{ "a.ts 'deny': ['Read(*.{ts,js})']", "default default" },
	{ "a,b.ts 'deny': ['Read(a,b.ts)']", "deny deny" },
	{ "a.ts 'deny': ['read(a.ts)', 'Read()', 'Read(a.ts']", "default default" },
	{ "a.ts 'ask': ['Read(a.ts)']", "ask default" },
	{ "a.ts 'allow': ['Edit(a.ts)']", "allow allow" },
	{ "a.ts 'allow': ['Edit'], 'ask': ['Edit(a.ts)']", "default ask" },
	{ "a.ts 'ask': ['Edit'], 'deny': ['Edit(a.ts)']", "default deny" },

	/* Where a pattern starts. */
	{ "a.ts 'deny': ['Edit(./a.ts)']", "default deny" },
	{ "a.ts 'deny': ['Edit(~/r/a.ts)']", "default deny" },
	{ "a.ts 'deny': ['Edit(//home/r/a.ts)']", "default deny" },
	{ "a.ts 'deny': ['Edit(/a.ts)', 'Edit(/home/r/a.ts)']", "default default" },
	{ "x/src/a.ts 'deny': ['Edit(src/**)']", "default deny" },
	{ "x/src/a.ts 'allow': ['Edit(src/**)']", "default default" },
	{ "x/y/a.ts 'deny': ['Read(x)']", "deny deny" },

	/* A negation takes back a file, but not from its folder. */
	{ "a.ts 'deny': ['Read(*.ts)', 'Read(!a.ts)']", "default default" },
	{ "x/a.ts 'deny': ['Read(x)', 'Read(!x/a.ts)']", "deny deny" },

	/* A denial needs one of a link's names, and a grant needs both. */
	{ "link 'deny': ['Read(lib/**)']", "deny deny" },
	{ "link 'allow': ['Edit(link)']", "default default" },
	{ "link 'allow': ['Edit(link)', 'Edit(lib/**)']", "allow allow" },

	{ ".git/config 'allow': ['Edit']", "default ask" },
	{ ".npmrc 'deny': ['Edit']", "default deny" },
};

static void rules_give_their_verdicts(G_GNUC_UNUSED void **state)
{
	CHECK_ROWS(rows, describe);
}

static void the_quick_way_finds_the_same_denials(G_GNUC_UNUSED void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autofree char *path = NULL;
		g_autoptr(World) world = world_with_rules(rows[i].input, &path);
		world->options.with_guards = false;
		assert_int_equal(world_resolve(world, path)->key.read.effect == EFFECT_DENY,
				 g_str_has_prefix(rows[i].expected, "deny"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rules_give_their_verdicts),
		cmocka_unit_test(the_quick_way_finds_the_same_denials),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
