#include "ctxfs/syntax/front_matter.h"

#include "yaml/yaml_load.h"
#include "yaml/yaml_repair.h"

#include <string.h>

#define FENCE "---"

enum {
	FRONT_MATTER_MAX_BYTES = 128 * 1024,
	MISPLACED_MAX_LINES = 10, /* how far down a block still looks meant as front matter */
};

static void set_problem(FrontMatter *front_matter, FrontMatterStatus status, int line,
			const char *problem)
{
	front_matter->status = status;
	front_matter->problem_line = line;
	g_free(front_matter->problem);
	front_matter->problem = g_strdup(problem);
}

static void free_key(gpointer data)
{
	FrontMatterKey *key = data;
	g_free(key->name);
	g_free(key);
}

/* The key of an unindented `key:` line, without quotes; empty for any other line. */
static Span key_of(Span line)
{
	bool quoted = line.length && text_is_one_of(line.data[0], "\"'");
	Span rest = text_skip(line, quoted);
	Span key = { rest.data, 0 };
	while (key.length < rest.length && (g_ascii_isalnum(key.data[key.length]) ||
					    text_is_one_of(key.data[key.length], "_-")))
		key.length++;
	rest = text_trim_start(text_skip(rest, MIN(key.length + quoted, rest.length)));
	if (!text_starts_with(rest, ":") || text_starts_with(rest, "://"))
		key.length = 0;
	return key;
}

/* `block` is the part of `file` that starts on line `number`. */
static void collect_keys(FrontMatter *front_matter, Span file, Span block, int number)
{
	const char *start = block.data;
	for (Span line; text_next_line(&block, &line); number++) {
		if (line.data - start > FRONT_MATTER_MAX_BYTES)
			break;
		Span name = key_of(line);
		if (name.length) {
			size_t offset = name.data - file.data;
			FrontMatterKey key = { g_strndup(name.data, name.length),
					       number,
					       { offset, offset + name.length, number } };
			g_ptr_array_add(front_matter->keys, g_memdup2(&key, sizeof key));
		}
	}
}

/* Where the block starts if `text` opens one: after the last line feed that follows the fence. */
static const char *find_block_start(Span text)
{
	if (!text_starts_with(text, FENCE))
		return NULL;
	Span rest = text_skip(text, strlen(FENCE));
	Span blank = { rest.data, rest.length - text_trim_start(rest).length };
	const char *feed = text_find_last(blank, '\n');
	return feed ? feed + 1 : NULL;
}

/* The lines at the start of `text` up to the first that is blank or a fence. */
static Span first_stanza(Span text)
{
	Span rest = text;
	Span stanza = { text.data, 0 };
	for (Span line; text_next_line(&rest, &line);) {
		if (!text_trim(line).length || text_starts_with(line, FENCE))
			break;
		stanza.length = rest.data - text.data;
	}
	return stanza;
}

/* Looks for a fence with keys below it near the top of `file`, which does not start with one. */
static void note_misplaced(FrontMatter *front_matter, Span file)
{
	Span text = file;
	Span line;
	for (int number = 1; number <= MISPLACED_MAX_LINES && text_next_line(&text, &line);
	     number++) {
		line = text_trim(line);
		if (text_starts_with(line, "```") || text_starts_with(line, "~~~"))
			return; /* what follows is an example */
		if (line.length != strlen(FENCE) || !text_starts_with(line, FENCE))
			continue;
		Span stanza = first_stanza(text);
		if (key_of(stanza).length &&
		    text_starts_with(text_trim_start(text_skip(text, stanza.length)), FENCE)) {
			collect_keys(front_matter, file, stanza, number + 1);
			set_problem(front_matter, FRONT_MATTER_MISPLACED, number,
				    "front matter must be the very first thing in the file");
		}
		return;
	}
}

/*
 * Sets the root from the first repair that parses. `problem` is that of the text as written; if all
 * repairs fail, it becomes one that they leave.
 */
static void load_repaired(FrontMatter *front_matter, Span block, YamlOrigin origin,
			  YamlProblem *problem)
{
	YamlProblem fatal = *problem;
	for (YamlRepair repair = YAML_REPAIR_FIRST; repair <= YAML_REPAIR_LAST && !fatal.over_limit;
	     repair++) {
		g_autoptr(OffsetMap) map = offset_map_new(origin.map);
		g_autoptr(GString) repaired = yaml_repair(block, repair, map);
		if (!repaired)
			break;
		YamlProblem left = { 0 };
		front_matter->root =
			yaml_load((Span){ repaired->str, repaired->len },
				  (YamlOrigin){ origin.file, map, origin.first_line }, &left);
		if (front_matter->root)
			return;
		if (left.over_limit || (left.line > fatal.line && !left.is_vague))
			fatal = left;
	}
	*problem = fatal;
}

