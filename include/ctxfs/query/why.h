/* Why one file does or does not load for one path, and which paths it loads for. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/query/survey.h"

/* A file that is asked about as a layer. Any file will do. */
typedef struct {
	const char *path;
	const char *real; /* NULL if nothing is there */
} LayerName;

/* Fails if there is no such file. The result holds for as long as `path` and the source. */
bool layer_name_find(Resolver *resolver, const char *path, LayerName *layer, GError **error);

/* Whether `decision` is about that file, under any of its names. */
bool layer_name_is(const LayerName *layer, const Decision *decision);

typedef struct {
	const LaunchOptions *options;
	const char *path, *file;
	bool loads;
	const char *code;
	const Decision *decision; /* NULL if the client never considers the file */
	const Pattern *pattern;   /* that decides, for or against */
	const char *deciding_file;
	int line;
	char *reason;
	char *fix; /* NULL if it loads */
} Verdict;

/* The verdict holds for as long as the survey's resolver. */
Verdict *verdict_new(const Survey *survey, const char *path, const LayerName *layer,
		     GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

void verdict_append_text(const Verdict *verdict, GString *out, Screen screen);
void verdict_append_json(const Verdict *verdict, GString *out);

/* The paths that `layer` loads for, sorted. They belong to the source. */
GPtrArray *reach_find(const Survey *survey, const LayerName *layer, GError **error);
