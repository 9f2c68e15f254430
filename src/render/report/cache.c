#include "parts.h"

static void launch_text_clear(LaunchText *text)
{
	g_clear_pointer(&text->summary, g_bytes_unref);
	g_clear_pointer(&text->whole_lists, g_bytes_unref);
	g_clear_pointer(&text->json, g_bytes_unref);
	if (text->launch)
		launch_unref(g_steal_pointer(&text->launch));
}

void report_cache_clear(ReportCache *cache)
{
	for (size_t i = 0; i < G_N_ELEMENTS(cache->launches); i++)
		launch_text_clear(&cache->launches[i]);
}

LaunchText *report_cache_find(ReportCache *cache, const Launch *launch)
{
	LaunchText *first = &cache->launches[0];
	if (first->launch == launch)
		return first;
	LaunchText second = cache->launches[1];
	cache->launches[1] = *first;
	*first = second;
	if (first->launch != launch) {
		launch_text_clear(first);
		first->launch = launch_ref(launch);
	}
	return first;
}
