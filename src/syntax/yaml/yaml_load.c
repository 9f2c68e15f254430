/* Events, not libyaml's documents: those allow cycles, and cannot be stopped at a depth. */
#include "yaml_load.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "yaml_cursor.h"
#include "yaml_dialect.h"

#include <string.h>

#define YAML_MAX_DEPTH 64
#define YAML_MAX_EXPANDED_BYTES 1048576
#define CORE_TAG_PREFIX "tag:yaml.org,2002:"
#define STAR_NEEDS_QUOTES "a value that starts with * needs quotes"
#define BANG_NEEDS_QUOTES "a value that starts with ! needs quotes"

enum {
	VALUE_BYTES = 4,      /* what a value adds to the expanded bytes, besides its text */
	MAX_RESPELLINGS = 32, /* each means parsing again */
	MAX_RESPELLED_BYTES = 512 * 1024,
};

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
	YamlValue *value;
	size_t bytes;
	int height;
} Anchor;

typedef struct {
	yaml_parser_t parser;
	const char *source; /* what libyaml reads */
	YamlOrigin origin;  /* of `source` */
	const char *cursor; /* in `source`; libyaml's marks count characters, not bytes */
	size_t cursor_index;
	size_t ascii_length;  /* of the start of `source`, in which the two are the same */
	const char *text_end; /* in `source`, after the last byte that belongs to a value */
	GTree *anchors;       /* name to Anchor */
	size_t bytes;         /* of all values so far, with aliases expanded */
	int deepest;          /* the greatest depth reached within the value being loaded */
	bool is_strict;       /* it has none of Claude Code's extensions */
	bool allows_tags;
	YamlProblem *problem;
} Loader;

/* What surrounds a value. */
typedef struct {
	int depth;
	int indent;
	bool in_flow;
} Nesting;

static void free_anchor(gpointer data)
{
	Anchor *anchor = data;
	yaml_value_unref(anchor->value);
	g_free(anchor);
}

static void clear_loader(Loader *loader)
{
	yaml_parser_delete(&loader->parser);
	g_tree_unref(loader->anchors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, clear_loader)

static int line_of(const Loader *loader, yaml_mark_t mark)
{
	return loader->origin.first_line + (int)mark.line;
}

static const char *position_of(Loader *loader, yaml_mark_t mark)
{
	if (mark.index <= loader->ascii_length)
		return loader->source + mark.index;
	for (; loader->cursor_index < mark.index; loader->cursor_index++)
		loader->cursor = g_utf8_next_char(loader->cursor);
	for (; loader->cursor_index > mark.index; loader->cursor_index--)
		loader->cursor = g_utf8_prev_char(loader->cursor);
	return loader->cursor;
}

/* The offset in the file of `position` in the source. */
static size_t file_offset(const Loader *loader, const char *position)
{
	return offset_map_back(loader->origin.map, position - loader->source);
}

static YamlValue *refuse(Loader *loader, yaml_mark_t mark, const char *message)
{
	*loader->problem = (YamlProblem){ .message = message, .line = line_of(loader, mark) };
	return NULL;
}

/* Puts libyaml's complaint in an author's terms, where it has a usual cause. */
static void note_error(Loader *loader)
{
	static const struct {
		const char *libyaml; /* its context, or the start of its problem */
		const char *ours;
	} messages[] = {
		{ "while scanning an alias", STAR_NEEDS_QUOTES },
		{ "while parsing a tag", BANG_NEEDS_QUOTES },
		{ "while scanning a tag", BANG_NEEDS_QUOTES },
		{ "while scanning a quoted scalar", "a quote is not closed" },
		{ "mapping values are not allowed", "a value that holds a colon needs quotes" },
		{ "found character that cannot start",
		  "a tab indents a line, or a value that starts with @, ` or % needs quotes" },
	};
	const yaml_parser_t *parser = &loader->parser;
	const char *message = parser->problem ? parser->problem : "out of memory";
	for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
		if (g_strcmp0(parser->context, messages[i].libyaml) == 0 ||
		    g_str_has_prefix(message, messages[i].libyaml)) {
			refuse(loader,
			       parser->context ? parser->context_mark : parser->problem_mark,
			       messages[i].ours);
			return;
		}
	}
	refuse(loader, parser->problem_mark, message);
	loader->problem->is_vague = true;
}

/*
 * libyaml ends a `|` or `>` scalar after its empty lines. It ends a list or map without brackets
 * where the next value starts, with an event that covers no text.
 */
static void note_text_end(Loader *loader, const yaml_event_t *event)
{
	const char *start = position_of(loader, event->start_mark);
	const char *end = position_of(loader, event->end_mark);
	while (end > start && g_ascii_isspace(end[-1]))
		end--;
	if (end > start || event->type == YAML_SCALAR_EVENT)
		loader->text_end = end;
}

