#include "agents_md.h"

#include "../names.h"
#include "ctxfs/base/path.h"
#include "folders.h"

#include <string.h>

static const char *const file_names[] = { AGENTS_MD, DOT_CLAUDE "/" AGENTS_MD };

/* The client reads these files by a plugin of its own, which has had two names. */
static const char *const plugins[] = { "cc-plugin-agents-md@builtin", "agents-md@builtin" };

/* The setting that turns that plugin off, if one does. */
static Setting find_plugin_switch(const Settings *settings)
{
	for (guint i = settings->len; i-- > 0;) {
		const SettingsFile *file = settings->pdata[i];
		for (size_t plugin = 0; plugin < G_N_ELEMENTS(plugins); plugin++) {
			const cJSON *value = json_get(json_get(file->json->root, "enabledPlugins"),
						      plugins[plugin]);
			if (value)
				return (Setting){ cJSON_IsFalse(value) ? value : NULL, file };
		}
	}
	return (Setting){ 0 };
}

static Setting find_mode(const Settings *settings)
{
	for (size_t plugin = 0; plugin < G_N_ELEMENTS(plugins); plugin++) {
		for (guint i = settings->len; i-- > 0;) {
			const SettingsFile *file = settings->pdata[i];
			const cJSON *config = json_get(json_get(file->json->root, "pluginConfigs"),
						       plugins[plugin]);
			const cJSON *mode =
				json_get(json_get(config, "options"), "instructionFiles");
			if (mode && !settings_file_is_projects(file))
				return (Setting){ mode, file };
		}
	}
	return (Setting){ 0 };
}

static AgentsMdMode mode_named(const char *name)
{
	if (g_strcmp0(name, "managed-only") == 0)
		return AGENTS_MD_MANAGED_ONLY;
	if (g_strcmp0(name, "claude-md") == 0)
		return AGENTS_MD_OFF;
	return g_strcmp0(name, "claude-md-and-agents-md") == 0 ? AGENTS_MD_ON
							       : AGENTS_MD_UNLESS_CLAUDE_MD;
}

/* Whether the file has text to give, even if it was reached another way or is left out. */
static bool can_load(const Decision *decision)
{
	if (decision->code == DECISION_VISITED)
		return decision->twin->content != NULL;
	return decision->code == DECISION_LOADS ||
	       (decision->code == DECISION_SWITCHED_OFF && decision->scope == SCOPE_LOCAL);
}

static bool is_rival(const Decision *decision)
{
	return !decision->importer && can_load(decision) && name_is_claude_md(decision->file);
}

static const Decision *find_rival(const GPtrArray *decisions, guint first, guint last)
{
	for (guint i = first; i < last; i++)
		if (is_rival(decisions->pdata[i]))
			return decisions->pdata[i];
	return NULL;
}

/* The decisions from `last` on are of added folders, which count if they are above the launch. */
static const Decision *find_rival_at_launch(const Collector *launch, guint first, guint last)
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
static void visit_folder(const AgentsMd *agents_md, Loader *loader, const char *folder,
			 const Decision *rival)
{
	Collector *collector = &loader->collector;
	guint first = collector->decisions->len;
	bool is_off = rival || agents_md->mode == AGENTS_MD_OFF ||
		      agents_md->mode == AGENTS_MD_MANAGED_ONLY;
	g_auto(Loader) aside = loader_begin(collector, collector->decisions, loader->filter);
	for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++) {
		Decision *decision = loader_visit_file(is_off ? &aside : loader, SCOPE_PROJECT,
						       KIND_AGENTS_MD, folder, file_names[i]);
		if (decision)
			decision->needs_read = true;
	}

	if (rival)
		collector_veto(collector, first, DECISION_SHADOWED, (Cause){ .file = rival->file });
	else if (is_off)
		collector_veto(collector, first, DECISION_SWITCHED_OFF, agents_md->cause);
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
static guint find_position(const GPtrArray *decisions, guint first, const char *folder)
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

/* Few texts have the same size, so this hash need not read them for each folder. */
static guint hash_by_size(const void *bytes)
{
	return g_bytes_get_size((GBytes *)bytes);
}

/* What a launch's AGENTS.md files are compared with. */
static GHashTable *texts_of_folders(const AgentsMd *agents_md)
{
	GHashTable *texts = g_hash_table_new(hash_by_size, g_bytes_equal);
	for (guint i = 0; i < agents_md->folder_layers->len; i++)
		texts_add(texts, agents_md->folder_layers->pdata[i]);
	return texts;
}

