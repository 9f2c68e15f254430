#include "makefile.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

enum {
	MAX_EXPANSION_DEPTH = 4,
	MAX_EXPANDED_BYTES = 1 << 20,
};

struct Makefile {
	GString *targets;      /* the left sides of the rules, not expanded */
	GHashTable *variables; /* a name -> a GString with all the values that it is ever given */
};

static void value_free(void *value)
{
	g_string_free(value, TRUE);
}

Makefile *makefile_new(void)
{
	Makefile *makefile = g_new(Makefile, 1);
	*makefile = (Makefile){ g_string_new(NULL), g_hash_table_new_full(g_str_hash, g_str_equal,
									  g_free, value_free) };
	return makefile;
}

void makefile_free(Makefile *makefile)
{
	g_string_free(makefile->targets, TRUE);
	g_hash_table_unref(makefile->variables);
	g_free(makefile);
}

/* The first of the characters in `set` that is outside all brackets, or the end of `text`. */
static const char *find_unbracketed(const char *text, const char *set)
{
	for (int depth = 0; *text && (depth > 0 || !strchr(set, *text)); text++)
		depth += text_is_one_of(*text, "({") - text_is_one_of(*text, ")}");
	return text;
}

static void read_assignment(Makefile *makefile, const char *line, const char *equals)
{
	g_autofree char *left = g_strndup(line, equals - line);
	g_strstrip(g_strdelimit(left, ":?+!\t", ' '));
	const char *name = strrchr(left, ' ') ? strrchr(left, ' ') + 1 : left; /* after "export" */
	GString *values = g_hash_table_lookup(makefile->variables, name);
	if (!values)
		g_hash_table_insert(makefile->variables, g_strdup(name),
				    values = g_string_new(NULL));
	bool is_command = equals > line && equals[-1] == '!';
	g_string_append_printf(values, "%s%s", values->len ? " " : "",
			       is_command ? "*" : equals + 1 + strspn(equals + 1, " \t"));
}

static void read_line(Makefile *makefile, char *line, GPtrArray *includes)
{
	line[strcspn(line, "#")] = '\0';
	g_strstrip(line);
	g_autofree char *first = g_strndup(line, strcspn(line, " \t"));
	const char *mark = find_unbracketed(line, ":=");
	if (word_list_has("include -include sinclude", first)) {
		g_auto(GStrv) names = g_strsplit_set(line + strlen(first), " \t", -1);
		for (char **name = names; *name; name++)
			if (**name)
				g_ptr_array_add(includes, g_strdup(*name));
	} else if (mark[strspn(mark, ":")] == '=') {
		read_assignment(makefile, line, strchr(mark, '='));
	} else if (strstr(line, "$(eval") || strstr(line, "${eval") ||
		   g_str_has_prefix(line, ".DEFAULT:") || g_str_has_prefix(line, ".DEFAULT ") ||
		   (!*mark && g_str_has_prefix(line, "$(call"))) {
		g_string_append(makefile->targets, " *");
	} else if (*mark) {
		g_string_append_printf(makefile->targets, " %.*s",
				       (int)(mark - line - (mark > line && mark[-1] == '&')), line);
	}
}

void makefile_read(Makefile *makefile, Span text, GPtrArray *includes)
{
	g_autoptr(GString) joined = g_string_new(NULL);
	text = text_skip_bom(text);
	for (Span line; text_next_line(&text, &line);) {
		line.length -= text_ends_with(line, "\r");
		bool goes_on = text_ends_with(line, "\\");
		g_string_append_len(joined, line.data, (gssize)(line.length - goes_on));
		g_string_append_c(joined, ' ');
		if (goes_on)
			continue;
		if (*joined->str != '\t')
			read_line(makefile, joined->str, includes);
		g_string_truncate(joined, 0);
	}
}

/* `work` counts the bytes that were read, which hostile variables could make grow fast. */
static void expand(const Makefile *makefile, const char *text, int depth, GString *out,
		   size_t *work)
{
	for (; *text && ++*work < MAX_EXPANDED_BYTES; text++) {
		if (*text != '$') {
			g_string_append_c(out, *text == '%' ? '*' : *text);
			continue;
		}
		bool has_brackets = text_is_one_of(text[1], "({");
		const char *end = has_brackets ? find_unbracketed(text + 2, ")}") : text + 1;
		g_autofree char *name =
			has_brackets ? g_strndup(text + 2, end - text - 2) : g_strdup("");
		const GString *values = g_hash_table_lookup(makefile->variables, name);
		*work += end - text;
		if (values && depth < MAX_EXPANSION_DEPTH)
			expand(makefile, values->str, depth + 1, out, work);
		else
			g_string_append_c(out, '*');
		text = *end ? end : end - 1;
	}
}

void makefile_list_targets(const Makefile *makefile, GHashTable *targets)
{
	g_autoptr(GString) expanded = g_string_new(NULL);
	size_t work = 0;
	expand(makefile, makefile->targets->str, 0, expanded, &work);
	if (work >= MAX_EXPANDED_BYTES)
		g_string_append(expanded, " *");
	char *rest = expanded->str;
	for (const char *word; (word = strsep(&rest, " \t"));)
		if (*word)
			g_hash_table_add(targets, g_strdup(word));
}
