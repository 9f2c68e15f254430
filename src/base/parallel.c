#include "ctxfs/base/parallel.h"

#include <pthread.h>

typedef struct {
	void (*function)(void *);
	void *data;
} Call;

static void *make_call(void *data)
{
	const Call *call = data;
	call->function(call->data);
	return NULL;
}

void parallel_run(void (*first)(void *), void *first_data, void (*second)(void *),
		  void *second_data)
{
	Call call = { first, first_data };
	pthread_t thread;
	bool has_thread = pthread_create(&thread, NULL, make_call, &call) == 0;
	second(second_data);
	if (has_thread)
		pthread_join(thread, NULL);
	else
		first(first_data);
}

bool parallel_pass_error(GError **error, GError *first, GError *second)
{
	if (!first && !second)
		return true;
	if (first)
		g_clear_error(&second);
	g_propagate_error(error, first ? first : second);
	return false;
}
