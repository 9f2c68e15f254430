#include "ctxfs/base/word_list.h"

#include <glib.h>
#include <string.h>

bool word_list_has(const char *words, const char *word)
{
	size_t length = strlen(word);
	if (length == 0 || strchr(word, ' '))
		return false;
	for (const char *at = words; (at = strstr(at, word)); at++)
		if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	return false;
}

bool word_list_has_any_case(const char *words, const char *word)
{
	g_autofree char *lower = word ? g_ascii_strdown(word, -1) : NULL;
	return lower && word_list_has(words, lower);
}
