/* The file list of a source, kept current for questions about single paths. */
#pragma once

#include "file_list.h"

/*
 * As source_files(), with the submodules above the real `path` opened. In a watching source, the
 * work at hand then depends on what the list says of `path`. NULL if git fails; that is recorded.
 */
FileList *source_files_around(Source *source, const char *repository, const char *path);
