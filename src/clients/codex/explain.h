/* Codex's reasons and fixes. client.h describes the first four. */
#pragma once

#include "layers.h"

/* For `explain`. */
char *codex_explain(const Context *context, const Outcome *outcome);

/* For `advise`. */
char *codex_advise(Source *source, const Context *context, const Outcome *outcome);

/* For `classify_unseen`. */
DecisionCode codex_classify_unseen(const LaunchOptions *options, const char *path);

/* For `folder_of`. */
char *codex_folder_of(const char *path);

/* A new string, as in "the cap of 32,768 bytes". It says where the cap is set, if it is. */
char *codex_describe_cap(const Launch *launch);

/* A new string that says how to make all the files of `launch` fit into the cap. */
char *codex_advise_on_cap(const Launch *launch);

/* The line of `layer`, which is cut, on which the first byte is lost. */
int codex_cut_line(const Launch *launch, const Decision *layer);

/* Whether the file has no text, or only a byte order mark. */
bool codex_looks_empty(const Decision *decision);
