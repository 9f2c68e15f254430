/*
 * Tests on eight bytes at once. A loop over single bytes ends in a mispredicted branch at nearly
 * every word, and that costs more than all the rest of reading it.
 */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum {
	ASCII_END = 0x80,
	ASCII_LOWER_BIT = 'a' - 'A',
};

/*
 * Eight bytes of text, the first one lowest. A test's result has the top bit of each that passed.
 */
typedef uint64_t Octet;

/* Eight copies of `byte`. */
static inline Octet octet_of(uint8_t byte)
{
	return byte * UINT64_C(0x0101010101010101);
}

/* The eight bytes from `at` on, which need not be aligned. */
static inline Octet octet_load(const void *at)
{
	Octet octet;
	memcpy(&octet, at, sizeof(octet));
	return GUINT64_FROM_LE(octet);
}

/* Tests for bytes from `first` to `last`, both ASCII. */
static inline Octet octet_within(Octet octet, uint8_t first, uint8_t last)
{
	Octet low_bits = octet & ~octet_of(ASCII_END);
	Octet from_first = low_bits + octet_of(ASCII_END - first);
	Octet past_last = low_bits + octet_of(ASCII_END - 1 - last);
	return from_first & ~past_last & ~octet & octet_of(ASCII_END);
}

/* How many bytes passed a test before the first that failed. */
static inline size_t octet_leading(Octet passed)
{
	Octet failed = ~passed & octet_of(ASCII_END);
	return failed ? (size_t)__builtin_ctzll(failed) / CHAR_BIT : sizeof(Octet);
}
