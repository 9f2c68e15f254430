#include "../../src/clients/claude/transcripts/shell.h"
#include "fuzz.h"

typedef struct {
	size_t writes, ends;
} Counts;

static void count(const Event *event, void *data)
{
	Counts *counts = data;
	g_assert_cmpuint(counts->ends, ==, 0);
	counts->ends += event->type == EVENT_SHELL;
	counts->writes += event->type == EVENT_SHELL_WRITE;
	if (event->type == EVENT_SHELL)
		return;
	g_assert_true(*event->path == '/');
	g_assert_null(strstr(event->path, "/../"));
}

static size_t count_writes(const char *script, const char *folder, CallResult result)
{
	Counts counts = { 0 };
	shell_read(script, folder, result, count, &counts);
	g_assert_cmpuint(counts.ends, ==, 1);
	return counts.writes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *script = g_strndup(size ? (const char *)data : "", size);
	size_t writes = count_writes(script, "/repo", CALL_DONE);
	g_assert_cmpuint(count_writes(script, "/repo", CALL_FAILED), <=, writes);
	count_writes(script, NULL, CALL_PENDING);

	/* The same text in single quotes is an argument, and writes nothing. */
	g_autofree char *quoted = g_shell_quote(script);
	g_autofree char *echo = g_strconcat("echo ", quoted, NULL);
	g_assert_cmpuint(count_writes(echo, "/repo", CALL_PENDING), ==, 0);
	return 0;
}
