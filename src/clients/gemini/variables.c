#include "variables.h"

#include "ctxfs/base/path.h"
#include "names.h"

#include <string.h>

#define ENV_FILE_MAX_BYTES (1 << 20)
#define EXPANSION_MAX_BYTES 4096 /* the values are paths, and none can be longer */
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

const char *variables_get(const LaunchOptions *options, const char *name)
{
	const char *value =
		options->project_only ? NULL : g_environ_getenv(options->environment, name);
	return value && *value ? value : NULL;
}

static char *find_home(const LaunchOptions *options)
{
	const char *moved = variables_get(options, GEMINI_HOME_VARIABLE);
	return path_resolve(options->launch_dir, moved ? moved : options->home);
}

const char *variables_user_dir(Collector *collector)
{
	g_autofree char *home = find_home(collector->options);
	g_autofree char *folder = path_join(home, DOT_GEMINI);
	return collector_keep(collector, folder);
}

/* `text` follows the equals sign. A value that runs over several lines is no path. */
static char *parse_value(char *text)
{
	g_strstrip(text);
	const char *closer = text_is_one_of(*text, "\"'`") ? strchr(text + 1, *text) : NULL;
	return closer ? g_strndup(text + 1, closer - text - 1)
		      : g_strchomp(g_strndup(text, strcspn(text, "#")));
}

static void *parse_env_file(GBytes *bytes)
{
	GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	for (Span rest = text_skip_bom(text_span(bytes)), line; text_next_line(&rest, &line);) {
		g_autofree char *copy = g_strchug(g_strndup(line.data, line.length));
		char *name = g_str_has_prefix(copy, "export ") ? copy + strlen("export ") : copy;
		char *equals = strchr(name, '=');
		if (equals)
			g_hash_table_insert(values, g_strstrip(g_strndup(name, equals - name)),
					    parse_value(equals + 1));
	}
	return values;
}

static const SourceFile *find_env_file_in(Source *source, const char *folder)
{
	static const char *const names[] = { DOT_GEMINI "/.env", ".env" };
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = path_join(folder, names[i]);
		const SourceFile *found = source_find(source, path);
		if (found->type == SOURCE_FILE)
			return found;
	}
	return NULL;
}

/* Only the first file counts: on the way up from the launch folder, and then at home. */
static const SourceFile *find_env_file(Source *source, const LaunchOptions *options)
{
	g_autoptr(GPtrArray) folders = path_chain(options->launch_dir);
	if (!options->project_only)
		g_ptr_array_insert(folders, 0, find_home(options));
	const SourceFile *found = NULL;
	for (guint i = folders->len; !found && i-- > 0;)
		if (!options->project_only || path_below(options->repository, folders->pdata[i]))
			found = find_env_file_in(source, folders->pdata[i]);
	return found;
}

static const char *look_up(Collector *collector, const char *name)
{
	static const SourceReader reader = { ENV_FILE_MAX_BYTES, parse_env_file,
					     .unref = (GDestroyNotify)g_hash_table_unref };
	const LaunchOptions *options = collector->options;
	const char *value =
		options->project_only ? NULL : g_environ_getenv(options->environment, name);
	const SourceFile *file = value ? NULL : find_env_file(collector->source, options);
	GHashTable *values = file ? source_load(collector->source, file, &reader, NULL) : NULL;
	return values ? g_hash_table_lookup(values, name) : value;
}

/* Appends what the reference at `dollar` stands for. Returns where the text goes on. */
static const char *append_reference(Collector *collector, GString *out, const char *dollar)
{
	const char *closer = dollar[1] == '{' ? strchr(dollar, '}') : NULL;
	const char *start = dollar + (closer ? strlen("${") : strlen("$"));
	const char *end = closer ? closer : start + strspn(start, NAME_CHARACTERS);
	const char *after = closer ? closer + 1 : end;
	g_autofree char *inside = g_strndup(start, end - start);
	g_auto(GStrv) parts = g_strsplit(inside, ":-", 2);
	const char *value = parts[0] ? look_up(collector, parts[0]) : NULL;
	if (parts[0] && parts[1] && (!value || !*value))
		value = parts[1];
	if (value)
		g_string_append(out, value);
	else
		g_string_append_len(out, dollar, after - dollar);
	return after;
}

char *variables_expand(Collector *collector, const char *text)
{
	if (strlen(text) > EXPANSION_MAX_BYTES)
		return g_strdup(text);
	GString *out = g_string_new(NULL);
	for (const char *dollar; out->len <= EXPANSION_MAX_BYTES && (dollar = strchr(text, '$'));)
		text = append_reference(collector, g_string_append_len(out, text, dollar - text),
					dollar);
	return g_string_free(g_string_append(out, text), FALSE);
}