static void drop_repeats_at_launch(const AgentsMd *agents_md, const GPtrArray *found)
{
	g_autoptr(GHashTable) texts = texts_of_folders(agents_md);
	for (guint i = 0; i < found->len; i++) {
		drop_if_same_text(found->pdata[i], texts);
		drop_if_loaded(found->pdata[i], agents_md->launch);
	}
}

static void insert_in_place(GPtrArray *decisions, guint first, const GPtrArray *found)
{
	guint position = first;
	for (guint i = 0; i < found->len; i++) {
		Decision *decision = found->pdata[i];
		if (!decision->importer) {
			g_autofree char *folder = folder_of(decision);
			position = find_position(decisions, first, folder);
		}
		g_ptr_array_insert(decisions, (int)position++, decision);
	}
}

AgentsMd *agents_md_at_launch(const Loader *loader, guint first, guint last)
{
	const Config *config = loader->filter->config;
	GPtrArray *decisions = loader->collector.decisions;
	Setting off = find_plugin_switch(config->settings);
	Setting setting = off.value ? off : find_mode(config->settings);
	AgentsMd *agents_md = g_new(AgentsMd, 1);
	*agents_md = (AgentsMd){ off.value ? AGENTS_MD_OFF
					   : mode_named(cJSON_GetStringValue(setting.value)),
				 setting_cause(setting), NULL, decisions, g_ptr_array_new() };
	for (guint i = first; i < last; i++)
		g_ptr_array_add(agents_md->folder_layers, decisions->pdata[i]);
	if (agents_md->mode == AGENTS_MD_UNLESS_CLAUDE_MD)
		agents_md->rival = find_rival_at_launch(&loader->collector, first, last);

	g_autoptr(GPtrArray) found = g_ptr_array_new();
	g_auto(Loader) own = loader_begin(&loader->collector, found, loader->filter);
	g_autoptr(GPtrArray) folders = folders_to_launch(config);
	for (guint i = 0; i < folders->len; i++)
		if (!folder_is_main_checkout(config, folders->pdata[i]))
			visit_folder(agents_md, &own, folders->pdata[i], agents_md->rival);
	if (found->len > 0) {
		drop_repeats_at_launch(agents_md, found);
		insert_in_place(decisions, first, found);
		g_ptr_array_extend(agents_md->folder_layers, found, NULL, NULL);
	}
	return agents_md;
}

void agents_md_free(AgentsMd *agents_md)
{
	g_ptr_array_unref(agents_md->folder_layers);
	g_free(agents_md);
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

void agents_md_on_access(const AgentsMd *agents_md, const Loader *loader, const GPtrArray *folders)
{
	const Collector *collector = &loader->collector;
	if (!any_is_there(collector->source, folders))
		return;
	GPtrArray *decisions = collector->decisions;
	guint first = decisions->len;
	g_autoptr(GPtrArray) claude_files = decisions_new();
	g_auto(Loader) claude = loader_begin(collector, claude_files, loader->filter);
	g_auto(Loader) own = loader_begin(collector, decisions, loader->filter);
	own.honours_approval = true;

	for (guint i = 0; i < folders->len; i++) {
		guint before = claude_files->len;
		loader_visit_claude_files(&claude, folders->pdata[i]);
		const Decision *rival = agents_md->rival;
		if (!rival && agents_md->mode == AGENTS_MD_UNLESS_CLAUDE_MD)
			rival = find_rival(claude_files, before, claude_files->len);
		visit_folder(agents_md, &own, folders->pdata[i], rival);
	}

	g_autoptr(GHashTable) texts = texts_of_folders(agents_md);
	for (guint i = 0; i < claude_files->len; i++)
		texts_add(texts, claude_files->pdata[i]);
	for (guint i = first; i < decisions->len; i++) {
		drop_if_same_text(decisions->pdata[i], texts);
		drop_if_loaded(decisions->pdata[i], agents_md->launch);
	}
}

static int agents_md_first(const void *a, const void *b)
{
	return (decision_origin(*(Decision *const *)b)->kind == KIND_AGENTS_MD) -
	       (decision_origin(*(Decision *const *)a)->kind == KIND_AGENTS_MD);
}

void agents_md_put_first(GPtrArray *decisions)
{
	g_ptr_array_sort(decisions, agents_md_first); /* which is stable */
}
