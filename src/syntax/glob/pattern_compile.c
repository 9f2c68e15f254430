/* The client's dialect of .gitignore. No glob library has its quirks. */
#include "pattern_program.h"

#include <string.h>

typedef struct {
	Pattern *pattern;
	PatternProgram *program;
	const gunichar2 *at; /* the rest of the text, up to a 0 */
} Compiler;

static const UnitRange DIGITS[] = { { '0', '9' } };
static const UnitRange WORD[] = { { '0', '9' }, { 'A', 'Z' }, { '_', '_' }, { 'a', 'z' } };
static const UnitRange SPACES[] = {
	{ '\t', '\r' },     { ' ', ' ' },       { 0xa0, 0xa0 },     { 0x1680, 0x1680 },
	{ 0x2000, 0x200a }, { 0x2028, 0x2029 }, { 0x202f, 0x202f }, { 0x205f, 0x205f },
	{ 0x3000, 0x3000 }, { 0xfeff, 0xfeff },
};

static bool is_one_of(gunichar2 unit, const char *set)
{
	return unit < 0x80 && text_is_one_of(unit, set);
}

static bool looking_at(const Compiler *compiler, const char *text)
{
	for (size_t i = 0; text[i]; i++) {
		if (compiler->at[i] != text[i])
			return false;
	}
	return true;
}

static bool take(Compiler *compiler, const char *text)
{
	bool found = looking_at(compiler, text);
	if (found)
		compiler->at += strlen(text);
	return found;
}

static void note_flaw(Compiler *compiler, PatternFlaw flaw)
{
	if (compiler->pattern->flaw == PATTERN_SOUND)
		compiler->pattern->flaw = flaw;
}

static void give_up(Compiler *compiler, PatternFlaw flaw)
{
	compiler->pattern->flaw = flaw;
	compiler->program->impossible = true;
}

static void add_step(Compiler *compiler, Step step)
{
	GArray *steps = compiler->program->steps;
	bool repeats = steps->len && g_array_index(steps, Step, steps->len - 1).kind == step.kind;
	if (!repeats || step.kind < STEP_STAR || step.kind == STEP_SET_STAR)
		g_array_append_val(steps, step);
}

static void add_kind(Compiler *compiler, StepKind kind)
{
	add_step(compiler, (Step){ .kind = kind });
}

static void add_unit(Compiler *compiler, gunichar2 unit)
{
	add_step(compiler, (Step){ .kind = STEP_UNIT, .first = pattern_fold(unit) });
}

static Step open_set(Compiler *compiler)
{
	PatternProgram *program = compiler->program;
	if (!program->ranges)
		program->ranges = g_array_new(FALSE, FALSE, sizeof(UnitRange));
	return (Step){ .kind = STEP_SET, .first = program->ranges->len };
}

static void add_range(Compiler *compiler, Step *set, gunichar2 low, gunichar2 high)
{
	UnitRange range = { low, high };
	g_array_append_val(compiler->program->ranges, range);
	set->count++;
}

/* Adds what \d, \s or \w stands for; a capital stands for everything else. */
static void add_shorthand(Compiler *compiler, Step *set, char letter)
{
	char lower = g_ascii_tolower(letter);
	const UnitRange *ranges = lower == 'd' ? DIGITS : lower == 'w' ? WORD : SPACES;
	size_t count = lower == 'd'   ? G_N_ELEMENTS(DIGITS)
		       : lower == 'w' ? G_N_ELEMENTS(WORD)
				      : G_N_ELEMENTS(SPACES);
	gunichar2 gap = 0;
	for (size_t i = 0; i < count; i++) {
		if (letter == lower)
			add_range(compiler, set, ranges[i].low, ranges[i].high);
		else
			add_range(compiler, set, gap, ranges[i].low - 1);
		gap = ranges[i].high + 1;
	}
	if (letter != lower)
		add_range(compiler, set, gap, G_MAXUINT16);
}

/* Takes what follows a backslash, if that is one unit to a regular expression. */
static gunichar2 take_escaped_unit(Compiler *compiler)
{
	static const char letters[] = "tnvfr";
	gunichar2 unit = *compiler->at++;
	if (is_one_of(unit, letters))
		return '\t' + (strchr(letters, unit) - letters);
	if (is_one_of(unit, "01234567"))
		return unit - '0';
	if (unit == 'c' && *compiler->at < 0x80 && g_ascii_isalpha(*compiler->at))
		return *compiler->at++ % 32;
	return unit;
}

