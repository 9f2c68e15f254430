/* What the commands have in common: their arguments, their surroundings and their output. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/rope.h"
#include "ctxfs/engine/resolver.h"
#include "ctxfs/query/survey.h"

/* As in grep. */
typedef enum {
	EXIT_YES,
	EXIT_NO,
	EXIT_TROUBLE,
} ExitStatus;

/* The command line, as typed. options.c has the table that fills it in. */
typedef struct {
	GPtrArray *operands, *add_dirs, *plugin_dirs, *mount_options, *disabled;
	char *from, *agent, *model, *managed_dir, *format, *list, *max_watches, *max, *baseline;
	char *client, *settings, *setting_sources;
	bool sections, ignore_case, fixed;
	bool bare, safe_mode, fix, dry_run;
	bool help, project_only, after_compact, json, summary, agents, clients, from_stdin, zero;
	bool layers, keep_reach;
	bool foreground, no_events, update_baseline, all, strict, reveal;
	bool together, staged, quiet, stdio;
	char *since;

	/* Set by the command, not by an option. */
	bool with_extras, with_guards, with_agents;
	bool stays_fresh;     /* the source watches for changes */
	bool takes_failure;   /* it answers even if the client would not start */
	bool finds_own_agent; /* it need not be in the work tree */
	bool skips_work_tree; /* it reads only revisions, so the work tree is not looked at */
} Arguments;

typedef struct {
	const char *name;
	const char *operands; /* for its usage */
	guint min_operands, max_operands;
	const char *options; /* the names of its own, as words */
	const char *summary;
	ExitStatus (*run)(Arguments *arguments);
	bool never_fails;    /* its exit status is 0, whatever happens */
	const char *absence; /* why this build lacks it, or NULL; it then has only a name */
} Command;

extern const Command mount_command, unmount_command, show_command, tokens_command, why_command,
	reach_command, grep_command, budget_command, check_command, diff_command, log_command,
	replay_command, hook_command, lsp_command;

/* options.c */
bool arguments_parse(Arguments *arguments, const Command *command, int argc, char **argv,
		     GError **error);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* Fails if an option is given that some client has, and `client` lacks. */
bool arguments_suit_client(const Arguments *arguments, const Client *client, GError **error);

/* The operand at `index`, or NULL. */
const char *arguments_operand(const Arguments *arguments, guint index);

/* Prints a line for each of the options `names`, as `command` takes them; that may be NULL. */
void options_print_help(const Command *command, const char *names);

#define HELP_TERM_COLUMNS 28
#define DEFAULT_MOUNT_POINT "ctxfs"
#define LAUNCH_OPTIONS                                                                             \
	"client from agent add-dir model managed-dir project-only after-compact reveal "           \
	"plugin-dir settings setting-sources bare safe-mode"

/* session.c: a resolver, as the arguments describe it. */
typedef struct {
	LaunchOptions options;
	char *current_dir;
	char *spelled_launch_dir; /* NULL unless it was named */
	Source *source;
	Resolver *resolver;
} Session;

/*
 * The launch folder is --from; else `folder`, if not NULL; else git's root; else the current
 * folder.
 */
Session *session_open(const Arguments *arguments, const char *folder, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Frees the source and the resolver, and keeps the options. */
void session_forget(Session *session);

/* Fails, naming the choices, unless the resolver's launch has the agent that its options name. */
bool agent_is_known(Resolver *resolver, GError **error);

/* An operand as an absolute path. */
char *session_path(const Session *session, const char *operand, GError **error);

/*
 * The real path of the folder that `operand` names; for NULL, of git's root or the current folder.
 */
char *folder_from_operand(const char *operand, GError **error);

#define INPUT_MAX_MIB 256

/* input.c: the whole of the file `operand`; "-" is standard input. */
GString *input_read(const char *operand, GError **error);

/* output.c */

/* Prints "ctxfs: MESSAGE" as one line, which only a terminal wraps. Returns EXIT_TROUBLE. */
ExitStatus complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What standard output is. */
Screen output_screen(void);

/* Prints `text` and a line feed, wrapped to the terminal. */
void output_prose(const char *text);

/* Prints a line of --help: `term`, padded to `term_columns`, and then its `meaning`, wrapped. */
void output_definition(const char *term, size_t term_columns, const char *meaning);

/* Prints the text of layers: to a terminal with its control characters escaped. */
void output_document(Span text);
void output_rope(const Rope *rope);

/* The index in `formats`, which end with NULL, of the one that --format or --json names; or -1. */
int output_choose_format(const Arguments *arguments, const char *const *formats, GError **error);

/* Flushes the output. Returns `status`, unless that fails. */
ExitStatus output_finish(ExitStatus status);
