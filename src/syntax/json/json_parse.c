/*
 * cJSON judges the structure. It is laxer than JavaScript about strings, numbers and white space,
 * and stricter about surrogates, so a pass over the tokens comes first.
 */
#include "json_parse.h"

#include "../escape.h"
#include "ctxfs/base/error.h"
#include "ctxfs/base/path.h"

#include <pthread.h>
#include <string.h>

enum {
	JSON_MAX_DEPTH = CJSON_NESTING_LIMIT
};

/* Each skip_ function moves `at` past one token of a copy that ends in NUL, or returns false. */

/* Rewrites to U+FFFD what a C string of UTF-8 cannot hold: NUL and lone surrogates. */
static bool skip_escape(char **at, const char *end)
{
	Span rest = { *at, end - *at };
	if (text_is_one_of(rest.data[1], "\"\\/bfnrt")) {
		*at += 2;
		return true;
	}
	int unit = escape_unit(rest);
	if (unit < 0)
		return false;
	if (escape_pair(rest))
		*at += ESCAPE_BYTES;
	else if (unit == 0 || escape_is_surrogate(unit))
		memcpy(*at, (char[]){ '\\', 'u', 'f', 'f', 'f', 'd' }, ESCAPE_BYTES);
	*at += ESCAPE_BYTES;
	return true;
}

static bool skip_string(char **at, const char *end)
{
	for (++*at; **at != '"';) {
		if ((guchar)(**at) < ' ')
			return false;
		if (**at != '\\')
			++*at;
		else if (!skip_escape(at, end))
			return false;
	}
	++*at;
	return true;
}

static bool skip_digits(char **at)
{
	const char *start = *at;
	while (g_ascii_isdigit(**at))
		++*at;
	return *at > start;
}

static bool skip_one_of(char **at, const char *set)
{
	bool found = text_is_one_of(**at, set);
	*at += found;
	return found;
}

static bool skip_number(char **at)
{
	skip_one_of(at, "-");
	if (skip_one_of(at, "0") ? skip_digits(at) : !skip_digits(at))
		return false;
	if (skip_one_of(at, ".") && !skip_digits(at))
		return false;
	if (!skip_one_of(at, "eE"))
		return true;
	skip_one_of(at, "+-");
	return skip_digits(at);
}

static bool skip_token(char **at, const char *end)
{
	if (**at == '"')
		return skip_string(at, end);
	if (**at == '-' || g_ascii_isdigit(**at))
		return skip_number(at);
	return skip_one_of(at, " \n\t\r{}[]:,aeflnrstu");
}

/* Where the first bad token is, or the bracket that is `too_deep`; else NULL. */
static const char *find_bad_token(GString *json, bool *too_deep)
{
	const char *end = json->str + json->len;
	int depth = 0;
	for (char *at = json->str; at < end;) {
		depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
		*too_deep = depth > JSON_MAX_DEPTH;
		if (*too_deep || !skip_token(&at, end))
			return at;
	}
	return NULL;
}

static void drop_member(cJSON *object, cJSON *member, GHashTable *dropped)
{
	if (dropped) {
		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(dropped, member)) + 1 +
			      GPOINTER_TO_UINT(g_hash_table_lookup(dropped, member->next));
		g_hash_table_remove(dropped, member);
		g_hash_table_insert(dropped, member->next, GUINT_TO_POINTER(count));
	}
	cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
}

/* A tree, since the keys of a hostile file could be made to collide in a hash table. */
static void drop_repeated_keys(cJSON *object, GHashTable *dropped)
{
	g_autoptr(GTree) seen = paths_tree_new(NULL, NULL);
	cJSON *member = NULL;
	cJSON_ArrayForEach (member, object) {
		cJSON *earlier = g_tree_lookup(seen, member->string);
		g_tree_replace(seen, member->string, member);
		if (earlier)
			drop_member(object, earlier, dropped);
	}
}

static void keep_last_keys(cJSON *value, GHashTable *dropped)
{
	if (cJSON_IsObject(value) && value->child && value->child->next)
		drop_repeated_keys(value, dropped);
	cJSON *child = NULL;
	cJSON_ArrayForEach (child, value)
		keep_last_keys(child, dropped);
}

/* Each parse writes to a global of cJSON's, and `diff` reads settings on two threads. */
static cJSON *parse_under_lock(const GString *json, const char **stop)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_mutex_lock(&lock);
	cJSON *root = cJSON_ParseWithLengthOpts(json->str, json->len + 1, stop, true);
	pthread_mutex_unlock(&lock);
	return root;
}

cJSON *json_parse_counting(Span text, GHashTable *dropped, int *error_line, GError **error)
{
	text = text_skip_bom(text);
	g_autoptr(GString) json = g_string_new_len(text.data, text.length);
	bool too_deep = false;
	const char *stop = find_bad_token(json, &too_deep);
	cJSON *root = stop ? NULL : parse_under_lock(json, &stop);
	if (root) {
		keep_last_keys(root, dropped);
		return root;
	}

	if (error_line)
		*error_line = text_line_at((Span){ json->str, json->len }, stop);
	if (too_deep)
		g_set_error(error, CTXFS_ERROR, CTXFS_ERROR_OVER_LIMIT,
			    "JSON is nested over %d deep", JSON_MAX_DEPTH);
	else
		error_set(error, "invalid JSON%s",
			  *stop == '/' ? ": comments are not allowed" : "");
	return NULL;
}

cJSON *json_parse(Span text, int *error_line, GError **error)
{
	return json_parse_counting(text, NULL, error_line, error);
}

const cJSON *json_get(const cJSON *object, const char *key)
{
	return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

bool json_list_has(const cJSON *list, const char *string)
{
	const cJSON *item = NULL;
	cJSON_ArrayForEach (item, list)
		if (g_strcmp0(cJSON_GetStringValue(item), string) == 0)
			return cJSON_IsArray(list);
	return false;
}
