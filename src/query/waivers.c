#include "waivers.h"

#include "ctxfs/base/path.h"
#include "ctxfs/engine/document.h"

#include <string.h>

#define COMMENT_KEYWORD "ctxfs-ignore"

struct Waivers {
	const Survey *survey;
	const Configuration *configuration;
	GHashTable *comments; /* file -> a bool for each code */
};

Waivers *waivers_new(const Survey *survey, const Configuration *configuration)
{
	Waivers *waivers = g_new(Waivers, 1);
	*waivers = (Waivers){ survey, configuration,
			      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
	return waivers;
}

void waivers_free(Waivers *waivers)
{
	g_hash_table_unref(waivers->comments);
	g_free(waivers);
}

static void read_comment(const char *comment, bool *is_waived)
{
	g_auto(GStrv) words = g_strsplit_set(comment, ", \t", -1);
	if (g_strcmp0(words[0], COMMENT_KEYWORD) != 0)
		return;
	for (char **word = words + 1; *word; word++) {
		FindingCode code;
		if (finding_code_find(*word, &code))
			is_waived[code] = true;
	}
}

static void read_comments(Source *source, const char *path, bool *is_waived)
{
	const SourceFile *file = source_find(source, path);
	if (file->type != SOURCE_FILE || !document_name_is_markdown(path))
		return;
	const Document *document = document_load(source, file, true, NULL);
	if (!document || !text_find(text_span(document->text), COMMENT_KEYWORD))
		return;
	Span body = text_skip(text_span(document->text), document->front_matter->body_offset);
	g_autoptr(GPtrArray) comments = markdown_find_comment_lines(text_skip_bom(body));
	for (guint i = 0; i < comments->len; i++)
		read_comment(comments->pdata[i], is_waived);
}

bool waivers_cover(Waivers *waivers, const Finding *finding)
{
	const char *relative = path_below(waivers->survey->options->repository, finding->file);
	if (waivers->configuration &&
	    configuration_ignores(waivers->configuration, finding->code, relative))
		return true;
	bool *is_waived = g_hash_table_lookup(waivers->comments, finding->file);
	if (!is_waived) {
		is_waived = g_new0(bool, FINDING_COUNT);
		read_comments(resolver_source(waivers->survey->resolver), finding->file, is_waived);
		g_hash_table_insert(waivers->comments, g_strdup(finding->file), is_waived);
	}
	return is_waived[finding->code];
}
