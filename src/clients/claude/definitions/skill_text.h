/* The client's own wording and trimming of a skill, by hand, since each token is counted. */
#pragma once

#include "../settings/config.h"

/* A new string with what follows "- NAME: " in the listing. `note`, or NULL, ends the description.
 */
char *skill_summary(const Config *config, const Decision *skill, const char *note);

/* The description that `skill` has, without white space around it. It may be empty. */
Span skill_given_description(const Decision *skill);

/* A reference to the text of `skill` as an agent is given it at its start. */
Content *skill_preloaded_text(const Config *config, const Decision *skill);

/* Compares two names as the client's sort does. */
int skill_names_collate(const char *a, const char *b);

/* The same, for g_ptr_array_sort() of a list of Decision. */
int skills_compare(const void *a, const void *b);
