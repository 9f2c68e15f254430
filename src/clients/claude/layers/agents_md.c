/*
 * AGENTS.md. The client adds these after each pass, from a walk of their own, and leaves out what
 * the pass already has.
 */
#include "../pass.h"

#include "ctxfs/base/path.h"

#include <string.h>

static const char *const file_names[] = { "AGENTS.md", ".claude/AGENTS.md" };

static Setting find_mode(const Settings *settings)
{
	static const char *const plugins[] = { "cc-plugin-agents-md@builtin", "agents-md@builtin" };
	for (size_t plugin = 0; plugin < G_N_ELEMENTS(plugins); plugin++) {
		for (guint i = settings->len; i-- > 0;) {
			const SettingsFile *file = settings->pdata[i];
			const cJSON *config = json_get(json_get(file->json->root, "pluginConfigs"),
						       plugins[plugin]);
			const cJSON *mode =
				json_get(json_get(config, "options"), "instructionFiles");
			if (mode && (file->scope == SCOPE_USER || file->scope == SCOPE_MANAGED))
				return (Setting){ mode, file };
		}
	}
	return (Setting){ 0 };
}

void agents_md_configure(Launch *launch, bool *managed_only)
{
	Setting setting = find_mode(launch->settings);
	const char *mode = cJSON_GetStringValue(setting.value);
	launch->agents_md_cause = setting_cause(setting);
	*managed_only = g_strcmp0(mode, "managed-only") == 0;
	if (*managed_only || g_strcmp0(mode, "claude-md") == 0)
		launch->agents_md_mode = AGENTS_MD_OFF;
	else if (g_strcmp0(mode, "claude-md-and-agents-md") == 0)
		launch->agents_md_mode = AGENTS_MD_ON;
	else
		launch->agents_md_mode = AGENTS_MD_UNLESS_CLAUDE_MD;
}

/* Whether the file has text to give, even if it was reached another way first. */
static bool can_load(const Decision *decision)
{
	if (decision->code == DECISION_VISITED)
		return decision->twin->content != NULL;
	return decision->code == DECISION_LOADS;
}

static bool is_rival(const Decision *decision)
{
	const char *name = path_name(decision->file);
	return !decision->importer && can_load(decision) &&
	       (strcmp(name, "CLAUDE.md") == 0 || strcmp(name, "CLAUDE.local.md") == 0);
}

static const Decision *find_rival(const GPtrArray *decisions, guint first, guint last)
{
	for (guint i = first; i < last; i++)
		if (is_rival(decisions->pdata[i]))
			return decisions->pdata[i];
	return NULL;
}

/* The decisions from `last` on are of added folders, which count if they are above the launch. */
static const Decision *find_rival_at_launch(const Launch *launch, guint first, guint last)
{
	const Decision *rival = find_rival(launch->decisions, first, last);
	for (guint i = last; !rival && i < launch->decisions->len; i++) {
		const Decision *added = launch->decisions->pdata[i];
		g_autofree char *folder = instruction_folder(added->file);
		if (is_rival(added) && path_below(folder, launch->options->launch_dir))
			rival = added;
	}
	return rival;
}

/* Visits the AGENTS.md files of `folder`; `rival`, if not NULL, is the file that turns them off. */
static void visit_folder(Pass *pass, const char *folder, const Decision *rival)
{
	const Launch *launch = pass->launch;
	guint first = pass->decisions->len;
	bool is_off = rival || launch->agents_md_mode == AGENTS_MD_OFF;
	g_auto(Pass) aside = pass_begin(pass->launch, pass->source, pass->phase, pass->decisions);
	for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++)
		pass_file(is_off ? &aside : pass, SCOPE_PROJECT, KIND_AGENTS_MD, folder,
			  file_names[i]);

	if (rival)
		pass_veto(pass, first, DECISION_SHADOWED, (Cause){ .file = rival->file });
	else if (is_off)
		pass_veto(pass, first, DECISION_SWITCHED_OFF, launch->agents_md_cause);
}

/* The client compares with what the main conversation has, whichever agent is at work. */
static bool counts_as_loaded(const Decision *decision)
{
	return decision_is_layer(decision) || decision->code == DECISION_AGENT_OMITS;
}

/* `texts` leads from each trimmed text to the first layer that has it. */
static void texts_add(GHashTable *texts, const Decision *decision)
{
	if (counts_as_loaded(decision) && decision->document &&
	    !g_hash_table_contains(texts, decision->document->trimmed->bytes))
		g_hash_table_insert(texts, decision->document->trimmed->bytes, (void *)decision);
}

/* A shadowed file whose text is in the context all the same is no near miss. */
static void drop_if_same_text(Decision *decision, GHashTable *texts)
{
	const Decision *twin =
		decision->content ? g_hash_table_lookup(texts, decision->document->trimmed->bytes)
				  : NULL;
	if (twin) {
		decision->code = DECISION_SAME_TEXT;
		decision->cause = (Cause){ .file = twin->file };
	}
}

