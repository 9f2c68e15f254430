/* The LAYER of `why` and `reach`. */
#include "survey.h"

#include "ctxfs/query/short_name.h"

/* A path that is spelled out is never taken for a short name. */
static bool may_be_short(const char *operand)
{
	return *operand != '/' && !g_str_has_prefix(operand, "./") &&
	       !g_str_has_prefix(operand, "../");
}

char *layer_from_operand(const Session *session, const Survey *survey, const char *operand,
			 LayerName *layer, GError **error)
{
	g_autofree char *path = session_path(session, operand, error);
	g_autoptr(GError) absence = NULL;
	if (!path || layer_name_find(session->resolver, path, layer, &absence))
		return g_steal_pointer(&path);

	g_autofree char *nearest = NULL;
	g_autofree char *found =
		may_be_short(operand) ? short_name_find(survey, operand, &nearest, error) : NULL;
	if (found && layer_name_find(session->resolver, found, layer, error))
		return g_steal_pointer(&found);
	if (nearest)
		error_set(error, "unknown layer '%s'; did you mean %s?", operand, nearest);
	else if (!*error)
		g_propagate_error(error, g_steal_pointer(&absence));
	return NULL;
}