static void load_block(FrontMatter *front_matter, Span file, Span block, int first_line,
		       bool is_standard)
{
	if (block.length > FRONT_MATTER_MAX_BYTES) {
		g_autofree char *message =
			g_strdup_printf("front matter is over %d bytes", FRONT_MATTER_MAX_BYTES);
		set_problem(front_matter, FRONT_MATTER_OVER_LIMIT, 1, message);
		return;
	}

	g_autoptr(OffsetMap) map = offset_map_new(NULL);
	offset_map_mark(map, 0, block.data - file.data);
	YamlOrigin origin = { file.data, map, first_line };
	YamlProblem problem = { 0 };
	front_matter->status = FRONT_MATTER_VALID;
	front_matter->root =
		(is_standard ? yaml_load_standard : yaml_load)(block, origin, &problem);
	if (!front_matter->root) {
		if (!is_standard)
			load_repaired(front_matter, block, origin, &problem);
		FrontMatterStatus failure =
			problem.over_limit ? FRONT_MATTER_OVER_LIMIT : FRONT_MATTER_BROKEN;
		set_problem(front_matter, front_matter->root ? FRONT_MATTER_REPAIRED : failure,
			    MIN(problem.line, first_line + (int)text_count_lines(block)),
			    problem.message);
	}

	const YamlValue *root = front_matter->root;
	if (root && root->type != YAML_VALUE_MAP && root->type != YAML_VALUE_NULL) {
		g_clear_pointer(&front_matter->root, yaml_value_unref);
		set_problem(front_matter, FRONT_MATTER_BROKEN, first_line,
			    "expected lines of the form 'key: value'");
	}
}

/* The first fence that starts a line of `rest`, which follows a line feed; or NULL. */
static const char *find_fence_line(Span rest)
{
	const char *feed = text_find((Span){ rest.data - 1, rest.length + 1 }, "\n" FENCE);
	return feed ? feed + 1 : NULL;
}

static FrontMatter *parse(Span text, bool is_standard)
{
	FrontMatter *front_matter = g_new0(FrontMatter, 1);
	front_matter->keys = g_ptr_array_new_with_free_func(free_key);
	front_matter->body_line = 1;

	const char *start = find_block_start(text_skip_bom(text));
	if (!start) {
		note_misplaced(front_matter, text);
		return front_matter;
	}

	int first_line = text_line_at(text, start);
	Span rest = text_skip(text, start - text.data);
	const char *end = is_standard ? find_fence_line(rest) : text_find(rest, FENCE);
	if (!end) {
		collect_keys(front_matter, text, first_stanza(rest), first_line);
		set_problem(front_matter, FRONT_MATTER_UNCLOSED, 1,
			    "front matter has no closing ---");
		return front_matter;
	}

	Span block = { start, end - start };
	Span body = text_trim_start(text_skip(rest, block.length + strlen(FENCE)));
	front_matter->body_offset = body.data - text.data;
	front_matter->body_line = text_line_at(text, body.data);

	const char *last_line = text_find_last((Span){ text.data, end - text.data }, '\n') + 1;
	Span meant = block;
	if (text_trim((Span){ last_line, end - last_line }).length) {
		front_matter->cut_line = text_line_at(text, end);
		const char *fence = text_find(text_skip(rest, block.length), "\n" FENCE);
		meant.length = fence ? (size_t)(fence - start) : block.length;
	}
	collect_keys(front_matter, text, meant, first_line);
	load_block(front_matter, text, block, first_line, is_standard);
	return front_matter;
}

FrontMatter *front_matter_parse(Span text)
{
	return parse(text, false);
}

FrontMatter *front_matter_parse_standard(Span text)
{
	return parse(text, true);
}

void front_matter_free(FrontMatter *front_matter)
{
	if (!front_matter)
		return;
	g_clear_pointer(&front_matter->root, yaml_value_unref);
	g_free(front_matter->problem);
	g_ptr_array_unref(front_matter->keys);
	g_free(front_matter);
}

TextRange front_matter_key_range(const FrontMatter *front_matter, const char *name)
{
	for (guint i = front_matter->keys->len; i-- > 0;) {
		const FrontMatterKey *key = front_matter->keys->pdata[i];
		if (strcmp(key->name, name) == 0)
			return key->range;
	}
	return (TextRange){ 0 };
}

int front_matter_key_line(const FrontMatter *front_matter, const char *name)
{
	return front_matter_key_range(front_matter, name).line;
}
