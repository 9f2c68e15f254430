#include "folders.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/folder_walk.h"
#include "imports.h"
#include "reading.h"
#include "refusal.h"

#include <string.h>

Gathering gathering_begin(Collector *collector)
{
	return (Gathering){ collector, g_hash_table_new(g_str_hash, g_str_equal),
			    g_hash_table_new(g_bytes_hash, g_bytes_equal) };
}

void gathering_clear(Gathering *gathering)
{
	g_hash_table_unref(gathering->files);
	g_hash_table_unref(gathering->texts);
}

/* In any letter case. The first byte settles most calls. */
static bool is_same_name(const char *one, const char *other)
{
	const char case_bit = 'a' - 'A';
	return (*one | case_bit) == (*other | case_bit) && g_ascii_strcasecmp(one, other) == 0;
}

static bool is_looked_for(const char *name)
{
	for (const PlainFile *file = plain_files; file < plain_files + PLAIN_COUNT; file++)
		if (is_same_name(name, *file->subfolder ? file->subfolder : file->name))
			return true;
	return false;
}

/* A name may be in any letter case, so only the listing can tell. */
bool folder_has_instructions(Source *source, const char *folder)
{
	const SourceFile *found = source_find(source, folder);
	if (found->type != SOURCE_FOLDER)
		return false;
	g_autoptr(Listing) listing = source_list(source, found);
	for (guint i = 0; i < listing->entries->len; i++)
		if (is_looked_for(g_array_index(listing->entries, ListingEntry, i).name))
			return true;
	return listing->error != 0;
}

static bool is_file(Source *source, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	return source_find(source, path)->type == SOURCE_FILE;
}

/*
 * A new string with `name`; or, if no file has that, with the first in the listing that differs
 * only in letter case. --project-only sorts them, so that the answer is the same on every disk.
 */
static char *choose_spelling(const Collector *collector, const char *folder, const char *name)
{
	Source *source = collector->source;
	const SourceFile *found = source_find(source, folder);
	if (found->type != SOURCE_FOLDER || is_file(source, folder, name))
		return g_strdup(name);
	g_autoptr(Listing) listing = source_list(source, found);
	const char *chosen = NULL;
	for (guint i = 0; i < listing->entries->len; i++) {
		const char *other = g_array_index(listing->entries, ListingEntry, i).name;
		if (is_same_name(other, name) && is_file(source, folder, other) &&
		    (!chosen || (collector->options->project_only && strcmp(other, chosen) < 0)))
			chosen = other;
	}
	return g_strdup(chosen ? chosen : name);
}

Decision *folder_find_plain(Collector *collector, Scope scope, const char *folder,
			    const PlainFile *file, const SourceFile **found)
{
	g_autofree char *place =
		*file->subfolder ? path_join(folder, file->subfolder) : g_strdup(folder);
	g_autofree char *name = choose_spelling(collector, place, file->name);
	return collector_find(collector, scope, file->kind, place, name, found);
}

/* Reads a file that is named by where it really is, and loads once. Returns whether it does. */
static bool read_once(Gathering *gathering, Decision *decision, const SourceFile *found)
{
	Collector *collector = gathering->collector;
	if (!collector_locate(collector, decision, found))
		return false;
	if (collector->phase == PHASE_ACCESS &&
	    !path_below(collector->options->repository, decision->real)) {
		copilot_refuse(decision, DECISION_EXTERNAL,
			       "on access, a link is not followed out of the repository",
			       "replace the link with a copy of the file");
		return false;
	}
	decision->file = decision->real;
	decision->needs_read = collector->phase == PHASE_ACCESS;
	decision->twin = g_hash_table_lookup(gathering->files, decision->real);
	if (decision->twin) {
		decision->code = DECISION_VISITED;
		return false;
	}
	g_hash_table_insert(gathering->files, (char *)decision->real, decision);
	return reading_collect(collector, decision, found);
}

static bool is_blank(const Decision *layer)
{
	return text_trim(content_span(layer->content)).length == 0;
}

/* Takes back a layer that has its content, and the decisions from the index `imports` on. */
static void withdraw(Collector *collector, Decision *layer, DecisionCode code, guint imports)
{
	layer->code = code;
	g_clear_pointer(&layer->content, content_unref);
	g_clear_pointer(&layer->inlined, g_ptr_array_unref);
	if (!collector->exhausted)
		g_ptr_array_set_size(collector->decisions, (int)imports);
}

