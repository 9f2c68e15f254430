/* The paths that Gemini CLI's tools refuse. No instructions come with a refusal. */
#pragma once

#include "ctxfs/engine/collector.h"
#include "ctxfs/engine/context.h"

/*
 * Why the path is refused, in words that follow the client's name; with the line of an ignore file
 * if that is the reason. It has no text if the path is not refused.
 */
Cause refusal_find(const Launch *launch, Collector *collector, Access access, Target target);
