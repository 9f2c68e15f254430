#include "refusal.h"

#include "ctxfs/base/path.h"
#include "ctxfs/base/word_list.h"
#include "launch.h"
#include "names.h"

#include <string.h>

#define ENV_TEMPLATES ".env.example .env.sample .env.template .env.dist"

/* In lower case. The client may know more. */
#define BUILD_NAMES                                                                                \
	"makefile gnumakefile cmakelists.txt package.json package-lock.json "                      \
	"pnpm-lock.yaml yarn.lock cargo.toml cargo.lock go.mod go.sum pom.xml build.gradle "       \
	"build.gradle.kts settings.gradle setup.py setup.cfg pyproject.toml dockerfile build "     \
	"build.bazel workspace"
#define BUILD_EXTENSIONS "mk cmake bzl"

static bool is_blocked_name(const char *spelled, size_t length)
{
	if (!text_is_one_of(*spelled, ".gGnN")) /* as nearly all names */
		return false;
	while (length && text_is_one_of(spelled[length - 1], ". "))
		length--;
	g_autofree char *name = g_ascii_strdown(spelled, (gssize)length);
	if (g_str_has_prefix(name, ".env."))
		return !word_list_has(ENV_TEMPLATES, name);
	return word_list_has(".git node_modules .env", name) ||
	       (g_str_has_prefix(name, "gha-creds-") && g_str_has_suffix(name, ".json"));
}

static bool is_blocked(const Launch *launch, const char *real)
{
	const char *name = NULL;
	for (guint i = 0; !name && i < launch->working_dirs->len; i++)
		name = path_below(launch->working_dirs->pdata[i], real);
	for (size_t length; name && *name; name += length + (name[length] == '/'))
		if (is_blocked_name(name, length = strcspn(name, "/")))
			return true;
	return false;
}

static bool needs_consent_to_create(const char *path)
{
	return word_list_has_any_case(BUILD_NAMES, path_name(path)) ||
	       word_list_has_any_case(BUILD_EXTENSIONS, path_extension(path)) ||
	       g_str_has_prefix(path_name(path), "Dockerfile.") ||
	       g_str_has_suffix(path, "/" GEMINI_SETTINGS);
}

Cause refusal_find(const Launch *launch, Collector *collector, Access access, Target target)
{
	const char *real = access.real ? access.real : access.path;
	if (is_blocked(launch, real))
		return (Cause){ .text = "keeps its tools out of .git, node_modules and files of "
					"credentials, such as .env" };
	if (target == TARGET_NEW_FILE && needs_consent_to_create(real))
		return (Cause){ .text = "creates a file of the build or of settings only if a user "
					"at a terminal agrees" };
	if (target == TARGET_NEW_FILE)
		return (Cause){ 0 };
	Ignores *ignores = gemini_state(launch)->ignores;
	Cause cause = ignores_judge(ignores, collector, access.path);
	if (!cause.text && access.real)
		cause = ignores_judge(ignores, collector, access.real);
	return cause;
}
