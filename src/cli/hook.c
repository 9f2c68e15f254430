/* ctxfs hook. The client takes the exit status 2 for a refusal, so all trouble ends in 0. */
#include "cli.h"

#include "ctxfs/engine/client.h"
#include "ctxfs/query/replay_hook.h"
#include "ctxfs/render/replay.h"

#include <stdio.h>

static ExitStatus run(Arguments *arguments)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) input = input_read("-", &error);
	g_autoptr(Session) session = input ? session_open(arguments, NULL, &error) : NULL;
	g_autoptr(Replayer) replayer =
		session ? replayer_new(session->source, &session->options, &error) : NULL;
	if (!replayer)
		return complain("%s", error->message);

	g_autofree char *state_dir = g_build_filename(g_get_user_runtime_dir(), "ctxfs-hook", NULL);
	g_autoptr(GPtrArray) files =
		replay_find_unread_layers(replayer, (Span){ input->str, input->len }, state_dir);
	if (files->len == 0)
		return EXIT_YES;

	g_autofree char *reason = replay_describe_refusal(files);
	g_autoptr(GString) out = g_string_new(NULL);
	session->options.client->transcripts->append_refusal(out, reason);
	fputs(out->str, stdout);
	return EXIT_YES;
}

const Command hook_command = {
	.name = "hook",
	.operands = "",
	.options = "",
	.summary = "as a hook: have the model read the layers before a change",
	.run = run,
	.never_fails = true,
};
