/* Lists a repository's paths, and stores once what they share: layers, reasons and groups. */
#include "ctxfs/query/cost_map.h"

#include "ctxfs/base/display.h"
#include "ctxfs/engine/explain.h"

#include <stdio.h>

/* Each table leads to an index in one of the map's arrays. */
typedef struct {
	CostMap *map;
	const Budget *budget;
	GRegex *home;         /* NULL if the home folder has no name to hide */
	GHashTable *layers;   /* by tokens and name, as a layer may be cut for some paths */
	GHashTable *reasons;  /* by the layer's index and the reason's text */
	GHashTable *outcomes; /* the reasons again, by each layer's decision and pattern */
	GHashTable *groups;   /* by the bytes of their reasons */
	GHashTable *contexts; /* the groups again, by each context that was seen */
} Mapper;

/*
 * Appends the choices of a pattern for `path`: as it is shown, and as a client may write it in the
 * name of a folder, with one or two dashes for each character that is no ASCII letter or digit.
 */
static void append_spellings(GString *pattern, const char *path)
{
	g_autofree char *shown = display_text(path);
	g_autofree char *literal = g_regex_escape_string(shown, -1);
	g_string_append_printf(pattern, "%s|", literal);
	for (const char *at = path; *at; at++) {
		bool continues_character = (*at & 0xc0) == 0x80;
		if (g_ascii_isalnum(*at))
			g_string_append_c(pattern, *at);
		else if (!continues_character)
			g_string_append(pattern, "--?");
	}
}

/* Finds the home folder in a text, also by its real path. NULL if the home is the root. */
static GRegex *home_pattern_new(const Survey *survey)
{
	const char *home = survey->options->home;
	const SourceFile *found = source_find_any(resolver_source(survey->resolver), home);
	const char *real = found->type == SOURCE_FOLDER ? found->path : home;
	if (!home[1] || !real[1])
		return NULL;
	g_autoptr(GString) pattern = g_string_new("(?<![^ /])(?:"); /* at the start of a name */
	append_spellings(pattern, home);
	append_spellings(g_string_append_c(pattern, '|'), real);
	return g_regex_new(g_string_append(pattern, ")(?![A-Za-z0-9])")->str, 0, 0, NULL);
}

/* The map's own copy of `text`, which is escaped already, with "~" for the home folder. */
static const char *keep_without_home(Mapper *mapper, const char *text)
{
	g_autofree char *hidden =
		mapper->home ? g_regex_replace_literal(mapper->home, text, -1, 0, "~", 0, NULL)
			     : NULL;
	return g_string_chunk_insert(mapper->map->strings, hidden ? hidden : text);
}

/* The map's own, escaped copy of `text`; NULL for NULL. */
static const char *keep_escaped(CostMap *map, const char *text)
{
	g_autofree char *shown = text ? display_text(text) : NULL;
	return shown ? g_string_chunk_insert(map->strings, shown) : NULL;
}

static const char *keep_file_name(Mapper *mapper, const char *file)
{
	const char *relative = display_relative(mapper->map->options, file);
	if (*relative != '/')
		return keep_escaped(mapper->map, relative);
	g_autofree char *name = display_path(mapper->map->options, file);
	return keep_without_home(mapper, name);
}

static bool find_index(GHashTable *table, const void *key, guint *index)
{
	void *value = NULL;
	bool is_found = g_hash_table_lookup_extended(table, key, NULL, &value);
	*index = GPOINTER_TO_UINT(value);
	return is_found;
}

/* Appends `item` to `array`, and notes its index under `key`. */
static guint add_indexed(GHashTable *table, const void *key, GArray *array, const void *item)
{
	guint index = g_array_append_vals(array, item, 1)->len - 1;
	g_hash_table_insert(table, (void *)key, GUINT_TO_POINTER(index));
	return index;
}

static guint layer_index(Mapper *mapper, const Context *context, const Decision *decision)
{
	size_t tokens = context_tokens_of(context, decision);
	g_autofree char *key = g_strdup_printf("%zu %s", tokens, decision->file);
	guint index = 0;
	if (find_index(mapper->layers, key, &index))
		return index;
	MapLayer layer = { keep_file_name(mapper, decision->file), tokens, decision->phase };
	return add_indexed(mapper->layers, g_steal_pointer(&key), mapper->map->layers, &layer);
}

static guint add_reason(Mapper *mapper, const Context *context, const Outcome *outcome)
{
	guint layer = layer_index(mapper, context, outcome->decision);
	g_autofree char *text = explain_outcome(context, outcome);
	g_autofree char *key = g_strdup_printf("%u %s", layer, text);
	guint index = 0;
	if (find_index(mapper->reasons, key, &index))
		return index;
	MapReason reason = { layer, keep_without_home(mapper, text) };
	return add_indexed(mapper->reasons, g_steal_pointer(&key), mapper->map->reasons, &reason);
}