static bool next_event(Loader *loader, yaml_event_t *event)
{
	if (!yaml_parser_parse(&loader->parser, event)) {
		note_error(loader);
		return false;
	}
	note_text_end(loader, event);
	return true;
}

/* Counts a value of `bytes` that reaches down to `depth`. Returns false past a limit. */
static bool admit(Loader *loader, const yaml_event_t *event, size_t bytes, int depth)
{
	loader->bytes += bytes;
	loader->deepest = MAX(loader->deepest, depth);
	if (depth > YAML_MAX_DEPTH)
		refuse(loader, event->start_mark,
		       "YAML is nested over " G_STRINGIFY(YAML_MAX_DEPTH) " deep");
	else if (loader->bytes > YAML_MAX_EXPANDED_BYTES)
		refuse(loader, event->start_mark,
		       "YAML aliases expand to over " G_STRINGIFY(
			       YAML_MAX_EXPANDED_BYTES) " bytes");
	else
		return true;
	loader->problem->over_limit = true;
	return false;
}

static YamlValue *load_alias(Loader *loader, const yaml_event_t *event, Nesting nesting)
{
	const Anchor *anchor = g_tree_lookup(loader->anchors, event->data.alias.anchor);
	if (!anchor)
		return refuse(loader, event->start_mark, STAR_NEEDS_QUOTES);
	if (!admit(loader, event, anchor->bytes, nesting.depth + anchor->height))
		return NULL;
	return yaml_value_ref(anchor->value);
}

/* Skips the tag, the anchor and the comments that may stand before a scalar that ends at `end`. */
static const char *skip_properties(const char *at, const char *end)
{
	while (at < end && text_is_one_of(*at, "!&#")) {
		at += strcspn(at, *at == '#' ? "\r\n" : " \t\r\n");
		at += strspn(at, " \t\r\n");
	}
	return MIN(at, end);
}

static YamlSpelling *spelling_of(Loader *loader, const yaml_event_t *event)
{
	const char *first = position_of(loader, event->start_mark);
	const char *end = loader->text_end;
	const char *start = skip_properties(first, end);
	char quote = '\0';
	if (end - start > 1 && text_is_one_of(*start, "\"'")) {
		/* A quote that a repair has added is not in the file, and nor are its escapes. */
		if (file_offset(loader, start + 1) > file_offset(loader, start))
			quote = *start;
		start++;
		end--;
	} else if (text_is_one_of(*start, "|>")) {
		start = MIN(start + strcspn(start, "\r\n"), end);
	}

	size_t offset = file_offset(loader, start);
	size_t length = file_offset(loader, end) - offset;
	YamlSpelling *spelling = g_malloc0(sizeof *spelling + length + 1);
	spelling->start = offset;
	spelling->line = line_of(loader, event->start_mark);
	for (; first < start; first++)
		spelling->line += yaml_ends_line(first);
	spelling->quote = quote;
	memcpy(spelling->written, loader->origin.file + offset, length);
	return spelling;
}

static YamlValue *load_scalar(Loader *loader, const yaml_event_t *event, const char *tag)
{
	char *text = yaml_dialect_reveal(
		(Span){ (const char *)event->data.scalar.value, event->data.scalar.length });
	bool resolves = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
			(!tag || (g_str_has_prefix(tag, "!!") && strcmp(tag, "!!str") != 0));
	YamlValue *value = yaml_value_new(resolves ? yaml_plain_type(text) : YAML_VALUE_STRING,
					  line_of(loader, event->start_mark));
	value->text = text;
	if (value->type == YAML_VALUE_STRING)
		value->spelling = spelling_of(loader, event);
	for (; value->type == YAML_VALUE_BOOLEAN && *text; text++)
		*text = g_ascii_tolower(*text);
	return value;
}

/* Whether `event` starts a value in quotes or brackets. */
static bool is_enclosed(const yaml_event_t *event)
{
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
	if (event->type == YAML_MAPPING_START_EVENT)
		return event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
	return event->data.scalar.style == YAML_SINGLE_QUOTED_SCALAR_STYLE ||
	       event->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
}

static YamlValue *load_value(Loader *loader, const yaml_event_t *event, Nesting nesting);

/* Loads the values up to the end of the list or map that `start` opens. */
static bool load_children(Loader *loader, const yaml_event_t *start, Nesting nesting,
			  GPtrArray *children)
{
	bool is_list = start->type == YAML_SEQUENCE_START_EVENT;
	nesting.depth++;
	nesting.in_flow = is_enclosed(start);
	if (!nesting.in_flow) {
		/* Of a list that is level with its key, the event ends after the dash. */
		bool after_dash = is_list && *position_of(loader, start->end_mark) != '-';
		nesting.indent = (int)start->end_mark.column - after_dash;
	}

	for (;;) {
		g_auto(yaml_event_t) event = { 0 };
		if (!next_event(loader, &event))
			return false;
		if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
			return true;
		YamlValue *child = load_value(loader, &event, nesting);
		if (!child)
			return false;
		g_ptr_array_add(children, child);
	}
}

