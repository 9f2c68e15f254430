#include "ctxfs/engine/finding.h"

#include "ctxfs/base/display.h"
#include "ctxfs/syntax/credential.h"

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

/* Takes over `text`, which may be NULL. */
static char *without_credentials(char *text)
{
	g_autofree char *whole = text;
	return whole ? credential_mask(text_of(whole)) : NULL;
}

Finding *finding_new(FindingCode code, const char *file, int line, char *message, char *fix)
{
	Finding *finding = g_new(Finding, 1);
	*finding = (Finding){ code,
			      g_strdup(file),
			      MAX(line, 1),
			      without_credentials(message),
			      without_credentials(fix),
			      .edits = g_array_new(FALSE, FALSE, sizeof(Edit)) };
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

static void append_shift(GString *text, const char *verb, Shift shift)
{
	if (shift.paths == 0)
		return;
	g_string_append_printf(text, "%s %s %s %s%s", text->len ? ", and" : "that", verb,
			       display_count(shift.paths, "path").text,
			       shift.least < shift.most ? "up to " : "",
			       display_count(shift.most, "token").text);
	g_string_append(text, shift.paths > 1 ? " each" : "");
}

void finding_tell_effect(Finding *finding, FixEffect effect)
{
	g_autoptr(GString) text = g_string_new(NULL);
	append_shift(text, "saves", effect.loss);
	append_shift(text, "costs", effect.gain);
	g_autofree char *fix = finding->fix;
	finding->fix = g_strjoin(
		"; ", fix, text->len ? text->str : "that changes no path's layers today", NULL);
	finding->is_moot = text->len == 0 && !finding->intent_is_plain;
	finding->tokens = MAX(finding->tokens, effect.loss.most);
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
