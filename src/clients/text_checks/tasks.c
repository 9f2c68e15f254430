#include "tasks.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/syntax/json.h"
#include "makefile.h"

#include <string.h>

#define ANY_TASK "*"

enum {
	MAX_FILE_BYTES = 1 << 20,
	MAX_FILES = 2000,
	MAX_NAMES = 2000, /* in one file */
	MAX_SUBMODULES = 200,
	MAX_INCLUDES = 64, /* of one makefile */
};

/* In the order in which the tool looks for them. */
static const char *const file_names[TASK_KIND_COUNT][4] = {
	[TASK_SCRIPT] = { "package.json" },
	[TASK_TARGET] = { "GNUmakefile", "makefile", "Makefile" },
};

struct Tasks {
	Checker *checker;
	GHashTable *lists[TASK_KIND_COUNT];      /* a file -> its TaskList */
	GHashTable *everywhere[TASK_KIND_COUNT]; /* the names of all lists; NULL until needed */
	bool has_gaps[TASK_KIND_COUNT];          /* a file of the repository could not be read */
	GPtrArray *submodules; /* the last part of each one's path; NULL until needed */
	guint files_read;
};

static void task_list_free(void *data)
{
	TaskList *list = data;
	g_hash_table_unref(list->names);
	g_free(list->file);
	g_free(list);
}

Tasks *tasks_new(Checker *checker)
{
	Tasks *tasks = g_new0(Tasks, 1);
	tasks->checker = checker;
	for (TaskKind kind = 0; kind < TASK_KIND_COUNT; kind++)
		tasks->lists[kind] =
			g_hash_table_new_full(g_str_hash, g_str_equal, NULL, task_list_free);
	return tasks;
}

void tasks_free(Tasks *tasks)
{
	for (TaskKind kind = 0; kind < TASK_KIND_COUNT; kind++) {
		g_clear_pointer(&tasks->everywhere[kind], g_hash_table_unref);
		g_hash_table_unref(tasks->lists[kind]);
	}
	g_clear_pointer(&tasks->submodules, g_ptr_array_unref);
	g_free(tasks);
}

static void *decode(GBytes *bytes)
{
	return text_decode(bytes);
}

/* The text at `path`, which belongs to the source; NULL unless its names may be quoted. */
static GBytes *read_text(Tasks *tasks, const char *path)
{
	static const SourceReader reader = { MAX_FILE_BYTES, decode,
					     .unref = (GDestroyNotify)g_bytes_unref };
	Checker *checker = tasks->checker;
	const SourceFile *file = source_find(checker->source, path);
	if (file->type != SOURCE_FILE ||
	    privacy_of_path(checker->options, file->path) != PRIVACY_NONE ||
	    tasks->files_read++ >= MAX_FILES)
		return NULL;
	return source_load(checker->source, file, &reader, NULL);
}

static void read_scripts(Tasks *tasks, TaskList *list)
{
	GBytes *text = read_text(tasks, list->file);
	cJSON *manifest = text ? json_parse(text_span(text), NULL, NULL) : NULL;
	if (!manifest)
		g_hash_table_add(list->names, g_strdup(ANY_TASK));
	const cJSON *scripts = json_get(manifest, "scripts");
	for (const cJSON *script = cJSON_IsObject(scripts) ? scripts->child : NULL; script;
	     script = script->next)
		g_hash_table_add(list->names, g_strdup(script->string));
	cJSON_Delete(manifest);
}

static void read_targets(Tasks *tasks, TaskList *list)
{
	g_autofree char *folder = g_path_get_dirname(list->file);
	g_autoptr(Makefile) makefile = makefile_new();
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(files, g_strdup(list->file));
	for (guint i = 0; i < MIN(files->len, MAX_INCLUDES); i++) {
		g_autofree char *path = path_resolve(folder, files->pdata[i]);
		GBytes *text = read_text(tasks, path);
		if (text)
			makefile_read(makefile, text_span(text), files);
		bool has_only_variables = g_str_has_prefix(path_name(path), ".env");
		if ((!text && !has_only_variables) || files->len > MAX_INCLUDES)
			g_hash_table_add(list->names, g_strdup(ANY_TASK));
	}
	makefile_list_targets(makefile, list->names);
}

