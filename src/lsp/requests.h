/* The requests about one file. */
#pragma once

#include "ctxfs/base/display.h"
#include "workspace.h"

/* What a request is about. */
typedef struct {
	Workspace *workspace; /* up to date */
	const cJSON *params;
	const char *path;           /* as workspace_path() gives it */
	const char *real;           /* where that leads; NULL only for answer_context() */
	const Positions *positions; /* in that file; NULL if `real` is */
} Request;

/* Gives the result, for the caller to free; or NULL, with `error` set, if the params are wrong. */
typedef cJSON *(*Answer)(const Request *request, GError **error);

/* textDocument/codeAction: the fixes of `check --fix`. */
cJSON *answer_actions(const Request *request, GError **error);

/* The files of a pattern, or the tokens of a heading. */
typedef struct {
	TextRange range;
	Phrase title;
} Lens;

/* A new array with each Lens of the file. */
GArray *lenses_find(const Request *request);

/* textDocument/codeLens: the lenses of the file. */
cJSON *answer_lenses(const Request *request, GError **error);

/* textDocument/hover: what becomes of an import, or else a lens. It quotes no file's text. */
cJSON *answer_hover(const Request *request, GError **error);

/* textDocument/definition: the file that an import names. */
cJSON *answer_definition(const Request *request, GError **error);

/* ctxfs/context: the report of any path, as text and as JSON. */
cJSON *answer_context(const Request *request, GError **error);
