"""make_tables.py VOCABULARY FAMILY OUTPUT: writes a vocabulary as C, in the form that vocabulary.h describes."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

BYTE_VALUES = 256
LENGTHS_PER_GROUP = 4

# segment.c cuts text where no piece can reach across. A piece that matched this would.
SPANS_SEGMENTS = re.compile(
    rb"""
      \x02.                           # something after CLOSE
    | [^\x04\x05]\x01 | .[\x04\x05]   # something before the markers that start a word
    | [^\n]\n | \n[^\n]               # line feeds with anything else
    | [^ ][ ] | [ ][^ ]               # spaces with anything else
    """,
    re.DOTALL | re.VERBOSE,
)


class Automaton:
    """An Aho-Corasick automaton in a double array. A state is a prefix of a piece."""

    def __init__(self, pieces: set[bytes]) -> None:
        prefixes = {piece[:length] for piece in pieces for length in range(len(piece) + 1)}
        # Short states first: they are the busiest, and so they share a few pages.
        self.states = sorted(sorted(prefixes), key=len)
        self.slot = {b"": 0}
        self.base: dict[bytes, int] = {}
        self.fallback = {b"": b""}
        self.lengths: dict[bytes, tuple[int, ...]] = {b"": ()}
        self._place()
        self._link(pieces)

    def _place(self) -> None:
        labels = defaultdict(list)
        for state in self.states[1:]:
            labels[state[:-1]].append(state[-1])
        taken = bytearray(4 * len(self.states) + 2 * BYTE_VALUES)
        # No two states share a base, so a slot's label proves whose child it is.
        bases = set()
        # Holes that one state could not use are not offered to later ones with as many children.
        search_from: dict[int, int] = defaultdict(lambda: BYTE_VALUES)
        for state, children in labels.items():
            first = taken.index(0, search_from[len(children)])
            while (base := first - children[0]) in bases or any(taken[base + label] for label in children):
                first = taken.index(0, first + 1)
            search_from[len(children)] = first
            bases.add(base)
            self.base[state] = base
            for label in children:
                taken[base + label] = 1
                self.slot[state + bytes([label])] = base + label

    def _link(self, pieces: set[bytes]) -> None:
        for state in self.states[1:]:
            suffix = state[1:]
            while suffix not in self.slot:
                suffix = suffix[1:]
            self.fallback[state] = suffix
            self.lengths[state] = self.lengths[suffix] + ((len(state),) if state in pieces else ())


def padded(lengths: tuple[int, ...]) -> list[int]:
    """`lengths` in whole groups, then a 0. Every list starts with 1, which is left implied."""
    longer = list(lengths[1:]) or [1]
    return [*longer, *longer[-1:] * (-len(longer) % LENGTHS_PER_GROUP), 0]


def tables(automaton: Automaton) -> tuple[list[str], list[int]]:
    """The initialisers of the states, and the lists of lengths that they point into."""
    lengths: list[int] = []
    offsets: dict[tuple[int, ...], int] = {}
    states = ["{0,0,0,0}"] * (max(automaton.base.values()) + BYTE_VALUES)
    for state in automaton.states:
        own = automaton.lengths[state]
        if own not in offsets:
            offsets[own] = len(lengths)
            lengths += padded(own)
        # Nothing leads on from a leaf, so it takes the edges of its fallback and saves a step.
        inner = state
        while inner not in automaton.base:
            inner = automaton.fallback[inner]
        base, fallback = automaton.base[inner], automaton.slot[automaton.fallback[inner]]
        states[automaton.slot[state]] = f"{{{state[-1] if state else 0},{base},{fallback},{offsets[own]}}}"
    return states, lengths


def main() -> None:
    source, family, output = sys.argv[1:]
    vocabulary = json.loads(Path(source).read_text())
    pieces = {bytes.fromhex(piece) for piece in vocabulary["pieces"]}
    for piece in filter(SPANS_SEGMENTS.search, pieces):
        sys.exit(f"the piece {piece!r} reaches across a place where the counter cuts text")
    states, lengths = tables(Automaton(pieces | {bytes([byte]) for byte in range(1, BYTE_VALUES)}))
    separator = ",\n"
    Path(output).write_text(f"""\
/* Made by make_tables.py from the vocabulary of ctok, whose licence is LICENSE.ctok. */
#include "src/tokens/vocabulary.h"

_Static_assert({len(states)} <= 1 << STATE_INDEX_BITS, "too many states");
_Static_assert({len(lengths)} <= 1 << LENGTHS_INDEX_BITS, "too many lists of lengths");
_Static_assert({max(lengths)} <= PIECE_MAX_BYTES, "a piece is too long");
_Static_assert({LENGTHS_PER_GROUP} == LENGTHS_PER_GROUP, "the lengths are grouped differently");

static const State states[] = {{{separator.join(states)}}};
static const uint8_t lengths[] = {{{separator.join(map(str, lengths))}}};

Vocabulary vocabulary_{family}(void)
{{
	return (Vocabulary){{ states, lengths, {vocabulary["caps_min_length"]}, {int(vocabulary["folds_quotes"])} }};
}}
""")


if __name__ == "__main__":
    main()
