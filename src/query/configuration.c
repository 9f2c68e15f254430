#include "ctxfs/query/configuration.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "ctxfs/syntax/gitignore.h"

#include <string.h>

#define MAX_BYTES (128 << 10)
#define MAX_PATTERNS 1000
#define MAX_PATTERN_BYTES 1024

/* An entry of `ignore`, which has a code, or of `budget`, which has a max. */
typedef struct {
	FindingCode code;
	size_t max;
	Gitignore *paths; /* NULL for all files */
} Entry;

struct Configuration {
	GArray *ignore, *budget; /* of Entry */
	size_t patterns;         /* in both */
};

/* One of the two lists of the file. Its entries have `key`, and may have `paths`. */
typedef struct {
	const char *name, *key;
	bool (*read)(const YamlValue *value, Entry *entry, GError **error);
} Section;

G_GNUC_PRINTF(3, 4)
static bool refuse(const YamlValue *value, GError **error, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return error_set(error, CONFIGURATION_NAME ":%d: %s", value->line, message);
}

/* Fails unless `value` is a map with no other keys than these two. */
static bool check_keys(const YamlValue *value, const char *one, const char *other, GError **error)
{
	if (value->type != YAML_VALUE_MAP)
		return refuse(value, error, "expected the key '%s' or '%s'", one, other);
	for (guint i = 0; i < value->keys->len; i++) {
		const YamlValue *key = value->keys->pdata[i];
		if (g_strcmp0(key->text, one) != 0 && g_strcmp0(key->text, other) != 0)
			return refuse(key, error, "unknown key '%.64s'; use '%s' or '%s'",
				      key->text ? key->text : "", one, other);
	}
	return true;
}

static bool read_code(const YamlValue *value, Entry *entry, GError **error)
{
	if (!value->text)
		return refuse(value, error, "'code' takes one code; write an entry for each");
	return finding_code_find(value->text, &entry->code) ||
	       refuse(value, error,
		      "unknown code '%.64s'; use one that a finding shows in brackets",
		      value->text);
}

bool configuration_parse_max(const char *text, size_t *max)
{
	g_autoptr(GString) digits = g_string_new(text);
	if (g_regex_match_simple("^[0-9]{1,3}(,[0-9]{3})+$", text, G_REGEX_RAW, 0))
		g_string_replace(digits, ",", "", 0);
	guint64 number = 0;
	bool is_number = g_ascii_string_to_unsigned(digits->str, 10, 0, G_MAXINT32, &number, NULL);
	*max = number;
	return is_number;
}

static bool read_max(const YamlValue *value, Entry *entry, GError **error)
{
	return (value->text && configuration_parse_max(value->text, &entry->max)) ||
	       refuse(value, error, "'max' takes a whole number of tokens");
}

static bool read_pattern(Configuration *configuration, const YamlValue *value, Gitignore *paths,
			 GError **error)
{
	if (!value->text || !*value->text || strchr(value->text, '\n'))
		return refuse(value, error, "expected one pattern, in quotes");
	if (strlen(value->text) > MAX_PATTERN_BYTES)
		return refuse(value, error, "a pattern has over %d bytes", MAX_PATTERN_BYTES);
	if (++configuration->patterns > MAX_PATTERNS)
		return refuse(value, error, "the file has over %d patterns", MAX_PATTERNS);
	gitignore_add(paths, value->text);
	return true;
}

/* `value` is a list of patterns, or one pattern. */
static bool read_paths(Configuration *configuration, const YamlValue *value, Entry *entry,
		       GError **error)
{
	entry->paths = gitignore_new();
	if (value->type != YAML_VALUE_LIST)
		return read_pattern(configuration, value, entry->paths, error);
	for (guint i = 0; i < value->items->len; i++)
		if (!read_pattern(configuration, value->items->pdata[i], entry->paths, error))
			return false;
	return true;
}

static bool read_section(Configuration *configuration, const YamlValue *root, Section section,
			 GArray *entries, GError **error)
{
	const YamlValue *list = yaml_value_get(root, section.name);
	if (!list || list->type == YAML_VALUE_NULL)
		return true;
	if (list->type != YAML_VALUE_LIST)
		return refuse(list, error, "'%s' takes a list; start each entry with '- %s:'",
			      section.name, section.key);
	g_array_set_size(entries, list->items->len);
	for (guint i = 0; i < list->items->len; i++) {
		const YamlValue *item = list->items->pdata[i];
		if (!check_keys(item, section.key, "paths", error))
			return false;
		const YamlValue *value = yaml_value_get(item, section.key);
		if (!value)
			return refuse(item, error, "this entry has no '%s'", section.key);
		Entry *entry = &g_array_index(entries, Entry, i);
		const YamlValue *paths = yaml_value_get(item, "paths");
		if (!section.read(value, entry, error) ||
		    (paths && !read_paths(configuration, paths, entry, error)))
			return false;
	}
	return true;
}

