/*
 * Two unlike file names that no one would write in a pattern. A pattern that matches both takes any
 * name, so they stand in for a file whose name is not known.
 */
#pragma once

#define ANY_NAME "\x01"
#define ANY_OTHER_NAME "\x02\x02\x02.\x02"
