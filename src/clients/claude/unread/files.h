/* Files that people write for the client, or for another tool, and that the client never reads. */
#pragma once

#include "../definitions/skills.h"

/* Adds a decision about .agents/skills, if that has a skill which `skills` lacks. */
void unread_skills(Collector *collector, const Config *config, const Skills *skills);

/* Adds one about each file or folder in the wrong place, and each that only another tool has. */
void unread_files(Collector *collector, const Config *config, const Skills *skills,
		  const GPtrArray *launch_decisions);
