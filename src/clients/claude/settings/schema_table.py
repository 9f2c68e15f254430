"""schema_table.py OUTPUT: writes schema.txt as C, in the form that schema_table.h describes.

Tests and the probe of the client import load() instead.
"""

import copy
import json
import math
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

TABLE = Path(__file__).with_name("schema.txt")
CJSON_TYPES = {"null": "cJSON_NULL", "boolean": "cJSON_True | cJSON_False", "number": "cJSON_Number",
               "string": "cJSON_String", "list": "cJSON_Array", "object": "cJSON_Object"}
MAX_INTEGER = 2**53 - 1  # above this, JavaScript cannot tell neighbours apart
FLAGS = ("nonempty", "required", "harmless", "strict", "sieve")
OPTIONS = ("pattern", "rule", "by", "unless", "managed")
STEP = re.compile(r"\[\]|\([^)]+\)|[^.\[(]+")


@dataclass
class Shape:
    """What one key takes. schema.txt explains the words."""

    types: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    limits: dict[str, int] = field(default_factory=dict)  # by ">", ">=" and "<="
    integer: bool = False
    nonempty: bool = False
    required: bool = False
    harmless: bool = False
    strict: bool = False
    sieve: bool = False
    pattern: str = ""
    rule: str = ""
    by: str = ""
    unless: str = ""
    managed: str = ""
    text: str = ""
    item: "Shape | None" = None
    members: dict[str, "Shape"] = field(default_factory=dict)
    kinds: dict[str, "Shape"] = field(default_factory=dict)

    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest number that it takes."""
        widest = MAX_INTEGER if self.integer else sys.float_info.max
        lowest = math.nextafter(self.limits[">"], math.inf) if ">" in self.limits else self.limits.get(">=", -widest)
        return lowest, self.limits.get("<=", widest)


def read_word(shape: Shape, word: str) -> None:
    option, _, argument = word.partition("=")
    if word in CJSON_TYPES:
        shape.types.append(word)
    elif word == "any":
        shape.types += CJSON_TYPES
    elif word == "integer":
        shape.types.append("number")
        shape.integer = True
    elif word == "strings":
        shape.types.append("list")
        shape.item = Shape(["string"])
    elif choice := re.fullmatch(r'"(.+)"', word):
        shape.types += [] if shape.choices else ["string"]
        shape.choices.append(choice[1])
    elif limit := re.fullmatch(r"(>|>=|<=)(\d+)", word):
        shape.limits[limit[1]] = int(limit[2])
    elif word in FLAGS:
        setattr(shape, word, True)
    elif option in OPTIONS and argument:
        setattr(shape, option, argument)
    else:
        raise ValueError(f"unknown word {word}")


def read_row(root: Shape, shared: dict[str, Shape], row: str) -> None:
    row, _, text = row.partition(" : ")
    key, *words = row.split()
    shape = copy.deepcopy(shared[words.pop(0)]) if words[0] in shared else Shape()
    shape.text = text or shape.text
    for word in words:
        read_word(shape, word)

    *path, last = STEP.findall(key)
    if not path and last.startswith("<"):
        shared[last] = shape
        return
    parent = root
    for step in path:
        if step.startswith("("):
            parent = parent.kinds.setdefault(step[1:-1], Shape(["object"]))
        elif step == "[]" and parent.item:
            parent = parent.item
        else:
            parent = shared.get(step) or parent.members[step]
    siblings, name = (parent.kinds, last[1:-1]) if last.startswith("(") else (parent.members, last)
    if name in siblings or (last == "[]" and parent.item):
        raise ValueError("the key has a row already")
    if last == "[]":
        parent.item = shape
    else:
        siblings[name] = shape


def complete_kinds(shape: Shape) -> None:
    """Gives each kind of an object the members that all kinds have, and the member that names it.

    The object itself keeps only that member. It is the one that `strict` is about.
    """
    for name, kind in shape.kinds.items():
        kind.members = {shape.by: Shape(["string"], [name], required=True, strict=shape.strict),
                        **shape.members, **kind.members}
    if shape.kinds:
        shape.members = {shape.by: Shape(["string"], list(shape.kinds), required=True, strict=shape.strict)}
        shape.strict = False
    for inner in [*(shape.kinds or shape.members).values(), *filter(None, [shape.item])]:
        complete_kinds(inner)


def load() -> Shape:
    """The shape of a whole settings file."""
    root = Shape(["object"])
    shared: dict[str, Shape] = {}
    for number, row in enumerate(TABLE.read_text(encoding="utf-8").splitlines(), 1):
        try:
            if row and not row.startswith("#"):
                read_row(root, shared, row)
        except (KeyError, IndexError, ValueError) as error:
            raise ValueError(f"{TABLE}:{number}: bad row, or no row above it for its parent: {error}") from error
    complete_kinds(root)
    return root


def join(words: list[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]


def describe(shape: Shape) -> str:
    """The end of the sentence "KEY must be ...". It does not offer null, which only unsets a key."""
    if shape.text:
        return shape.text
    required = [f'"{key}"' for key, member in shape.members.items() if member.required]
    limits = [{">": "above", ">=": "at least", "<=": "at most"}[sign] + f" {limit}"
              for sign, limit in shape.limits.items()]
    number = "a whole number" if shape.integer else "a number"
    a = "a non-empty" if shape.nonempty else "a"
    names = {
        "null": [],
        "boolean": ["true", "false"],
        "number": [f"{number} that is {join(limits, 'and')}" if limits else number],
        "string": [f'"{choice}"' for choice in shape.choices] or [f"{a} string"],
        "list": [f"{a} list of {shape.item.types[0]}s" if shape.item else f"{a} list"],
        "object": [f"an object with {join(required, 'and')}" if required else "an object"],
    }
    return join([name for kind in shape.types for name in names[kind]], "or")


class Compiler:
    """Collects the rows of C. Equal texts, and equal runs of rows, are stored once."""

    def __init__(self) -> None:
        self.texts = {"": 0}
        self.text_bytes = 1
        self.rows = ["{ 0 }"]  # the place of the root
        self.runs: dict[tuple[str, ...], int] = {}

    def text(self, text: str) -> int:
        if text not in self.texts:
            self.texts[text] = self.text_bytes
            self.text_bytes += len(text.encode()) + 1
        return self.texts[text]

    def run(self, shapes: dict[str, Shape]) -> str:
        rows = tuple(self.row(key, shapes[key]) for key in sorted(shapes))
        if rows not in self.runs:
            self.runs[rows] = len(self.rows)
            self.rows += rows
        return f"{{ {self.runs[rows]}, {len(rows)} }}"

    def row(self, key: str, shape: Shape) -> str:
        lowest, highest = shape.bounds()
        fields = {
            "key": self.text(key), "expected": self.text(describe(shape)), "pattern": self.text(shape.pattern),
            "choices": self.text(" ".join(shape.choices)), "unless": self.text(shape.unless),
            "managed": self.text(shape.managed), "is_sieve": int(shape.sieve),
            "types": " | ".join(CJSON_TYPES[kind] for kind in shape.types),
            "rule": f"SCHEMA_RULE_{shape.rule.upper() or 'NONE'}",
            "is_integer": int(shape.integer), "is_nonempty": int(shape.nonempty),
            "is_required": int(shape.required), "is_harmless": int(shape.harmless), "is_strict": int(shape.strict),
            "required_members": sum(member.required for member in shape.members.values()),
            "item": self.run({"": shape.item} if shape.item else {}),
            "members": self.run(shape.members), "kinds": self.run(shape.kinds),
            "lowest": float(lowest), "highest": float(highest),
        }
        return "{ " + ", ".join(f".{name} = {value}" for name, value in fields.items()) + " }"

    def compile(self, root: Shape) -> str:
        self.rows[0] = self.row("", root)
        texts = "".join(f'\t{json.dumps(text)} "\\0"\n' for text in self.texts)
        rows = "".join(f"\t{row},\n" for row in self.rows)
        return (f'#include "src/clients/claude/settings/schema_table.h"\n\nconst char schema_texts[] =\n{texts};\n\n'
                f"const Shape schema_shapes[] = {{\n{rows}}};\n")


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(Compiler().compile(load()), encoding="utf-8")
