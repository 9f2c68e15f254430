/*
 * File systems that ignore letter case, as a Mac's does. A source finds a file there by any
 * spelling and keeps that spelling in its real path, as the client does. These tell the rest.
 */
#pragma once

#include "ctxfs/source/source.h"

/*
 * Whether the entries of the real `folder` can be found in another case. Never for a confined
 * source, which shows only what git lists.
 */
bool source_ignores_case(Source *source, const char *folder);

/*
 * A new string with `path`, whose names below `repository` are spelled as their folders list them.
 * It equals `path` if the repository's file system does not ignore case.
 */
char *source_stored_path(Source *source, const char *repository, const char *path);
