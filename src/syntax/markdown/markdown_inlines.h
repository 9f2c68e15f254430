/*
 * Inside a paragraph, the releases of cmark differ from each other and from the client: in what
 * counts as a comment, a declaration or punctuation, and in how emphasis and links nest. These
 * parts are respelled in a way that every release reads alike.
 */
#pragma once

#include <glib.h>

/*
 * Respells, in place, the whole lines of one paragraph or heading. Every character keeps its
 * length, so offsets stay true.
 */
void markdown_inlines_respell(GString *lines);