static const TaskList *load_list(Tasks *tasks, TaskKind kind, const char *file)
{
	TaskList *list = g_hash_table_lookup(tasks->lists[kind], file);
	if (list)
		return list;
	list = g_new(TaskList, 1);
	*list = (TaskList){ g_strdup(file),
			    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	g_hash_table_insert(tasks->lists[kind], list->file, list);
	(kind == TASK_SCRIPT ? read_scripts : read_targets)(tasks, list);
	if (g_hash_table_size(list->names) > MAX_NAMES) {
		g_hash_table_remove_all(list->names);
		g_hash_table_add(list->names, g_strdup(ANY_TASK));
		tasks->has_gaps[kind] = true;
	}
	return list;
}

const TaskList *tasks_of_folder(Tasks *tasks, TaskKind kind, const char *folder)
{
	for (const char *const *name = file_names[kind]; *name; name++) {
		g_autofree char *file = path_join(folder, *name);
		if (source_find(tasks->checker->source, file)->type != SOURCE_ABSENT)
			return load_list(tasks, kind, file);
	}
	return NULL;
}

static bool lists_tasks(TaskKind kind, const char *path)
{
	for (const char *const *name = file_names[kind]; *name; name++)
		if (strcmp(path_name(path), *name) == 0)
			return true;
	return kind == TASK_TARGET && g_str_has_suffix(path, ".mk");
}

static void read_everywhere(Tasks *tasks, TaskKind kind)
{
	Checker *checker = tasks->checker;
	tasks->everywhere[kind] = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < checker->paths->len; i++) {
		if (!lists_tasks(kind, checker->paths->pdata[i]))
			continue;
		g_autofree char *file =
			path_join(checker->options->repository, checker->paths->pdata[i]);
		GHashTableIter names;
		g_hash_table_iter_init(&names, load_list(tasks, kind, file)->names);
		for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
			g_hash_table_add(tasks->everywhere[kind], name);
	}
	tasks->has_gaps[kind] |= tasks->files_read > MAX_FILES || checker_has_gaps(checker);
}

/* Whether `text` names a submodule, whose tasks may be out of sight. */
static bool names_submodule(Tasks *tasks, Span text)
{
	if (!tasks->submodules) {
		tasks->submodules = g_ptr_array_new();
		const RepoFile *file;
		for (size_t i = 0; (file = file_list_at(tasks->checker->files, i)); i++)
			if (file->type == SOURCE_FOLDER)
				g_ptr_array_add(tasks->submodules, (char *)path_name(file->path));
	}
	for (guint i = 0; i < tasks->submodules->len; i++)
		if (i == MAX_SUBMODULES || text_find(text, tasks->submodules->pdata[i]))
			return true;
	return false;
}

/* Whether `name` starts and ends as a name with a "*" does. That errs towards a match. */
static bool matches_wildcard(const TaskList *list, const char *name)
{
	GHashTableIter names;
	g_hash_table_iter_init(&names, list->names);
	for (void *data; g_hash_table_iter_next(&names, &data, NULL);) {
		const char *pattern = data;
		const char *star = strchr(pattern, '*');
		if (star && strncmp(pattern, name, star - pattern) == 0 &&
		    g_str_has_suffix(name, strrchr(star, '*') + 1))
			return true;
	}
	return false;
}

/* Without any rule, make accepts a file that exists, and can build `x` from `x.c` or the like. */
static bool has_implicit_rule(const Tasks *tasks, const TaskList *list, const char *name)
{
	Source *source = tasks->checker->source;
	g_autofree char *folder = g_path_get_dirname(list->file);
	g_autoptr(Listing) listing = source_list(source, source_find(source, folder));
	for (guint i = 0; i < listing->entries->len; i++) {
		const char *entry = g_array_index(listing->entries, ListingEntry, i).name;
		if (!g_str_has_prefix(entry, name))
			continue;
		const char *rest = entry + strlen(name);
		if (!*rest ||
		    word_list_has(".c .cc .cpp .C .f .F .m .p .r .s .S .o .y .l .sh", rest))
			return true;
	}
	return false;
}

bool tasks_lack(Tasks *tasks, TaskKind kind, const TaskList *list, const char *name, Span text)
{
	if (g_hash_table_contains(list->names, name) || matches_wildcard(list, name) ||
	    (kind == TASK_TARGET && has_implicit_rule(tasks, list, name)))
		return false;
	if (!tasks->everywhere[kind])
		read_everywhere(tasks, kind);
	return !tasks->has_gaps[kind] && !g_hash_table_contains(tasks->everywhere[kind], name) &&
	       !names_submodule(tasks, text);
}
