/*
 * tokens-bench [--model NAME] FILE...
 *
 * Counts each file with the plain trie walk and with ctxfs's counter, one call a file, and prints
 * "PLAIN_MB_S FAST_MB_S RATIO". Fails if the two disagree.
 */
#include "tokens_plain.h"

#include <err.h>
#include <stdio.h>
#include <time.h>

/* The best round is reported. */
enum {
	ROUNDS = 7
};

typedef struct {
	double plain_s, fast_s;
} Times;

static double processor_time_s(void)
{
	return (double)clock() / CLOCKS_PER_SEC;
}

/*
 * Each counter has a pass of its own, so that neither drives the other's tables out of the cache.
 */
static Times time_round(const PlainCounter *plain, TokenFamily family, const GPtrArray *texts,
			char **names)
{
	g_autofree size_t *expected = g_new(size_t, texts->len);
	double start_s = processor_time_s();
	for (guint i = 0; i < texts->len; i++) {
		GBytes *text = texts->pdata[i];
		expected[i] = plain_counter_count(plain, g_bytes_get_data(text, NULL),
						  g_bytes_get_size(text));
	}
	double middle_s = processor_time_s();
	for (guint i = 0; i < texts->len; i++) {
		GBytes *text = texts->pdata[i];
		size_t tokens =
			tokens_count(family, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
		if (tokens != expected[i])
			errx(1, "counts differ for '%s': %zu, but %zu by the plain walk", names[i],
			     tokens, expected[i]);
	}
	return (Times){ middle_s - start_s, processor_time_s() - middle_s };
}

static GBytes *read_file(const char *name)
{
	g_autoptr(GError) error = NULL;
	char *text;
	gsize length;
	if (!g_file_get_contents(name, &text, &length, &error))
		errx(2, "%s", error->message);
	return g_bytes_new_take(text, length);
}

int main(int argc, char **argv)
{
	TokenFamily family = TOKENS_V4_7;
	char **names = argv + 1;
	if (argc > 2 && g_str_equal(argv[1], "--model")) {
		if (!token_family_of_model(argv[2], &family))
			errx(2, "unknown model '%s'", argv[2]);
		names += 2;
	}

	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	size_t bytes = 0;
	for (char **name = names; *name; name++) {
		GBytes *text = read_file(*name);
		bytes += g_bytes_get_size(text);
		g_ptr_array_add(texts, text);
	}
	if (bytes == 0)
		errx(2, "no text to count; usage: tokens-bench [--model NAME] FILE...");

	g_autoptr(PlainCounter) plain = plain_counter_new(family);
	Times best = { G_MAXDOUBLE, G_MAXDOUBLE };
	for (int round = 0; round < ROUNDS; round++) {
		Times times = time_round(plain, family, texts, names);
		best = (Times){ MIN(best.plain_s, times.plain_s), MIN(best.fast_s, times.fast_s) };
	}
	double megabytes = (double)bytes / 1e6;
	printf("%.1f %.1f %.2f\n", megabytes / best.plain_s, megabytes / best.fast_s,
	       best.plain_s / best.fast_s);
	return 0;
}
