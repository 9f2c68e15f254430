/*
 * Which layers are added when the agent reads, edits or creates a file.
 *
 * Which files the client visits, and in what order, does not depend on the file's name: the rules'
 * patterns only filter the result. So this is done once for a folder, and leaves the patterns open.
 */
#pragma once

#include "ctxfs/engine/client.h"
#include "layers.h"

/* As `folder_role` in the client's table. */
FolderRole access_folder_role(Source *source, const char *folder, const char *real);

/* As `decide_access` there, for the layers alone. */
void access_load_layers(Layers *layers, Collector *collector, const char *folder,
			const GPtrArray *folders);
