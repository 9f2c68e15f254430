/* How long folders, entries and versions live. The test plays the kernel and the notifier. */
#include "ctxfs/base/path.h"
#include "ctxfs/clients/claude.h"
#include "ctxfs/source/memory.h"
#include "tree/inodes.h"
#include "tree/mirror.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define REPOSITORY "/repo"
#define MAX_STEPS 12

/* The steps of a case give names to inodes: slots. The root is always in its slot. */
typedef enum {
	ROOT,
	A,
	B,
	C,
	SLOT_COUNT,
} Slot;

typedef enum {
	END,
	LOOK_UP,    /* the kernel is given `name` of the folder in `other`, as `slot` */
	LOSE_REPLY, /* the same, but the reply does not reach the kernel */
	MISS,       /* the folder in `slot` has no `name` */
	FORGET,     /* the kernel gives back one lookup of `slot` */
	HOLD,
	RELEASE,
	DETACH,   /* the removal of the folder in `slot` has been announced */
	SAVE,     /* the file `name` gets `text` */
	REMOVE,   /* `name` goes from the source */
	ANNOUNCE, /* the notifier takes every pending entry */
	SAME,     /* `slot` and `other` are one inode */
	DIFFERENT,
	READ, /* the version in `slot` has `text` */
} Action;

/* What is alive, besides the root and the entries that the root starts with. */
typedef struct {
	int folders;
	int entries;
	int versions;
} Alive;

typedef struct {
	Action action;
	Slot slot;
	Slot other;
	const char *name;
	const char *text;
	Alive after;
} Step;

typedef struct {
	const char *name;
	Step steps[MAX_STEPS];
} Case;

