#include "ctxfs/engine/collector.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"
#include "ctxfs/git/objects.h"
#include "ctxfs/source/files.h"

#include <errno.h>

/* The client has no such limits, but no model has room for what is past them. */
#define MAX_CANDIDATES 20000
#define MAX_MIB 16

Collector collector_branch(const Collector *other, GPtrArray *decisions)
{
	return (Collector){ other->source, other->options, other->strings, other->phase,
			    .decisions = decisions };
}

const char *collector_keep(Collector *collector, const char *text)
{
	return g_string_chunk_insert_const(collector->strings, text);
}

static char *find_limit_reached(const Collector *collector)
{
	if (collector->candidates >= MAX_CANDIDATES)
		return g_strdup_printf("it and the rest come after %d other files and imports",
				       MAX_CANDIDATES);
	if (collector->bytes_read > MAX_MIB << 20)
		return g_strdup_printf("it and the rest come after %d MiB of text", MAX_MIB);
	return NULL;
}

Decision *collector_propose(Collector *collector, Scope scope, Kind kind, const char *path)
{
	if (collector->exhausted)
		return NULL;
	Decision *decision = g_new(Decision, 1);
	*decision = (Decision){ .phase = collector->phase, .scope = scope, .kind = kind };
	decision->file = decision->spelled = collector_keep(collector, path);
	g_autofree char *limit = find_limit_reached(collector);
	collector->candidates++;
	g_ptr_array_add(collector->decisions, decision);
	if (!limit)
		return decision;
	decision->code = DECISION_OVER_LIMIT;
	decision->cause.text = collector_keep(collector, limit);
	collector->exhausted = true;
	return NULL;
}

static bool refuse(Decision *decision, DecisionCode code, const char *cause)
{
	decision->code = code;
	decision->cause.text = cause;
	return false;
}

void collector_report_submodule(Collector *collector, Scope scope, Kind kind,
				const SourceFile *found)
{
	const char *repository = collector->options->repository;
	MissingSubmodule missing =
		source_find_missing_submodule(collector->source, repository, found);
	if (!missing.path)
		return;
	g_autofree char *path = path_join(repository, missing.path);
	collector_report(collector, scope, kind, path, DECISION_NOT_CHECKED_OUT,
			 (Cause){ .text = missing.fetch_command });
}

bool collector_blame_submodule(Collector *collector, Decision *decision, const SourceFile *found)
{
	MissingSubmodule missing = source_find_missing_submodule(
		collector->source, collector->options->repository, found);
	if (missing.path)
		refuse(decision, DECISION_NOT_CHECKED_OUT,
		       collector_keep(collector, missing.fetch_command));
	return missing.path != NULL;
}

bool collector_has_name(Collector *collector, Scope scope, Kind kind, const char *path)
{
	const SourceFile *name = source_find_link(collector->source, path);
	if (name->type == SOURCE_ABSENT) {
		collector_report_submodule(collector, scope, kind, name);
	} else if (name->type == SOURCE_UNREADABLE && name->error == SOURCE_NOT_FETCHED) {
		collector_report(collector, scope, kind, name->path, DECISION_NOT_FETCHED,
				 (Cause){ .text = GIT_FETCH_ALL_OBJECTS });
	} else if (name->type == SOURCE_UNREADABLE && *name->path) {
		g_autofree char *folder = g_path_get_dirname(name->path);
		collector_report(collector, scope, kind, folder, DECISION_UNREADABLE,
				 (Cause){ .text = g_strerror(name->error) });
	}
	return name->type == SOURCE_FILE || name->type == SOURCE_FOLDER ||
	       name->type == SOURCE_LINK || name->type == SOURCE_SPECIAL;
}

Decision *collector_find(Collector *collector, Scope scope, Kind kind, const char *folder,
			 const char *name, const SourceFile **found)
{
	g_autofree char *path = path_join(folder, name);
	if (!collector_has_name(collector, scope, kind, path))
		return NULL;
	*found = source_find(collector->source, path);
	return collector_propose(collector, scope, kind, path);
}

static bool check_type(Decision *decision, const SourceFile *found)
{
	switch (found->type) {
	case SOURCE_FILE:
		return true;
	case SOURCE_ABSENT:
		return refuse(decision, DECISION_BROKEN_LINK, "leads nowhere");
	case SOURCE_MOUNT:
		return refuse(decision, DECISION_BROKEN_LINK, "leads into a ctxfs mount");
	case SOURCE_OUTSIDE:
		return refuse(decision, DECISION_PRIVATE, NULL);
	case SOURCE_UNREADABLE:
		if (found->error == SOURCE_NOT_FETCHED)
			return refuse(decision, DECISION_NOT_FETCHED, GIT_FETCH_ALL_OBJECTS);
		if (found->error == ELOOP)
			return refuse(decision, DECISION_BROKEN_LINK, "leads in a circle");
		return refuse(decision, DECISION_UNREADABLE, g_strerror(found->error));
	case SOURCE_FOLDER:
		return refuse(decision, DECISION_NOT_A_FILE, "a folder");
	default:
		return refuse(decision, DECISION_NOT_A_FILE, "a FIFO, socket or device");
	}
}

bool collector_locate(Collector *collector, Decision *decision, const SourceFile *found)
{
	if (collector_blame_submodule(collector, decision, found) || !check_type(decision, found))
		return false;
	decision->real = collector_keep(collector, found->path);
	return true;
}

bool collector_read(Collector *collector, Decision *decision, const SourceFile *found)
{
	return collector_read_with(collector, decision, found,
				   document_reader(kind_is_layer(decision->kind)));
}

bool collector_read_with(Collector *collector, Decision *decision, const SourceFile *found,
			 const SourceReader *reader)
{
	if (!collector_locate(collector, decision, found))
		return false;

	g_autoptr(GError) error = NULL;
	Document *document = source_load(collector->source, found, reader, &error);
	if (g_error_matches(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT))
		return refuse(decision, DECISION_TOO_LARGE,
			      collector_keep(collector, error->message));
	if (error && found->error == SOURCE_NOT_FETCHED)
		return refuse(decision, DECISION_NOT_FETCHED, GIT_FETCH_ALL_OBJECTS);
	if (error)
		return refuse(decision, DECISION_UNREADABLE,
			      collector_keep(collector, error->message));

	decision->document = document_ref(document);
	collector->bytes_read += g_bytes_get_size(document->text);
	return !document->problem || refuse(decision, DECISION_OVER_LIMIT, document->problem);
}

bool collector_borrow(Collector *collector, const Collector *other)
{
	if (collector->exhausted || collector->candidates + other->candidates >= MAX_CANDIDATES ||
	    collector->bytes_read + other->bytes_read > MAX_MIB << 20)
		return false;
	collector->candidates += other->candidates;
	collector->bytes_read += other->bytes_read;
	g_ptr_array_extend(collector->decisions, other->decisions, NULL, NULL);
	return true;
}

void collector_veto(Collector *collector, guint first, DecisionCode code, Cause cause)
{
	for (guint i = first; i < collector->decisions->len; i++) {
		Decision *decision = collector->decisions->pdata[i];
		if (decision->code == DECISION_LOADS) {
			decision->code = code;
			decision->cause = cause;
		}
	}
}

void collector_report(Collector *collector, Scope scope, Kind kind, const char *path,
		      DecisionCode code, Cause cause)
{
	Decision *decision = collector_propose(collector, scope, kind, path);
	if (!decision)
		return;
	decision->code = code;
	decision->cause =
		(Cause){ .text = collector_keep(collector, cause.text), .line = cause.line };
}
