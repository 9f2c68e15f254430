/* What Copilot CLI loads at launch. */
#pragma once

#include "ctxfs/engine/collector.h"
#include "ctxfs/engine/launch.h"

/* The member of Client that has this name. Rules that wait for an access get the code SCOPED. */
void copilot_decide_launch(Launch *launch, Collector *collector);