static void compile_escape(Compiler *compiler)
{
	gunichar2 unit = *compiler->at;
	if (unit < 0x80 && g_ascii_isalnum(unit))
		note_flaw(compiler, PATTERN_REGEX_ESCAPE);

	if (unit == '\0' || unit == '?') {
		give_up(compiler, PATTERN_REGEX_ESCAPE);
	} else if (unit == '*' && compiler->at[1] == '\0') {
		note_flaw(compiler, PATTERN_REGEX_ESCAPE); /* a last star cannot be escaped */
	} else if (unit == '/') {
		add_unit(compiler, '\\');
	} else if (is_one_of(unit, "bB")) {
		add_kind(compiler, *compiler->at++ == 'b' ? STEP_BOUNDARY : STEP_NOT_BOUNDARY);
	} else if (is_one_of(unit, "dDsSwW")) {
		Step set = open_set(compiler);
		add_shorthand(compiler, &set, *compiler->at++);
		add_step(compiler, set);
	} else {
		if (looking_at(compiler, "**"))
			note_flaw(compiler, PATTERN_REGEX_ESCAPE);
		add_unit(compiler, take_escaped_unit(compiler));
	}
}

static gunichar2 take_class_unit(Compiler *compiler)
{
	if (looking_at(compiler, "\\]"))
		give_up(compiler, PATTERN_BAD_CLASS);
	if (compiler->at[1] && take(compiler, "\\"))
		return take_escaped_unit(compiler);
	return *compiler->at++;
}

static void compile_class_member(Compiler *compiler, Step *set)
{
	if (compiler->at[0] == '\\' && is_one_of(compiler->at[1], "dDsSwW")) {
		add_shorthand(compiler, set, compiler->at[1]);
		compiler->at += 2;
		return;
	}
	gunichar2 low = take_class_unit(compiler);
	gunichar2 high = low;
	if (compiler->at[0] == '-' && compiler->at[1] && compiler->at[1] != ']') {
		compiler->at++;
		high = take_class_unit(compiler);
	}
	/* The client drops a backward range of letters or digits, and fails on any other. */
	if (low <= high)
		add_range(compiler, set, low, high);
	else if (high < '0' || low > 'z')
		give_up(compiler, PATTERN_BAD_CLASS);
}

/*
 * The client writes `[^/]` for a wildcard even inside a class, where that ends the class. So
 * `[src/` and a star, which is what a repair leaves of a list in brackets, matches "src".
 */
static void end_class_at_wildcard(Compiler *compiler, Step set, bool has_slash)
{
	compiler->pattern->flaw = PATTERN_BAD_CLASS;
	for (const char *member = "[^/"; *member; member++)
		add_range(compiler, &set, *member, *member);
	if (take(compiler, "?")) {
		add_step(compiler, set);
		return;
	}

	bool after_slash = compiler->at[-1] == '/';
	bool is_last = compiler->at[1] == '\0';
	bool spans_folders = after_slash && looking_at(compiler, "**") &&
			     (compiler->at[2] == '/' || compiler->at[2] == '\0');
	if (spans_folders || (is_last && !has_slash))
		give_up(compiler, PATTERN_BAD_CLASS);
	if (is_last && after_slash)
		add_step(compiler, set);
	set.kind = STEP_SET_STAR;
	add_step(compiler, set);
	while (looking_at(compiler, "*") && compiler->at[1])
		compiler->at++;
	compiler->at += is_last;
}

static void compile_class(Compiler *compiler)
{
	if (is_one_of(*compiler->at, "!^"))
		note_flaw(compiler, PATTERN_NEGATED_CLASS);
	Step set = open_set(compiler);
	bool has_slash = false;
	while (*compiler->at && !is_one_of(*compiler->at, "]*?")) {
		has_slash |= *compiler->at == '/';
		compile_class_member(compiler, &set);
	}
	if (is_one_of(*compiler->at, "*?"))
		end_class_at_wildcard(compiler, set, has_slash);
	else if (take(compiler, "]") && set.count)
		add_step(compiler, set);
	else
		give_up(compiler, PATTERN_BAD_CLASS);
}

static void compile_after_slash(Compiler *compiler)
{
	while (take(compiler, "**/"))
		add_kind(compiler, STEP_FOLDERS);
	if (looking_at(compiler, "**") && compiler->at[2] == '\0') {
		add_kind(compiler, STEP_FOLDERS);
		compiler->at++;
	}
	/* A last star needs one unit. Otherwise `a/` and a star would match the folder "a/". */
	if (looking_at(compiler, "*") && compiler->at[1] == '\0')
		add_kind(compiler, STEP_ONE);
}

static void compile_next(Compiler *compiler)
{
	gunichar2 unit = *compiler->at++;
	if (is_one_of(unit, "?*+@!") && looking_at(compiler, "("))
		note_flaw(compiler, PATTERN_EXTGLOB);
	switch (unit) {
	case '*':
		add_kind(compiler, STEP_STAR);
		break;
	case '?':
		add_kind(compiler, STEP_ONE);
		break;
	case '[':
		compile_class(compiler);
		break;
	case '\\':
		compile_escape(compiler);
		break;
	case '/':
		add_unit(compiler, unit);
		compile_after_slash(compiler);
		break;
	default:
		add_unit(compiler, unit);
	}
}

