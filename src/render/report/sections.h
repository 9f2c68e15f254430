/* The parts of a report that come after its layers' table, each as text and as JSON. */
#pragma once

#include "ctxfs/base/json_out.h"
#include "ctxfs/render/report.h"

/* report_extras.c */
size_t extras_tokens_at(const Context *context);
void extras_append_text(Rope *rope, const Context *context);

/* Appends the items of the `extras` list. */
void extras_append_json(Rope *rope, const Context *context);

/* Appends `object` with a last member, "content", whose bytes all reports share. */
void json_append_with_content(Rope *rope, const cJSON *object, Content *content);

/* report_guards.c */
void guards_append_text(GString *out, const Context *context);
void guards_add_json(cJSON *report, const Context *context);

/* report_launch.c: what only the launch's own report has. */
void launch_append_text(GString *out, const Context *context);
void launch_add_json(cJSON *report, const Context *context);
