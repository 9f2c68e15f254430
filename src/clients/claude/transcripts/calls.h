/* The calls of the tools that read or change files, and the events that each makes. */
#pragma once

#include "ctxfs/engine/transcript.h"
#include "ctxfs/syntax/json_pick.h"

/* One call, from when it is made until its result comes. */
typedef struct Call Call;

/* What became of a call. */
typedef enum {
	CALL_PENDING, /* it is yet to be made */
	CALL_DONE,
	CALL_STARTED, /* a command runs in the background, so its exit status is not known */
	CALL_FAILED,  /* a command ran, and its exit status was not 0 */
	CALL_REFUSED, /* nothing was done */
} CallResult;

/* The raw members of a call's input that matter. */
typedef struct {
	Span path, command, in_background;
} CallInput;

/* Picks them into a struct that starts with a CallInput. */
extern const JsonField call_input_fields[];

/* The call of the tool with the raw `name`, for the caller to free; NULL if it touches no file. */
Call *call_new(Span name, const CallInput *input);

/* Frees `call`. */
void call_free(Call *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Call, call_free)

/*
 * Sends its events. It was made in the absolute `folder`, or NULL if that is not known. Returns
 * false if its file cannot be known without that.
 */
bool call_send_events(const Call *call, const char *folder, CallResult result, EventVisitor visit,
		      void *data);
