/*
 * The client reads ignore files itself, and not as git does: letter case does not matter, and a
 * file that git tracks is ignored all the same. Its patterns are those of syntax/pattern.h.
 */
#include "ignores.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/any_name.h"
#include "names.h"

#include <string.h>

#define MAX_FILE_BYTES (256 << 10) /* an ignore file that is larger is not read */
#define MAX_PATTERN_BYTES 4096

typedef struct {
	PatternList *pattern; /* without its ! */
	bool is_negated;
	char last; /* of every name that it matches, in lower case; NUL if that is not known */
	bool is_for_names; /* the last name of a path decides alone */
	int line;
} Rule;

typedef struct {
	const char *path;
	GArray *rules;      /* of Rule; a reference */
	size_t base_length; /* of its folder and a slash, from the launch folder on */
} IgnoreFile;

/*
 * The files make one list only if both usual kinds are respected. Else the custom files are a list
 * of their own, and each list can ignore a path.
 */
enum {
	LIST_USUAL,
	LIST_CUSTOM,
	LIST_COUNT,
};

typedef struct {
	GPtrArray *lists[LIST_COUNT]; /* of each IgnoreFile that counts in it, from the weakest */
	guint git_files;              /* how many of the usual list, at its start, are git's */
	Cause causes[LIST_COUNT];     /* by which each list ignores it or a folder above it */
} Folder;

struct Ignores {
	const GeminiSettings *settings;
	bool reads_git_files;
	GPtrArray *files;    /* owns each IgnoreFile */
	GHashTable *folders; /* the path from the launch folder on -> its Folder */
};

/*
 * One file
 */

static void rule_clear(void *rule)
{
	pattern_list_free(((Rule *)rule)->pattern);
}

/* Notes what the text of `pattern` tells for sure, so that most paths need not be matched. */
static void note_shortcuts(Rule *rule, const char *pattern)
{
	size_t length = strlen(pattern);
	length -= length > 0 && pattern[length - 1] == '/';
	bool has_class = strchr(pattern, '[');
	bool is_plain = length > 0 && !strchr(pattern, '\\');
	rule->last = is_plain && !has_class && g_ascii_isalnum(pattern[length - 1])
			     ? g_ascii_tolower(pattern[length - 1])
			     : '\0';
	/* A range in a class may take a slash. */
	rule->is_for_names = is_plain && !memchr(pattern, '/', length) && !strstr(pattern, "**") &&
			     !(has_class && strchr(pattern, '-'));
}

/* Below the launch folder any slash anchors a pattern, even one at its end. */
static GArray *parse_rules(GBytes *bytes, bool is_nested)
{
	GArray *rules = g_array_new(FALSE, FALSE, sizeof(Rule));
	g_array_set_clear_func(rules, rule_clear);
	g_autoptr(GBytes) decoded = text_decode(bytes);
	Rule rule = { 0 };
	for (Span rest = text_span(decoded), line; markdown_next_line(&rest, &line);) {
		rule.line++;
		line = text_trim(line);
		rule.is_negated = text_starts_with(line, "!");
		if (line.length <= rule.is_negated || line.length > MAX_PATTERN_BYTES ||
		    *line.data == '#')
			continue;
		line = text_skip(line, rule.is_negated);
		bool needs_anchor = is_nested && *line.data != '/' && text_ends_with(line, "/");
		g_autofree char *pattern =
			g_strdup_printf("%s%.*s%s", needs_anchor ? "/" : "", (int)line.length,
					line.data, text_ends_with(line, "/**") ? "/*" : "");
		rule.pattern = pattern_list_new_single(pattern);
		note_shortcuts(&rule, pattern);
		g_array_append_val(rules, rule);
	}
	return rules;
}

static void *parse_top_rules(GBytes *bytes)
{
	return parse_rules(bytes, false);
}

static void *parse_nested_rules(GBytes *bytes)
{
	return parse_rules(bytes, true);
}

static void file_free(void *file)
{
	g_array_unref(((IgnoreFile *)file)->rules);
	g_free(file);
}

/* The file at `name` from the launch folder on, which `ignores` owns; or NULL. */
static IgnoreFile *load_file(Ignores *ignores, Collector *collector, const char *name,
			     size_t base_length)
{
	static const SourceReader readers[] = {
		{ MAX_FILE_BYTES, parse_top_rules, .unref = (GDestroyNotify)g_array_unref },
		{ MAX_FILE_BYTES, parse_nested_rules, .unref = (GDestroyNotify)g_array_unref },
	};
	g_autofree char *path = path_join(collector->options->launch_dir, name);
	const SourceFile *found = source_find(collector->source, path);
	GArray *rules = found->type == SOURCE_FILE ? source_load(collector->source, found,
								 &readers[base_length > 0], NULL)
						   : NULL;
	if (!rules)
		return NULL;
	IgnoreFile *file = g_new(IgnoreFile, 1);
	*file = (IgnoreFile){ collector_keep(collector, path), g_array_ref(rules), base_length };
	g_ptr_array_add(ignores->files, file);
	return file;
}

