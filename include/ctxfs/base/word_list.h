/* A set of words written as one string, such as "md mdx txt". */
#pragma once

#include <stdbool.h>

/* Whether `word` is one of `words`, which have spaces between them. */
bool word_list_has(const char *words, const char *word);

/* The same for a `word` in any letter case, or NULL. The words are in lower case. */
bool word_list_has_any_case(const char *words, const char *word);
