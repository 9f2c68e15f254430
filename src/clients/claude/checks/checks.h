/* Claude Code's checks, a file for each subject. Each looks at decisions, and makes none. */
#pragma once

#include "ctxfs/engine/checker.h"

/* Runs them all. It is `check` in the client's table. */
void claude_check(Checker *checker);

/* Each of these is given every decision in turn, and reports what is wrong with it. */
void check_rule(Checker *checker, const Decision *decision);
void check_import(Checker *checker, const Decision *import);
void check_file(Checker *checker, const Decision *decision);
void check_leak(Checker *checker, const Decision *decision);
void check_definition(Checker *checker, const Decision *decision);

/* Each of these looks at the whole repository once. */
void check_patterns(Checker *checker);
void check_rule_order(Checker *checker);
void check_names(Checker *checker);
void check_costs(Checker *checker);
void check_settings(Checker *checker);
void check_excludes(Checker *checker);
void check_shared_files(Checker *checker);
void check_permissions(Checker *checker);
void check_hooks(Checker *checker);

/* The hook event that `name` is in other letter case, or NULL. check_hooks() reports those. */
const char *find_miscased_event(const char *name);