void gather_plain(Gathering *gathering, Scope scope, const char *folder, const PlainFile *file,
		  const char *boundary)
{
	Collector *collector = gathering->collector;
	bool at_launch = collector->phase == PHASE_LAUNCH;
	const SourceFile *found = NULL;
	Decision *layer = folder_find_plain(collector, scope, folder, file, &found);
	if (!layer || !(at_launch ? reading_collect(collector, layer, found)
				  : read_once(gathering, layer, found)))
		return;

	guint imports = collector->decisions->len;
	if (file->has_imports) {
		g_autofree char *base = g_path_get_dirname(layer->file);
		imports_expand(collector, layer, base, boundary);
	} else {
		reading_send(layer);
		imports_report_unread(collector, layer, boundary);
	}

	const Decision *twin =
		at_launch ? g_hash_table_lookup(gathering->texts, layer->content->bytes) : NULL;
	if (twin) {
		withdraw(collector, layer, DECISION_SAME_TEXT, imports);
		layer->cause.file = twin->file;
	} else if (at_launch) {
		g_hash_table_insert(gathering->texts, layer->content->bytes, layer);
	} else if (is_blank(layer)) {
		withdraw(collector, layer, DECISION_EMPTY, imports);
	}
}

typedef struct {
	Gathering *gathering;
	Scope scope;
	const char *folder, *suffix;
} RuleSearch;

static void load_rule(Gathering *gathering, Decision *rule, const SourceFile *found)
{
	Collector *collector = gathering->collector;
	bool at_launch = collector->phase == PHASE_LAUNCH;
	if (!read_once(gathering, rule, found))
		return;
	if (reading_of(rule->document)->is_excluded) {
		rule->code = DECISION_OTHER_AGENT;
		rule->cause.line = document_field(rule->document, EXCLUDE_KEY)->line;
	} else if (rule->document->paths && at_launch) {
		rule->code = DECISION_SCOPED;
	} else if (rule->document->paths) {
		rule->base = collector->options->repository;
		reading_send(rule);
	} else {
		reading_send(rule);
		if (at_launch && is_blank(rule))
			withdraw(collector, rule, DECISION_EMPTY, collector->decisions->len);
		imports_report_unread(collector, rule, collector->options->repository);
	}
}

static bool visit_rule(Collector *collector, const char *path, const SourceFile *found, void *data)
{
	const RuleSearch *search = data;
	if (strcmp(path, search->folder) == 0 && found->type == SOURCE_FOLDER)
		return true;
	bool is_hidden = *path_name(path) == '.';
	bool is_link = source_find_link(collector->source, path)->type == SOURCE_LINK;
	if (found->type == SOURCE_FOLDER && !is_link)
		return !is_hidden;
	bool is_rule = copilot_name_ends_with(path, search->suffix);
	bool may_be_folder = is_link && found->type != SOURCE_FILE;
	if (!is_rule && (search->scope == SCOPE_OPTION || is_hidden ||
			 !(may_be_folder || document_name_is_markdown(path))))
		return false;

	Decision *rule = collector_propose(collector, search->scope, KIND_RULE, path);
	if (!rule)
		return false;
	if (is_hidden) {
		copilot_refuse(rule, DECISION_BYSTANDER, "its name starts with a dot",
			       "take the dot out of its name");
	} else if (found->type == SOURCE_FOLDER) {
		rule->real = collector_keep(collector, found->path);
		copilot_refuse(rule, DECISION_NOT_READ,
			       "a link to a folder is not followed among the rules",
			       "replace the link with a folder, and link each file in that");
	} else if (is_rule) {
		load_rule(search->gathering, rule, found);
	} else if (collector_locate(collector, rule, found)) {
		bool is_readme = g_ascii_strcasecmp(path_name(path), "README.md") == 0;
		g_autofree char *cause =
			g_strconcat("a rule's name must end in ", search->suffix, NULL);
		g_autofree char *remedy = g_strconcat("rename it to end in ", search->suffix, NULL);
		copilot_refuse(rule, is_readme ? DECISION_BYSTANDER : DECISION_EXTENSION,
			       collector_keep(collector, cause), collector_keep(collector, remedy));
	}
	return false;
}

void gather_rules(Gathering *gathering, Scope scope, const char *folder, const char *suffix)
{
	folder_walk_plain(gathering->collector, folder, visit_rule,
			  &(RuleSearch){ gathering, scope, folder, suffix });
}

void gather_rules_of(Gathering *gathering, Scope scope, const char *folder)
{
	g_autofree char *github = path_join(folder, GITHUB_RULES);
	g_autofree char *claude = path_join(folder, CLAUDE_RULES);
	gather_rules(gathering, scope, github, RULE_SUFFIX);
	gather_rules(gathering, scope, claude, ".md");
}
