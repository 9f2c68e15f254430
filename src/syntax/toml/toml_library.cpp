/*
 * The one C++ file. It uses no exceptions and no streams, so that the program needs only a few
 * small parts of the C++ library. Those are linked statically: loading it would slow every start.
 */
#include <charconv>
#include <glib.h>

extern "C" {
#include "ctxfs/base/error.h"
#include "toml_library.h"
}

#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_UNRELEASED_FEATURES 1 /* its name for TOML 1.1 */
#ifdef __cpp_lib_to_chars
#define TOML_FLOAT_CHARCONV 1 /* else it reads floats with a stream */
#endif
/* Some of its assertions fail on invalid input, just before it would report that input properly. */
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

static char *copy_text(std::string_view text)
{
	return g_utf8_make_valid(text.empty() ? "" : text.data(), (gssize)text.size());
}

static TomlType type_of(const toml::node &node)
{
	switch (node.type()) {
	case toml::node_type::string:
		return TOML_TYPE_STRING;
	case toml::node_type::integer:
		return TOML_TYPE_INTEGER;
	case toml::node_type::boolean:
		return TOML_TYPE_BOOLEAN;
	case toml::node_type::array:
		return TOML_TYPE_LIST;
	case toml::node_type::table:
		return TOML_TYPE_TABLE;
	default:
		return TOML_TYPE_OTHER;
	}
}

static TomlValue *convert(const toml::node &node)
{
	TomlValue *value = toml_value_new(type_of(node), (int)node.source().begin.line);
	if (const auto *string = node.as_string()) {
		value->text = copy_text(string->get());
	} else if (const auto *integer = node.as_integer()) {
		value->number = integer->get();
	} else if (const auto *boolean = node.as_boolean()) {
		value->number = boolean->get();
	} else if (const auto *list = node.as_array()) {
		for (const toml::node &item : *list)
			g_ptr_array_add(value->items, convert(item));
	} else if (const auto *table = node.as_table()) {
		for (const auto &[key, item] : *table) {
			TomlValue *member = convert(item);
			member->key = copy_text(key.str());
			g_ptr_array_add(value->items, member);
		}
	}
	return value;
}

TomlValue *toml_library_parse(Span text, int *error_line, GError **error)
{
	const toml::parse_result result = toml::parse(std::string_view(text.data, text.length));
	if (result)
		return convert(result.table());
	*error_line = (int)result.error().source().begin.line;
	error_set(error, TOML_INVALID);
	return nullptr;
}
