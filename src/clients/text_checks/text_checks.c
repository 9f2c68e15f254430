#include "text_checks.h"

#include "characters.h"
#include "commands.h"
#include "credentials.h"
#include "ctxfs/base/path.h"
#include "ctxfs/engine/privacy.h"
#include "stale_paths.h"

/* Whether the model is given the file's text: for some path, or when a definition is used. */
static bool reaches_model(const Decision *decision)
{
	if (!decision->document || !decision->real)
		return false;
	return decision_is_layer(decision) || decision->code == DECISION_INLINED ||
	       (kind_is_definition(decision->kind) && decision->name);
}

/* A user's own file, or a plugin's, speaks of any repository. So its paths cannot be judged. */
static bool speaks_of_repository(const Checker *checker, const Decision *decision)
{
	return (decision->scope == SCOPE_PROJECT || decision->scope == SCOPE_LOCAL) &&
	       path_below(checker->options->repository, decision->real) &&
	       document_name_is_markdown(decision->real) &&
	       privacy_of(checker->options, decision) == PRIVACY_NONE;
}

void check_texts(Checker *checker)
{
	check_texts_of(checker, checker->inventory->decisions);
}

void check_texts_of(Checker *checker, const GPtrArray *decisions)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)prose_free);
	for (guint i = 0; i < decisions->len; i++) {
		const Decision *decision = decisions->pdata[i];
		if (!decision->document || !decision->real)
			continue;
		if (!reaches_model(decision)) { /* perhaps because of its front matter */
			check_front_matter_characters(checker, decision);
			continue;
		}
		if (!g_hash_table_add(seen, (char *)decision->real))
			continue;
		check_front_matter_characters(checker, decision);
		if (privacy_is_strict(privacy_of(checker->options, decision)))
			continue; /* that it loads at all is the finding */
		check_hidden_text(checker, decision);
		check_credentials(checker, decision);
		if (speaks_of_repository(checker, decision))
			g_ptr_array_add(texts, prose_new(checker, decision));
	}
	check_stale_paths(checker, texts);
	check_commands(checker, texts);
}
