#include "ctxfs/query/short_name.h"

#include "ctxfs/base/display.h"
#include "ctxfs/base/edit_distance.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

#include <string.h>

#define MAX_LISTED 5
#define MAX_EDITS 3

/* How well a name fits a file. Lower is better, and each edit that it needs adds one. */
enum {
	FIT_EXACT,
	FIT_BUT_FOR_CASE,
	FIT_PART = FIT_BUT_FOR_CASE + MAX_EDITS + 1,
	FIT_NONE,
};

static size_t fit_of_word(const char *name, const char *word)
{
	if (strcmp(name, word) == 0)
		return FIT_EXACT;
	g_autofree char *small_name = g_ascii_strdown(name, -1);
	g_autofree char *small_word = g_ascii_strdown(word, -1);
	size_t length = strlen(name);
	if (length > EDIT_DISTANCE_MAX_BYTES || strlen(word) > EDIT_DISTANCE_MAX_BYTES)
		return FIT_NONE;
	size_t edits = edit_distance(small_name, small_word);
	if (edits <= MIN(length / 3, MAX_EDITS))
		return FIT_BUT_FOR_CASE + edits;
	return length > 2 && strstr(small_word, small_name) ? FIT_PART : FIT_NONE;
}

/* Compares `name` with as many of the last components of `path` as it has itself. */
static size_t fit_of_path(const char *name, const char *path)
{
	const char *tail = path_name(path);
	for (const char *slash = name; (slash = strchr(slash, '/')) && tail > path; slash++)
		for (tail--; tail > path && tail[-1] != '/';)
			tail--;
	const char *extension = path_extension(path);
	g_autofree char *stem =
		g_strndup(tail, extension ? (size_t)(extension - 1 - tail) : strlen(tail));
	size_t whole = fit_of_word(name, tail);
	size_t without_extension = fit_of_word(name, stem);
	return MIN(whole, without_extension);
}

static size_t fit_of(const char *name, const Decision *decision)
{
	size_t by_file = fit_of_path(name, decision->file);
	size_t by_link = decision->spelled == decision->file ? by_file
							     : fit_of_path(name, decision->spelled);
	size_t by_name = decision->name && kind_is_definition(decision->kind)
				 ? fit_of_word(name, decision->name)
				 : FIT_NONE;
	return MIN(MIN(by_file, by_link), by_name);
}

/* Only a file counts: not a server in one, a plugin's folder or an import that leads nowhere. */
static bool is_candidate(Source *source, const Decision *decision)
{
	return decision->kind != KIND_MCP_SERVER && decision->kind != KIND_PRELOADED &&
	       (decision_is_layer(decision) ||
		source_find_any(source, decision->file)->type == SOURCE_FILE);
}

/* Sets `files` to those that fit best, each under one name, and returns how well they do. */
static size_t choose(Source *source, const GPtrArray *decisions, const char *name, GPtrArray *files)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	size_t best = FIT_NONE;
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		size_t fit = fit_of(name, decision);
		if (fit > best || fit == FIT_NONE || !is_candidate(source, decision))
			continue;
		if (fit < best) {
			g_ptr_array_set_size(files, 0);
			g_hash_table_remove_all(seen);
		}
		best = fit;
		if (g_hash_table_add(seen,
				     (char *)(decision->real ? decision->real : decision->file)))
			g_ptr_array_add(files, (char *)decision->file);
	}
	paths_sort(files);
	return best;
}

static char *list_files(const LaunchOptions *options, const GPtrArray *files)
{
	GString *list = g_string_new(NULL);
	for (guint i = 0; i < MIN(files->len, MAX_LISTED); i++)
		g_string_append_printf(list, "%s'%s'",
				       i == 0                ? ""
				       : i + 1 == files->len ? " or "
							     : ", ",
				       display_relative(options, files->pdata[i]));
	if (files->len > MAX_LISTED)
		g_string_append_printf(list, " or %s more",
				       display_number(files->len - MAX_LISTED).text);
	return g_string_free(list, FALSE);
}

char *short_name_find(const Survey *survey, const char *name, char **nearest, GError **error)
{
	*nearest = NULL;
	Source *source = resolver_source(survey->resolver);
	LaunchOptions options = launch_options_in_full(survey->options);
	g_autoptr(Resolver) resolver = resolver_new(source, &options);
	Survey whole = *survey;
	whole.resolver = resolver;
	g_autoptr(Inventory) inventory = inventory_new(resolver);
	if (!survey_run(&whole, inventory_add, inventory, error))
		return NULL;

	g_autoptr(GPtrArray) files = g_ptr_array_new();
	bool fits = choose(source, inventory->decisions, name, files) <= FIT_BUT_FOR_CASE;
	if (fits && files->len == 1)
		return g_strdup(files->pdata[0]);
	g_autofree char *list = files->len ? list_files(&options, files) : NULL;
	if (fits)
		error_set(error, "ambiguous layer '%s': it may be %s", name, list);
	else
		*nearest = g_steal_pointer(&list);
	return NULL;
}
