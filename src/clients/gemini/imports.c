/*
 * A file that is imported twice is sent twice, so a few small files can make a huge text. Each
 * import adds to the text, and so the limit on its size also bounds the work.
 */
#include "imports.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "mentions.h"
#include "places.h"

#include <limits.h>
#include <string.h>

#define MAX_HOPS 5       /* the client's own limit, which the flat format lacks */
#define MAX_FLAT_HOPS 64 /* ctxfs's */
#define MAX_LOOKS 1000   /* for files that are named and not imported */
#define MAX_LAUNCH_MIB 4
#define MAX_ACCESS_BYTES (128 << 10) /* twice what can ever arrive */

#define IMPORT_OPENER "<!-- Imported from: "

typedef struct {
	Collector *collector;
	Decision *layer;
	const char *root; /* real; nothing outside it is imported */
	GString *text;
	size_t max_bytes;
	const char *limit;   /* says which of ctxfs's limits it is past; or NULL */
	GHashTable *imports; /* the Decision about each mention, by its address and its path */
	GHashTable *chain;   /* the paths of the imports that are open; if flat, of all so far */
	unsigned looks;      /* so far, of MAX_LOOKS */
} Expansion;

static bool is_flat(const GeminiSettings *settings, Phase phase)
{
	return settings->imports_are_flat && phase == PHASE_LAUNCH;
}

static bool is_full(const Expansion *expansion)
{
	return expansion->limit || expansion->text->len > expansion->max_bytes;
}

static void append(Expansion *expansion, Span text)
{
	if (!is_full(expansion))
		g_string_append_len(expansion->text, text.data, (gssize)text.length);
}

/* Appends `path`, which may hold NUL, between two strings. */
static void append_around(Expansion *expansion, const char *before, Span path, const char *after)
{
	append(expansion, text_of(before));
	append(expansion, path);
	append(expansion, text_of(after));
}

static Span written_path(const Decision *importer, const Mention *mention)
{
	Span text = text_span(importer->document->text);
	return text_skip((Span){ text.data, mention->range.end }, mention->range.start + 1);
}

/* A path starts at the importer's folder as that is spelled, and ".." is resolved as text. */
static char *resolve(const Decision *importer, const Mention *mention)
{
	g_autofree char *folder = g_path_get_dirname(importer->spelled);
	return path_resolve(folder, mention->path);
}

/* Where the walk to `path` ends; if it cannot tell, the last file or folder on the way. */
static const SourceFile *find_end(Source *source, const char *path)
{
	const SourceFile *found = source_find(source, path);
	if (found->type != SOURCE_ABSENT || *found->path)
		return found;
	g_autofree char *start = g_strndup(path, PATH_MAX);
	g_autoptr(GPtrArray) chain = path_chain(start);
	for (guint i = 0; i < chain->len; i++) {
		const SourceFile *next = source_find(source, chain->pdata[i]);
		if (next->type == SOURCE_ABSENT)
			break;
		found = next;
	}
	return found;
}

static bool leaves_root(const Expansion *expansion, const Decision *import)
{
	const char *written = import->mention->path;
	bool is_address = g_str_has_prefix(written, "http://") ||
			  g_str_has_prefix(written, "https://") ||
			  g_str_has_prefix(written, "file://");
	bool has_nul = strlen(written) < written_path(import->importer, import->mention).length;
	/* An absolute path leads out of every other clone. */
	if (is_address || has_nul ||
	    (*written == '/' && expansion->collector->options->project_only))
		return true;
	const char *end = find_end(expansion->collector->source, import->spelled)->path;
	return !*end || !path_below(expansion->root, end);
}

static void decide_import(Expansion *expansion, Decision *import)
{
	Collector *collector = expansion->collector;
	if (leaves_root(expansion, import)) {
		import->code = DECISION_EXTERNAL;
		return;
	}
	const SourceFile *found = source_find(collector->source, import->spelled);
	if (found->type == SOURCE_ABSENT && !collector_blame_submodule(collector, import, found))
		import->code = DECISION_MISSING;
	if (found->type == SOURCE_ABSENT ||
	    !collector_read_with(collector, import, found, gemini_document_reader()))
		return;
	import->code = DECISION_INLINED;
	if (import->document->content)
		import->content = content_ref(import->document->content);
	if (!expansion->layer->inlined)
		expansion->layer->inlined = g_ptr_array_new();
	g_ptr_array_add(expansion->layer->inlined, import);
}

/*
 * The decision about `mention`, made when it is first met. Unless `code` is DECISION_LOADS, it gets
 * that code, and its file is not read. NULL past the limit on decisions.
 */
