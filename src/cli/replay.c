/* ctxfs replay. */
#include "survey.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"
#include "ctxfs/render/replay.h"

#include <string.h>

static TranscriptFile *find_named(const Session *session, Replayer *replayer, const char *operand,
				  GError **error)
{
	g_autofree char *path = path_resolve(session->current_dir, operand);
	if (strchr(operand, '/') || source_find(session->source, path)->type == SOURCE_FILE)
		return session->options.client->transcripts->describe(path);
	return replayer_find(replayer, operand, error);
}

static GPtrArray *choose(const Arguments *arguments, const Session *session, Replayer *replayer,
			 GError **error)
{
	const GPtrArray *operands = arguments->operands;
	g_autoptr(GPtrArray) files =
		operands->len ? g_ptr_array_new_with_free_func((GDestroyNotify)transcript_file_free)
			      : replayer_list(replayer, arguments->all ? G_MAXUINT : 1);
	for (guint i = 0; i < operands->len; i++) {
		TranscriptFile *file = find_named(session, replayer, operands->pdata[i], error);
		if (!file)
			return NULL;
		g_ptr_array_add(files, file);
	}
	if (files->len)
		return g_steal_pointer(&files);
	error_set(error, "%s has no conversation in '%s'; name an id or a transcript",
		  session->options.client->title, session->options.repository);
	return NULL;
}

static ExitStatus answer(const Arguments *arguments, const Session *session, const Survey *survey,
			 GString *out, GError **error)
{
	g_autoptr(Replayer) replayer = replayer_new(session->source, &session->options, error);
	g_autoptr(GPtrArray) files = replayer ? choose(arguments, session, replayer, error) : NULL;
	if (!files)
		return EXIT_TROUBLE;

	g_autoptr(Ranking) ranking = ranking_new(&session->options);
	for (guint i = 0; i < files->len; i++) {
		g_autoptr(Replay) replay = replay_new(replayer, files->pdata[i], error);
		if (!replay)
			return EXIT_TROUBLE;
		ranking_add(ranking, replay);
		if (arguments->json)
			replay_append_json(replay, out);
		else if (!arguments->all)
			replay_append_text(replay, g_string_append(out, i ? "\n" : ""),
					   output_screen());
	}
	if (arguments->all && !arguments->json) {
		if (!ranking_finish(ranking, survey, error))
			return EXIT_TROUBLE;
		ranking_append_text(ranking, out, output_screen());
	}
	return ranking->sum.miss_count ? EXIT_NO : EXIT_YES;
}

static ExitStatus run(Arguments *arguments)
{
	if (arguments->all && arguments->operands->len)
		return complain("choose one of --all and a conversation");
	if (arguments->agent || arguments->after_compact)
		return complain(
			"replay takes agents and compactions from the transcript; leave out %s",
			arguments->agent ? "--agent" : "--after-compact");
	return survey_answer(arguments, answer);
}

const Command replay_command = {
	.name = "replay",
	.operands = "[CONVERSATION...]",
	.max_operands = G_MAXUINT,
	.options = "all json",
	.summary = "show what a past conversation held, missed and paid",
	.run = run,
};
