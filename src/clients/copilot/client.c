/* GitHub Copilot CLI's table. Each entry hands on to the part that knows. */
#include "ctxfs/clients/copilot.h"

#include "../secrets.h"
#include "access.h"
#include "checks/checks.h"
#include "explain.h"
#include "launch.h"
#include "names.h"

const Client copilot_client = {
	.name = "copilot",
	.title = "Copilot CLI",
	.version = "1.0.102",
	.user_dir_variable = HOME_VARIABLE,
	.options = "add-dir",
	.walks_up = true,

	.holds_secrets = path_holds_secrets,
	.folder_of = copilot_folder_of,
	.is_own_file = copilot_is_own_file,
	.compile_patterns = pattern_list_new_exact,

	.decide_launch = copilot_decide_launch,
	.free_state = g_free,

	.folder_role = copilot_folder_role,
	.decide_access = copilot_decide_access,

	.explain = copilot_explain,
	.advise = copilot_advise,
	.explain_scope = copilot_explain_scope,
	.classify_unseen = copilot_classify_unseen,

	.check = copilot_check,
};
