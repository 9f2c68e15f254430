#include "global_config.h"

#include "ctxfs/base/word_list.h"

#include <string.h>

static const char top_keys[] = "env mcpServers";
static const char project_keys[] =
	"hasTrustDialogAccepted hasClaudeMdExternalIncludesApproved mcpServers disabledMcpServers"
	" enableAllProjectMcpServers enabledMcpjsonServers disabledMcpjsonServers";

/* A new object with copies of those members of `object` that have one of `keys`. */
static cJSON *copy_members(const cJSON *object, const char *keys)
{
	cJSON *copy = cJSON_CreateObject();
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, object)
		if (member->string && word_list_has(keys, member->string))
			cJSON_AddItemToObject(copy, member->string, cJSON_Duplicate(member, true));
	return copy;
}

static void *parse(GBytes *bytes)
{
	g_autoptr(JsonFile) whole = json_file_parse(bytes);
	cJSON *root = copy_members(whole->root, top_keys);
	cJSON *projects = cJSON_AddObjectToObject(root, "projects");
	const cJSON *all = json_get(whole->root, "projects");
	const cJSON *project = NULL;
	cJSON_ArrayForEach (project, all)
		if (project->string)
			cJSON_AddItemToObject(projects, project->string,
					      copy_members(project, project_keys));

	g_autoptr(GBytes) nothing = g_bytes_new_static("{}", strlen("{}"));
	g_autoptr(JsonFile) blank = json_file_parse(nothing);
	return json_file_with_root(blank, root);
}

/* cJSON_Compare() would overlook the order of servers. */
static gboolean files_equal(const void *a, const void *b)
{
	g_autofree char *one = cJSON_PrintUnformatted(((const JsonFile *)a)->root);
	g_autofree char *other = cJSON_PrintUnformatted(((const JsonFile *)b)->root);
	return strcmp(one, other) == 0;
}

static void *load(Source *source, const char *path, const SourceReader *reader)
{
	const SourceFile *found = source_find(source, path);
	return found->type == SOURCE_FILE ? source_load(source, found, reader, NULL) : NULL;
}

JsonFile *global_config_load(Source *source, const char *path)
{
	static const SourceReader reader = { JSON_MAX_BYTES, parse, (GDestroyNotify)json_file_unref,
					     files_equal };
	JsonFile *file = load(source, path, &reader);
	return file ? g_rc_box_acquire(file) : NULL;
}

static void *may_set_variables(GBytes *bytes)
{
	static const char *const starts[] = { "\"CLAUDE_", "\"ANTHROPIC_", "\"DISABLE_COMPACT",
					      "\"SLASH_" };
	int *found = g_new0(int, 1);
	for (size_t i = 0; i < G_N_ELEMENTS(starts) && !*found; i++)
		*found = text_find(text_span(bytes), starts[i]) != NULL;
	return found;
}

JsonFile *global_config_load_variables(Source *source, const char *path)
{
	static const SourceReader reader = { JSON_MAX_BYTES, may_set_variables, g_free,
					     g_int_equal };
	const int *may = load(source, path, &reader);
	return may && *may ? global_config_load(source, path) : NULL;
}
