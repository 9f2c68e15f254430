/* ctxfs show: the same bytes as the mount, without one. */
#include "cli.h"

#include "ctxfs/clients/clients.h"
#include "ctxfs/engine/task.h"
#include "ctxfs/render/agents.h"
#include "ctxfs/render/clients.h"
#include "ctxfs/render/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* For text that has styles, and none of a layer's own bytes. */
static void print_styled(const Context *context, const char *path, const Rope *body)
{
	g_autofree char *head = report_head(context, FORMAT_TEXT, path);
	g_autoptr(GBytes) text = rope_flatten(body);
	fputs(head, stdout);
	fwrite(g_bytes_get_data(text, NULL), 1, g_bytes_get_size(text), stdout);
}

static void print_whole(const Context *context, const Arguments *arguments, const char *head,
			ReportCache *cache)
{
	Format format = arguments->json ? FORMAT_JSON : FORMAT_TEXT;
	g_autoptr(Rope) body = arguments->sections ? report_json_with_sections(context, cache)
						   : report_body(context, format, cache);
	output_document(text_of(head));
	output_rope(body);
}

static void print_report(const Context *context, const Arguments *arguments, const char *path,
			 ReportCache *cache)
{
	Format format = arguments->json ? FORMAT_JSON : FORMAT_TEXT;
	if (format == FORMAT_TEXT && (arguments->sections || arguments->summary)) {
		g_autoptr(Rope) body =
			arguments->sections
				? report_sections(context, output_screen())
				: report_summary(context, output_screen(), arguments->all, cache);
		print_styled(context, path, body);
		return;
	}
	g_autofree char *head = report_head(context, format, path);
	print_whole(context, arguments, head, cache);
}

/* What print_report() needs besides a context. */
typedef struct {
	const Arguments *arguments;
	const char *path;
} ReportRequest;

static void print_agent(const Context *context, void *data)
{
	const ReportRequest *request = data;
	g_auto(ReportCache) cache = { 0 };
	print_report(context, request->arguments, request->path, &cache);
}

static void print_agents(const Session *session, const Arguments *arguments, const char *path,
			 SourceType type)
{
	g_autoptr(AgentComparison) comparison = agent_comparison_new(
		session->source, &session->options, path, type,
		arguments->json ? print_agent : NULL, &(ReportRequest){ arguments, path });
	if (arguments->json)
		return;
	g_autofree char *head = report_head(comparison->conversation, FORMAT_TEXT, path);
	g_autoptr(GString) out = g_string_new(head);
	agent_comparison_append_text(comparison, out, output_screen());
	fputs(out->str, stdout);
}

static void print_clients(const Session *session, const Arguments *arguments, const char *path,
			  SourceType type)
{
	g_autoptr(ClientComparison) comparison =
		client_comparison_new(session->source, &session->options, path, type);
	if (!arguments->json) {
		g_autofree char *head =
			report_head(comparison->columns->context, FORMAT_TEXT, path);
		g_autoptr(GString) out = g_string_new(head);
		client_comparison_append_text(comparison, out, output_screen(), arguments->all);
		fputs(out->str, stdout);
		return;
	}
	g_auto(ReportCache) cache = { 0 };
	for (guint i = 0; i < comparison->count; i++) {
		const Context *context = comparison->columns[i].context;
		g_autofree char *head = report_head(context, FORMAT_JSON, path);
		g_autoptr(GString) start = g_string_new(head);
		client_comparison_append_members(comparison, i, start);
		print_whole(context, arguments, start->str, &cache);
	}
}

/* If `task` has started, the path joins that, and nothing is printed yet. */
static ExitStatus show(const Session *session, const Arguments *arguments, const char *operand,
		       Task *task, ReportCache *cache)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *path = session_path(session, operand, &error);
	if (!path)
		return complain("%s", error->message);

	SourceType type = source_peek(session->source, path);
	if (type == SOURCE_ABSENT && g_str_has_suffix(operand, "/"))
		type = SOURCE_FOLDER;
	if (arguments->agents || arguments->clients) {
		(arguments->agents ? print_agents : print_clients)(session, arguments, path, type);
		return EXIT_YES;
	}
	Context *context = resolver_resolve_known(session->resolver, path, type);
	if (task->context)
		task_access(task, path, context);
	else
		print_report(context, arguments, path, cache);
	return EXIT_YES;
}

