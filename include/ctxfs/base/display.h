/* Names, numbers and other people's text, made fit for a terminal, a table or a log. */
#pragma once

#include "ctxfs/base/text.h"

/*
 * A new string with `text` on one line. Control characters, bad UTF-8 and what a CI runner would
 * take for a command become backslash escapes.
 */
char *display_text(const char *text);

/* Appends a document's valid UTF-8, with all control characters but tabs and line ends escaped. */
void display_append_document(GString *out, Span text);

/*
 * Appends `json`, a part of a string that ends in NUL. What JSON allows but a terminal or a CI
 * runner would act on is written as an escape, which stands for the same text.
 */
void display_append_json(GString *out, Span json);

/* As g_strdup_printf(), and then display_text(). */
char *display_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* As git prints a path for scripts: as it is, or in double quotes with C's escapes. */
char *display_quoted(const char *path);

/* A short text that needs no freeing. */
typedef struct {
	char text[64];
} Phrase;

/* "1,204". */
Phrase display_number(size_t number);

/* "1 layer", "1,204 layers". */
Phrase display_count(size_t number, const char *noun);

/* For display_append_styled(). */
#define STYLE_BOLD "\033[1m"
#define STYLE_RED "\033[31m"
#define STYLE_YELLOW "\033[33m"
#define STYLE_BLUE "\033[34m"
#define STYLE_GREEN "\033[32m"
#define STYLE_PLAIN "\033[0m"

/* What the output goes to. */
typedef struct {
	bool is_terminal;
	bool colour;
	size_t columns; /* that text for people must fit (see wrap.h); 0 for no limit */
} Screen;

/* Appends `text`, in `style` if the screen has colour. */
void display_append_styled(GString *out, Screen screen, const char *style, const char *text);

/* Two amounts of tokens, on a scale that ends at `most`. */
typedef struct {
	size_t launch, access, most;
} Bar;

/* Appends `bar`, where the whole scale takes `columns`. Returns the columns that it took. */
size_t display_append_bar(GString *out, Screen screen, Bar bar, size_t columns);