static Decision *find_import(Expansion *expansion, const Decision *importer, const Mention *mention,
			     DecisionCode code)
{
	g_autofree char *path = resolve(importer, mention);
	g_autofree char *key = g_strdup_printf("%p %d %s", (void *)mention, code, path);
	Decision *import = g_hash_table_lookup(expansion->imports, key);
	if (import)
		return import;
	import = collector_propose(expansion->collector, importer->scope, KIND_IMPORT, path);
	if (!import) {
		expansion->limit = "it has too many imports";
		return NULL;
	}
	g_hash_table_insert(expansion->imports, g_steal_pointer(&key), import);
	import->importer = importer;
	import->mention = mention;
	import->code = code;
	if (code == DECISION_LOADS)
		decide_import(expansion, import);
	if (import->code == DECISION_TOO_LARGE)
		expansion->limit = "it imports a file that is too large";
	return import;
}

/* A mention that stays as it is written is a near miss, if it names a file. */
static void note_if_file(Expansion *expansion, const Decision *importer, const Mention *mention,
			 DecisionCode code)
{
	if (expansion->looks++ >= MAX_LOOKS)
		return;
	g_autofree char *path = resolve(importer, mention);
	if (path_below(expansion->root, path) &&
	    source_find(expansion->collector->source, path)->type == SOURCE_FILE)
		find_import(expansion, importer, mention, code);
}

static bool is_in_chain(const Expansion *expansion, const Decision *importer,
			const Mention *mention)
{
	g_autofree char *path = resolve(importer, mention);
	return g_hash_table_contains(expansion->chain, path);
}

static bool has_long_name(const char *path)
{
	for (size_t length = 0; *path; path += length + (path[length] == '/'))
		if ((length = strcspn(path, "/")) > NAME_MAX)
			return true;
	return false;
}

/* The message of Node.js for an import that has failed. */
static char *describe_failure(const Expansion *expansion, const Decision *import)
{
	Collector *collector = expansion->collector;
	if (import->code == DECISION_EXTERNAL)
		return g_strdup("Path traversal attempt");
	if (import->code == DECISION_NOT_A_FILE)
		return g_strdup("EISDIR: illegal operation on a directory, read");
	const char *cause = "ENOENT: no such file or directory, access";
	if (import->code == DECISION_UNREADABLE)
		cause = "EACCES: permission denied, open";
	else if (find_end(collector->source, import->spelled)->type == SOURCE_FILE)
		cause = "ENOTDIR: not a directory, access";
	else if (has_long_name(import->spelled))
		cause = "ENAMETOOLONG: name too long, access";
	g_autofree char *name = places_name_for_model(collector->options, import->spelled);
	return g_strdup_printf("%s '%s'", cause, name);
}

static void append_inline(Expansion *expansion, const Decision *file);

static void append_import(Expansion *expansion, const Decision *importer, const Mention *mention)
{
	Span written = written_path(importer, mention);
	if (is_in_chain(expansion, importer, mention)) {
		append_around(expansion, "<!-- File already processed: ", written, " -->");
		return;
	}
	Decision *import = find_import(expansion, importer, mention, DECISION_LOADS);
	if (!import)
		return;
	if (import->code == DECISION_INLINED) {
		append_around(expansion, IMPORT_OPENER, written, " -->\n");
		g_hash_table_add(expansion->chain, (char *)import->spelled);
		append_inline(expansion, import);
		g_hash_table_remove(expansion->chain, import->spelled);
		append_around(expansion, "\n<!-- End of import from: ", written, " -->");
	} else {
		g_autofree char *failure = describe_failure(expansion, import);
		append_around(expansion, "<!-- Import failed: ", written, " - ");
		append(expansion, text_of(failure));
		append(expansion, text_of(" -->"));
	}
}

/* Each import takes the place of its mention. */
static void append_inline(Expansion *expansion, const Decision *file)
{
	Span text = text_span(file->document->text);
	const GPtrArray *mentions = gemini_mentions(file->document);
	size_t done = 0;
	for (guint i = 0; i < mentions->len && !is_full(expansion); i++) {
		const Mention *mention = mentions->pdata[i];
		bool is_import = mention->kind == MENTION_IMPORT;
		if (!is_import || g_hash_table_size(expansion->chain) == MAX_HOPS) {
			note_if_file(expansion, file, mention,
				     is_import ? DECISION_TOO_DEEP : DECISION_NOT_AN_IMPORT);
			continue;
		}
		append(expansion, (Span){ text.data + done, mention->range.start - done });
		done = mention->range.end;
		if (!is_full(expansion))
			append_import(expansion, file, mention);
	}
	append(expansion, text_skip(text, done));
}

