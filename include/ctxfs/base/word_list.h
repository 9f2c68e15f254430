/* A set of words written as one string, such as "md mdx txt". */
#pragma once

#include <stdbool.h>

bool words_contain(const char *words, const char *word);

/* The same for a `word` in any letter case, or NULL. The words are in lower case. */
bool words_contain_any_case(const char *words, const char *word);