/* The repository has CLAUDE.md, a, sub/b and sub/deep/c. */
static const Case cases[] = {
	{ "a version lives until its last lookup is forgotten",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { LOOK_UP, B, .name = "a.context", .after = { 0, 0, 1 } },
	    { SAME, A, B, .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, 0, 0 } } } },
	{ "each format has a version of its own",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { LOOK_UP, B, .name = "a.context.json", .after = { 0, 0, 2 } },
	    { FORGET, A, .after = { 0, 0, 1 } },
	    { FORGET, B, .after = { 0, 0, 0 } } } },
	{ "a lookup that fails or is lost leaves nothing",
	  { { MISS, ROOT, .name = "none.context", .after = { 0, 0, 0 } },
	    { LOSE_REPLY, .name = "a.context", .after = { 0, 0, 0 } },
	    { LOSE_REPLY, .name = "sub", .after = { 0, 0, 0 } } } },
	{ "a lost reply spares what the kernel already has",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { LOSE_REPLY, .name = "a.context", .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, 0, 0 } } } },
	{ "an old version keeps its text",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { SAVE, .name = "CLAUDE.md", .text = "Second.", .after = { 0, 0, 1 } },
	    { LOOK_UP, B, .name = "a.context", .after = { 0, 0, 2 } },
	    { READ, A, .text = "First.", .after = { 0, 0, 2 } },
	    { FORGET, A, .after = { 0, 0, 1 } },
	    { READ, B, .text = "Second.", .after = { 0, 0, 1 } } } },
	{ "a save of the same text keeps the version",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { SAVE, .name = "CLAUDE.md", .text = "First.", .after = { 0, 0, 1 } },
	    { LOOK_UP, B, .name = "a.context", .after = { 0, 0, 1 } },
	    { SAME, A, B, .after = { 0, 0, 1 } } } },
	{ "a hold keeps a version that the kernel has forgotten",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { HOLD, A, .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, 0, 1 } },
	    { READ, A, .text = "First.", .after = { 0, 0, 1 } },
	    { RELEASE, A, .after = { 0, 0, 0 } } } },
	{ "the kernel cannot take back a hold",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { HOLD, A, .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, 0, 1 } },
	    { RELEASE, A, .after = { 0, 0, 0 } } } },
	{ "a version keeps every folder above it",
	  { { LOOK_UP, A, .name = "sub", .after = { 1, 2, 0 } },
	    { LOOK_UP, B, A, "deep", .after = { 2, 3, 0 } },
	    { LOOK_UP, C, B, "c.context", .after = { 2, 3, 1 } },
	    { FORGET, A, .after = { 2, 3, 1 } },
	    { FORGET, B, .after = { 2, 3, 1 } },
	    { FORGET, C, .after = { 0, 0, 0 } } } },
	{ "a hold keeps a folder that the kernel has forgotten",
	  { { LOOK_UP, A, .name = "sub", .after = { 1, 2, 0 } },
	    { HOLD, A, .after = { 1, 2, 0 } },
	    { FORGET, A, .after = { 1, 2, 0 } },
	    { RELEASE, A, .after = { 0, 0, 0 } } } },
	{ "the root outlives any forgetting",
	  { { FORGET, ROOT, .after = { 0, 0, 0 } },
	    { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } } } },
	{ "a removed file's entry waits for the notifier",
	  { { REMOVE, .name = "a", .after = { 0, 0, 0 } },
	    { MISS, ROOT, .name = "a.context", .after = { 0, 0, 0 } },
	    { ANNOUNCE, .after = { 0, -1, 0 } } } },
	{ "a removed file's entry waits for the kernel",
	  { { LOOK_UP, A, .name = "a.context", .after = { 0, 0, 1 } },
	    { REMOVE, .name = "a", .after = { 0, 0, 1 } },
	    { MISS, ROOT, .name = "a.context", .after = { 0, 0, 1 } },
	    { ANNOUNCE, .after = { 0, 0, 1 } },
	    { READ, A, .text = "First.", .after = { 0, 0, 1 } },
	    { FORGET, A, .after = { 0, -1, 0 } } } },
	{ "a pending entry keeps its folder",
	  { { LOOK_UP, A, .name = "sub", .after = { 1, 2, 0 } },
	    { REMOVE, .name = "sub/b", .after = { 1, 2, 0 } },
	    { MISS, A, .name = "b.context", .after = { 1, 2, 0 } },
	    { FORGET, A, .after = { 1, 2, 0 } },
	    { ANNOUNCE, .after = { 0, 0, 0 } } } },
	{ "a folder that comes back is a new inode",
	  { { LOOK_UP, A, .name = "sub", .after = { 1, 2, 0 } },
	    { REMOVE, .name = "sub", .after = { 1, 2, 0 } },
	    { MISS, ROOT, .name = "sub", .after = { 1, 2, 0 } },
	    { ANNOUNCE, .after = { 1, 2, 0 } },
	    { DETACH, A, .after = { 1, 1, 0 } },
	    { SAVE, .name = "sub/new", .text = "", .after = { 1, 1, 0 } },
	    { LOOK_UP, B, .name = "sub", .after = { 2, 3, 0 } },
	    { DIFFERENT, A, B, .after = { 2, 3, 0 } },
	    { FORGET, A, .after = { 1, 1, 0 } } } },
};

typedef struct {
	Memory *memory;
	Mirror *mirror;
	Inode *slots[SLOT_COUNT];
} World;

static Alive count_alive(const Mirror *mirror)
{
	Alive alive = { 0 };
	for (const GList *item = mirror->folders.head; item; item = item->next) {
		const Folder *folder = item->data;
		g_autoptr(GList) entries = g_hash_table_get_values(folder->entries);
		alive.folders++;
		for (const GList *each = entries; each; each = each->next) {
			const Entry *entry = each->data;
			alive.entries++;
			for (const Version *version = entry->versions; version;
			     version = version->older)
				alive.versions++;
		}
	}
	assert_int_equal(alive.entries, mirror->entry_count);
	return alive;
}

static Inode *look_up(World *world, const Step *step)
{
	Inode *inode =
		mirror_lookup(world->mirror, (Folder *)world->slots[step->other], step->name);
	assert_non_null(inode);
	if (step->action == LOOK_UP)
		inode_count_lookup(inode);
	inode_release(world->mirror, inode);
	return inode;
}

