/* Claude Code's checks, a file for each subject. Each looks at decisions, and makes none. */
#pragma once

#include "../guards/hooks.h"
#include "ctxfs/engine/checker.h"

/* Runs them all. It is `check` in the client's table. */
void claude_check(Checker *checker);

/* Each of these is given every decision in turn, and reports what is wrong with it. */
void check_rule(Checker *checker, const Decision *decision);
void check_import(Checker *checker, const Decision *import);
void check_file(Checker *checker, const Decision *decision);
void check_leak(Checker *checker, const Decision *decision);
void check_definition(Checker *checker, const Decision *decision);
void check_front_matter_keys(Checker *checker, const Decision *definition);
void check_unused(Checker *checker, const Decision *decision);

/* Each of these looks at the whole repository once. */
void check_patterns(Checker *checker);
void check_rule_order(Checker *checker);
void check_names(Checker *checker);
void check_letter_case(Checker *checker);
void check_costs(Checker *checker);
void check_settings(Checker *checker);
void check_excludes(Checker *checker);
void check_shared_files(Checker *checker);
void check_permissions(Checker *checker);
void check_seeming_guards(Checker *checker);
void check_hooks(Checker *checker);
void check_skill_hooks(Checker *checker);

/* Reports those of `hooks` that never run, or not as they are meant to. */
void check_each_hook(Checker *checker, const Hooks *hooks);

/* The same for the script of one. */
void check_hook_script(Checker *checker, const Hook *hook);

/* The same for the events in `hooks`, the value of that key in `json`, which is in `file`. */
void check_hook_events(Checker *checker, const char *file, const JsonDocument *json,
		       const cJSON *hooks);

/* Whether `name` is no hook event, but was meant as one. check_hooks() reports those. */
bool hook_event_is_miswritten(const char *name);
