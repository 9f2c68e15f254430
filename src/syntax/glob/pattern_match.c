#include "pattern_program.h"

#include <string.h>

enum {
	STACK_STEPS = 256, /* a program with fewer steps runs without allocating */
	REPLACEMENT_CHARACTER = 0xfffd,
};

/* A program part of the way through a path. */
typedef struct {
	const PatternProgram *program;
	const Step *steps;
	guint end; /* the number of steps, and so the state that has matched */
	size_t offset;
	gunichar2 previous;
	guint *live; /* the steps that the path so far can have led to, in order */
	guint live_count;
	guint *spare;
	guint *heap;
	guint stack[2 * STACK_STEPS];
} Run;

static void run_clear(Run *run)
{
	g_free(run->heap);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* Starts after the prefix, which the caller has compared. */
static void run_start(Run *run, const PatternProgram *program)
{
	run->program = program;
	run->steps = (const Step *)(void *)program->steps->data;
	run->end = program->steps->len;
	run->offset = program->prefix_length;
	run->previous = run->offset ? (guchar)program->prefix[run->offset - 1] : '/';
	run->heap = run->end < STACK_STEPS ? NULL : g_new(guint, 2 * ((size_t)run->end + 1));
	run->live = run->heap ? run->heap : run->stack;
	run->spare = run->live + run->end + 1;
	run->live[0] = program->prefix_length;
	run->live_count = !program->impossible;
}

gunichar2 pattern_fold(gunichar2 unit)
{
	if (unit < 0x80)
		return unit >= 'a' && unit <= 'z' ? unit - 'a' + 'A' : unit;
	gunichar upper = g_unichar_toupper(unit);
	return upper < 0x80 || upper > G_MAXUINT16 ? unit : upper;
}

static bool is_word(gunichar2 unit)
{
	return unit < 0x80 && (g_ascii_isalnum(unit) || unit == '_');
}

static bool set_holds(const Run *run, const Step *set, gunichar2 unit)
{
	gunichar2 upper = pattern_fold(unit);
	gunichar lower = g_unichar_tolower(upper);
	if ((lower < 0x80) != (unit < 0x80))
		lower = unit;
	for (guint i = set->first; i < set->first + set->count; i++) {
		UnitRange range = g_array_index(run->program->ranges, UnitRange, i);
		if ((unit >= range.low && unit <= range.high) ||
		    (upper >= range.low && upper <= range.high) ||
		    (lower >= range.low && lower <= range.high))
			return true;
	}
	return false;
}

/* Whether `step` may be left without taking a unit, when `next` comes next. */
static bool can_pass(const Run *run, const Step *step, gunichar2 next)
{
	switch (step->kind) {
	case STEP_STAR:
	case STEP_SET_STAR:
		return true;
	case STEP_FOLDERS:
		return run->previous == '/';
	case STEP_BOUNDARY:
		return is_word(run->previous) != is_word(next);
	case STEP_NOT_BOUNDARY:
		return is_word(run->previous) == is_word(next);
	default:
		return false;
	}
}

static bool can_take(const Run *run, const Step *step, gunichar2 unit)
{
	switch (step->kind) {
	case STEP_UNIT:
		return step->first == pattern_fold(unit);
	case STEP_SET:
	case STEP_SET_STAR:
		return set_holds(run, step, unit);
	case STEP_ONE:
	case STEP_STAR:
		return unit != '/';
	default:
		return step->kind == STEP_FOLDERS;
	}
}

static void run_take(Run *run, gunichar2 unit)
{
	guint *next = run->spare;
	guint count = 0;
	guint tried = 0; /* every step before this one has been tried */
	for (guint i = 0; i < run->live_count; i++) {
		for (guint at = run->live[i]; at >= tried && at < run->end; at++) {
			const Step *step = &run->steps[at];
			guint target = at + (step->kind < STEP_STAR); /* the others repeat */
			if (can_take(run, step, unit) && (!count || next[count - 1] != target))
				next[count++] = target;
			tried = at + 1;
			if (!can_pass(run, step, unit))
				break;
		}
	}
	run->spare = run->live;
	run->live = next;
	run->live_count = count;
	run->previous = unit;
}

/* Takes the first character of `text`, which is not ASCII, and returns its length. */
static size_t run_take_wide(Run *run, Span text)
{
	gunichar c = g_utf8_get_char_validated(text.data, text.length);
	if (!g_unichar_validate(c)) {
		run_take(run, REPLACEMENT_CHARACTER);
		return 1;
	}
	if (c > G_MAXUINT16) {
		run_take(run, 0xd800 + ((c - 0x10000) >> 10));
		run_take(run, 0xdc00 + (c & 0x3ff));
	} else {
		run_take(run, c);
	}
	return g_utf8_next_char(text.data) - text.data;
}

/* Feeds the rest of `path` to the program. */
static void run_advance(Run *run, Span path)
{
	while (run->offset < path.length && run->live_count) {
		if ((guchar)path.data[run->offset] < 0x80)
			run_take(run, path.data[run->offset++]);
		else
			run->offset += run_take_wide(run, text_skip(path, run->offset));
	}
}

static bool run_has_matched(const Run *run)
{
	if (!run->live_count)
		return false;
	guint at = run->live[run->live_count - 1];
	while (at < run->end && can_pass(run, &run->steps[at], '/'))
		at++;
	return at == run->end;
}

/* Takes the slash after a folder's name. */
static void run_enter(Run *run)
{
	run_take(run, '/');
	run->offset++;
}

/* Whether `path` has the text `upper`, but for ASCII case, at or after `start`. */
static bool has_text(Span path, size_t start, const char *upper)
{
	const char case_bit = 'a' - 'A';
	size_t length = strlen(upper);
	if (length == 0)
		return true;
	for (size_t at = start; at + length <= path.length; at++)
		if ((path.data[at] | case_bit) == (*upper | case_bit) &&
		    pattern_text_equals(path.data + at, upper, length))
			return true;
	return false;
}

/* `path` has passed pattern_ends_fit(), and is longer than any that `run` has seen before. */
static bool run_matches(Run *run, Span path, bool is_folder)
{
	if (run->program->folders_only && !is_folder)
		return false;
	if (run->program->ends_decide && !run->program->impossible)
		return true;
	run_advance(run, path);
	if (run_has_matched(run))
		return true;
	if (!is_folder)
		return false;
	run_enter(run);
	return run_has_matched(run);
}

bool pattern_program_matches(const PatternProgram *program, Span path, bool is_folder)
{
	if (!pattern_ends_fit(program, path) ||
	    !has_text(path, program->prefix_length, program->middle))
		return false;
	if (program->glob)
		return !is_folder && exact_glob_matches(program->glob, path);
	g_auto(Run) run;
	run_start(&run, program);
	return run_matches(&run, path, is_folder);
}

bool pattern_program_may_match_below(const PatternProgram *program, Span path)
{
	size_t shared = MIN(path.length, program->prefix_length);
	if (program->impossible || !pattern_text_equals(path.data, program->prefix, shared))
		return false;
	if (path.length < program->prefix_length)
		return !path.length || program->prefix[path.length] == '/';
	if (!path.length || program->glob)
		return true;

	g_auto(Run) run;
	run_start(&run, program);
	if (run.offset < run.end && run.steps[run.offset].kind == STEP_FOLDERS)
		return true;
	run_advance(&run, path);
	run_enter(&run);
	return run.live_count && run.live[0] < run.end;
}

bool pattern_program_may_match_above(const PatternProgram *program, Span path)
{
	return path.length >= program->prefix_length &&
	       pattern_text_equals(path.data, program->prefix, program->prefix_length) &&
	       has_text(path, program->prefix_length, program->suffix) &&
	       has_text(path, program->prefix_length, program->middle);
}

void pattern_mark_levels(const Pattern *pattern, Span path, const Pattern **levels)
{
	const PatternProgram *program = pattern->program;
	if (program->glob) {
		for (size_t i = 0; i < path.length; i++)
			levels += path.data[i] == '/';
		if (pattern_program_matches(program, path, false))
			*levels = pattern;
		return;
	}

	g_auto(Run) run;
	run_start(&run, program);
	for (size_t from = 0; from <= path.length; levels++) {
		const char *slash = memchr(path.data + from, '/', path.length - from);
		Span level = { path.data, slash ? (size_t)(slash - path.data) : path.length };
		if (pattern_ends_fit(program, level) && run_matches(&run, level, slash != NULL))
			*levels = pattern;
		from = level.length + 1;
	}
}
