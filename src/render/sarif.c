#include "ctxfs/render/sarif.h"

#include "ctxfs/base/json_out.h"
#include "ctxfs/base/path.h"
#include "ctxfs/query/finding_set.h"

#include <string.h>

#define SCHEMA                                                                                     \
	"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"                      \
	"sarif-schema-2.1.0.json"

static const char *const levels[SEVERITY_COUNT] = {
	[SEVERITY_ERROR] = "error",
	[SEVERITY_WARNING] = "warning",
	[SEVERITY_NOTE] = "note",
};

typedef struct {
	const LaunchOptions *options;
	cJSON *rules, *results;
	size_t rule_numbers[FINDING_COUNT]; /* the index in `rules`, plus one; 0 if it has none */
	GHashTable *occurrences;            /* hash of an identity -> how many results have it */
} Run;

/* In SARIF's messages {0} is a placeholder, and [a](b) is a link. */
static void add_message(cJSON *object, const char *key, const char *text)
{
	g_autoptr(GString) escaped = g_string_new(text);
	g_string_replace(escaped, "{", "{{", 0);
	g_string_replace(escaped, "}", "}}", 0);
	if (strstr(text, "](")) {
		g_string_replace(escaped, "\\", "\\\\", 0);
		g_string_replace(escaped, "[", "\\[", 0);
		g_string_replace(escaped, "]", "\\]", 0);
	}
	json_add_text(cJSON_AddObjectToObject(object, key), "text", escaped->str);
}

static size_t find_rule(Run *run, FindingCode code)
{
	if (run->rule_numbers[code])
		return run->rule_numbers[code] - 1;
	const FindingDescriptor *descriptor = finding_code_describe(code);
	g_autofree char *title = g_strdelimit(g_strdup(descriptor->name), "-", ' ');
	*title = g_ascii_toupper(*title);
	g_autofree char *help =
		g_strdup_printf("ctxfs's docs/findings.md explains %s.", descriptor->name);
	cJSON *rule = json_append_object(run->rules);
	json_add_text(rule, "id", descriptor->name);
	add_message(rule, "shortDescription", title);
	add_message(rule, "help", help);
	json_add_text(cJSON_AddObjectToObject(rule, "defaultConfiguration"), "level",
		      levels[descriptor->severity]);
	run->rule_numbers[code] = cJSON_GetArraySize(run->rules);
	return run->rule_numbers[code] - 1;
}

static void add_location(const Run *run, cJSON *result, const Finding *finding)
{
	const char *relative = path_below(run->options->repository, finding->file);
	g_autofree char *path =
		g_uri_escape_string(relative ? relative : finding->file, "/", FALSE);
	g_autofree char *uri = g_strconcat(relative ? "" : "file://", *path ? path : ".", NULL);

	cJSON *location = json_append_object(cJSON_AddArrayToObject(result, "locations"));
	cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
	cJSON *artifact = cJSON_AddObjectToObject(physical, "artifactLocation");
	json_add_text(artifact, "uri", uri);
	if (relative)
		json_add_text(artifact, "uriBaseId", "%SRCROOT%");
	json_add_count(cJSON_AddObjectToObject(physical, "region"), "startLine", finding->line);
}

/* It is the same in every clone, and when the finding's line or numbers change. */
static void add_fingerprint(Run *run, cJSON *result, const Finding *finding)
{
	g_autofree char *identity =
		finding_identity_at(finding, display_relative(run->options, finding->file));
	char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
	guint occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(run->occurrences, hash)) + 1;
	g_autofree char *fingerprint = g_strdup_printf("%.32s:%u", hash, occurrence);
	g_hash_table_insert(run->occurrences, hash, GUINT_TO_POINTER(occurrence));
	json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "ctxfsFinding/v1",
		      fingerprint);
}

static void add_result(Run *run, const Finding *finding)
{
	g_autofree char *text = g_strdup_printf("%s\nfix: %s", finding->message, finding->fix);
	cJSON *result = json_append_object(run->results);
	json_add_text(result, "ruleId", finding_code_describe(finding->code)->name);
	json_add_count(result, "ruleIndex", find_rule(run, finding->code));
	json_add_text(result, "level", levels[finding_severity(finding)]);
	add_message(result, "message", text);
	add_location(run, result, finding);
	add_fingerprint(run, result, finding);
	cJSON *properties = cJSON_AddObjectToObject(result, "properties");
	json_add_count(properties, "tokens", finding->tokens);
	cJSON_AddBoolToObject(properties, "fixable", finding->is_fixable);
}

void sarif_append(const Findings *findings, const char *tool_version, GString *out)
{
	g_autoptr(cJSON) log = cJSON_CreateObject();
	json_add_text(log, "$schema", SCHEMA);
	json_add_text(log, "version", "2.1.0");
	cJSON *object = json_append_object(cJSON_AddArrayToObject(log, "runs"));
	cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(object, "tool"), "driver");
	json_add_text(driver, "name", "ctxfs");
	json_add_text(driver, "version", tool_version);

	g_autoptr(GHashTable) occurrences =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Run run = { findings->options, .occurrences = occurrences };
	run.rules = cJSON_AddArrayToObject(driver, "rules");
	run.results = cJSON_AddArrayToObject(object, "results");
	for (guint i = 0; i < findings->findings->len; i++)
		add_result(&run, findings->findings->pdata[i]);
	json_print(out, log);
}
