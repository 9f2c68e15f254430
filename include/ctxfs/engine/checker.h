/* What a client's checks are given, and where their findings go. No check decides what loads. */
#pragma once

#include "ctxfs/base/display.h"
#include "ctxfs/engine/finding.h"
#include "ctxfs/engine/inventory.h"
#include "ctxfs/git/history.h"
#include "ctxfs/source/files.h"

/* A repository with the context of each of its files, and the findings so far. */
typedef struct {
	const LaunchOptions *options;
	Source *source;
	const Launch *launch;
	Inventory *inventory;
	FileList *files;     /* the caller sets it before any check runs */
	GitHistory *history; /* the same; it may serve several checkers */
	GPtrArray *paths;    /* of the repository's files, relative to it */
	GPtrArray *contexts; /* of each of `paths` */
	bool ignores_case;   /* the file system of the repository does */

	/* For checker.c alone. */
	GPtrArray *findings;
	GHashTable *made;          /* what tells the findings so far apart */
	GHashTable *excuses;       /* Finding -> the path that excuses it */
	GHashTable *private_files; /* of which nothing may be quoted */
} Checker;

/* A checker that knows no path yet. The caller frees it, before `resolver`. */
Checker *checker_new(Resolver *resolver);
void checker_free(Checker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checker, checker_free)

/* Adds one file of the repository. It has the form of a survey's visitor. */
void checker_add_path(const char *path, const Context *context, void *checker);

/* Runs the client's checks, once. Returns the list of Finding, which the caller frees. */
GPtrArray *checker_run(Checker *checker);

/*
 * For the checks
 */

/* Adds a finding and returns it; or NULL if it is known. Takes over `message` and `fix`. */
Finding *checker_report(Checker *checker, FindingCode code, const char *file, int line,
			char *message, char *fix);

/* The same, where it is known which bytes of `file` the finding is about. */
Finding *checker_report_at(Checker *checker, FindingCode code, const char *file, TextRange range,
			   char *message, char *fix);

/* The same for a decision that is a mistake in itself, at the line that causes it. */
Finding *checker_report_miss(Checker *checker, FindingCode code, const Decision *decision);

/* Drops the findings so far of `code` in `file`, for a check that has found their cause. */
void checker_withdraw(Checker *checker, FindingCode code, const char *file);

/* Has `finding` dropped if git ignores `path`, which a fresh clone lacks. Both may be NULL. */
void checker_excuse_if_ignored(Checker *checker, Finding *finding, const char *path);

/* Has later findings quote nothing of `file`, whose name must last. Layers need no such call. */
void checker_keep_private(Checker *checker, const char *file);

/* Says that `finding`, which may be NULL, costs a path the whole of `content`. */
void checker_charge(const Checker *checker, Finding *finding, Content *content);

/* What `content` costs, as in "120 tokens". */
Phrase checker_tokens(const Checker *checker, Content *content);

/* A new string with `path` as the disk and git spell it. A finding names its file so. */
char *checker_stored_path(const Checker *checker, const char *path);

/* Whether git tracks or would add the file that has the absolute `path`. */
bool checker_is_shared(const Checker *checker, const char *path);

/* Whether `path` is in a submodule that is not checked out, or left out of a sparse checkout. */
bool checker_is_not_checked_out(const Checker *checker, const char *path);

/* Whether a sparse or partial clone has files that `paths` and the inventory lack. */
bool checker_has_gaps(const Checker *checker);

/* Whether the repository has one of the files that show that `client` is in use. */
bool checker_sees_client(const Checker *checker, const Client *client);
