#include "ctxfs/engine/privacy.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/client.h"

/* The folders above the repository are no evidence: it may well lie below one named "secrets". */
static bool holds_secrets(const LaunchOptions *options, const char *path)
{
	return options->client->holds_secrets(display_relative(options, path));
}

Privacy privacy_of_path(const LaunchOptions *options, const char *path)
{
	if (holds_secrets(options, path))
		return PRIVACY_SECRET;
	if (path_below(options->repository, path))
		return PRIVACY_NONE;
	return document_name_is_markdown(path) ? PRIVACY_OUTSIDE_MARKDOWN : PRIVACY_OUTSIDE;
}

static bool is_reached_from(const char *repository, const Decision *decision)
{
	for (; decision; decision = decision->importer)
		if (decision->is_named_by_repository ||
		    path_is_below_any_case(repository, decision->spelled) ||
		    (decision->real && path_is_below_any_case(repository, decision->real)))
			return true;
	return false;
}

Privacy privacy_of(const LaunchOptions *options, const Decision *decision)
{
	if (decision->kind == KIND_SETTINGS || decision->kind == KIND_MCP_SERVER)
		return PRIVACY_NONE; /* the client sends no text of these to the model */
	if (decision->quoted)
		return privacy_of(options, decision->quoted);
	if (decision->spelled != decision->real && holds_secrets(options, decision->spelled))
		return PRIVACY_SECRET;
	Privacy privacy = decision->real ? privacy_of_path(options, decision->real) : PRIVACY_NONE;
	bool is_users_own = privacy != PRIVACY_SECRET && decision->kind != KIND_OTHER &&
			    !is_reached_from(options->repository, decision);
	return is_users_own ? PRIVACY_NONE : privacy;
}

bool privacy_is_strict(Privacy privacy)
{
	return privacy == PRIVACY_OUTSIDE || privacy == PRIVACY_SECRET;
}

bool privacy_withholds_text(const LaunchOptions *options, const Decision *decision)
{
	for (guint i = 0; decision->inlined && i < decision->inlined->len; i++)
		if (privacy_withholds_text(options, decision->inlined->pdata[i]))
			return true;
	return !options->reveal && privacy_is_strict(privacy_of(options, decision));
}

bool privacy_withholds_patterns(const LaunchOptions *options, const Decision *decision)
{
	return !options->reveal && privacy_of(options, decision) != PRIVACY_NONE;
}

const char *privacy_quote_pattern(const LaunchOptions *options, const Decision *rule,
				  const Pattern *pattern)
{
	return privacy_withholds_patterns(options, rule) ? PRIVATE_TEXT : pattern->written;
}
