/* Finds a way to write a pattern that both clients read alike, and proves it on the files. */
#pragma once

#include <glib.h>

/* Remembers its advice, since many rules may have the same pattern. */
typedef struct Rewriter Rewriter;

/* `paths` are the repository's files, relative to it. They must outlive the result. */
Rewriter *rewriter_new(const GPtrArray *paths);
void rewriter_free(Rewriter *rewriter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rewriter, rewriter_free)

/*
 * What to write in place of `pattern`, on which the clients disagree for the file `example`. For
 * Claude Code the pattern starts at `folder`. Both are relative to the repository. The text belongs
 * to the rewriter, and is NULL if no way is found.
 */
const char *rewriter_advise(Rewriter *rewriter, const char *folder, const char *pattern,
			    const char *example);
