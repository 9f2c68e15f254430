#include "imports.h"

#include "../unicode_space.h"
#include "ctxfs/base/path.h"
#include "names.h"
#include "reading.h"
#include "refusal.h"
#include "sending.h"

#include <string.h>

/* The client's own limits, for one plain file and all that it imports. */
#define MAX_DEPTH 8
#define MAX_FILES 64
#define MAX_KIB 512

#define TAG "imported_custom_instruction"

typedef struct {
	Collector *collector;
	Decision *layer;
	const char *boundary;
	GHashTable *seen; /* real path -> the Decision that has brought it */
	size_t bytes;
	GString *text;
	GArray *sources; /* the offset in `text` of the path in each tag */
} Expansion;

static void expand(Expansion *expansion, const Decision *file, const char *folder, int depth);

static bool is_absolute(const char *path)
{
	return *path == '/' || g_str_has_prefix(path, "~/") ||
	       (g_ascii_isalpha(*path) && path[1] == ':' && text_is_one_of(path[2], "/\\"));
}

/* Handles and the names of packages start with @ too. */
static bool is_meant_as_import(const char *path)
{
	return document_name_is_markdown(path) || g_str_has_prefix(path, "./") ||
	       g_str_has_prefix(path, "../");
}

static const SourceFile *find_target(Source *source, const char *folder, const char *written)
{
	g_autofree char *path = g_strconcat(folder, "/", written, NULL); /* links come before .. */
	const SourceFile *found = source_find(source, path);
	return is_absolute(written) || g_str_has_suffix(written, "/") ? NULL : found;
}

static Decision *propose(Collector *collector, const Decision *importer, const Mention *mention,
			 const char *folder)
{
	g_autofree char *path =
		g_str_has_prefix(mention->path, "~/")
			? path_resolve(collector->options->home, mention->path + strlen("~/"))
			: path_resolve(folder, mention->path);
	Decision *import = collector_propose(collector, importer->scope, KIND_IMPORT, path);
	if (import) {
		import->importer = importer;
		import->mention = mention;
	}
	return import;
}

/* Returns whether `import` may be read. If not, it gets the reason. */
static bool admit(Expansion *expansion, Decision *import, const SourceFile *found, int depth)
{
	if (!found) {
		copilot_refuse(import, DECISION_EXTERNAL, "its path is absolute or starts with ~",
			       "move it into the repository, and import it by a relative path");
	} else if (found->type == SOURCE_ABSENT) {
		if (!collector_blame_submodule(expansion->collector, import, found))
			copilot_refuse(
				import, DECISION_MISSING, NULL,
				"write its path from the folder of the file that imports it");
	} else if (!collector_locate(expansion->collector, import, found)) {
		return false;
	} else if (!path_below(expansion->boundary, import->real)) {
		copilot_refuse(
			import, DECISION_EXTERNAL,
			"it is outside the repository, or for the user's file outside its folder",
			"move the file there");
	} else if (!strpbrk(import->mention->path, "./\\")) {
		copilot_refuse(import, DECISION_NOT_AN_IMPORT,
			       "a name without a dot or a slash is no import",
			       "put ./ before the name");
	} else if (depth == MAX_DEPTH) {
		copilot_refuse(import, DECISION_TOO_DEEP,
			       "it is more than " G_STRINGIFY(MAX_DEPTH) " imports away", NULL);
	} else if (expansion->layer->inlined && expansion->layer->inlined->len == MAX_FILES) {
		copilot_refuse(
			import, DECISION_OVER_BUDGET,
			"a file imports no more than " G_STRINGIFY(MAX_FILES) " others in all",
			"join some of the imported files, or make them rules");
	}
	return import->code == DECISION_LOADS;
}

static bool read_import(Expansion *expansion, Decision *import, const SourceFile *found)
{
	if (!reading_collect(expansion->collector, import, found))
		return false;
	size_t bytes = expansion->bytes + g_bytes_get_size(import->document->text);
	if (!reading_of(import->document)->is_utf8)
		copilot_refuse(import, DECISION_FILE_TYPE, "it is not valid UTF-8",
			       "save it as UTF-8");
	else if (bytes > MAX_KIB << 10)
		copilot_refuse(import, DECISION_OVER_BUDGET,
			       "a file imports no more than " G_STRINGIFY(MAX_KIB) " KiB in all",
			       "make the imported files smaller, or make some of them rules");
	else
		expansion->bytes = bytes;
	return import->code == DECISION_LOADS;
}

static void append_path(GString *text, const char *path)
{
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	sending_append_escaped(text, text_of(valid), "&<>\"");
}

static void open_tag(Expansion *expansion, const Decision *import, const char *end)
{
	g_string_append(expansion->text, "\n\n<" TAG " source=\"");
	g_array_append_val(expansion->sources, expansion->text->len);
	append_path(expansion->text, import->real);
	g_string_append(g_string_append_c(expansion->text, '"'), end);
}

