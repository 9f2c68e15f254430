#include "revision.h"

#include "ctxfs/engine/client.h"

bool revision_open(Revision *revision, RevisionForm form, Survey *survey, GError **error)
{
	if (!revision->name)
		return true;
	const LaunchOptions *options = survey->options;
	revision->source = source_new_revision(options->repository, revision->name, form, error);
	if (!revision->source || !source_confine(revision->source, options->repository,
						 options->client->is_personal, error))
		return false;
	revision->resolver = survey->resolver = resolver_new(revision->source, options);
	return true;
}

void revision_clear(Revision *revision)
{
	g_clear_pointer(&revision->resolver, resolver_free);
	g_clear_pointer(&revision->source, source_free);
	g_free(revision->name);
}
