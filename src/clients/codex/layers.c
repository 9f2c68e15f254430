#include "layers.h"

#include "../unicode_space.h"
#include "ctxfs/base/path.h"
#include "names.h"
#include "text.h"

static Kind kind_of(const char *name)
{
	bool is_usual = g_str_equal(name, CODEX_AGENTS_MD) || g_str_equal(name, CODEX_OVERRIDE_MD);
	return is_usual ? KIND_AGENTS_MD : KIND_INSTRUCTIONS;
}

bool codex_is_layer_name(const CodexConfig *config, const char *name)
{
	return g_ptr_array_find_with_equal_func(config->names, name, g_str_equal, NULL);
}

/* Returns whether the file has text. If not, its decision says why. */
static bool read_text(Collector *collector, Decision *decision)
{
	const SourceFile *found = source_find(collector->source, decision->spelled);
	if (collector_read_with(collector, decision, found, &codex_document_reader) &&
	    !decision->document->content)
		decision->code = DECISION_EMPTY;
	if (decision->code == DECISION_TOO_LARGE) /* for ctxfs, and not for Codex */
		decision->code = DECISION_OVER_LIMIT;
	return decision->code == DECISION_LOADS;
}

static void shadow(Decision *decision, const Decision *winner)
{
	decision->code = DECISION_SHADOWED;
	decision->cause.file = winner->file;
}

/* Here, unlike in a project, a file that is blank or cannot be read yields to the next. */
static void load_user_file(Collector *collector, const char *user_dir)
{
	static const char *const names[] = { CODEX_OVERRIDE_MD, CODEX_AGENTS_MD };
	const Decision *chosen = NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		const SourceFile *found;
		Decision *decision = collector_find(collector, SCOPE_USER, KIND_AGENTS_MD, user_dir,
						    names[i], &found);
		if (!decision || !read_text(collector, decision))
			continue;
		if (chosen) {
			shadow(decision, chosen);
			continue;
		}
		chosen = decision;
		decision->content = content_new(unicode_trim(text_span(decision->document->text)));
	}
}

/*
 * Decides about each name in `folder`, and returns the first that is a file; or NULL. If Codex
 * would meet an error before that, `culprit` is set to the name that gives it.
 */
static Decision *choose_file(Collector *collector, const CodexConfig *config, const char *folder,
			     const Decision **culprit)
{
	Decision *chosen = NULL;
	for (guint i = 0; i < config->names->len; i++) {
		const char *name = config->names->pdata[i];
		const SourceFile *found;
		Decision *decision = collector_find(collector, SCOPE_PROJECT, kind_of(name), folder,
						    name, &found);
		if (!decision)
			continue;
		decision->is_named_by_repository =
			config->project_adds_names && decision->kind == KIND_INSTRUCTIONS;
		if (!collector_locate(collector, decision, found)) {
			if (!chosen && codex_lookup_fails(collector->options, found))
				*culprit = decision;
		} else if (chosen) {
			shadow(decision, chosen);
		} else {
			chosen = decision;
		}
	}
	return chosen;
}

/* Gives a file that has text as much as the cap leaves for it. Returns the bytes that it takes. */
static size_t fit_into_cap(CodexState *state, Decision *decision, size_t room)
{
	Span whole = codex_document_bytes(decision->document);
	state->needed_bytes += whole.length;
	if (whole.length <= room) {
		decision->content = content_ref(decision->document->content);
		return whole.length;
	}

	g_autoptr(GBytes) start = g_bytes_new_static(whole.data, room);
	g_autoptr(GBytes) text = text_decode(start);
	if (unicode_trim(text_span(text)).length == 0) {
		decision->code = DECISION_PAST_CAP;
		decision->cause = state->config->cap_cause;
		return 0;
	}
	decision->content = content_new(text_span(text));
	decision->cut = true;
	return state->cut_at = room;
}

static void load_project_files(Collector *collector, CodexState *state)
{
	const CodexConfig *config = state->config;
	guint first = collector->decisions->len;
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();
	const Decision *culprit = NULL;
	for (guint i = 0; i < config->walk->len; i++) {
		Decision *decision =
			choose_file(collector, config, config->walk->pdata[i], &culprit);
		if (decision)
			g_ptr_array_add(chosen, decision);
	}
	if (config->distrust.file || config->cap == 0) {
		collector_veto(collector, first,
			       config->distrust.file ? DECISION_NOT_TRUSTED : DECISION_SWITCHED_OFF,
			       config->distrust.file ? config->distrust : config->cap_cause);
		return;
	}

	size_t room = config->cap;
	for (guint i = 0; i < chosen->len && !culprit; i++) {
		Decision *decision = chosen->pdata[i];
		if (read_text(collector, decision))
			room -= fit_into_cap(state, decision, room);
		else if (decision->code == DECISION_UNREADABLE && room > 0)
			culprit = decision;
	}
	if (culprit)
		collector_veto(collector, first, DECISION_DISCARDED,
			       (Cause){ .file = culprit->file });
}

void codex_decide_launch(Launch *launch, Collector *collector)
{
	CodexState *state = launch->state = g_new0(CodexState, 1);
	state->config = codex_config_load(collector);
	launch->failure = state->config->failure;
	if (launch->failure)
		return;
	g_ptr_array_extend(launch->working_dirs, collector->options->add_dirs, NULL, NULL);
	g_ptr_array_extend(launch->file_names, state->config->names, NULL, NULL);
	g_ptr_array_add(launch->file_names, (char *)CODEX_CONFIG);
	if (state->config->user_dir)
		load_user_file(collector, state->config->user_dir);
	load_project_files(collector, state);
}

void codex_free_state(void *state)
{
	codex_config_free(((CodexState *)state)->config);
	g_free(state);
}

static void leave_out(Collector *collector, Kind kind, const char *folder, const char *name)
{
	g_autofree char *path = path_join(folder, name);
	const SourceFile *found = source_find(collector->source, path);
	Decision *decision = found->type == SOURCE_FILE
				     ? collector_propose(collector, SCOPE_PROJECT, kind, path)
				     : NULL;
	if (decision && collector_locate(collector, decision, found))
		decision->code = DECISION_OTHER_LAUNCH;
}

void codex_decide_access(const Launch *launch, Collector *collector,
			 const char *folder G_GNUC_UNUSED, const GPtrArray *folders)
{
	const CodexConfig *config = codex_state(launch)->config;
	for (guint i = 0; i < folders->len && !launch->failure; i++) {
		if (g_strcmp0(folders->pdata[i], config->user_dir) == 0)
			continue;
		leave_out(collector, KIND_SETTINGS, folders->pdata[i], CODEX_CONFIG);
		for (guint at = 0; at < config->names->len; at++) {
			const char *name = config->names->pdata[at];
			leave_out(collector, kind_of(name), folders->pdata[i], name);
		}
	}
}

CodexOtherLaunch *codex_launch_elsewhere(Source *source, const Launch *launch, const char *folder)
{
	CodexOtherLaunch *other = g_new(CodexOtherLaunch, 1);
	other->options = *launch->options;
	other->options.launch_dir = g_strdup(folder);
	other->launch = launch_new(source, &other->options, g_string_chunk_new(256));
	return other;
}

void codex_other_launch_free(CodexOtherLaunch *other)
{
	launch_unref(other->launch);
	g_free(other->options.launch_dir);
	g_free(other);
}
