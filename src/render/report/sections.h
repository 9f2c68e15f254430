/* The parts of a report that come after its layers' table. Each appends to its first argument. */
#pragma once

#include "ctxfs/base/json_out.h"
#include "ctxfs/render/report.h"

/* The extras by name, if there are any. */
void extras_append_text(Rope *rope, const Context *context, ReportCache *cache);

/* The items of the `extras` list. */
void extras_append_json(Rope *rope, const Context *context, ReportCache *cache);

/* Adds to `object` the `content` of `decision`, or that it is withheld; and appends the object. */
void json_append_with_content(Rope *rope, cJSON *object, const LaunchOptions *options,
			      const Decision *decision, Content *content);

/* The permission verdicts and hooks. */
void guards_append_text(GString *out, const Context *context);
void guards_add_json(cJSON *report, const Context *context);

/* What only the launch's own report has. */
void launch_append_text(GString *out, const Context *context);
void launch_add_json(cJSON *report, const Context *context);

/* "returns" if the layer is back at once after compaction; "lost" if that takes an access. */
static inline const char *fate_in_compaction(const Decision *layer)
{
	return layer->phase == PHASE_LAUNCH ? "returns" : "lost";
}
