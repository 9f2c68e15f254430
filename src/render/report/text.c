/* A .context file: Markdown with the answer in its first screen, whole lists, then the layers. */
#include "ctxfs/engine/client.h"
#include "ctxfs/engine/explain.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/render/yardstick.h"
#include "formats.h"
#include "parts.h"

#include <string.h>

#define TOP_LAYERS 4

char *context_text_head(const Context *context, const char *path)
{
	if (context->paths)
		return g_strdup_printf("# %s together\n",
				       display_count(context->paths->len, "path").text);
	if (!path)
		return g_strdup("# At launch\n");
	g_autofree char *name = display_path(context->launch->options, path);
	return g_strconcat("# ", name, context->key.target == TARGET_FOLDER ? "/\n" : "\n", NULL);
}

static void add_total(const Page *page, const Context *context)
{
	g_autoptr(GString) total = g_string_new(NULL);
	display_append_styled(total, page->screen, STYLE_BOLD,
			      display_count(context_cost(context).total, "token").text);
	g_string_append_c(page->summary, '\n');
	page_say(page, "%s in %s.", total->str, display_count(context->layers->len, "layer").text);
}

/* The layer with the most tokens, or NULL if there is none. */
static const Decision *find_largest(const Context *context)
{
	const Decision *largest = NULL;
	for (guint i = 0; i < context->layers->len; i++) {
		const Decision *layer = context_layer(context, i);
		if (!largest ||
		    context_tokens_of(context, layer) > context_tokens_of(context, largest))
			largest = layer;
	}
	return largest;
}

/* In a short list, a reader sees that at a glance. */
static void add_largest(const Page *page, const Context *context)
{
	if (context->layers->len <= TOP_LAYERS + 1)
		return;
	const Decision *largest = find_largest(context);
	g_autofree char *name = display_path(context->launch->options, largest->file);
	page_say(page, "The largest is %s, with %s.", name,
		 display_number(context_tokens_of(context, largest)).text);
}

