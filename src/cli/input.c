/* Reads a file that the user names. Not through a source, since it may well be a pipe. */
#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static GString *read_all(FILE *stream, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char block[BUFSIZ];
	for (size_t length; (length = fread(block, 1, sizeof(block), stream)) > 0;) {
		g_string_append_len(text, block, (gssize)length);
		if (text->len > INPUT_MAX_MIB << 20) {
			error_set(error, "it is larger than %d MiB", INPUT_MAX_MIB);
			return NULL;
		}
	}
	if (ferror(stream)) {
		error_set(error, "%s", g_strerror(errno));
		return NULL;
	}
	return g_steal_pointer(&text);
}

GString *input_read(const char *operand, GError **error)
{
	if (strcmp(operand, "-") == 0)
		return read_all(stdin, error);
	FILE *stream = fopen(operand, "re");
	if (!stream) {
		error_set(error, "%s", g_strerror(errno));
		return NULL;
	}
	GString *text = read_all(stream, error);
	fclose(stream);
	return text;
}
