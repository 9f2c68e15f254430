#include "checks.h"

#include "../../text_checks/text_checks.h"
#include "../launch.h"
#include "ctxfs/base/path.h"

/* A skill, command or agent of a plugin that is not in the repository is not the user's to fix. */
static bool belongs_to_outside_plugin(const Checker *checker, const Decision *decision)
{
	return decision->plugin && kind_is_definition(decision->kind) &&
	       !path_below(checker->options->repository, decision->file);
}

void claude_check(Checker *checker)
{
	static void (*const of_decision[])(Checker *, const Decision *) = {
		check_rule,   check_import,     check_file,
		check_leak,   check_definition, check_front_matter_keys,
		check_unused,
	};
	static void (*const of_whole[])(Checker *) = {
		check_patterns, check_rule_order,  check_names,        check_costs,
		check_settings, check_excludes,    check_permissions,  check_seeming_guards,
		check_hooks,    check_skill_hooks, check_shared_files, check_letter_case,
	};
	const Settings *settings = claude_state(checker->launch)->config->settings;
	for (guint i = 0; i < settings->len; i++) {
		const SettingsFile *file = settings->pdata[i];
		if (file->is_private)
			checker_keep_private(checker, file->path);
	}

	const GPtrArray *decisions = checker->inventory->decisions;
	for (guint i = 0; i < decisions->len; i++) {
		if (belongs_to_outside_plugin(checker, decisions->pdata[i]))
			continue;
		for (size_t check = 0; check < G_N_ELEMENTS(of_decision); check++)
			of_decision[check](checker, decisions->pdata[i]);
	}
	for (size_t check = 0; check < G_N_ELEMENTS(of_whole); check++)
		of_whole[check](checker);
	check_texts(checker);
}
