#include "result.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "imports.h"
#include "launch.h"
#include "places.h"

#include <string.h>

/* The client's own limits on reading. */
#define MAX_FILE_BYTES (20 << 20)
#define MAX_SVG_BYTES (1 << 20)
#define MAX_LINES 2000
#define MAX_LINE_UNITS 2000 /* of UTF-16 */
#define SNIFFED_BYTES 512

/* The lengths of the client's own words, without the paths and numbers in them. */
enum {
	SECTION_HEAD = 43,
	SECTION_FOOT = 28,
	LAYER_HEAD = 23,
	LAYER_FOOT = 30,
	LAYER_GAP = 2,
	CUT_NOTICE = 169,
	LINE_NOTICE = 15,
	EXCERPT_NOTICE = 317,
	BINARY_NOTICE = 39,
	WRITE_NOTICE = 79, /* with a file of one short line */
};

/* No byte of a file becomes more than this: a bad one is shown as U+FFFD. */
#define MAX_GROWTH 3

#define MEDIA_EXTENSIONS "png jpg jpeg gif webp bmp tif tiff heic avif pdf"
#define BINARY_EXTENSIONS                                                                          \
	"bin exe dll so dylib class jar war zip tar gz bz2 rar 7z doc docx xls xlsx ppt pptx odt " \
	"ods odp dat obj o a lib wasm pyc pyo pak"

/* What reading makes of a file's content. Reference counted. */
typedef struct {
	size_t bytes;      /* as text */
	size_t svg_bytes;  /* as an SVG file, which is shown whole */
	bool looks_binary; /* which does not count for TypeScript */
} Reading;

static size_t digits_of(size_t number)
{
	return (size_t)g_snprintf(NULL, 0, "%zu", number);
}

static size_t measure_line(Span line, bool *is_shortened)
{
	if (line.length <= MAX_LINE_UNITS || text_utf16_length(line) <= MAX_LINE_UNITS)
		return line.length;
	*is_shortened = true;
	const char *end = line.data;
	for (size_t units = 0; units < MAX_LINE_UNITS; end = g_utf8_next_char(end))
		units += (guchar)*end >= 0xf0 ? 2 : 1;
	return end - line.data + LINE_NOTICE;
}

/* The tool shows the first lines, each of them up to a length, and without carriage returns. */
static size_t measure_text(Span text)
{
	size_t bytes = 0, lines = 0;
	bool is_excerpt = false;
	for (bool is_last = false; !is_last; lines++) {
		const char *end = memchr(text.data, '\n', text.length);
		is_last = !end;
		Span line = { text.data, end ? (size_t)(end - text.data) : text.length };
		text = text_skip(text, line.length + !is_last);
		line.length -= end && line.length > 0 && end[-1] == '\r';
		if (lines < MAX_LINES)
			bytes += (lines > 0) + measure_line(line, &is_excerpt);
	}
	size_t shown = MIN(lines, MAX_LINES);
	if (is_excerpt || shown < lines)
		bytes +=
			EXCERPT_NOTICE + digits_of(shown) + digits_of(lines) + digits_of(shown + 1);
	return bytes;
}

/* The client's own test is finer, but real binary files have a NUL near their start. */
static bool looks_binary(Span raw)
{
	return memchr(raw.data, '\0', MIN(raw.length, SNIFFED_BYTES)) != NULL;
}

static void *parse(GBytes *bytes)
{
	g_autoptr(GBytes) decoded = text_decode(bytes);
	Span text = text_skip_bom(text_span(decoded));
	Reading *reading = g_rc_box_new(Reading);
	*reading = (Reading){ measure_text(text), text.length, looks_binary(text_span(bytes)) };
	return reading;
}

static size_t name_length(const LaunchOptions *options, const char *path)
{
	g_autofree char *name = places_name_for_model(options, path);
	return strlen(name);
}

