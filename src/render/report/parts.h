/* The parts of a report that come after its list of layers. Each adds to its first argument. */
#pragma once

#include "ctxfs/base/json_out.h"
#include "page.h"

/* How many rows of a long list the summary usually has. */
#define TOP_ROWS 3

/* The texts of `launch` in `cache`, which are NULL until the caller makes them. */
LaunchText *report_cache_find(ReportCache *cache, const Launch *launch);

/* The lists of `extras`, one for each kind. */
void extras_add_text(const Page *page, const Launch *launch, const Extras *extras);

/* The lists that all paths of a launch share: its extras, its agents and its plugins. */
void launch_extras_add_text(const Page *page, const Context *context);

/* The text of each layer. */
void layer_texts_append(Rope *rope, const Context *context);

/* The sections of all layers; and those of one, as its key `sections`. */
void sections_add_text(const Page *page, const Context *context);
void sections_add_json(cJSON *object, const Context *context, const Decision *layer);

/* The items of the `extras` list. */
void extras_append_json(Rope *rope, const Context *context, ReportCache *cache);

/* Adds to `object` the `content` of `decision`, or that it is withheld; and appends the object. */
void json_append_with_content(Rope *rope, cJSON *object, const LaunchOptions *options,
			      const Decision *decision, Content *content);

/* The permission verdicts and hooks. */
void guards_add_text(const Page *page, const Context *context);
void guards_add_json(cJSON *report, const Context *context);

/* What only the launch's own report has. */
void launch_add_text(const Page *page, const Context *context);
void launch_add_json(cJSON *report, const Context *context);
