#include "ctxfs/engine/launch.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

typedef struct {
	Launch launch; /* first, so that each is a pointer to the other */
	GStringChunk *strings;
} LaunchWithStrings;

const Launch *launch_new(Source *source, const LaunchOptions *options, GStringChunk *strings)
{
	LaunchWithStrings *whole = g_rc_box_new(LaunchWithStrings);
	whole->strings = strings;
	Launch *launch = &whole->launch;
	*launch = (Launch){
		.options = options,
		.decisions = decisions_new(),
		.extras = extras_new(),
		.agent_texts = extras_new(),
		.hooks = g_ptr_array_new(),
		.working_dirs = g_ptr_array_new(),
		.agent_names = g_ptr_array_new(),
	};
	g_ptr_array_add(launch->working_dirs, options->launch_dir);
	Collector collector = { source, options, strings, PHASE_LAUNCH,
				.decisions = launch->decisions };
	options->client->decide_launch(launch, &collector);
	return launch;
}

const Launch *launch_ref(const Launch *launch)
{
	return g_rc_box_acquire((Launch *)launch);
}

static void launch_clear(void *data)
{
	Launch *launch = data;
	launch->options->client->free_state(launch->state);
	g_ptr_array_unref(launch->agent_names);
	g_ptr_array_unref(launch->working_dirs);
	g_ptr_array_unref(launch->hooks);
	g_array_unref(launch->agent_texts);
	g_array_unref(launch->extras);
	g_ptr_array_unref(launch->decisions);
	g_string_chunk_free(((LaunchWithStrings *)data)->strings);
}

void launch_unref(const Launch *launch)
{
	g_rc_box_release_full((Launch *)launch, launch_clear);
}

bool launch_works_at(const Launch *launch, const char *path)
{
	for (guint i = 0; i < launch->working_dirs->len; i++)
		if (path_below(launch->working_dirs->pdata[i], path))
			return true;
	return false;
}
