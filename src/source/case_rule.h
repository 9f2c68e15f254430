/* Whether a folder ignores the letter case of its entries. */
#pragma once

#include "node.h"

/* As source_ignores_case(). It looks once, unless the folder has no name with a letter. */
bool node_ignores_case(Source *source, Node *folder);
