/* From the command line to the options of a launch. */
#pragma once

#include "cli.h"

/* A new string with the real path of the folder that `operand` names. Fails if that is none. */
char *real_folder(Source *source, const char *current_dir, const char *operand, GError **error);

/* Fills in the session's options, which have their folders. Fails if no launch can have them. */
bool launch_options_fill(Session *session, const Arguments *arguments, GError **error);

/* Frees what they hold. */
void launch_options_clear(LaunchOptions *options);
