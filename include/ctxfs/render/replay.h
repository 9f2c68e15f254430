/* Replays as text and JSON. They hold only names of files and agents, and counts. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/replay_ranking.h"

/* Appends one conversation for people: its misses first. */
void replay_append_text(const Replay *replay, GString *out, Screen screen);

/* Appends it as one line of JSON. */
void replay_append_json(const Replay *replay, GString *out);

/* Appends a finished ranking for people. */
void ranking_append_text(const Ranking *ranking, GString *out, Screen screen);

/* A new string that tells the model to read `files` before it makes a call again. */
char *replay_describe_refusal(const GPtrArray *files);
