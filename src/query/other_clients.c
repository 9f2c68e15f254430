#include "other_clients.h"

#include "ctxfs/engine/client.h"

/* If the client would not start for this user, only the repository's own files are checked. */
static Resolver *resolver_for(Source *source, LaunchOptions *options)
{
	Resolver *resolver = resolver_new(source, options);
	if (options->project_only || !resolver_launch(resolver)->launch->failure)
		return resolver;
	resolver_free(resolver);
	options->project_only = true;
	return resolver_new(source, options);
}

static char *place_of(const Finding *finding)
{
	return g_strdup_printf("%d %d %s", finding->code, finding->line, finding->file);
}

/* Several clients may see one mistake, such as a credential in a file that they all load. */
static void move_new(GPtrArray *found, GPtrArray *findings)
{
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < findings->len; i++)
		g_hash_table_add(known, place_of(findings->pdata[i]));
	for (guint i = found->len; i-- > 0;) {
		Finding *finding = found->pdata[i];
		g_autofree char *place = place_of(finding);
		/* Effects are measured for the default client alone. */
		finding->moves_layers = false;
		finding->is_of_other_client = true;
		if (!g_hash_table_contains(known, place))
			g_ptr_array_add(findings, g_ptr_array_steal_index_fast(found, i));
	}
}

static bool check_client(const Survey *survey, const Checker *first, const Client *client,
			 GPtrArray *findings, GError **error)
{
	if (survey->has_other_clients)
		*survey->has_other_clients = true;
	LaunchOptions options = launch_options_for_client(survey->options, client);
	g_autoptr(Resolver) resolver = resolver_for(first->source, &options);
	Survey own = { resolver, &options, survey->paths_done, .strictness = SURVEY_LENIENT };
	g_autoptr(Checker) checker = checker_new(resolver);
	if (!survey_run(&own, checker_add_path, checker, error))
		return false;
	checker->files = first->files;
	checker->history = first->history;
	g_autoptr(GPtrArray) found = checker_run(checker);
	move_new(found, findings);
	return true;
}

bool other_clients_check(const Survey *survey, const Checker *checker, GPtrArray *findings,
			 GError **error)
{
	const LaunchOptions *options = survey->options;
	if (options->client_is_named)
		return true;
	for (const Client *const *client = options->clients; *client; client++)
		if (*client != options->client && checker_sees_client(checker, *client) &&
		    !check_client(survey, checker, *client, findings, error))
			return false;
	return true;
}