/* Each file comes once, after its importer, and the last mention first. Failures leave no trace. */
static void append_flat(Expansion *expansion, const Decision *file, const char *path, int hops)
{
	g_autofree char *name = places_name_for_model(expansion->collector->options, path);
	append_around(expansion, hops ? "\n\n--- File: " : "--- File: ", text_of(name), " ---\n");
	append(expansion, text_trim(text_span(file->document->text)));
	append_around(expansion, "\n--- End of File: ", text_of(name), " ---");
	if (hops > MAX_FLAT_HOPS)
		expansion->limit =
			"its imports are nested over " G_STRINGIFY(MAX_FLAT_HOPS) " deep";

	const GPtrArray *mentions = gemini_mentions(file->document);
	for (guint i = mentions->len; i-- > 0 && !is_full(expansion);) {
		const Mention *mention = mentions->pdata[i];
		if (mention->kind != MENTION_IMPORT)
			note_if_file(expansion, file, mention, DECISION_NOT_AN_IMPORT);
		if (mention->kind != MENTION_IMPORT || is_in_chain(expansion, file, mention))
			continue;
		Decision *import = find_import(expansion, file, mention, DECISION_LOADS);
		if (import && import->code == DECISION_INLINED) {
			g_hash_table_add(expansion->chain, (char *)import->spelled);
			append_flat(expansion, import, import->spelled, hops + 1);
		} else if (import && import->code == DECISION_MISSING &&
			   !document_name_is_markdown(import->spelled)) {
			import->code = DECISION_MENTION;
		}
	}
}

static bool quotes_withheld_text(const LaunchOptions *options, const Decision *decision)
{
	return decision->code != DECISION_INLINED && decision->importer && !options->reveal &&
	       privacy_is_strict(privacy_of(options, decision->importer));
}

/* Drops the decisions from `first` on that must not stay: all of them, if `layer` does not load. */
static void drop_decisions(Collector *collector, const Decision *layer, guint first)
{
	for (guint i = collector->decisions->len; i-- > first;) {
		const Decision *decision = collector->decisions->pdata[i];
		if ((layer->code != DECISION_LOADS && decision->importer) ||
		    quotes_withheld_text(collector->options, decision))
			g_ptr_array_remove_index(collector->decisions, i);
	}
}

static void finish(Expansion *expansion)
{
	Decision *layer = expansion->layer;
	Span text = text_trim((Span){ expansion->text->str, expansion->text->len });
	if (!expansion->limit && is_full(expansion) && layer->phase == PHASE_LAUNCH)
		expansion->limit =
			"with its imports it has over " G_STRINGIFY(MAX_LAUNCH_MIB) " MiB";
	if (expansion->limit) {
		layer->code = DECISION_OVER_LIMIT;
		layer->cause = (Cause){ .text = expansion->limit };
		g_clear_pointer(&layer->inlined, g_ptr_array_unref);
		return;
	}
	if (text.length > expansion->max_bytes)
		text.length = g_utf8_find_prev_char(text.data, text.data + expansion->max_bytes) -
			      text.data;
	layer->content = content_new(text);
	expansion->collector->bytes_read += text.length;
}

void gemini_imports_expand(Collector *collector, const GeminiSettings *settings, Decision *layer)
{
	bool flat = is_flat(settings, layer->phase);
	if (!flat && !layer->document->trimmed) {
		layer->code = DECISION_EMPTY;
		return;
	}
	if (!flat && gemini_mentions(layer->document)->len == 0) {
		layer->content = content_ref(layer->document->trimmed);
		return;
	}

	g_autofree char *folder = g_path_get_dirname(layer->spelled);
	g_autofree char *root = places_find_root(collector, settings, folder);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GHashTable) imports =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) chain = g_hash_table_new(g_str_hash, g_str_equal);
	Expansion expansion = {
		collector,
		layer,
		source_find(collector->source, root)->path,
		text,
		layer->phase == PHASE_LAUNCH ? MAX_LAUNCH_MIB << 20 : MAX_ACCESS_BYTES,
		.imports = imports,
		.chain = chain,
	};
	guint first = collector->decisions->len;
	if (flat)
		append_flat(&expansion, layer, folder, 0);
	else
		append_inline(&expansion, layer);
	finish(&expansion);
	drop_decisions(collector, layer, first);
}

guint gemini_imports_count_within(const Decision *layer, size_t bytes)
{
	Span rest = { content_span(layer->content).data, bytes };
	guint count = 0;
	for (; layer->inlined && count < layer->inlined->len; count++) {
		const Decision *part = layer->inlined->pdata[count];
		g_autofree char *opener = g_strconcat(IMPORT_OPENER, part->mention->path, NULL);
		const char *found = text_find(rest, opener);
		if (!found)
			break;
		rest = text_skip(rest, found + strlen(opener) - rest.data);
	}
	return count;
}

bool gemini_import_sends_error(const GeminiSettings *settings, const Decision *decision)
{
	return decision->importer && !is_flat(settings, decision->phase) &&
	       (decision->code == DECISION_MISSING || decision->code == DECISION_EXTERNAL ||
		decision->code == DECISION_NOT_A_FILE);
}
