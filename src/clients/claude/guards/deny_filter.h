/* Spares each of a folder's files the full check against every rule that denies reading. */
#pragma once

#include "permissions.h"

/* The rules that could deny a file of one folder. It needs the permissions that it is made from. */
typedef struct DenyFilter DenyFilter;

/* The filter of `folder`, from that of the folder `above` unless that is NULL. The caller frees it.
 */
DenyFilter *deny_filter_new(const Permissions *permissions, const DenyFilter *above,
			    const char *folder);
void deny_filter_free(DenyFilter *filter);

/* False only if no rule denies reading the file `path`, which is in the filter's folder. */
bool deny_filter_may_deny(const DenyFilter *filter, const char *path);
