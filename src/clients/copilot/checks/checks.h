/* The findings of Copilot CLI. docs/findings.md explains each. */
#pragma once

#include "ctxfs/engine/checker.h"

/* The member of Client that has this name. */
void copilot_check(Checker *checker);

/* Reports text that one path gets twice. */
void copilot_check_repeats(Checker *checker);

/* Reports what the rules in .github/instructions do not do as they seem to. */
void copilot_check_rules(Checker *checker);

/* Reports each pattern that gives a rule to other paths in Claude Code than in Copilot CLI. */
void copilot_check_differences(Checker *checker);