static guint outcome_hash(const void *data)
{
	const Outcome *outcome = data;
	return g_direct_hash(outcome->decision) * 31 + g_direct_hash(outcome->pattern);
}

static gboolean outcome_equal(const void *a, const void *b)
{
	const Outcome *one = a, *other = b;
	return one->decision == other->decision && one->pattern == other->pattern;
}

static guint reason_index(Mapper *mapper, const Context *context, const Outcome *layer)
{
	guint index = 0;
	if (!find_index(mapper->outcomes, layer, &index)) {
		index = add_reason(mapper, context, layer);
		g_hash_table_insert(mapper->outcomes, (void *)layer, GUINT_TO_POINTER(index));
	}
	return index;
}

static guint group_index(Mapper *mapper, const Context *context)
{
	g_autoptr(GArray) reasons = g_array_new(FALSE, FALSE, sizeof(guint));
	for (guint i = 0; i < context->layers->len; i++) {
		const Outcome *outcome = &g_array_index(context->layers, Outcome, i);
		guint reason = reason_index(mapper, context, outcome);
		g_array_append_val(reasons, reason);
	}
	g_autoptr(GBytes) key = g_bytes_new(reasons->data, reasons->len * sizeof(guint));
	guint index = 0;
	if (find_index(mapper->groups, key, &index))
		return index;
	MapGroup group = { context_cost(context), g_steal_pointer(&reasons) };
	return add_indexed(mapper->groups, g_steal_pointer(&key), mapper->map->groups, &group);
}

static void visit(const char *path, const Context *context, void *data)
{
	Mapper *mapper = data;
	CostMap *map = mapper->map;
	guint group = 0;
	if (!find_index(mapper->contexts, context, &group)) {
		group = group_index(mapper, context);
		g_hash_table_insert(mapper->contexts, (void *)context, GUINT_TO_POINTER(group));
	}
	size_t cost = g_array_index(map->groups, MapGroup, group).cost.total;
	size_t allowed = gate_allows(&mapper->budget->gate, path);
	MapPath entry = { keep_escaped(map, path), group, cost > allowed ? allowed : SIZE_MAX };
	g_array_append_val(map->paths, entry);
}

static void group_clear(void *group)
{
	g_array_unref(((MapGroup *)group)->reasons);
}

static CostMap *empty_map_new(const LaunchOptions *options)
{
	CostMap *map = g_new(CostMap, 1);
	*map = (CostMap){
		.options = options,
		.layers = g_array_new(FALSE, FALSE, sizeof(MapLayer)),
		.reasons = g_array_new(FALSE, FALSE, sizeof(MapReason)),
		.groups = g_array_new(FALSE, FALSE, sizeof(MapGroup)),
		.paths = g_array_new(FALSE, FALSE, sizeof(MapPath)),
		.strings = g_string_chunk_new(BUFSIZ),
	};
	g_array_set_clear_func(map->groups, group_clear);
	return map;
}

static void describe_survey(Mapper *mapper, const Survey *survey)
{
	CostMap *map = mapper->map;
	const Context *launch = resolver_launch(survey->resolver);
	g_autofree char *title = g_path_get_basename(survey->options->repository);
	g_autofree char *left_out = survey->gaps ? survey_gaps_describe(survey->gaps) : NULL;
	map->title = keep_escaped(map, title);
	map->launch_dir = keep_file_name(mapper, survey->options->launch_dir);
	map->agent = keep_escaped(map, launch->launch->agent);
	map->left_out = keep_escaped(map, left_out);
	map->launch_tokens = context_cost(launch).launch;
	map->passes_gate = gate_is_set(&mapper->budget->gate) && !budget_fails(mapper->budget);
	map->lost_layers = mapper->budget->lost->len;
}

CostMap *cost_map_new(const Survey *survey, const Budget *budget, GError **error)
{
	g_autoptr(CostMap) map = empty_map_new(survey->options);
	g_autoptr(GRegex) home = home_pattern_new(survey);
	g_autoptr(GHashTable) layers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) reasons =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) groups = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
							     (GDestroyNotify)g_bytes_unref, NULL);
	g_autoptr(GHashTable) contexts = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) outcomes = g_hash_table_new(outcome_hash, outcome_equal);
	Mapper mapper = { map, budget, home, layers, reasons, outcomes, groups, contexts };
	if (!survey_run(survey, visit, &mapper, error))
		return NULL;
	describe_survey(&mapper, survey);
	return g_steal_pointer(&map);
}

void cost_map_free(CostMap *map)
{
	g_array_unref(map->layers);
	g_array_unref(map->reasons);
	g_array_unref(map->groups);
	g_array_unref(map->paths);
	g_string_chunk_free(map->strings);
	g_free(map);
}
