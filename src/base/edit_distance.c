#include "ctxfs/base/edit_distance.h"

#include <glib.h>
#include <string.h>

size_t edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	size_t rows[3][EDIT_DISTANCE_MAX_BYTES + 1]; /* the last three of the usual table */
	size_t i = 0;
	for (; i == 0 || a[i - 1]; i++) {
		size_t *row = rows[i % 3];
		const size_t *last = rows[(i + 2) % 3];
		for (size_t j = 0; j <= length; j++) {
			row[j] = i == 0 || j == 0 ? i + j
						  : MIN(MIN(last[j], row[j - 1]) + 1,
							last[j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
		}
	}
	return rows[(i - 1) % 3][length];
}
