#include "ctxfs/engine/finding.h"

#include <string.h>

static const FindingDescriptor descriptors[FINDING_COUNT] = {
#define FINDING(code, ...) [FINDING_##code] = { __VA_ARGS__ },
#include "ctxfs/engine/finding_codes.def"
#undef FINDING
};

const FindingDescriptor *finding_code_describe(FindingCode code)
{
	return &descriptors[code];
}

bool finding_code_find(const char *name, FindingCode *code)
{
	for (*code = 0; *code < FINDING_COUNT; ++*code)
		if (strcmp(descriptors[*code].name, name) == 0)
			return true;
	return false;
}

static void edit_clear(void *data)
{
	Edit *edit = data;
	g_free(edit->file);
	g_free(edit->text);
}

Finding *finding_new(FindingCode code, const char *file, int line, char *message, char *fix)
{
	Finding *finding = g_new(Finding, 1);
	*finding = (Finding){ code,         g_strdup(file),
			      MAX(line, 1), message,
			      fix,          .edits = g_array_new(FALSE, FALSE, sizeof(Edit)) };
	g_array_set_clear_func(finding->edits, edit_clear);
	return finding;
}

void finding_free(Finding *finding)
{
	g_array_unref(finding->edits);
	g_free(finding->file);
	g_free(finding->message);
	g_free(finding->fix);
	g_free(finding);
}

Severity finding_severity(const Finding *finding)
{
	return descriptors[finding->code].severity;
}

void finding_set_tokens(Finding *finding, size_t tokens)
{
	if (finding)
		finding->tokens = tokens;
}

void finding_suggest_edit(Finding *finding, const char *file, TextRange range, const char *text)
{
	if (!finding)
		return;
	Edit edit = { g_strdup(file), range.start, range.end, g_strdup(text) };
	g_array_append_val(finding->edits, edit);
}

void finding_add_fix(Finding *finding, const char *file, TextRange range, const char *text)
{
	finding_suggest_edit(finding, file, range, text);
	if (finding)
		finding->intent_is_plain = true;
}
