/*
 * The back end that makes one checkout look like any other. It reads from git what a sparse
 * checkout leaves out, and shows a link that git has checked out as a file as the link that it is.
 */
#pragma once

#include "backend.h"

/*
 * A new back end that owns `under`. It goes by the last list of files that it was asked for, and
 * sets `failure`, unless that is set already, if git is broken.
 */
Backend *checkout_new(Backend *under, GError **failure);
