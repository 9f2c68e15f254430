#include "ctxfs/base/parallel.h"

#include <pthread.h>

#define STACK_BYTES (8 << 20) /* as for the main thread; some systems give others far less */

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
	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	bool has_thread = pthread_create(&thread, &attributes, make_call, &call) == 0;
	pthread_attr_destroy(&attributes);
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