/* `places` maps the keys of `map` to their index plus one. */
static void put(YamlValue *map, GTree *places, YamlValue *key, YamlValue *value, bool overwrite)
{
	guint place = key->text ? GPOINTER_TO_UINT(g_tree_lookup(places, key->text)) : 0;
	if (place && overwrite) {
		yaml_value_unref(map->keys->pdata[place - 1]);
		map->keys->pdata[place - 1] = yaml_value_ref(key);
		g_tree_replace(places, key->text, GUINT_TO_POINTER(place));
		yaml_value_unref(map->items->pdata[place - 1]);
		map->items->pdata[place - 1] = yaml_value_ref(value);
	} else if (!place) {
		g_ptr_array_add(map->keys, yaml_value_ref(key));
		g_ptr_array_add(map->items, yaml_value_ref(value));
		if (key->text)
			g_tree_insert(places, key->text, GUINT_TO_POINTER(map->keys->len));
	}
}

/* Adds the keys that `map` lacks from `other`, a map or a list of maps. */
static void merge(YamlValue *map, GTree *places, const YamlValue *other)
{
	for (guint i = 0; other->items && i < other->items->len; i++) {
		if (other->type == YAML_VALUE_MAP)
			put(map, places, other->keys->pdata[i], other->items->pdata[i], false);
		else
			merge(map, places, other->items->pdata[i]);
	}
}

static bool load_pairs(Loader *loader, const yaml_event_t *start, Nesting nesting, YamlValue *map)
{
	g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(yaml_value_unref);
	if (!load_children(loader, start, nesting, children))
		return false;

	g_autoptr(GTree) places = paths_tree_new(NULL, NULL);
	for (guint i = 0; i + 1 < children->len; i += 2) {
		YamlValue *key = children->pdata[i];
		YamlValue *value = children->pdata[i + 1];
		if (loader->is_strict && key->text && g_tree_lookup(places, key->text)) {
			*loader->problem = (YamlProblem){ .message = "a key is given twice",
							  .line = key->line };
			return false;
		}
		if (value->items && !loader->is_strict && g_strcmp0(key->text, "<<") == 0)
			merge(map, places, value);
		else
			put(map, places, key, value, true);
	}
	return true;
}

static YamlValue *load_collection(Loader *loader, const yaml_event_t *start, Nesting nesting)
{
	bool is_list = start->type == YAML_SEQUENCE_START_EVENT;
	g_autoptr(YamlValue) value = yaml_value_new(is_list ? YAML_VALUE_LIST : YAML_VALUE_MAP,
						    line_of(loader, start->start_mark));
	bool loaded = is_list ? load_children(loader, start, nesting, value->items)
			      : load_pairs(loader, start, nesting, value);
	return loaded ? g_steal_pointer(&value) : NULL;
}

/* The tag of the node that `event` starts, as it was written; or NULL. */
static char *tag_of(const yaml_event_t *event)
{
	const yaml_char_t *tag = event->type == YAML_SCALAR_EVENT ? event->data.scalar.tag
				 : event->type == YAML_SEQUENCE_START_EVENT
					 ? event->data.sequence_start.tag
					 : event->data.mapping_start.tag;
	return tag ? yaml_dialect_reveal(text_of((const char *)tag)) : NULL;
}

static const char *anchor_of(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return (const char *)event->data.scalar.anchor;
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return (const char *)event->data.sequence_start.anchor;
	return (const char *)event->data.mapping_start.anchor;
}

static YamlValue *load_node(Loader *loader, const yaml_event_t *event, Nesting nesting)
{
	g_autofree char *tag = tag_of(event);
	if (tag && (loader->is_strict ? !loader->allows_tags : !yaml_dialect_allows_tag(tag)))
		return refuse(loader, event->start_mark, BANG_NEEDS_QUOTES);
	size_t text_bytes = event->type == YAML_SCALAR_EVENT ? event->data.scalar.length : 0;
	if (!admit(loader, event, VALUE_BYTES + text_bytes, nesting.depth))
		return NULL;

	if (tag && g_str_has_prefix(tag, CORE_TAG_PREFIX)) {
		g_autofree char *full = tag;
		tag = g_strconcat("!!", full + strlen(CORE_TAG_PREFIX), NULL);
	}
	const char *start = position_of(loader, event->start_mark);
	g_autoptr(YamlValue) value = event->type == YAML_SCALAR_EVENT
					     ? load_scalar(loader, event, tag)
					     : load_collection(loader, event, nesting);
	if (!value)
		return NULL;
	value->tag = g_steal_pointer(&tag);
	value->range.start = file_offset(loader, start);
	value->range.end = file_offset(loader, loader->text_end);

	if (is_enclosed(event) && !nesting.in_flow && !loader->is_strict) {
		Span text = { start, loader->text_end - start };
		const char *objection = yaml_dialect_check_enclosed(text, nesting.indent);
		if (objection)
			return refuse(loader, event->start_mark, objection);
	}
	return g_steal_pointer(&value);
}

