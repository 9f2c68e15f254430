#include "secrets.h"

#include "claude/names.h"
#include "codex/names.h"
#include "ctxfs/base/path.h"
#include "ctxfs/base/text.h"
#include "ctxfs/base/word_list.h"
#include "ctxfs/engine/document.h"
#include "gemini/names.h"

#include <string.h>

/* All in lower case. */
#define NAMES                                                                                      \
	GLOBAL_CONFIG                                                                              \
	" " LOCAL_SETTINGS_NAME " .credentials.json "                                              \
	".env .envrc .dev.vars .flaskenv .secret .secrets .netrc _netrc .authinfo .npmrc "         \
	".pypirc "                                                                                 \
	".pgpass .my.cnf .s3cfg .boto .dockercfg .git-credentials .htpasswd .vault-token "         \
	".vault_pass .terraformrc kubeconfig credentials secrets terraform.tfvars"
#define EXTENSIONS "env pem key p8 p12 pfx ppk jks keystore keytab kdbx tfstate kubeconfig"

/* Names that are secret as data, as in secrets.json, but not as code, as in secrets.py. */
#define DATA_STEMS                                                                                 \
	"credentials .credentials secret secrets .secrets service-account service_account "        \
	"serviceaccount serviceaccountkey client_secret client_secrets "                           \
	"application_default_credentials oauth_creds mcp-oauth-tokens"
#define DATA_EXTENSIONS "json yaml yml toml txt ini cfg conf properties csv xml"

/* Templates, public keys and pages about the real thing. */
#define HARMLESS_EXTENSIONS "example sample template tmpl dist defaults pub md"
#define HARMLESS_NAMES "example.env sample.env template.env"

static const char *const prefixes[] = {
	".env.",    "gha-creds-", "id_rsa",          "id_dsa",
	"id_ecdsa", "id_ed25519", GLOBAL_CONFIG ".", LOCAL_SETTINGS_NAME ".",
};

/* Each starts with a slash. */
static const char *const places[] = {
	"/.git/",           "/.ssh/",       "/.aws/",
	"/.gnupg/",         "/.azure/",     "/.kube/",
	"/.config/gcloud/", "/.config/gh/", "/.docker/config.json",
};

static bool is_secret_data(const char *name, const char *extension)
{
	g_autofree char *stem = g_strndup(name, extension - 1 - name);
	return word_list_has(DATA_EXTENSIONS, extension) && word_list_has(DATA_STEMS, stem);
}

static bool is_harmless(const char *name)
{
	const char *extension = path_extension(name);
	return (extension && word_list_has(HARMLESS_EXTENSIONS, extension)) ||
	       word_list_has(HARMLESS_NAMES, name);
}

static bool is_secret_name(const char *name)
{
	const char *extension = path_extension(name);
	if (is_harmless(name))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(name, prefixes[i]))
			return true;
	return word_list_has(NAMES, name) || (extension && (word_list_has(EXTENSIONS, extension) ||
							    is_secret_data(name, extension)));
}

/* Codex's login and settings, and copies of them. A variable can give their folder another name. */
static bool is_codex_secret(const char *path)
{
	const char *name = path_name(path);
	if (!g_str_has_prefix(name, "auth.json") && !strstr(name, CODEX_CONFIG_NAME))
		return false;
	g_autofree char *folder = g_path_get_dirname(path);
	return strstr(path_name(folder), "codex") && !is_harmless(name);
}

/* Copilot CLI's login, settings and sessions. A variable can give their folder another name. */
static bool is_copilot_secret(const char *path)
{
	static const char *const starts[] = {
		"config.json",     "settings.json", "permissions-config.json",
		"lsp-config.json", "mcp-",          "session-",
		"command-history", "logs/",         "ide/",
	};
	Span whole = text_of(path);
	if (!text_find(whole, "copilot/") || text_find(whole, "/.github/copilot/"))
		return false;
	const char *folder = g_strrstr(path, "copilot/");
	bool is_its_own = text_find(whole, "/.copilot/");
	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
		if (g_str_has_prefix(folder + strlen("copilot/"), starts[i]) &&
		    (is_its_own || g_str_has_suffix(starts[i], ".json")))
			return !document_name_is_markdown(path) ||
			       strstr(folder, "/session-state/");
	return text_ends_with(whole, "/mcp-config.json");
}

/* Gemini CLI keeps a file for each way of signing in. */
static bool is_gemini_login(const char *path)
{
	const char *name = path_name(path);
	return g_str_has_suffix(name, ".json") &&
	       text_ends_with((Span){ path, name - path }, "/" DOT_GEMINI "/") &&
	       (strstr(name, "cred") || strstr(name, "token") || strstr(name, "account"));
}

bool path_holds_secrets(const char *path)
{
	g_autofree char *rooted = g_strconcat("/", path, NULL);
	g_autofree char *lower = path_fold(rooted);
	for (const char *slash = strchr(lower, '/'); slash; slash = strchr(slash + 1, '/'))
		for (size_t i = 0; slash[1] && i < G_N_ELEMENTS(places); i++)
			if (slash[2] == places[i][2] && g_str_has_prefix(slash, places[i]))
				return true;
	return is_codex_secret(lower) || is_copilot_secret(lower) || is_gemini_login(lower) ||
	       is_secret_name(path_name(lower));
}
