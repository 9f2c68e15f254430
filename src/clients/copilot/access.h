/* What Copilot CLI loads when it views a file. */
#pragma once

#include "ctxfs/engine/client.h"

/* The members of Client that have these names. */
FolderRole copilot_folder_role(Source *source, const char *folder, const char *real);
void copilot_decide_access(const Launch *launch, Collector *collector, const char *folder,
			   const GPtrArray *folders);