/* A new string with the name in `line`, which git may have put in quotes, with escapes. */
static char *unquote(const char *line)
{
	if (*line != '"' || !strchr(line, '\\') ||
	    !g_regex_match_simple("^\"([^\"\\\\]|\\\\.)*+\"$", line, G_REGEX_RAW, 0))
		return g_strdup(line);
	g_autofree char *inside = g_strndup(line + 1, strlen(line) - 2);
	return g_strcompress(inside);
}

static ExitStatus show_from_stdin(const Session *session, const Arguments *arguments, Task *task,
				  ReportCache *cache)
{
	ExitStatus status = EXIT_YES;
	char end = arguments->zero ? '\0' : '\n';
	g_autofree char *line = NULL;
	size_t room = 0;
	for (ssize_t length; (length = getdelim(&line, &room, end, stdin)) > 0;) {
		length -= line[length - 1] == end;
		length -= !arguments->zero && length > 0 && line[length - 1] == '\r';
		line[length] = '\0';
		if (arguments->stays_fresh)
			source_refresh(session->source);
		g_autofree char *name = arguments->zero ? g_strdup(line) : unquote(line);
		if (length > 0 && show(session, arguments, name, task, cache) != EXIT_YES)
			status = EXIT_TROUBLE;
		fflush(stdout); /* for a program that waits for each answer */
	}
	return status;
}

/* Whether a program can edit a file between two of the paths that it gives. */
static bool input_may_wait(void)
{
	struct stat status;
	return fstat(STDIN_FILENO, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool check_arguments(const Arguments *arguments, GError **error)
{
	bool has_text_sections = arguments->sections && !arguments->json;
	const struct {
		bool clash;
		const char *options;
	} pairs[] = {
		{ arguments->summary && arguments->json, "--summary and --json" },
		{ arguments->agents && arguments->agent, "--agents and --agent" },
		{ arguments->agents && has_text_sections, "--agents and --sections" },
		{ arguments->agents && arguments->together, "--agents and --together" },
		{ arguments->clients && arguments->client, "--clients and --client" },
		{ arguments->clients && has_text_sections, "--clients and --sections" },
		{ arguments->clients && arguments->together, "--clients and --together" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
		if (pairs[i].clash)
			return error_set(error, "choose one of %s", pairs[i].options);
	for (const Client *const *client = all_clients; arguments->clients && *client; client++)
		if (!arguments_suit_client(arguments, *client, error))
			return false;
	return arguments->operands->len > 0 || arguments->from_stdin ||
	       error_set(error, "name a path, as in 'ctxfs show src/main.c', or use --stdin");
}

static ExitStatus run(Arguments *arguments)
{
	arguments->with_extras = arguments->with_guards = true;
	arguments->stays_fresh = arguments->from_stdin && !arguments->together && input_may_wait();
	g_autoptr(GError) error = NULL;
	g_autoptr(Session) session =
		check_arguments(arguments, &error) ? session_open(arguments, NULL, &error) : NULL;
	if (!session)
		return complain("%s", error->message);

	ExitStatus status = EXIT_YES;
	g_auto(ReportCache) cache = { 0 };
	g_auto(Task) task = { 0 };
	if (arguments->together)
		task = task_start(resolver_launch(session->resolver));
	for (guint i = 0; i < arguments->operands->len; i++)
		if (show(session, arguments, arguments->operands->pdata[i], &task, &cache) !=
		    EXIT_YES)
			status = EXIT_TROUBLE;
	if (arguments->from_stdin && show_from_stdin(session, arguments, &task, &cache) != EXIT_YES)
		status = EXIT_TROUBLE;
	if (task.context && status == EXIT_YES)
		print_report(task.context, arguments, NULL, &cache);
	return status;
}

const Command show_command = {
	.name = "show",
	.operands = "PATH...",
	.max_operands = G_MAXUINT,
	.options = "summary all sections json agents clients together stdin null",
	.summary = "print the context of each path",
	.run = run,
};