/* An anchor is known only once its value is complete, so no value can hold itself. */
static YamlValue *load_value(Loader *loader, const yaml_event_t *event, Nesting nesting)
{
	if (event->type == YAML_ALIAS_EVENT)
		return load_alias(loader, event, nesting);

	size_t bytes_before = loader->bytes;
	int deepest_before = loader->deepest;
	loader->deepest = 0;
	YamlValue *value = load_node(loader, event, nesting);
	if (value && anchor_of(event)) {
		Anchor anchor = { yaml_value_ref(value), loader->bytes - bytes_before,
				  loader->deepest - nesting.depth };
		g_tree_replace(loader->anchors, g_strdup(anchor_of(event)),
			       g_memdup2(&anchor, sizeof anchor));
	}
	loader->deepest = MAX(loader->deepest, deepest_before);
	return value;
}

static YamlValue *load_stream(Loader *loader)
{
	g_autoptr(YamlValue) root = NULL;
	for (;;) {
		g_auto(yaml_event_t) event = { 0 };
		if (!next_event(loader, &event))
			return NULL;
		if (event.type == YAML_STREAM_END_EVENT)
			break;
		if (event.type == YAML_STREAM_START_EVENT ||
		    event.type == YAML_DOCUMENT_START_EVENT ||
		    event.type == YAML_DOCUMENT_END_EVENT)
			continue;
		if (root)
			return refuse(loader, event.start_mark, "there is a second document");
		root = load_value(loader, &event, (Nesting){ .indent = -1 });
		if (!root)
			return NULL;
	}
	if (!root) {
		root = yaml_value_new(YAML_VALUE_NULL, loader->origin.first_line);
		root->range.start = root->range.end = file_offset(loader, loader->source);
		root->text = g_strdup("");
	}
	return g_steal_pointer(&root);
}

typedef enum {
	DIALECT_CLAUDE,
	DIALECT_STANDARD,
	DIALECT_WITHOUT_TAGS,
} Dialect;

static YamlValue *load_text(Span text, YamlOrigin origin, Dialect dialect, YamlProblem *problem)
{
	bool is_strict = dialect != DIALECT_CLAUDE;
	g_autoptr(OffsetMap) map = offset_map_new(origin.map);
	origin.map = map;
	g_autoptr(GString) source = yaml_dialect_hide(text, map);
	size_t allowed = MIN(MAX_RESPELLINGS, MAX_RESPELLED_BYTES / (source->len + 1));
	for (size_t respellings = 0; respellings <= allowed; respellings++) {
		g_auto(Loader) loader = {
			.source = source->str,
			.origin = origin,
			.cursor = source->str,
			.ascii_length = text_ascii_length((Span){ source->str, source->len }),
			.anchors = paths_tree_new(g_free, free_anchor),
			.is_strict = is_strict,
			.allows_tags = dialect == DIALECT_STANDARD,
			.problem = problem,
		};
		if (!yaml_parser_initialize(&loader.parser))
			g_error("out of memory");
		yaml_parser_set_input_string(&loader.parser, (const guchar *)source->str,
					     source->len);
		YamlValue *root = load_stream(&loader);
		if (root || is_strict || !yaml_dialect_respell(source, map, &loader.parser))
			return root;
	}
	problem->message = "YAML has too many unusual tags, escapes or keys for its size";
	problem->over_limit = true;
	return NULL;
}

YamlValue *yaml_load(Span text, YamlOrigin origin, YamlProblem *problem)
{
	return load_text(text, origin, DIALECT_CLAUDE, problem);
}

YamlValue *yaml_load_standard(Span text, YamlOrigin origin, YamlProblem *problem)
{
	return load_text(text, origin, DIALECT_STANDARD, problem);
}

YamlValue *yaml_parse_strict(Span text, GError **error)
{
	YamlProblem problem = { 0 };
	YamlValue *root =
		load_text(text, (YamlOrigin){ text.data, NULL, 1 }, DIALECT_WITHOUT_TAGS, &problem);
	if (!root)
		error_set(error, "%d: %s", problem.line, problem.message);
	return root;
}
