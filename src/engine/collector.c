/*
 * The visit of one file: the checks that it has to pass to become a layer, in the client's order.
 */
#include "../clients/claude/pass.h"

#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

#include <errno.h>
#include <string.h>

/* The client has no such limits, but no model has room for what is past them. */
#define PASS_MAX_CANDIDATES 20000
#define PASS_MAX_MIB 16

static void decision_free(void *data)
{
	Decision *decision = data;
	g_clear_pointer(&decision->document, document_unref);
	g_clear_pointer(&decision->content, content_unref);
	g_free(decision);
}

GPtrArray *decisions_new(void)
{
	return g_ptr_array_new_with_free_func(decision_free);
}

Pass pass_begin(Launch *launch, Source *source, Phase phase, GPtrArray *decisions)
{
	return (Pass){
		.launch = launch,
		.source = source,
		.phase = phase,
		.honours_approval = phase == PHASE_LAUNCH,
		.decisions = decisions,
		.visited = g_hash_table_new(g_str_hash, g_str_equal),
	};
}

void pass_end(Pass *pass)
{
	g_hash_table_unref(pass->visited);
}

const char *pass_keep(Pass *pass, const char *text)
{
	return g_string_chunk_insert_const(pass->launch->strings, text);
}

static char *find_limit_reached(const Pass *pass)
{
	if (pass->candidates >= PASS_MAX_CANDIDATES)
		return g_strdup_printf("it and the rest come after %d other files and imports",
				       PASS_MAX_CANDIDATES);
	if (pass->bytes_read > PASS_MAX_MIB << 20)
		return g_strdup_printf("it and the rest come after %d MiB of text", PASS_MAX_MIB);
	return NULL;
}

Decision *pass_propose(Pass *pass, Scope scope, Kind kind, const char *path)
{
	if (pass->exhausted)
		return NULL;
	Decision *decision = g_new(Decision, 1);
	*decision = (Decision){ .phase = pass->phase, .scope = scope, .kind = kind };
	decision->file = decision->spelled = pass_keep(pass, path);
	g_autofree char *limit = find_limit_reached(pass);
	pass->candidates++;
	g_ptr_array_add(pass->decisions, decision);
	if (!limit)
		return decision;
	decision->code = DECISION_OVER_LIMIT;
	decision->cause.text = pass_keep(pass, limit);
	pass->exhausted = true;
	return NULL;
}

bool pass_has_name(Pass *pass, Scope scope, Kind kind, const char *path)
{
	const SourceFile *name = source_find_link(pass->source, path);
	if (name->type == SOURCE_UNREADABLE && *name->path) {
		g_autofree char *folder = g_path_get_dirname(name->path);
		pass_report(pass, scope, kind, folder, DECISION_UNREADABLE,
			    (Cause){ .text = g_strerror(name->error) });
	}
	return name->type == SOURCE_FILE || name->type == SOURCE_FOLDER ||
	       name->type == SOURCE_LINK || name->type == SOURCE_SPECIAL;
}

Decision *pass_find(Pass *pass, Scope scope, Kind kind, const char *folder, const char *name,
		    const SourceFile **found)
{
	g_autofree char *path = path_join(folder, name);
	if (!pass_has_name(pass, scope, kind, path))
		return NULL;
	*found = source_find(pass->source, path);
	return pass_propose(pass, scope, kind, path);
}

static bool refuse(Decision *decision, DecisionCode code, const char *cause)
{
	decision->code = code;
	decision->cause.text = cause;
	return false;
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
		if (found->error == ELOOP)
			return refuse(decision, DECISION_BROKEN_LINK, "leads in a circle");
		return refuse(decision, DECISION_UNREADABLE, g_strerror(found->error));
	case SOURCE_FOLDER:
		return refuse(decision, DECISION_NOT_A_FILE, "a folder");
	default:
		return refuse(decision, DECISION_NOT_A_FILE, "a FIFO, socket or device");
	}
}

