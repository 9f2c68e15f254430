/*
 * tokens-bench [--model NAME] FILE...
 *
 * Counts each file with the plain trie walk and with ctxfs's counter, one call a file, and prints
 * "PLAIN_MB_S FAST_MB_S RATIO". Fails if the two disagree.
 */
#include "tokens_plain.h"

#include "ctxfs/base/text.h"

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

typedef struct {
	const PlainCounter *plain;
	TokenFamily family;
	const GPtrArray *texts;
	char **names;
	Times best;
} Contest;

/*
 * Each counter has a pass of its own, so that neither drives the other's tables out of the cache.
 * A round needs a new thread, since the counter remembers the words that its thread has seen.
 */
static void *time_round(void *data)
{
	Contest *contest = data;
	const GPtrArray *texts = contest->texts;
	g_autofree size_t *expected = g_new(size_t, texts->len);
	double start_s = processor_time_s();
	for (guint i = 0; i < texts->len; i++) {
		Span text = text_span(texts->pdata[i]);
		expected[i] = plain_counter_count(contest->plain, text.data, text.length);
	}
	double middle_s = processor_time_s();
	for (guint i = 0; i < texts->len; i++) {
		Span text = text_span(texts->pdata[i]);
		size_t tokens = tokens_count(contest->family, text.data, text.length);
		if (tokens != expected[i])
			errx(1, "counts differ for '%s': %zu, but %zu by the plain walk",
			     contest->names[i], tokens, expected[i]);
	}
	contest->best.fast_s = MIN(contest->best.fast_s, processor_time_s() - middle_s);
	contest->best.plain_s = MIN(contest->best.plain_s, middle_s - start_s);
	return NULL;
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
	Contest contest = { plain, family, texts, names, { G_MAXDOUBLE, G_MAXDOUBLE } };
	for (int round = 0; round < ROUNDS; round++)
		g_thread_join(g_thread_new("round", time_round, &contest));
	Times best = contest.best;
	double megabytes = (double)bytes / 1e6;
	printf("%.1f %.1f %.2f\n", megabytes / best.plain_s, megabytes / best.fast_s,
	       best.plain_s / best.fast_s);
	return 0;
}
