/* Splits a shell command into simple commands and their words. It expands and runs nothing. */
#pragma once

#include "ctxfs/base/text.h"

/* What stands between a simple command and the next. */
typedef enum {
	JOINT_ALWAYS,     /* ";", a line feed, or the end */
	JOINT_BACKGROUND, /* "&" */
	JOINT_AND,
	JOINT_OR,
	JOINT_PIPE,
} Joint;

/* A word without its quotes. */
typedef struct {
	char *text;
	bool is_plain; /* else the shell would expand it, and `text` is not what the program gets */
} ShellWord;

/* One program with its arguments. */
typedef struct {
	GArray *words;     /* of ShellWord */
	GArray *outputs;   /* of ShellWord: the files that it redirects to */
	bool hides_output; /* its standard output is among those */
	Joint joint;       /* after it */
} SimpleCommand;

/* `command` lasts until the visitor returns, and may have no words. */
typedef void (*SimpleCommandVisitor)(const SimpleCommand *command, void *data);

/*
 * Visits the simple commands of `script` in order. Returns false if it had to stop early, as it
 * does at a subshell, a command substitution or an open quote.
 */
bool shell_split(const char *script, SimpleCommandVisitor visit, void *data);
