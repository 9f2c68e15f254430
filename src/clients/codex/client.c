/* Codex's table. Each entry hands on to the part that knows. */
#include "ctxfs/clients/codex.h"

#include "../secrets.h"
#include "checks.h"
#include "ctxfs/base/path.h"
#include "explain.h"
#include "names.h"

#include <string.h>

/* Other clients read AGENTS.md too. */
static bool is_own_file(const char *path)
{
	const char *name = path_name(path);
	return strcmp(name, CODEX_OVERRIDE_MD) == 0 || g_str_has_prefix(path, CODEX_FOLDER "/") ||
	       (strcmp(name, CODEX_CONFIG_NAME) == 0 && g_str_has_suffix(path, "/" CODEX_CONFIG));
}

const Client codex_client = {
	.name = "codex",
	.title = "Codex",
	.version = "0.177.4",
	.managed_dir = "/etc/codex",
	.user_dir_variable = CODEX_HOME_VARIABLE,
	.options = "add-dir",
	.may_not_start = true,

	.holds_secrets = path_holds_secrets,
	.folder_of = codex_folder_of,
	.is_own_file = is_own_file,

	.decide_launch = codex_decide_launch,
	.free_state = codex_free_state,

	.decide_access = codex_decide_access,

	.explain = codex_explain,
	.advise = codex_advise,
	.classify_unseen = codex_classify_unseen,

	.check = codex_check,
};