static void add_request(const Page *page, const Context *context)
{
	RequestCost cost = context_request_cost(context);
	const struct {
		long tokens;
		const char *name;
	} parts[] = { { (long)context_extras_tokens(context), "extras" },
		      { (long)cost.agents, "agents" },
		      { cost.framing, "framing" } };
	size_t left = !!parts[0].tokens + !!parts[1].tokens + !!parts[2].tokens;
	g_autoptr(GString) with = g_string_new(NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (parts[i].tokens)
			g_string_append_printf(with, "%s%s of %s%s", parts[i].tokens < 0 ? "-" : "",
					       display_number(ABS(parts[i].tokens)).text,
					       parts[i].name, --left == 1 ? " and " : ", ");
	if (with->len)
		page_say(page, "With %sthe set-up adds %s%s to a request.", with->str,
			 cost.added < 0 ? "-" : "", display_number(ABS(cost.added)).text);
}

static void add_circumstances(const Page *page, const Context *context)
{
	const LaunchOptions *options = context->launch->options;
	const char *name = context->launch->agent ? context->launch->agent : options->agent;
	g_autofree char *agent = name ? display_text(name) : NULL;
	if (context->launch->agent)
		page_say(page, "This is for the subagent %s.", agent);
	else if (agent)
		page_say(page, "The subagent %s is gone: this is for the main conversation.",
			 agent);
	if (options->after_compact)
		page_say(page, "This is right after compaction.");
	if (context->key.target == TARGET_NEW_FILE)
		page_say(page, "The file does not exist: this is what loads on creating it.");
	if (context->key.target == TARGET_FOLDER)
		page_say(page, "This is what loads for any file in the folder, whatever its name.");
	if (context->key.outside)
		page_say(page, "The path is, or leads, outside the launch folder, so access adds "
			       "nothing.");
}

/* Adds the name of `decision` to `names`, if its text is withheld for `privacy`. */
static void name_if_withheld(GPtrArray *names, const LaunchOptions *options,
			     const Decision *decision, Privacy privacy)
{
	if (privacy_of(options, decision) != privacy)
		return;
	g_autofree char *name = display_path(options, decision->file);
	g_autofree char *real = decision->real ? display_path(options, decision->real) : NULL;
	bool is_link = real && strcmp(real, name) != 0;
	g_ptr_array_add(names, is_link ? g_strdup_printf("%s (as %s)", real, name)
				       : g_steal_pointer(&name));
}

static void add_notice(const Page *page, const Client *client, GPtrArray *names, Privacy privacy)
{
	static const char *const secret[] = { "By its name or place, it holds secrets",
					      "By their names or places, they hold secrets" };
	static const char *const outside[] = {
		"It is outside the repository and is not Markdown",
		"They are outside the repository and are not Markdown",
	};
	bool are_many = names->len > 1;
	g_ptr_array_add(names, NULL);
	g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
	display_append_styled(g_string_append_c(page->summary, '\n'), page->screen, STYLE_RED,
			      "Withheld:");
	page_say(page, " %s would send %s to the model. %s; --reveal prints %s.", client->title,
		 list, (privacy == PRIVACY_SECRET ? secret : outside)[are_many],
		 are_many ? "them" : "it");
}

/* One notice for each reason, which names every file. */
static void add_withheld(const Page *page, const Context *context)
{
	const LaunchOptions *options = context->launch->options;
	g_autoptr(GPtrArray) withheld = g_ptr_array_new();
	g_autoptr(GPtrArray) files = context_files(context);
	for (guint i = 0; i < files->len; i++)
		if (privacy_withholds_text(options, files->pdata[i]))
			g_ptr_array_add(withheld, files->pdata[i]);
	g_ptr_array_extend(withheld, context->launch->withheld, NULL, NULL);
	extras_find_withheld(context->extras, options, withheld);
	const Privacy reasons[] = { PRIVACY_SECRET, PRIVACY_OUTSIDE };
	for (size_t reason = 0; withheld->len && reason < G_N_ELEMENTS(reasons); reason++) {
		g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
		for (guint i = 0; i < withheld->len; i++)
			name_if_withheld(names, options, withheld->pdata[i], reasons[reason]);
		if (names->len)
			add_notice(page, options->client, names, reasons[reason]);
	}
}

static void add_unknowns(const Page *page, const Launch *launch)
{
	const Client *client = launch->options->client;
	g_autoptr(GError) failure = NULL;
	if (!launch_starts(launch, &failure)) {
		g_autofree char *message = display_text(failure->message);
		page_say(page, "%s.", message);
	}
	g_autofree char *yardstick = yardstick_describe(client);
	if (yardstick)
		page_say(page, "%s", yardstick);
	if (!client->list_skills)
		page_say(page, "Not known: its skills, agents and other extras.");
}

static void add_answer(const Page *page, const Context *context)
{
	add_total(page, context);
	add_largest(page, context);
	add_request(page, context);
	add_unknowns(page, context->launch);
	add_circumstances(page, context);
	add_withheld(page, context);
}

/* Why `layer` loads; or among several paths, which of them brings it. */
static char *describe_layer(const Context *context, const Outcome *layer)
{
	const char *path = context_first_path(context, layer->decision);
	g_autofree char *name = path ? display_path(context->launch->options, path) : NULL;
	return name ? g_strconcat("first with ", name, NULL) : explain_outcome(context, layer);
}

static void add_layers(const Page *page, const Context *context, Phase phase)
{
	static const char *const titles[][2] = {
		{ "At launch", "On access" },
		{ "At launch, kept at compaction", "On access, lost at compaction" },
	};
	const Decision *largest = page->screen.is_terminal ? find_largest(context) : NULL;
	List list = {
		.title = titles[context->launch->options->client->knows_compaction][phase],
		.noun = "layer",
		.top = TOP_LAYERS,
		.has_tokens = true,
		.bar_scale = largest ? context_tokens_of(context, largest) : 0,
		.on_access = phase == PHASE_ACCESS,
	};
	for (guint i = 0; i < context->layers->len; i++) {
		const Outcome *layer = &g_array_index(context->layers, Outcome, i);
		if (layer->decision->phase == phase)
			list_add(&list, context_tokens_of(context, layer->decision),
				 display_path(context->launch->options, layer->decision->file),
				 describe_layer(context, layer));
	}
	page_add_list(page, &list);
}

static char *name_with_import(const LaunchOptions *options, const Decision *decision)
{
	g_autofree char *name = display_path(options, decision->file);
	g_autofree char *import = decision->importer ? explain_import(options, decision) : NULL;
	return g_strjoin(", ", name, import, NULL);
}

/* Most have not been read, so their cost is not known. Of many, the summary has one of each cause.
 */
static void add_near_misses(const Page *page, const Context *context)
{
	g_autoptr(GArray) misses = context_near_misses(context);
	g_autoptr(GHashTable) codes = g_hash_table_new(NULL, NULL);
	List list = { .title = "Not loaded", .style = STYLE_YELLOW, .top = TOP_ROWS };
	for (guint i = 0; i < misses->len; i++) {
		const Outcome *miss = &g_array_index(misses, Outcome, i);
		bool is_first = g_hash_table_add(codes, GINT_TO_POINTER(miss->code));
		bool is_about_path = decision_code_describe(miss->code)->class == CLASS_THIS_ACCESS;
		list_add(&list, is_first + (is_first && is_about_path),
			 name_with_import(context->launch->options, miss->decision),
			 explain_outcome(context, miss));
	}
	page_add_list(page, &list);
}

static const LaunchText *find_shared_lists(const Context *context, Screen screen,
					   ReportCache *cache)
{
	LaunchText *shared = report_cache_find(cache, context->launch);
	if (!shared->summary) {
		Page page = page_make(g_string_new(NULL), g_string_new(NULL), screen);
		launch_extras_add_text(&page, context);
		shared->summary = g_string_free_to_bytes(page.summary);
		shared->whole_lists = g_string_free_to_bytes(page.whole_lists);
	}
	return shared;
}

Rope *report_summary(const Context *context, Screen screen, bool whole, ReportCache *cache)
{
	Rope *rope = rope_new();
	g_autoptr(GString) whole_lists = g_string_new(NULL);
	Page page = page_make(rope->own, whole_lists, screen);
	bool is_launch = context->key.target == TARGET_LAUNCH; /* whose lists are longer */
	const LaunchText *shared = is_launch ? NULL : find_shared_lists(context, screen, cache);

	add_answer(&page, context);
	add_layers(&page, context, PHASE_LAUNCH);
	add_layers(&page, context, PHASE_ACCESS);
	add_near_misses(&page, context);
	if (shared)
		rope_share(rope, shared->summary);
	else
		launch_extras_add_text(&page, context);
	extras_add_text(&page, context->launch, context->extras);
	guards_add_text(&page, context);
	if (is_launch && context->launch->options->client->list_skills)
		launch_add_text(&page, context);

	if (whole_lists->len || (shared && g_bytes_get_size(shared->whole_lists))) {
		g_string_append_c(rope->own, '\n');
		page_say(&page, "The whole lists come next; with --summary, add --all.");
	}
	if (whole)
		g_string_append_len(rope->own, whole_lists->str, (gssize)whole_lists->len);
	if (whole && shared)
		rope_share(rope, shared->whole_lists);
	return rope;
}

Rope *report_sections(const Context *context, Screen screen)
{
	Rope *rope = rope_new();
	Page page = page_make(rope->own, NULL, screen);
	add_answer(&page, context);
	sections_add_text(&page, context);
	return rope;
}

Rope *context_text_body(const Context *context, ReportCache *cache)
{
	Rope *rope = report_summary(context, (Screen){ 0 }, true, cache);
	layer_texts_append(rope, context);
	return rope;
}
