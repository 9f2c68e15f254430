#include "ctxfs/query/agents.h"

#include "../clients/claude/explain/explain.h"
#include "../render/report/sections.h"
#include "ctxfs/base/table.h"

#include <string.h>

#define MAX_AGENTS 200 /* each is a launch of its own, which reads all the others */
#define MAX_NAMES 3

typedef struct {
	LaunchOptions options; /* borrows its strings */
	Resolver *resolver;
} Member;

struct Roster {
	GPtrArray *members;
};

static void member_free(void *data)
{
	Member *member = data;
	resolver_free(member->resolver);
	g_free(member);
}

static Resolver *enrol(Roster *roster, Source *source, const LaunchOptions *options,
		       const char *agent)
{
	Member *member = g_new(Member, 1);
	member->options = *options;
	member->options.agent = (char *)agent;
	member->options.with_agents = true;
	member->resolver = resolver_new(source, &member->options);
	g_ptr_array_add(roster->members, member);
	return member->resolver;
}

Roster *roster_new(Source *source, const LaunchOptions *options)
{
	Roster *roster = g_new(Roster, 1);
	roster->members = g_ptr_array_new_with_free_func(member_free);
	const GArray *agents =
		resolver_launch(enrol(roster, source, options, NULL))->launch->agents;
	for (guint i = 0; i < MIN(agents->len, MAX_AGENTS); i++)
		enrol(roster, source, options, g_array_index(agents, Agent, i).name);
	return roster;
}

void roster_free(Roster *roster)
{
	g_ptr_array_unref(roster->members);
	g_free(roster);
}

GPtrArray *roster_resolve(Roster *roster, const char *path, SourceType type)
{
	GPtrArray *contexts = g_ptr_array_new();
	for (guint i = 0; i < roster->members->len; i++)
		g_ptr_array_add(contexts, resolver_resolve_known(
						  ((Member *)roster->members->pdata[i])->resolver,
						  path, type));
	return contexts;
}

static void add_item(GString *list, const char *item)
{
	g_string_append(g_string_append(list, list->len ? ", " : ""), item);
}

static size_t count_extras(const Context *context, Kind kind)
{
	size_t count = 0;
	for (guint i = 0; i < context->launch->extras->len; i++)
		count += g_array_index(context->launch->extras, Extra, i).decision->kind == kind;
	return count;
}

static size_t count_listed(const Context *context)
{
	g_autoptr(GArray) on_access = context_access_extras(context);
	return count_extras(context, KIND_SKILL) + count_extras(context, KIND_COMMAND) +
	       on_access->len;
}

static GString *list_gains(const Context *context)
{
	GString *list = g_string_new(display_count(context->layers->len, "layer").text);
	size_t listed = count_listed(context);
	size_t preloaded = count_extras(context, KIND_PRELOADED);
	if (listed)
		add_item(list, display_count(listed, "listed skill").text);
	if (count_extras(context, KIND_AGENT))
		add_item(list, "its prompt");
	if (preloaded)
		add_item(list, display_count(preloaded, "preloaded skill").text);
	if (count_extras(context, KIND_AGENT_MEMORY))
		add_item(list, "its memory");
	return list;
}

static GString *list_lacks(const Context *context, const Context *conversation)
{
	g_autoptr(GHashTable) has = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < context->layers->len; i++)
		g_hash_table_add(has, (char *)context_layer(context, i)->file);

	GString *list = g_string_new(NULL);
	size_t lacking = 0;
	for (guint i = 0; i < conversation->layers->len; i++) {
		const char *file = context_layer(conversation, i)->file;
		g_autofree char *name = g_hash_table_contains(has, file)
						? NULL
						: display_path(conversation->launch->options, file);
		if (name && lacking++ < MAX_NAMES)
			add_item(list, name);
	}
	if (lacking > MAX_NAMES)
		add_item(list, display_count(lacking - MAX_NAMES, "more layer").text);
	if (count_listed(conversation) && !launch_lists_skills(context->launch))
		add_item(list, "the skill listing");
	return list;
}

static void append_unusable(const Launch *launch, const Context *conversation, GString *out)
{
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *decision = launch->decisions->pdata[i];
		if (decision->kind != KIND_AGENT || !decision_code_is_near_miss(decision->code))
			continue;
		g_autofree char *name = display_path(launch->options, decision->file);
		g_autofree char *reason =
			explain_outcome(conversation, &(Outcome){ decision, decision->code, NULL });
		g_string_append_printf(out, "\nNot an agent: %s: %s.\n", name, reason);
	}
	if (launch->agents->len > MAX_AGENTS)
		g_string_append_printf(
			out, "\nOnly the first %d of %s are shown; --agent shows any one.\n",
			MAX_AGENTS, display_count(launch->agents->len, "agent").text);
}

void roster_append_table(const GPtrArray *contexts, GString *out, Screen screen)
{
	const Context *conversation = contexts->pdata[0];
	g_autoptr(Table) table = table_new(
		CELLS("agent", ">tokens", ">launch", ">access", ">extras", "gets", "lacks"));
	for (guint i = 0; i < contexts->len; i++) {
		const Context *context = contexts->pdata[i];
		Cost cost = context_cost(context);
		g_autofree char *name =
			display_text(i ? context->launch->options->agent : "(main)");
		g_autoptr(GString) gains = list_gains(context);
		g_autoptr(GString) lacks = list_lacks(context, conversation);
		table_add(table,
			  CELLS(name, display_number(cost.total).text,
				display_number(cost.launch).text, display_number(cost.access).text,
				display_number(extras_tokens_at(context)).text, gains->str,
				lacks->str));
		table_add_bar(table, cost.launch, cost.access);
	}
	table_append_to(table, g_string_append_c(out, '\n'), screen);
	append_unusable(conversation->launch, conversation, out);
}
