/* What the tokenizer does to text before it looks for words. */
#pragma once

#include "ctxfs/base/text.h"

/*
 * Appends `text`, which may be any bytes, to `clean` as valid UTF-8: in NFC, without private-use
 * characters or any control but tab and line feed, and with unusual spaces made U+0020.
 */
void clean_append(GString *clean, Span text, bool fold_quotes);
