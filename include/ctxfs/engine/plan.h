/* The decisions of an access, shared by the folders that have the same instruction files. */
#pragma once

#include "ctxfs/engine/decision.h"

/* Reference counted. */
typedef struct Plan Plan;
struct Plan {
	GPtrArray *decisions; /* of Decision */
	GPtrArray *notable;   /* those of them that have no patterns, and load or are near misses */
	GHashTable *listings; /* the Extras that its contexts share, by the skills that they list */

	Plan *lender;        /* that some of the decisions belong to, or NULL */
	GHashTable *by_file; /* the name of each of its own that can load -> its Decision */
	GHashTable *folders; /* that those files are in */
};

/*
 * A plan with one reference, which takes over `decisions`. Their strings are the launch's. Among
 * them may be all those of one lender, in a row and in their order.
 */
Plan *plan_new(GPtrArray *decisions);

/*
 * The same, for decisions that come out the same in many plans, such as those about the root's
 * rules. It lends them to those plans, so that a thousand rules cost each folder little.
 */
Plan *plan_new_lender(GPtrArray *decisions);

/* Takes a reference, and drops one. */
Plan *plan_ref(Plan *plan);
void plan_unref(Plan *plan);

/* The decision by which the layer `file` can load, or NULL. */
const Decision *plan_find_layer(const Plan *plan, const char *file);

/* False only if it has no layer whose file is directly in `folder`; for NULL, none anywhere. */
bool plan_may_have_layer_in(const Plan *plan, const char *folder);