static bool parse(Configuration *configuration, GBytes *bytes, GError **error)
{
	g_autoptr(GBytes) decoded = text_decode(bytes);
	Span text = text_skip_bom(text_span(decoded));
	if (memchr(text.data, '\0', text.length))
		return error_set(error,
				 CONFIGURATION_NAME ":1: this is not UTF-8; save it as that");
	g_autoptr(YamlValue) root = yaml_parse_strict(text, error);
	if (!root) {
		g_prefix_error(error, CONFIGURATION_NAME ":");
		return false;
	}
	return root->type == YAML_VALUE_NULL ||
	       (check_keys(root, "ignore", "budget", error) &&
		read_section(configuration, root, (Section){ "ignore", "code", read_code },
			     configuration->ignore, error) &&
		read_section(configuration, root, (Section){ "budget", "max", read_max },
			     configuration->budget, error));
}

static bool is_left_out(Source *source, const char *repository)
{
	FileList *files = source_files(source, repository, NULL);
	const RepoFile *file = files && file_list_is_sparse(files)
				       ? file_list_find(files, CONFIGURATION_NAME)
				       : NULL;
	return file && file->is_sparse;
}

/* Sets `bytes`, which belong to the source, unless there is no such file. */
static bool read_if_there(const Survey *survey, GBytes **bytes, GError **error)
{
	static const SourceReader reader = SOURCE_BYTES_READER(MAX_BYTES);
	Source *source = resolver_source(survey->resolver);
	g_autofree char *path = path_join(survey->options->repository, CONFIGURATION_NAME);
	SourceType type = source_find_link(source, path)->type;
	if (type == SOURCE_ABSENT || type == SOURCE_OUTSIDE)
		return !is_left_out(source, survey->options->repository) ||
		       error_set(error, "this sparse checkout leaves it out; use --project-only");

	const SourceFile *file = source_find(source, path);
	if (file->type != SOURCE_FILE)
		return error_set(error, "it is not a regular file of the repository");
	/* A message about one of its keys would quote it. */
	if (privacy_of_path(survey->options, file->path) != PRIVACY_NONE)
		return error_set(error, "it is a link out of the repository, or to a secret");
	*bytes = source_load(source, file, &reader, error);
	return *bytes != NULL;
}

static void entry_clear(void *entry)
{
	g_clear_pointer(&((Entry *)entry)->paths, gitignore_free);
}

static GArray *entries_new(void)
{
	GArray *entries = g_array_new(FALSE, TRUE, sizeof(Entry));
	g_array_set_clear_func(entries, entry_clear);
	return entries;
}

Configuration *configuration_load(const Survey *survey, GError **error)
{
	GBytes *bytes = NULL;
	if (!read_if_there(survey, &bytes, error)) {
		g_prefix_error(error, "cannot read '" CONFIGURATION_NAME "': ");
		return NULL;
	}
	g_autoptr(Configuration) configuration = g_new(Configuration, 1);
	*configuration = (Configuration){ entries_new(), entries_new(), 0 };
	return !bytes || parse(configuration, bytes, error) ? g_steal_pointer(&configuration)
							    : NULL;
}

void configuration_free(Configuration *configuration)
{
	g_array_unref(configuration->ignore);
	g_array_unref(configuration->budget);
	g_free(configuration);
}

static bool entry_matches(const Entry *entry, char *const *names)
{
	return !entry->paths || gitignore_matches(entry->paths, names);
}

bool configuration_ignores(const Configuration *configuration, FindingCode code, const char *path)
{
	g_auto(GStrv) names = g_strsplit(path ? path : "", "/", -1);
	for (guint i = 0; i < configuration->ignore->len; i++) {
		const Entry *entry = &g_array_index(configuration->ignore, Entry, i);
		if (entry->code == code && entry_matches(entry, names))
			return true;
	}
	return false;
}

bool configuration_has_budget(const Configuration *configuration)
{
	return configuration->budget->len > 0;
}

size_t configuration_max(const Configuration *configuration, const char *path)
{
	g_auto(GStrv) names = configuration->patterns ? g_strsplit(path, "/", -1) : NULL;
	for (guint i = configuration->budget->len; i-- > 0;) {
		const Entry *entry = &g_array_index(configuration->budget, Entry, i);
		if (!entry->paths || (names && entry_matches(entry, names)))
			return entry->max;
	}
	return SIZE_MAX;
}
