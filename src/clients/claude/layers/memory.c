#include "memory.h"

#include "../names.h"
#include "ctxfs/base/path.h"

#include <stdlib.h>
#include <string.h>

/* Lengths are in UTF-16 units. */
#define SLUG_MAX_LENGTH 200
#define MEMORY_MAX_LENGTH 25000

static void append_base36(GString *text, uint64_t number)
{
	if (number >= 36)
		append_base36(text, number / 36);
	g_string_append_c(text, "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]);
}

char *memory_slug_of(const char *path)
{
	g_autofree char *valid = g_utf8_make_valid(path, -1);
	g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
	GString *slug = g_string_new(NULL);
	uint32_t hash = 0;
	for (const gunichar2 *unit = units; *unit; unit++) {
		g_string_append_c(slug, *unit < 0x80 && g_ascii_isalnum(*unit) ? (char)*unit : '-');
		hash = 31 * hash + *unit;
	}
	if (slug->len > SLUG_MAX_LENGTH) {
		g_string_append_c(g_string_truncate(slug, SLUG_MAX_LENGTH), '-');
		append_base36(slug, llabs((int32_t)hash));
	}
	return g_string_free(slug, FALSE);
}

bool memory_setting_counts(const char *folder)
{
	return *folder == '/' || g_str_has_prefix(folder, "~/");
}

char *memory_folder_of_project(const Config *config)
{
	const char *chosen = cJSON_GetStringValue(
		settings_get(config->settings, "autoMemoryDirectory", NULL).value);
	if (chosen && memory_setting_counts(chosen))
		return path_resolve(config->options->home,
				    chosen + (*chosen == '~' ? strlen("~/") : 0));
	const char *name = config_process_variable(config, "CLAUDE_CODE_PROJECT_DIR_NAME");
	bool is_named = name && config_process_variable(config, CONFIG_DIR_VARIABLE);
	g_autofree char *slug = is_named ? g_strdup(name) : memory_slug_of(config->git.checkout);
	return g_build_filename(config->user_dir, "projects", slug, "memory", NULL);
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

Cause memory_switch(const Config *config)
{
	Variable disabled = config_variable(config, "CLAUDE_CODE_DISABLE_AUTO_MEMORY");
	Setting enabled = settings_get(config->settings, "autoMemoryEnabled", NULL);
	if (disabled.is_on)
		return disabled.cause;
	if (!disabled.is_off && cJSON_IsFalse(enabled.value))
		return setting_cause(enabled);
	return (Cause){ 0 };
}

Decision *memory_read(Collector *collector, const Config *config, Kind kind, const char *folder)
{
	const SourceFile *found = NULL;
	Decision *decision =
		collector_find(collector, SCOPE_MEMORY, kind, folder, MEMORY_MD, &found);
	if (!decision || !collector_read(collector, decision, found))
		return decision;
	const Document *document = decision->document;
	Span text = kind == KIND_AGENT_MEMORY ? text_trim(text_span(document->text)) : text_of("");
	if (kind == KIND_MEMORY && document->trimmed)
		text = content_span(document->trimmed);

	decision->cause = memory_switch(config);
	if (text.length == 0)
		decision->code = DECISION_EMPTY;
	else if (decision->cause.text)
		decision->code = DECISION_SWITCHED_OFF;
	else
		decision->content = memory_excerpt(text, &decision->cut);
	return decision;
}

void memory_load(Loader *loader)
{
	const Config *config = loader->filter->config;
	g_autofree char *folder = memory_folder_of_project(config);
	Decision *memory = memory_read(&loader->collector, config, KIND_MEMORY, folder);
	if (!memory || memory->code != DECISION_LOADS)
		return;
	memory->twin = g_hash_table_lookup(loader->visited, memory->file);
	if (memory->twin)
		memory->code = DECISION_VISITED;
}