/* The rule that decides about `relative` itself, whatever its folders do. The last one wins. */
static Cause judge(const GPtrArray *files, const char *relative, bool is_folder)
{
	size_t length = strlen(relative);
	const char *name = path_name(relative);
	char last = g_ascii_tolower(relative[length - 1]);
	for (guint i = files->len; i-- > 0;) {
		const IgnoreFile *file = files->pdata[i];
		for (guint j = file->rules->len; j-- > 0;) {
			const Rule *rule = &g_array_index(file->rules, Rule, j);
			if (rule->last && rule->last != last)
				continue;
			const char *own = rule->is_for_names ? name : relative + file->base_length;
			if (is_folder ? !pattern_list_match_folder(rule->pattern, own)
				      : !pattern_list_match_file(rule->pattern, own,
								 relative + length - own))
				continue;
			return rule->is_negated ? (Cause){ 0 }
						: (Cause){ "does not read a path that is ignored",
							   file->path, rule->line };
		}
	}
	return (Cause){ 0 };
}

/*
 * The folders
 */

static void add_top_file(Ignores *ignores, Collector *collector, GPtrArray *list, const char *name)
{
	IgnoreFile *file = load_file(ignores, collector, name, 0);
	if (file)
		g_ptr_array_add(list, file);
}

/* The files above the launch folder do not count. */
static Folder read_launch_folder(Ignores *ignores, Collector *collector)
{
	const GeminiSettings *settings = ignores->settings;
	Folder folder = { .lists = { g_ptr_array_new(), g_ptr_array_new() } };
	GPtrArray *usual = folder.lists[LIST_USUAL];
	if (ignores->reads_git_files && !collector->options->project_only)
		add_top_file(ignores, collector, usual, ".git/info/exclude");
	if (ignores->reads_git_files)
		add_top_file(ignores, collector, usual, ".gitignore");
	folder.git_files = usual->len;
	if (settings->respects_geminiignore)
		add_top_file(ignores, collector, usual, GEMINI_IGNORE);

	bool is_one_list = settings->respects_gitignore && settings->respects_geminiignore;
	for (guint i = settings->ignore_files->len; i-- > 0;)
		add_top_file(ignores, collector, is_one_list ? usual : folder.lists[LIST_CUSTOM],
			     settings->ignore_files->pdata[i]);
	return folder;
}

/* Nothing can be taken out of a folder that is ignored. */
static Folder read_subfolder(Ignores *ignores, Collector *collector, const Folder *above,
			     const char *relative)
{
	Folder folder = *above;
	for (int list = 0; list < LIST_COUNT; list++) {
		if (!above->causes[list].text)
			folder.causes[list] = judge(above->lists[list], relative, true);
		g_ptr_array_ref(folder.lists[list]);
	}
	if (!ignores->reads_git_files || folder.causes[LIST_USUAL].text)
		return folder;

	g_autofree char *name = path_join(relative, ".gitignore");
	IgnoreFile *file = load_file(ignores, collector, name, strlen(relative) + 1);
	if (file) {
		g_autoptr(GPtrArray) shared = folder.lists[LIST_USUAL];
		folder.lists[LIST_USUAL] = g_ptr_array_copy(shared, NULL, NULL);
		g_ptr_array_insert(folder.lists[LIST_USUAL], (int)folder.git_files++, file);
	}
	return folder;
}

static void folder_free(void *folder)
{
	for (int list = 0; list < LIST_COUNT; list++)
		g_ptr_array_unref(((Folder *)folder)->lists[list]);
	g_free(folder);
}

/* The folder that holds `relative`. */
static const Folder *folder_above(Ignores *ignores, Collector *collector, const char *relative)
{
	const char *slash = strrchr(relative, '/');
	g_autofree char *path = g_strndup(relative, slash ? slash - relative : 0);
	Folder *folder = g_hash_table_lookup(ignores->folders, path);
	if (folder)
		return folder;
	folder = g_new(Folder, 1);
	*folder = slash ? read_subfolder(ignores, collector, folder_above(ignores, collector, path),
					 path)
			: read_launch_folder(ignores, collector);
	g_hash_table_insert(ignores->folders, g_steal_pointer(&path), folder);
	return folder;
}

Ignores *ignores_new(const GeminiSettings *settings, bool is_in_git)
{
	Ignores *ignores = g_new(Ignores, 1);
	*ignores = (Ignores){
		.settings = settings,
		.reads_git_files = settings->respects_gitignore && is_in_git,
		.files = g_ptr_array_new_with_free_func(file_free),
		.folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free),
	};
	return ignores;
}

void ignores_free(Ignores *ignores)
{
	g_hash_table_unref(ignores->folders);
	g_ptr_array_unref(ignores->files);
	g_free(ignores);
}

Cause ignores_judge(Ignores *ignores, Collector *collector, const char *path)
{
	const char *relative = path_below(collector->options->launch_dir, path);
	if (!relative || !*relative)
		return (Cause){ 0 };
	/*
	 * The files are looked at again where the source must see that. Only so is a change to an
	 * unwatched one noticed, and only so do they join the trail of each folder
	 * (source/travel.h).
	 */
	bool is_named = strcmp(path_name(relative), ANY_NAME) != 0;
	if (!is_named || source_status(collector->source).unwatched) {
		g_hash_table_remove_all(ignores->folders);
		g_ptr_array_set_size(ignores->files, 0);
	}

	const Folder *folder = folder_above(ignores, collector, relative);
	Cause cause = { 0 };
	for (int list = 0; list < LIST_COUNT && !cause.text; list++) {
		cause = folder->causes[list];
		if (!cause.text && is_named)
			cause = judge(folder->lists[list], relative, false);
	}
	return cause;
}
