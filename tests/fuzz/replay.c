/* Stands in for libFuzzer under any compiler: gives a target each file of a corpus folder. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	g_autoptr(GDir) corpus = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
	int count = 0;
	for (const char *name; corpus && (name = g_dir_read_name(corpus)); count++) {
		g_autofree char *path = g_build_filename(argv[1], name, NULL);
		g_autofree char *data = NULL;
		size_t size = 0;
		fprintf(stderr, "%s\n", path);
		if (!g_file_get_contents(path, &data, &size, NULL))
			return EXIT_FAILURE;
		LLVMFuzzerTestOneInput((const uint8_t *)data, size);
	}
	if (!count)
		fprintf(stderr, "usage: %s CORPUS_FOLDER\n", argv[0]);
	return count ? EXIT_SUCCESS : EXIT_FAILURE;
}
