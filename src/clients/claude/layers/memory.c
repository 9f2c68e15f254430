/* Auto memory: where the client keeps it, and how much of it loads. */
#include "../definitions/definitions.h"

#include "ctxfs/base/path.h"

#include <stdlib.h>
#include <string.h>

/* As of client 2.1.358. Lengths are in UTF-16 units. */
#define SLUG_MAX_LENGTH 200
#define MEMORY_MAX_LINES 200
#define MEMORY_MAX_LENGTH 25000

static void append_base36(GString *text, uint64_t number)
{
	if (number >= 36)
		append_base36(text, number / 36);
	g_string_append_c(text, "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]);
}

GString *memory_slug(const char *name, const char *kept, uint32_t *hash)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
	GString *slug = g_string_new(NULL);
	for (const gunichar2 *unit = units; *unit; unit++) {
		bool stays = *unit < 0x80 && (g_ascii_isalnum(*unit) || strchr(kept, *unit));
		g_string_append_c(slug, stays ? (char)*unit : '-');
		*hash = 31 * *hash + *unit;
	}
	return slug;
}

static char *slug_of(const char *path)
{
	uint32_t hash = 0;
	GString *slug = memory_slug(path, "", &hash);
	if (slug->len > SLUG_MAX_LENGTH) {
		g_string_append_c(g_string_truncate(slug, SLUG_MAX_LENGTH), '-');
		append_base36(slug, llabs((int32_t)hash));
	}
	return g_string_free(slug, FALSE);
}

static char *memory_folder(const Launch *launch)
{
	const char *chosen = cJSON_GetStringValue(
		settings_get(launch->settings, "autoMemoryDirectory", NULL).value);
	if (chosen && g_str_has_prefix(chosen, "~/"))
		return path_resolve(launch->options->home, chosen + strlen("~/"));
	if (chosen && *chosen == '/')
		return path_resolve("/", chosen);
	g_autofree char *slug = slug_of(launch->git.checkout);
	return g_build_filename(launch->user_dir, "projects", slug, "memory", NULL);
}

static Content *memory_excerpt(Span text, bool *cut)
{
	g_autoptr(GString) kept = g_string_new(NULL);
	size_t lines = 0, units = 0, whole_lines = 0;
	*cut = false;
	for (const char *at = text.data, *end = at + text.length; at < end;
	     at = g_utf8_next_char(at)) {
		if (at[0] == '\r' && at + 1 < end && at[1] == '\n')
			continue;
		if (*at == '\n')
			whole_lines = kept->len;
		lines += *at == '\n';
		size_t length = g_utf8_next_char(at) - at;
		units += text_utf16_length((Span){ at, length });
		*cut = lines == MEMORY_MAX_LINES || units > MEMORY_MAX_LENGTH;
		if (*cut)
			break;
		g_string_append_len(kept, at, (gssize)length);
	}
	return content_new((Span){ kept->str, *cut && whole_lines ? whole_lines : kept->len });
}

Cause memory_switch(const Launch *launch)
{
	Variable disabled = launch_variable(launch, "CLAUDE_CODE_DISABLE_AUTO_MEMORY");
	Setting enabled = settings_get(launch->settings, "autoMemoryEnabled", NULL);
	if (disabled.is_on)
		return disabled.cause;
	if (!disabled.is_off && cJSON_IsFalse(enabled.value))
		return setting_cause(enabled);
	return (Cause){ 0 };
}

Decision *memory_read(Pass *pass, Kind kind, const char *folder)
{
	const SourceFile *found = NULL;
	Decision *decision = pass_find(pass, SCOPE_MEMORY, kind, folder, "MEMORY.md", &found);
	if (!decision || !pass_read(pass, decision, found))
		return decision;
	const Document *document = decision->document;
	Span text = kind == KIND_AGENT_MEMORY ? text_trim(text_span(document->text)) : text_of("");
	if (kind == KIND_MEMORY && document->trimmed)
		text = content_span(document->trimmed);

	decision->cause = memory_switch(pass->launch);
	decision->twin = g_hash_table_lookup(pass->visited, decision->file);
	if (text.length == 0)
		decision->code = DECISION_EMPTY;
	else if (decision->cause.text)
		decision->code = DECISION_SWITCHED_OFF;
	else if (decision->twin)
		decision->code = DECISION_VISITED;
	else
		decision->content = memory_excerpt(text, &decision->cut);
	return decision;
}

void memory_load(Pass *pass)
{
	g_autofree char *folder = memory_folder(pass->launch);
	memory_read(pass, KIND_MEMORY, folder);
}
