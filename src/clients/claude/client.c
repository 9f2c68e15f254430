/* Claude Code's table. Each entry hands on to the part that knows. */
#include "ctxfs/clients/claude.h"

#include "../secrets.h"
#include "checks/checks.h"
#include "costs/costs.h"
#include "definitions/agent_extras.h"
#include "definitions/mcp.h"
#include "definitions/skill_listing.h"
#include "explain/advice.h"
#include "explain/explain.h"
#include "explain/scope.h"
#include "explain/unseen.h"
#include "guards/deny_filter.h"
#include "guards/guards.h"
#include "launch.h"
#include "layers/access.h"
#include "names.h"
#include "settings/settings_files.h"
#include "transcripts/transcripts.h"
#include "unread/files.h"
#include "unread/settings.h"

static void decide_surroundings(const Launch *launch, Collector *collector)
{
	const ClaudeState *state = claude_state(launch);
	mcp_load(collector, state->config, state->plugins);
	unread_files(collector, state->config, state->skills, launch->decisions);
	seeming_guards_report_other_tools(collector, state->policy);
}

static char *describe_agent(const Launch *launch, Collector *collector, const char *name,
			    Extras *own)
{
	const ClaudeState *state = claude_state(launch);
	const Agent *agent = agents_find_asked(state->agents, name);
	agent_add_extras(collector, state->config, state->skills, agent, own);
	return g_strdup_printf("%d %u %d%s", agent->launch_layers, agent->tools,
			       agent->model != NULL, agent->model ? agent->model : "");
}

static void decide_access(const Launch *launch, Collector *collector, const char *folder,
			  const GPtrArray *folders)
{
	const ClaudeState *state = claude_state(launch);
	access_load_layers(state->layers, collector, folder, folders);
	if (model_takes_notices(state->model))
		agents_md_put_first(collector->decisions);
	if (state->skills)
		skills_on_access(collector, state->config, state->skills, folders);
	for (guint i = 0; i < folders->len; i++)
		unread_settings_in(collector, state->config, folders->pdata[i]);
	Cause off = config_find_if_on(state->config, ATTACHMENTS_VARIABLE);
	if (off.text)
		collector_veto(collector, 0, DECISION_SWITCHED_OFF, off);
}

static void list_skills(const Launch *launch, GPtrArray *skills, Extras *extras)
{
	const ClaudeState *state = claude_state(launch);
	listing_on_access(&(ListingInputs){ state->config, state->skills, state->model }, skills,
			  extras);
}

static void *guard_filter_new(const Launch *launch, const void *above, const char *folder)
{
	return deny_filter_new(claude_state(launch)->policy->permissions, above, folder);
}

static void guard_filter_free(void *filter)
{
	deny_filter_free(filter);
}

static void find_guards(const Launch *launch, const void *filter, Access access, ContextKey *key)
{
	const Policy *policy = claude_state(launch)->policy;
	bool creates = key->target == TARGET_NEW_FILE;
	if (launch->options->with_guards) {
		key->read = guards_find(policy, TOOL_READ, access);
		key->edit = guards_find(policy, creates ? TOOL_WRITE : TOOL_EDIT, access);
		const SeemingGuards *seeming = claude_state(launch)->seeming_guards;
		if (seeming) {
			key->read.seeming =
				seeming_guards_find(seeming, policy, TOOL_READ, access.path, NULL);
			key->edit.seeming =
				seeming_guards_find(seeming, policy, TOOL_EDIT, access.path, NULL);
		}
	} else if (creates) {
		key->edit = guards_find_denial(policy, TOOL_WRITE, access);
	} else if (access.real || !guards_deny_reading_by_rules_alone(policy) ||
		   deny_filter_may_deny(filter, access.path)) {
		key->read = guards_find_denial(policy, TOOL_READ, access);
	}
}

static long count_framing(const Context *context)
{
	return costs_count_framing(&claude_state(context->launch)->costs, context);
}

static size_t count_own_part(const Launch *launch)
{
	return claude_state(launch)->costs.own_part;
}

const Client claude_client = {
	.name = "claude",
	.title = "Claude Code",
	.version = "2.1.358",
	.managed_dir = MANAGED_DIR,
	.user_dir_variable = CONFIG_DIR_VARIABLE,
	.options = "add-dir after-compact agent agents bare plugin-dir safe-mode "
		   "setting-sources settings",
	.has_tokenizer = true,
	.knows_compaction = true,
	.skips_self = true,

	.holds_secrets = path_holds_secrets,
	.is_personal = name_is_personal,
	.folder_of = instruction_folder,
	.compile_patterns = pattern_list_new,

	.check_options = settings_files_check_options,
	.decide_launch = claude_decide_launch,
	.free_state = claude_free_state,
	.decide_surroundings = decide_surroundings,
	.describe_agent = describe_agent,

	.folder_role = access_folder_role,
	.decide_access = decide_access,
	.list_skills = list_skills,
	.guard_filter_new = guard_filter_new,
	.guard_filter_free = guard_filter_free,
	.find_guards = find_guards,

	.count_framing = count_framing,
	.count_own_part = count_own_part,

	.explain = claude_explain,
	.advise = claude_advise,
	.explain_scope = claude_explain_scope,
	.classify_unseen = claude_classify_unseen,

	.check = claude_check,
	.transcripts = &claude_transcripts,
};
