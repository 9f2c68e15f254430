#include "reading.h"

#include "ctxfs/base/word_list.h"
#include "mentions.h"
#include "sending.h"

#include <string.h>

static void reading_free(void *data)
{
	Reading *reading = data;
	g_clear_pointer(&reading->mentions, g_array_unref);
	for (Phase phase = PHASE_LAUNCH; phase <= PHASE_ACCESS; phase++) {
		g_clear_pointer(&reading->sent[phase], content_unref);
		g_clear_pointer(&reading->expanded[phase], content_unref);
	}
	g_free(reading);
}

static Document *parse(GBytes *bytes, GError **error)
{
	Document *document = document_new_verbatim(bytes);
	Reading *reading = document->own = g_new0(Reading, 1);
	document->free_own = reading_free;
	reading->is_utf8 = g_bytes_equal(bytes, document->text);
	reading->mentions = copilot_find_mentions(text_span(document->text), error);
	return document;
}

static void *parse_plain(GBytes *bytes)
{
	g_autoptr(GError) error = NULL;
	Document *document = parse(bytes, &error);
	document->problem = error ? g_strdup(error->message) : NULL;
	return document;
}

/* `value` without the quotes around it, or else without a comment. */
static Span unquote(Span value)
{
	if (value.length > 1 && text_is_one_of(*value.data, "\"'") &&
	    value.data[value.length - 1] == *value.data)
		return (Span){ value.data + 1, value.length - 2 };
	for (size_t i = 1; i < value.length; i++)
		if (value.data[i] == '#' && g_ascii_isspace(value.data[i - 1]))
			return text_trim((Span){ value.data, i });
	return value;
}

/*
 * Where the YAML is not valid, the client takes the rest of the first line that has `key` and a
 * value. The caller frees the result's text, which is NULL if there is no such line.
 */
static YamlValue find_by_line(const Document *document, const char *key)
{
	g_autofree char *lead = g_strconcat(key, ":", NULL);
	Span rest = { text_span(document->text).data, document->front_matter->body_offset };
	int number = 1;
	for (Span line; text_next_line(&rest, &line); number++) {
		if (!text_starts_with(line, lead))
			continue;
		Span after = text_skip(line, strlen(lead));
		Span value = unquote(text_trim(after));
		if (value.length > 0 && g_ascii_isspace(*after.data))
			return (YamlValue){ YAML_VALUE_STRING, number,
					    .text = g_strndup(value.data, value.length) };
	}
	return (YamlValue){ 0 };
}

static void read_scope(Document *document, GError **error)
{
	static const char *const keys[] = { APPLY_TO_KEY, PATHS_KEY };
	Reading *reading = document->own;
	for (size_t i = 0; i < G_N_ELEMENTS(keys) && !reading->scope_key; i++) {
		YamlValue by_line = document->front_matter->status == FRONT_MATTER_BROKEN
					    ? find_by_line(document, keys[i])
					    : (YamlValue){ 0 };
		const YamlValue *value =
			by_line.text ? &by_line : document_field(document, keys[i]);
		if (value) {
			reading->scope_key = keys[i];
			reading->scope_line = value->line;
			document->paths = pattern_list_new_exact(value, error);
		}
		g_free(by_line.text);
	}
}

static bool names_this_agent(const YamlValue *value)
{
	const char *name = yaml_value_string(value);
	return name && word_list_has("coding-agent cloud-agent", name);
}

static bool excludes_this_agent(const YamlValue *value)
{
	for (guint i = 0; value && value->type == YAML_VALUE_LIST && i < value->items->len; i++)
		if (names_this_agent(value->items->pdata[i]))
			return true;
	return names_this_agent(value);
}

static void *parse_rule(GBytes *bytes)
{
	Document *document = parse(bytes, NULL);
	front_matter_free(document->front_matter);
	document->front_matter = front_matter_parse_standard(text_span(document->text));
	((Reading *)document->own)->is_excluded =
		excludes_this_agent(document_field(document, EXCLUDE_KEY));

	g_autoptr(GError) error = NULL;
	read_scope(document, &error);
	if (document->front_matter->status == FRONT_MATTER_OVER_LIMIT)
		document->problem = g_strdup(document->front_matter->problem);
	else if (error)
		document->problem = g_strdup(error->message);
	return document;
}

bool reading_collect(Collector *collector, Decision *decision, const SourceFile *found)
{
	static const SourceReader readers[] = {
		{ DOCUMENT_MAX_BYTES, parse_plain, .unref = (GDestroyNotify)document_unref },
		{ DOCUMENT_MAX_BYTES, parse_rule, .unref = (GDestroyNotify)document_unref },
	};
	return collector_read_with(collector, decision, found,
				   &readers[decision->kind == KIND_RULE]);
}

const Reading *reading_of(const Document *document)
{
	return document->own;
}

static GBytes *prepare(Span text, Phase phase)
{
	return g_string_free_to_bytes(sending_prepare(text, phase));
}

static bool has_bytes(const Content *content, GBytes *bytes)
{
	return content && g_bytes_equal(content->bytes, bytes);
}

void reading_send(Decision *layer)
{
	Document *document = layer->document;
	Content **sent = &((Reading *)document->own)->sent[layer->phase];
	if (!*sent) {
		g_autoptr(GBytes) bytes = prepare(text_span(document->text), layer->phase);
		*sent = has_bytes(document->content, bytes) ? content_ref(document->content)
							    : content_new(text_span(bytes));
	}
	layer->content = content_ref(*sent);
}

void reading_send_expanded(Decision *layer, const GString *expanded, const GString *portable)
{
	Content **sent = &((Reading *)layer->document->own)->expanded[layer->phase];
	g_autoptr(GBytes) bytes = prepare((Span){ expanded->str, expanded->len }, layer->phase);
	if (!has_bytes(*sent, bytes) || !portable != !(*sent)->portable) {
		g_clear_pointer(sent, content_unref);
		*sent = content_new(text_span(bytes));
		if (portable)
			(*sent)->portable =
				prepare((Span){ portable->str, portable->len }, layer->phase);
	}
	layer->content = content_ref(*sent);
}
