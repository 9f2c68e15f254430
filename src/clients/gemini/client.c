/* Gemini CLI's table. Each entry hands on to the part that knows. */
#include "ctxfs/clients/gemini.h"

#include "../secrets.h"
#include "access.h"
#include "checks.h"
#include "explain.h"
#include "launch.h"
#include "names.h"

const Client gemini_client = {
	.name = "gemini",
	.title = "Gemini CLI",
	.version = "0.72.0",
	.managed_dir = GEMINI_MANAGED_DIR,
	.user_dir_variable = GEMINI_HOME_VARIABLE,
	.options = "add-dir",
	.walks_real_path = true,
	.may_not_start = true,

	.holds_secrets = path_holds_secrets,
	.folder_of = g_path_get_dirname,
	.is_own_file = gemini_is_own_file,

	.decide_launch = gemini_decide_launch,
	.free_state = gemini_free_state,

	.decide_access = gemini_decide_access,
	.find_loss = gemini_find_loss,

	.explain = gemini_explain,
	.advise = gemini_advise,
	.classify_unseen = gemini_classify_unseen,

	.check = gemini_check,
};
