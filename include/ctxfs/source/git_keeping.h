/*
 * For a source that goes through many generations in which git has nothing new to say, as under an
 * editor's keystrokes. That source keeps git's answers. A second one, whose generation no edit in
 * memory ends, tells when they are out of date.
 */
#pragma once

#include "ctxfs/source/source.h"

/*
 * Has `source` keep its list of files, and what git says of single paths, through refreshes and
 * generations. Each call forgets what was kept so far, and starts a generation.
 */
void source_keep_git(Source *source);

/*
 * Makes the present generation of `lookout`, a source that watches, depend on all that decides
 * git's answers for `repository`: its index, its configuration, its ignore files, and the entries
 * of each folder that git does not ignore. `source` is the one that keeps the answers.
 */
void source_watch_git(Source *lookout, Source *source, const char *repository);
