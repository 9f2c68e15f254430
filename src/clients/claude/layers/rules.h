/* Folders of rules. The client reads them at launch and again on access, each time for one sort. */
#pragma once

#include "loader.h"

/* Which rules a visit is for. */
typedef enum {
	RULES_UNSCOPED,
	RULES_SCOPED,
	RULES_ALL,
} RuleSort;

/* Visits the rules of the project's `folder`, whose patterns start there. */
void rules_visit(Loader *loader, const char *folder, RuleSort sort);

/* Visits the managed or the user's rules, whose patterns start at the launch folder. */
void rules_visit_managed(Loader *loader, RuleSort sort);
void rules_visit_user(Loader *loader, RuleSort sort);
