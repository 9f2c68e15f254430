/* One of Codex's TOML files, parsed once for each version of it. */
#pragma once

#include "ctxfs/engine/collector.h"
#include "ctxfs/syntax/toml.h"

/* What is wrong with a file. */
typedef enum {
	CODEX_FAULT_NONE,
	CODEX_FAULT_UNKNOWN,    /* ctxfs cannot see into it, and its decision says why */
	CODEX_FAULT_SYNTAX,     /* which stops Codex if the file applies */
	CODEX_FAULT_UNREADABLE, /* which stops Codex even if it does not */
} CodexFault;

/* Its strings last as long as the launch. */
typedef struct {
	Decision *decision;    /* DECISION_APPLIES at first, unless the fault is unknown */
	const TomlValue *root; /* NULL if there is a fault */
	CodexFault fault;
	Cause problem; /* of a fault; it never quotes the file */
	void *parsed;  /* a reference, which keeps `root` */
} CodexFile;

/* Reads the file at `path`, and adds a decision about it. NULL if there is none. Else free it. */
CodexFile *codex_file_load(Collector *collector, Scope scope, const char *path);
void codex_file_free(CodexFile *file);

/* Whether the system would give Codex an error, other than "no such file", for `found`. */
bool codex_lookup_fails(const LaunchOptions *options, const SourceFile *found);
