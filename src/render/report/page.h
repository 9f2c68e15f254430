/* The text of a report while it is written: prose that wraps, and lists that shrink. */
#pragma once

#include "ctxfs/render/report.h"

/* Where the text goes. */
typedef struct {
	GString *summary;
	GString *whole_lists; /* of those that the summary cuts; may be NULL */
	Screen screen;        /* its columns are never 0 */
} Page;

/* A page for `screen`, or with zeroes for a file. It does not own the two strings. */
Page page_make(GString *summary, GString *whole_lists, Screen screen);

/* Appends a sentence, wrapped, on a new line of the summary. Its parts are escaped already. */
void page_say(const Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends a heading to the summary, with a blank line on each side. */
void page_add_heading(const Page *page, const char *text);

/* Rows under a heading. In Markdown they are a code block, so they line up and stay text. */
typedef struct {
	const char *title;
	const char *noun;  /* for the count in the heading; may be NULL if the title says it */
	const char *style; /* of the heading; NULL for bold */
	guint top;         /* how many rows the summary has if there are many; 0 never cuts */
	guint merged;      /* members that share a row with another, for the count in the heading */
	bool has_tokens;
	size_t bar_scale; /* the tokens of a full bar, which only a terminal shows; 0 for none */
	bool on_access;   /* the colour of the bars */
	GArray *rows;     /* NULL while there are none */
} List;

/*
 * Adds a row, and takes over `name` and `note`, which may be NULL. Both are escaped already. If the
 * list has tokens, they are the `weight`. A summary keeps the rows of most weight.
 */
void list_add(List *list, size_t weight, char *name, char *note);

/*
 * Appends `list`, unless it is empty, and frees its rows. Neighbours with the same note share it.
 * If the summary cuts the list, all rows go to the whole lists, in the order they were added in.
 */
void page_add_list(const Page *page, List *list);