static void announce_all(Mirror *mirror)
{
	for (Entry *entry; (entry = g_queue_pop_head(&mirror->pending));) {
		entry->pending = NULL;
		entry->announced = entry->kind;
		entry->changed = 0;
		entry_release(mirror, entry);
	}
}

static bool has_text(const Version *version, const char *wanted)
{
	g_autoptr(GArray) spans = rope_spans(answer_body(version->answer, version->format));
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < spans->len; i++) {
		Span span = g_array_index(spans, Span, i);
		g_string_append_len(text, span.data, (gssize)span.length);
	}
	return strstr(text->str, wanted) != NULL;
}

static void take_step(World *world, const Step *step)
{
	Inode *inode = world->slots[step->slot];
	g_autofree char *path = step->name ? path_join(REPOSITORY, step->name) : NULL;
	switch (step->action) {
	case LOOK_UP:
		world->slots[step->slot] = look_up(world, step);
		break;
	case LOSE_REPLY:
		look_up(world, step);
		break;
	case MISS:
		assert_null(mirror_lookup(world->mirror, (Folder *)inode, step->name));
		break;
	case FORGET:
		inode_forget(world->mirror, inode, 1);
		break;
	case HOLD:
		inode_hold(inode);
		break;
	case RELEASE:
		inode_release(world->mirror, inode);
		break;
	case DETACH:
		folder_detach(world->mirror, (Folder *)inode);
		break;
	case SAVE:
		memory_put_text(world->memory, path, step->text);
		break;
	case REMOVE:
		memory_remove(world->memory, path);
		break;
	case ANNOUNCE:
		announce_all(world->mirror);
		break;
	case SAME:
	case DIFFERENT:
		assert_int_equal(inode == world->slots[step->other], step->action == SAME);
		break;
	case READ:
		assert_true(has_text((Version *)inode, step->text));
		break;
	case END:
		break;
	}
}

static void take_steps(World *world, const Step *steps)
{
	Alive start = count_alive(world->mirror);
	for (const Step *step = steps; step->action != END; step++) {
		take_step(world, step);
		Alive now = count_alive(world->mirror);
		Alive added = { now.folders - start.folders, now.entries - start.entries,
				now.versions - start.versions };
		if (memcmp(&added, &step->after, sizeof(added)) != 0)
			fail_msg("after step %td: %d folders, %d entries, %d versions",
				 step - steps + 1, added.folders, added.entries, added.versions);
	}
}

static void run_case(void **state)
{
	const Case *test = *state;
	g_autoptr(Source) source = source_new_empty();
	World world = { .memory = source_memory(source) };
	memory_put_text(world.memory, REPOSITORY "/CLAUDE.md", "First.");
	memory_put_text(world.memory, REPOSITORY "/a", "");
	memory_put_text(world.memory, REPOSITORY "/sub/b", "");
	memory_put_text(world.memory, REPOSITORY "/sub/deep/c", "");

	g_autoptr(GPtrArray) add_dirs = g_ptr_array_new();
	LaunchOptions launch = {
		.client = &claude_client,
		.launch_dir = (char[]){ REPOSITORY },
		.repository = (char[]){ REPOSITORY },
		.home = (char[]){ "/home" },
		.managed_dir = (char[]){ "/managed" },
		.add_dirs = add_dirs,
		.environment = (char *[]){ NULL },
	};
	MountConfig config = { .launch = &launch, .repository = REPOSITORY };
	world.mirror = mirror_new(&config, source);
	world.slots[ROOT] = &world.mirror->root->inode;
	mirror_update_folder(world.mirror, world.mirror->root);
	take_steps(&world, test->steps);
	mirror_free(world.mirror);
}

int main(void)
{
	struct CMUnitTest tests[G_N_ELEMENTS(cases)];
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		tests[i] = (struct CMUnitTest){ .name = cases[i].name,
						.test_func = run_case,
						.initial_state = (void *)&cases[i] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