static void inline_file(Expansion *expansion, Decision *import, int depth)
{
	Decision *layer = expansion->layer;
	Content *own = import->document->content;
	import->code = DECISION_INLINED;
	import->content = own ? content_ref(own) : content_new(text_of(""));
	if (!layer->inlined)
		layer->inlined = g_ptr_array_new();
	g_ptr_array_add(layer->inlined, import);
	g_hash_table_insert(expansion->seen, (char *)import->real, import);

	open_tag(expansion, import, ">\n");
	size_t start = expansion->text->len;
	g_autofree char *folder = g_path_get_dirname(import->real);
	expand(expansion, import, folder, depth + 1);
	Span body = { expansion->text->str + start, expansion->text->len - start };
	g_string_truncate(expansion->text, start + unicode_trim_end(body).length);
	g_string_append(expansion->text, "\n</" TAG ">");
}

/* Returns whether the client takes `mention` for the name of a file. */
static bool follow(Expansion *expansion, const Decision *importer, const Mention *mention,
		   const char *folder, int depth)
{
	const SourceFile *found = find_target(expansion->collector->source, folder, mention->path);
	bool is_file = found && found->type == SOURCE_FILE;
	bool is_unknown = found && found->type == SOURCE_UNREADABLE && *found->path;
	if (!is_file && !is_unknown && !is_meant_as_import(mention->path))
		return false;
	Decision *import = propose(expansion->collector, importer, mention, folder);
	if (!import || !admit(expansion, import, found, depth))
		return is_file && strchr(mention->path, '.');

	import->file = import->real;
	import->twin = g_hash_table_lookup(expansion->seen, import->real);
	if (import->twin) {
		import->code = DECISION_VISITED;
		open_tag(expansion, import, " skipped=\"already-loaded\" />");
	} else if (read_import(expansion, import, found)) {
		inline_file(expansion, import, depth);
	}
	return true;
}

/* An imported text cannot open or close the tag that it stands in. */
static void append_text(Expansion *expansion, Span text, bool is_imported)
{
	for (const char *at; is_imported && (at = text_find(text, "<"));) {
		g_string_append_len(expansion->text, text.data, at - text.data);
		text = text_skip(text, at + 1 - text.data);
		bool is_tag = text_starts_with(text, TAG) || text_starts_with(text, "/" TAG);
		g_string_append(expansion->text, is_tag ? "&lt;" : "<");
	}
	g_string_append_len(expansion->text, text.data, text.length);
}

static void expand(Expansion *expansion, const Decision *file, const char *folder, int depth)
{
	Span text = text_span(file->document->text);
	const GArray *mentions = reading_of(file->document)->mentions;
	size_t copied = 0, taken = 0;
	for (guint i = 0; i < mentions->len && !expansion->collector->exhausted; i++) {
		const Mention *mention = &g_array_index(mentions, Mention, i);
		if (mention->range.start < taken)
			continue;
		append_text(expansion, (Span){ text.data + copied, mention->range.end - copied },
			    depth > 0);
		copied = mention->range.end;
		if (follow(expansion, file, mention, folder, depth))
			taken = copied;
	}
	append_text(expansion, text_skip(text, copied), depth > 0);
}

/* A new string with the text as if the repository were at "/", so that every clone counts alike. */
static GString *without_root(const Expansion *expansion)
{
	g_autoptr(GString) root = g_string_new(NULL);
	append_path(root, expansion->boundary);
	const GString *text = expansion->text;
	GString *portable = g_string_sized_new(text->len);
	size_t copied = 0;
	for (guint i = 0; i < expansion->sources->len; i++) {
		size_t start = g_array_index(expansion->sources, gsize, i);
		g_string_append_len(portable, text->str + copied, start - copied);
		copied = start + root->len;
	}
	return g_string_append_len(portable, text->str + copied, text->len - copied);
}

void imports_expand(Collector *collector, Decision *layer, const char *folder, const char *boundary)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(gsize));
	g_hash_table_insert(seen, (char *)layer->real, layer);
	Expansion expansion = {
		collector, layer, boundary, seen, .text = text, .sources = sources
	};
	expand(&expansion, layer, folder, 0);
	if (sources->len == 0) {
		reading_send(layer);
		return;
	}
	g_autoptr(GString) portable =
		collector->options->project_only ? without_root(&expansion) : NULL;
	reading_send_expanded(layer, text, portable);
}

void imports_report_unread(Collector *collector, const Decision *layer, const char *boundary)
{
	const GArray *mentions = reading_of(layer->document)->mentions;
	g_autofree char *folder = g_path_get_dirname(layer->real);
	for (guint i = 0; mentions && i < mentions->len; i++) {
		const Mention *mention = &g_array_index(mentions, Mention, i);
		const SourceFile *found = find_target(collector->source, folder, mention->path);
		if (!found || found->type != SOURCE_FILE || !path_below(boundary, found->path))
			continue;
		Decision *import = propose(collector, layer, mention, folder);
		if (import && collector_locate(collector, import, found))
			copilot_refuse(
				import, DECISION_NOT_AN_IMPORT,
				"nothing is imported in a rule or in GEMINI.md",
				"copy its text in place of the import, or import it in " AGENTS_MD);
	}
}
