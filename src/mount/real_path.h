/* Where an absolute path really is, though it may not exist yet. The caller frees each result. */
#pragma once

/* `path` with every link followed, as far as it exists. */
char *real_path_of(const char *path);

/* The same, but a link at the end of `path` is not followed. */
char *real_path_of_link(const char *path);

/* The root of the git work tree that holds the real `folder`; without git, `folder` itself. */
char *real_path_of_work_tree(const char *folder);
