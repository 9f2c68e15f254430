#include "changes.h"

Phrase change_difference(size_t before, size_t after)
{
	Phrase phrase = { { after < before ? '-' : '+' } };
	g_strlcat(phrase.text, display_number(MAX(before, after) - MIN(before, after)).text,
		  sizeof(phrase.text));
	return phrase;
}

void change_append_costs(GString *out, size_t before, size_t after)
{
	g_string_append_printf(out, "%s → %s (%s)", display_number(before).text,
			       display_count(after, "token").text,
			       change_difference(before, after).text);
}

void change_append_rest(GString *out, const char *indent, guint shown, guint all, const char *noun)
{
	if (shown < all)
		g_string_append_printf(out, "%sand %s; --all lists them.\n", indent,
				       display_count(all - shown, noun).text);
}