/* The length of the result of reading `file`, before the layers. */
static size_t measure_reading(const LaunchOptions *options, Source *source, const SourceFile *file,
			      size_t size)
{
	static const SourceReader reader = { MAX_FILE_BYTES, parse, .unref = g_rc_box_release };
	const char *extension = path_extension(file->path);
	if (word_list_has_any_case(MEDIA_EXTENSIONS, extension))
		return 0; /* it travels beside the text */
	bool is_svg = word_list_has_any_case("svg", extension);
	bool is_hidden = word_list_has_any_case(BINARY_EXTENSIONS, extension) ||
			 (is_svg && size > MAX_SVG_BYTES);
	const Reading *reading = is_hidden ? NULL : source_load(source, file, &reader, NULL);
	if (reading && is_svg)
		return reading->svg_bytes;
	if (reading && (!reading->looks_binary || word_list_has_any_case("ts mts cts", extension)))
		return reading->bytes;
	g_autofree char *relative = path_relative(options->launch_dir, file->path);
	return BINARY_NOTICE + strlen(relative);
}

/* The length of all that is appended to a result. */
static size_t measure_layers(const LaunchOptions *options, const Plan *plan)
{
	size_t bytes = SECTION_HEAD + SECTION_FOOT - LAYER_GAP;
	for (guint i = 0; i < plan->decisions->len; i++) {
		const Decision *layer = plan->decisions->pdata[i];
		if (decision_is_layer(layer))
			bytes += LAYER_GAP + LAYER_HEAD + LAYER_FOOT +
				 2 * name_length(options, layer->file) +
				 content_span(layer->content).length;
	}
	return bytes;
}

/* The first layer that does not fit into `room` bytes. `used` of those are taken already. */
static Loss cut_layers(const LaunchOptions *options, const Plan *plan, size_t used, size_t room)
{
	for (guint i = 0; i < plan->decisions->len; i++) {
		const Decision *layer = plan->decisions->pdata[i];
		if (!decision_is_layer(layer))
			continue;
		Span text = content_span(layer->content);
		size_t name = name_length(options, layer->file);
		used += LAYER_HEAD + name;
		if (used + text.length > room) {
			size_t kept = room > used ? room - used : 0;
			if (kept)
				kept = g_utf8_find_prev_char(text.data, text.data + kept + 1) -
				       text.data;
			return (Loss){ layer, kept, gemini_imports_count_within(layer, kept),
				       .code = DECISION_NO_ROOM };
		}
		used += text.length + LAYER_FOOT + name + LAYER_GAP;
	}
	return (Loss){ 0 };
}

Loss result_find_loss(const Launch *launch, Source *source, const ContextKey *key, const char *real)
{
	const LaunchOptions *options = launch->options;
	size_t layers = measure_layers(options, key->plan);
	size_t room = RESULT_MAX_BYTES - CUT_NOTICE -
		      MIN(strlen(gemini_state(launch)->project_dir), RESULT_MAX_BYTES / 2);
	size_t own = 0;
	const SourceFile *file = key->target == TARGET_FILE ? source_find_any(source, real) : NULL;
	if (key->target == TARGET_NEW_FILE) {
		own = WRITE_NOTICE + name_length(options, real);
		room -= 2 *
			(strlen("write") - strlen("read")); /* the notice names the tool twice */
	} else if (file && file->type == SOURCE_FILE) {
		size_t size = source_size(source, file);
		if (size > MAX_FILE_BYTES) {
			Loss loss = cut_layers(options, key->plan, 0, 0);
			loss.code = DECISION_PATH_REFUSED;
			loss.cause.text = "does not read a file of over 20 MiB";
			return loss;
		}
		/* Most files are too small to matter, and need not be read. */
		size_t most = MAX_GROWTH * size + 2 * (size_t)EXCERPT_NOTICE + strlen(real);
		if (most + layers > RESULT_MAX_BYTES)
			own = measure_reading(options, source, file, size);
	}
	return own + layers > RESULT_MAX_BYTES
		       ? cut_layers(options, key->plan, own + SECTION_HEAD, room)
		       : (Loss){ 0 };
}