bool pass_read(Pass *pass, Decision *decision, const SourceFile *found)
{
	if (!check_type(decision, found))
		return false;
	decision->real = pass_keep(pass, found->path);

	g_autoptr(GError) error = NULL;
	Document *document =
		document_load(pass->source, found, kind_is_layer(decision->kind), &error);
	if (g_error_matches(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT))
		return refuse(decision, DECISION_TOO_LARGE, pass_keep(pass, error->message));
	if (error)
		return refuse(decision, DECISION_UNREADABLE, pass_keep(pass, error->message));

	decision->document = document_ref(document);
	pass->bytes_read += g_bytes_get_size(document->text);
	return !document->problem || refuse(decision, DECISION_OVER_LIMIT, document->problem);
}

bool pass_is_external(Pass *pass, Scope scope, const SourceFile *found)
{
	return scope != SCOPE_USER && !path_below(pass->launch->options->launch_dir, found->path) &&
	       !(pass->honours_approval &&
		 launch_project_has(pass->launch, pass->source,
				    "hasClaudeMdExternalIncludesApproved"));
}

static bool check_not_visited(Pass *pass, Decision *decision)
{
	decision->twin = g_hash_table_lookup(pass->visited, decision->file);
	if (!decision->twin)
		decision->twin = g_hash_table_lookup(pass->visited, decision->real);
	return !decision->twin || refuse(decision, DECISION_VISITED, NULL);
}

static bool refuse_by(Decision *decision, DecisionCode code, Setting setting)
{
	decision->code = code;
	decision->cause = setting_cause(setting);
	return false;
}

static bool check_not_excluded(const Pass *pass, Decision *decision)
{
	const GArray *exclusions = pass->launch->exclusions;
	for (guint i = 0; i < exclusions->len && decision->scope != SCOPE_MANAGED; i++) {
		const Exclusion *exclusion = &g_array_index(exclusions, Exclusion, i);
		if (exclusion_matches(exclusion, decision))
			return refuse_by(decision, DECISION_EXCLUDED, exclusion->setting);
	}
	return true;
}

static bool check_not_denied(const Pass *pass, Decision *decision)
{
	if (decision->scope == SCOPE_MANAGED || decision->scope == SCOPE_USER)
		return true;
	const Permissions *permissions = pass->launch->permissions;
	const PermissionRule *rule = permissions_find(permissions, EFFECT_DENY, TOOL_READ,
						      decision->spelled, decision->real);
	if (!rule && path_below(pass->launch->options->launch_dir, decision->spelled))
		rule = permissions_find_bare(permissions, EFFECT_DENY, TOOL_READ);
	return !rule || refuse_by(decision, DECISION_DENIED, rule->setting);
}

void pass_visit(Pass *pass, Decision *decision, const SourceFile *found)
{
	if (!check_type(decision, found))
		return;
	decision->real = pass_keep(pass, found->path);
	if (!check_not_visited(pass, decision) || !check_not_excluded(pass, decision) ||
	    !check_not_denied(pass, decision))
		return;
	if (decision->importer && !import_type_loads(decision->file)) {
		decision->code = DECISION_FILE_TYPE;
		return;
	}
	g_hash_table_insert(pass->visited, (char *)decision->file, decision);
	g_hash_table_insert(pass->visited, (char *)decision->real, decision);

	if (!pass_read(pass, decision, found))
		return;
	const Document *document = decision->document;
	if (!document->content) {
		decision->code = DECISION_EMPTY;
		return;
	}
	decision->content =
		content_ref(pass->phase == PHASE_LAUNCH ? document->trimmed : document->content);
	imports_follow(pass, decision);
}

Decision *pass_file(Pass *pass, Scope scope, Kind kind, const char *folder, const char *name)
{
	const SourceFile *found = NULL;
	Decision *decision = pass_find(pass, scope, kind, folder, name, &found);
	if (decision)
		pass_visit(pass, decision, found);
	return decision;
}

void pass_veto(Pass *pass, guint first, DecisionCode code, Cause cause)
{
	for (guint i = first; i < pass->decisions->len; i++) {
		Decision *decision = pass->decisions->pdata[i];
		if (decision->code == DECISION_LOADS) {
			decision->code = code;
			decision->cause = cause;
		}
	}
}

void pass_report(Pass *pass, Scope scope, Kind kind, const char *path, DecisionCode code,
		 Cause cause)
{
	Decision *decision = pass_propose(pass, scope, kind, path);
	if (!decision)
		return;
	decision->code = code;
	decision->cause = (Cause){ .text = pass_keep(pass, cause.text), .line = cause.line };
}
