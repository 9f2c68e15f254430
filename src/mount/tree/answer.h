/* The bytes of the mount's files. All paths with one context share one answer. */
#pragma once

#include "ctxfs/render/report.h"

typedef struct {
	GHashTable *by_context; /* of the answers that are alive */
	ReportCache cache;
} Answers;

/* Reference counted. */
typedef struct {
	Answers *owner;
	Context *context; /* NULL for a text that is no report */
	Rope *bodies[FORMAT_COUNT];
} Answer;

/* Makes `answers` an empty set. */
void answers_init(Answers *answers);

/* Frees what answers_init() made. Every answer must have been released. */
void answers_clear(Answers *answers);

/* Each returns a reference. The second takes over `json`. */
Answer *answer_for(Answers *answers, Context *context);
Answer *answer_of_json(Rope *json);

Answer *answer_ref(Answer *answer);
void answer_unref(Answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_unref)

/* A file's text is its head and then its body. */
char *answer_head(const Answer *answer, Format format, const char *path);
const Rope *answer_body(Answer *answer, Format format);