static void drop_if_loaded(Decision *decision, const GPtrArray *others)
{
	for (guint i = 0; decision->content && i < others->len; i++) {
		const Decision *other = others->pdata[i];
		if (counts_as_loaded(other) && other->file == decision->file) {
			decision->code = DECISION_AT_LAUNCH;
			decision->twin = other;
		}
	}
}

/* The folder that a layer counts as part of: its importer's, and for a linked rule its target's. */
static char *folder_of(const Decision *decision)
{
	return instruction_folder(decision_origin(decision)->file);
}

/* The index of the first layer from `first` on that is part of a folder below `folder`. */
static guint find_place(const GPtrArray *decisions, guint first, const char *folder)
{
	for (; first < decisions->len; first++) {
		const Decision *decision = decisions->pdata[first];
		g_autofree char *own =
			decision->code == DECISION_LOADS ? folder_of(decision) : NULL;
		const char *below = own ? path_below(folder, own) : NULL;
		if (below && *below)
			break;
	}
	return first;
}

/* What a launch's AGENTS.md files are compared with. */
static GHashTable *texts_of_folders(const Launch *launch)
{
	GHashTable *texts = g_hash_table_new(g_bytes_hash, g_bytes_equal);
	for (guint i = 0; i < launch->folder_layers->len; i++)
		texts_add(texts, launch->folder_layers->pdata[i]);
	return texts;
}

static void drop_repeats_at_launch(const Launch *launch, const GPtrArray *found)
{
	g_autoptr(GHashTable) texts = texts_of_folders(launch);
	for (guint i = 0; i < found->len; i++) {
		drop_if_same_text(found->pdata[i], texts);
		drop_if_loaded(found->pdata[i], launch->decisions);
	}
}

static void insert_in_place(GPtrArray *decisions, guint first, const GPtrArray *found)
{
	guint place = first;
	for (guint i = 0; i < found->len; i++) {
		Decision *decision = found->pdata[i];
		if (!decision->importer) {
			g_autofree char *folder = folder_of(decision);
			place = find_place(decisions, first, folder);
		}
		g_ptr_array_insert(decisions, (int)place++, decision);
	}
}

void agents_md_at_launch(Pass *main_pass, guint first, guint last)
{
	Launch *launch = main_pass->launch;
	for (guint i = first; i < last; i++)
		g_ptr_array_add(launch->folder_layers, launch->decisions->pdata[i]);
	if (launch->agents_md_mode == AGENTS_MD_UNLESS_CLAUDE_MD)
		launch->agents_md_rival = find_rival_at_launch(launch, first, last);

	g_autoptr(GPtrArray) found = g_ptr_array_new();
	g_auto(Pass) pass = pass_begin(launch, main_pass->source, PHASE_LAUNCH, found);
	g_autoptr(GPtrArray) folders = folders_to_launch(launch);
	for (guint i = 0; i < folders->len; i++)
		if (!folder_is_main_checkout(launch, folders->pdata[i]))
			visit_folder(&pass, folders->pdata[i], launch->agents_md_rival);
	if (found->len == 0)
		return;
	drop_repeats_at_launch(launch, found);
	insert_in_place(launch->decisions, first, found);
	g_ptr_array_extend(launch->folder_layers, found, NULL, NULL);
}

static bool any_is_there(Source *source, const GPtrArray *folders)
{
	for (guint i = 0; i < folders->len; i++) {
		for (size_t name = 0; name < G_N_ELEMENTS(file_names); name++) {
			g_autofree char *path = path_join(folders->pdata[i], file_names[name]);
			if (source_find_link(source, path)->type != SOURCE_ABSENT)
				return true;
		}
	}
	return false;
}

void agents_md_on_access(Pass *main_pass, const GPtrArray *folders)
{
	Launch *launch = main_pass->launch;
	if (!any_is_there(main_pass->source, folders))
		return;
	guint first = main_pass->decisions->len;
	g_autoptr(GPtrArray) claude_files = decisions_new();
	g_auto(Pass) claude = pass_begin(launch, main_pass->source, PHASE_ACCESS, claude_files);
	g_auto(Pass) pass =
		pass_begin(launch, main_pass->source, PHASE_ACCESS, main_pass->decisions);
	pass.honours_approval = true;

	for (guint i = 0; i < folders->len; i++) {
		guint before = claude_files->len;
		access_visit_claude_files(&claude, folders->pdata[i]);
		const Decision *rival = launch->agents_md_rival;
		if (!rival && launch->agents_md_mode == AGENTS_MD_UNLESS_CLAUDE_MD)
			rival = find_rival(claude_files, before, claude_files->len);
		visit_folder(&pass, folders->pdata[i], rival);
	}

	g_autoptr(GHashTable) texts = texts_of_folders(launch);
	for (guint i = 0; i < claude_files->len; i++)
		texts_add(texts, claude_files->pdata[i]);
	for (guint i = first; i < pass.decisions->len; i++) {
		drop_if_same_text(pass.decisions->pdata[i], texts);
		drop_if_loaded(pass.decisions->pdata[i], launch->decisions);
	}
}
