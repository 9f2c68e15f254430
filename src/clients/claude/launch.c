/* The launch pass: what every conversation starts with, in the client's order. */
#include "definitions/definitions.h"

static void load_managed_string(Pass *pass)
{
	Setting setting = settings_get(pass->launch->settings, "claudeMd", NULL);
	if (!cJSON_IsString(setting.value) || setting.file->scope != SCOPE_MANAGED)
		return;
	Span text = text_trim(text_of(setting.value->valuestring));
	Decision *decision = text.length ? pass_propose(pass, SCOPE_MANAGED, KIND_CLAUDE_MD,
							MANAGED_SETTINGS_LAYER)
					 : NULL;
	if (decision)
		decision->content = content_new(text);
}

static void load_managed(Pass *pass)
{
	const LaunchOptions *options = pass->launch->options;
	pass_file(pass, SCOPE_MANAGED, KIND_CLAUDE_MD, options->managed_dir, "CLAUDE.md");
	load_managed_string(pass);
	rules_visit(pass, SCOPE_MANAGED, options->managed_dir, ".claude/rules", options->launch_dir,
		    LEAVE_SCOPED);
}

static void load_user(Pass *pass)
{
	const Launch *launch = pass->launch;
	pass_file(pass, SCOPE_USER, KIND_CLAUDE_MD, launch->user_dir, "CLAUDE.md");
	rules_visit(pass, SCOPE_USER, launch->user_dir, "rules", launch->options->launch_dir,
		    LEAVE_SCOPED);
}

static void load_shared_files(Pass *pass, const char *folder, bool with_dot_claude)
{
	pass_file(pass, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, "CLAUDE.md");
	if (!with_dot_claude)
		return;
	pass_file(pass, SCOPE_PROJECT, KIND_CLAUDE_MD, folder, ".claude/CLAUDE.md");
	rules_visit(pass, SCOPE_PROJECT, folder, ".claude/rules", folder, LEAVE_SCOPED);
}

static void load_folders(Pass *pass, const GPtrArray *folders, bool are_added)
{
	for (guint i = 0; i < folders->len; i++) {
		const char *folder = folders->pdata[i];
		if (are_added || !folder_is_main_checkout(pass->launch, folder))
			load_shared_files(pass, folder,
					  are_added || folder_has_dot_claude(pass->launch, folder));
		pass_file(pass, SCOPE_LOCAL, KIND_CLAUDE_MD, folder, "CLAUDE.local.md");
	}
}

static void load_layers(Pass *pass)
{
	Launch *launch = pass->launch;
	const LaunchOptions *options = launch->options;
	bool managed_only = false;
	agents_md_configure(launch, &managed_only);

	if (!options->project_only)
		load_managed(pass);
	guint after_managed = pass->decisions->len;
	if (!options->project_only)
		load_user(pass);

	guint before_folders = pass->decisions->len;
	g_autoptr(GPtrArray) folders = folders_to_launch(launch);
	load_folders(pass, folders, false);
	guint after_folders = pass->decisions->len;
	if (launch_variable(launch, "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD").is_on)
		load_folders(pass, options->add_dirs, true);
	agents_md_at_launch(pass, before_folders, after_folders);
	if (managed_only)
		pass_veto(pass, after_managed, DECISION_SWITCHED_OFF, launch->agents_md_cause);

	if (!options->project_only)
		memory_load(pass);
	if (launch->layers_off.text)
		pass_veto(pass, 0, DECISION_SWITCHED_OFF, launch->layers_off);
}

static void withhold_from_agent(Launch *launch)
{
	const Agent *agent = launch->agent;
	for (guint i = 0; agent && i < launch->decisions->len; i++) {
		Decision *decision = launch->decisions->pdata[i];
		LaunchLayers needed =
			decision->scope == SCOPE_MANAGED ? LAYERS_MANAGED : LAYERS_ALL;
		if (decision_is_layer(decision) && agent->launch_layers < needed)
			decision->code = DECISION_AGENT_OMITS;
	}
}

/* A pass of their own, so that neither they nor the layers use up the others' limits. */
static void load_definitions(Launch *launch, Source *source)
{
	const LaunchOptions *options = launch->options;
	g_auto(Pass) pass = pass_begin(launch, source, PHASE_LAUNCH, launch->decisions);
	launch->tools = ALL_TOOLS;
	if (options->agent || options->with_agents ||
	    settings_get(launch->settings, "agent", NULL).value)
		agents_load(&pass);
	if (options->with_guards || options->with_agents)
		policy_load_hooks(&pass);
	if (!options->with_extras)
		return;
	skills_load(&pass);
	agent_add_extras(&pass);
	listing_at_launch(launch);
}

Launch *launch_new(Source *source, const LaunchOptions *options)
{
	Launch *launch = g_rc_box_new0(Launch);
	launch->options = options;
	launch->decisions = decisions_new();
	launch->folder_layers = g_ptr_array_new();
	launch->loaded = g_hash_table_new(g_str_hash, g_str_equal);
	launch->hooks = hooks_new();
	launch->agents = g_array_new(FALSE, FALSE, sizeof(Agent));
	launch->skills = g_ptr_array_new();
	launch->extras = extras_new();
	launch->strings = g_string_chunk_new(4096);

	g_auto(Pass) pass = pass_begin(launch, source, PHASE_LAUNCH, launch->decisions);
	launch_configure(&pass);
	load_layers(&pass);
	load_definitions(launch, source);
	withhold_from_agent(launch);

	for (guint i = 0; i < launch->decisions->len; i++) {
		Decision *decision = launch->decisions->pdata[i];
		if (decision_is_layer(decision))
			g_hash_table_insert(launch->loaded, (char *)decision->file, decision);
	}
	return launch;
}

Launch *launch_ref(Launch *launch)
{
	return g_rc_box_acquire(launch);
}

static void launch_clear(void *data)
{
	Launch *launch = data;
	for (size_t i = 0; i < G_N_ELEMENTS(launch->rendered_extras); i++)
		g_clear_pointer(&launch->rendered_extras[i], g_bytes_unref);
	g_array_unref(launch->extras);
	g_ptr_array_unref(launch->skills);
	g_array_unref(launch->hooks);
	g_array_unref(launch->agents);
	g_hash_table_unref(launch->loaded);
	g_ptr_array_unref(launch->folder_layers);
	g_ptr_array_unref(launch->decisions);
	launch_unconfigure(launch);
	g_string_chunk_free(launch->strings);
}

void launch_unref(Launch *launch)
{
	g_rc_box_release_full(launch, launch_clear);
}