static void compile_steps(Compiler *compiler)
{
	if (looking_at(compiler, "./") || looking_at(compiler, "../") || looking_at(compiler, "~/"))
		note_flaw(compiler, PATTERN_NOT_RELATIVE);

	if (take(compiler, "/"))
		compiler->pattern->anchored = true;
	if (take(compiler, "**/"))
		compiler->pattern->anchored = false;
	if (!compiler->pattern->anchored)
		add_kind(compiler, STEP_FOLDERS);
	while (*compiler->at && !compiler->program->impossible)
		compile_next(compiler);
}

static bool is_ascii_step(const Step *step)
{
	return step->kind == STEP_UNIT && step->first && step->first < 0x80;
}

static char *text_of_steps(const Step *steps, size_t count)
{
	char *text = g_malloc0(count + 1);
	for (size_t i = 0; i < count; i++)
		text[i] = steps[i].first;
	return text;
}

/* Whether the last of `count` steps can take the slash that ends a folder's name, or follow it. */
static bool may_end_in_slash(const Step *steps, size_t count)
{
	return count && steps[count - 1].kind != STEP_UNIT;
}

/* A new string with the longest part of a name that the steps from `start` to `end` spell out. */
static char *find_middle(const Step *steps, size_t start, size_t end)
{
	size_t longest = 0;
	size_t longest_end = start;
	for (size_t at = start, length = 0; at < end; at++) {
		length = is_ascii_step(&steps[at]) && steps[at].first != '/' ? length + 1 : 0;
		if (length > longest) {
			longest = length;
			longest_end = at + 1;
		}
	}
	return text_of_steps(longest ? steps + longest_end - longest : NULL, longest);
}

static void find_ends(PatternProgram *program)
{
	const Step *steps = (const Step *)(void *)program->steps->data;
	size_t count = program->steps->len;
	program->folders_only =
		count && steps[count - 1].kind == STEP_UNIT && steps[count - 1].first == '/';
	count -= program->folders_only;

	size_t start = 0;
	while (start < count && is_ascii_step(&steps[start]))
		start++;
	size_t end = count;
	while (end > start && is_ascii_step(&steps[end - 1]))
		end--;
	program->ends_decide = end - start == 2 && steps[start].kind == STEP_FOLDERS &&
			       steps[start + 1].kind == STEP_STAR && end < count;
	/* "a/", which `a/` and two stars match, is asked about as "a". */
	if (start && steps[start - 1].first == '/' && end == count &&
	    may_end_in_slash(steps, count))
		start--;

	program->prefix = text_of_steps(steps, start);
	program->prefix_length = start;
	program->suffix = text_of_steps(steps ? steps + end : NULL, count - end);
	program->suffix_length = count - end;
	program->middle = find_middle(steps, start, end);
}

/* `text` without the spaces at its end, except for an escaped one. */
static Span trim_end(Span text)
{
	Span kept = text_trim(text);
	if (!kept.length)
		return kept;
	size_t length = kept.data + kept.length - text.data;
	bool escaped = text_ends_with(kept, "\\") && text_starts_with(text_skip(text, length), " ");
	return (Span){ text.data, length + escaped };
}

void pattern_compile(Pattern *pattern, Span text)
{
	PatternProgram *program = g_new0(PatternProgram, 1);
	program->steps = g_array_sized_new(FALSE, FALSE, sizeof(Step), text.length + 2);
	program->impossible = !text_trim(text).length;
	pattern->program = program;
	Compiler compiler = { .pattern = pattern, .program = program };
	if (text_starts_with(text, "#"))
		give_up(&compiler, PATTERN_COMMENT);
	if (text_starts_with(text, "!("))
		note_flaw(&compiler, PATTERN_EXTGLOB);

	pattern->negated = text_starts_with(text, "!");
	text = text_skip(text, pattern->negated);
	pattern->anchored = text.length && memchr(text.data, '/', text.length - 1);
	text = text.length ? trim_end(text) : text_of("*");

	g_autofree char *valid = g_utf8_make_valid(text.data, text.length);
	g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
	compiler.at = units;
	compile_steps(&compiler);
	find_ends(program);
}

void pattern_compile_exact(Pattern *pattern, Span text)
{
	PatternProgram *program = pattern->program = g_new0(PatternProgram, 1);
	program->steps = g_array_new(FALSE, FALSE, sizeof(Step));
	program->glob = exact_glob_new(text);
	program->impossible = !program->glob;
	GlobLiterals literals = { text_of(""), text_of(""), text_of("") };
	if (program->glob)
		literals = exact_glob_literals(program->glob);
	program->prefix = g_ascii_strup(literals.start.data, literals.start.length);
	program->prefix_length = literals.start.length;
	program->middle = g_ascii_strup(literals.middle.data, literals.middle.length);
	program->suffix = g_ascii_strup(literals.end.data, literals.end.length);
	program->suffix_length = literals.end.length;
}

void pattern_program_free(PatternProgram *program)
{
	g_clear_pointer(&program->glob, exact_glob_free);
	g_free(program->prefix);
	g_free(program->suffix);
	g_free(program->middle);
	g_array_unref(program->steps);
	g_clear_pointer(&program->ranges, g_array_unref);
	g_free(program);
}
