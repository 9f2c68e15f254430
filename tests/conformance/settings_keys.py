"""Good and bad values for every key in the table of settings, with what the table says the client does with each.

As a program, it prints them all as JSON Lines.
"""

import copy
import functools
import json
import math
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

sys.path.append(str(Path(__file__).resolve().parents[2] / "src/clients/claude/settings"))
import schema_table  # noqa: E402
from schema_table import Shape  # noqa: E402

Json = dict[str, Any]
UNKNOWN_KEY = "someKey"
TYPE_NAMES = {type(None): "null", bool: "boolean", int: "number", float: "number", str: "string", list: "list",
              dict: "object"}
# "true" is a common mistake for a boolean, and a harmless command for the keys that take one.
EVERY_TYPE = [None, True, False, 7, "true", "", [], {}]
NUMBERS = [-1, 0, 0.5, 1, 1.5, 70000, schema_table.MAX_INTEGER, schema_table.MAX_INTEGER + 1, 1e30]
TEXTS = ["a b", "A", "1a", "_a", "a*", "*a", "a**", "a/", "../b", "@a/b", ".", "a..b", "a.b", "a:b",
         "é", "inline", "a\n", "0" * 40]

# For each rule of schema_rules.c: values that pass it, and values that do not. An object adds to the least one.
# No host under .invalid exists, and the client is never given a reason to use these.
RULE_VALUES: dict[str, tuple[list[Any], list[Any]]] = {
    "url": (["https://a.invalid", "http://a.invalid:80/a b", "https://u:p@a.invalid:/", "https://$HOST.invalid/"],
            ["", "true", "$URL", "//a.invalid", "https://", "https://:80", "https://a b.invalid",
             "https://a.invalid:99999", "https://a.invalid:${PORT}/"]),
    "capture": (["(a)", "(?<name>a)", r"\((a)"], ["", "a", "(", "(?:a)", r"\(a\)"]),
    "claims": ([{"decode": "jwt", "maskClaims": ["a"]}], [{"maskClaims": ["a"]}]),
    "decoding": ([{"mode": "mask", "decode": "jwt", "onExtractNoMatch": "warn"},
                  {"mode": "deny", "decode": "jwt", "extract": "(a)"}],
                 [{"mode": "mask", "decode": "jwt", "onExtractNoMatch": "deny"},
                  {"mode": "mask", "decode": "jwt", "extract": "(a)"}]),
    "pairs": ([[{"accessKeyIdVar": "K", "secretAccessKeyVar": "S"},
                {"accessKeyIdVar": "L", "secretAccessKeyVar": "T"}]],
              [[{"accessKeyIdVar": "K", "secretAccessKeyVar": "K"}],
               [{"accessKeyIdVar": "K", "secretAccessKeyVar": "S"}] * 2]),
}
# Members that a rule lets be tried only beside others, and least values that a rule would refuse.
COMPANIONS: dict[str, Json] = {"maskClaims": {"decode": "jwt"}}
LEAST_VALUES = {"accessKeyIdVar": "K", "secretAccessKeyVar": "S"}
# Keys and values with which the client may refuse to start: in managed settings, as root, or without a sandbox.
CAN_STOP_THE_CLIENT = ("allowedProviders", "bypassPermissions", "disableSideloadFlags", "failIfUnavailable",
                       "forceLoginGatewayUrl", "forceLoginMethod", "forceLoginOrgUUID", "policyHelper")


class Trial(NamedTuple):
    key: str
    value: Any  # from all_trials(), a whole settings object
    is_valid: bool
    voids: bool
    is_strict: bool = False  # it voids the file even inside a harmless value
    managed: Json | None = None  # if it is known: what a managed file with this value counts as


def takes(shape: Shape, value: Any) -> bool:
    """Whether a value with nothing inside it fits, apart from the shape's rule."""
    kind = TYPE_NAMES[type(value)]
    if kind not in shape.types:
        return False
    if kind == "number":
        lowest, highest = shape.bounds()
        return lowest <= value <= highest and (not shape.integer or value == math.floor(value))
    if kind == "object":
        return not any(member.required for member in shape.members.values())
    if kind == "string" and shape.choices:
        return value in shape.choices
    if kind == "string" and not re.search(re.sub(r"\$$", r"\\Z", shape.pattern), value):
        return False
    return bool(value) or not shape.nonempty


def least_object(shape: Shape) -> Json:
    """An object that has only the required members."""
    shape = next(iter(shape.kinds.values()), shape)
    return {key: LEAST_VALUES.get(key) or good_value(member) for key, member in shape.members.items()
            if member.required}


def good_value(shape: Shape) -> Any:
    if shape.types[0] == "object":
        return least_object(shape)
    return next(trial.value for trial in trials(shape, "") if trial.is_valid)


def own_values(shape: Shape) -> Iterator[tuple[Any, bool]]:
    """Values that try the shape itself, and not what is inside it, each with whether it is valid."""
    values = [*EVERY_TYPE, *shape.choices, *map(str.upper, shape.choices[:1]), *(TEXTS if shape.pattern else [])]
    if shape.types == ["number"]:
        values += sorted({*NUMBERS, *(limit + step for limit in shape.limits.values() for step in (-1, 0, 1))})
    for value in values:
        if not (shape.rule and isinstance(value, str)):
            yield value, takes(shape, value)
    for passes, values in zip((True, False), RULE_VALUES[shape.rule] if shape.rule else ()):
        for value in values:
            if isinstance(value, dict):
                yield least_object(shape) | value, passes
            else:
                yield value, passes and takes(shape, value)


def member_trials(shape: Shape, key: str) -> Iterator[Trial]:
    least = least_object(shape)
    for number, (name, member) in enumerate(shape.members.items()):
        is_repeat = member.harmless and member in list(shape.members.values())[:number]
        inner_key = f"{key}.{name}".lstrip(".")
        name = UNKNOWN_KEY if name == "*" else name
        for trial in own_trials(member, inner_key) if is_repeat else trials(member, inner_key):
            yield trial._replace(value=least | COMPANIONS.get(name, {}) | {name: trial.value})
        if member.required:
            yield Trial(inner_key, {other: least[other] for other in least if other != name}, False, True)
        if member.unless:
            yield Trial(inner_key, least | {name: 7, member.unless: []}, False, False)
            yield Trial(inner_key, least | {name: 7, member.unless: None}, False, True)
    yield Trial(key, least | {"__proto__" if "*" in shape.members else UNKNOWN_KEY: 7}, True, False)


def inner_trials(shape: Shape, key: str) -> Iterator[Trial]:
    if shape.item:
        yield from (trial._replace(value=[trial.value]) for trial in trials(shape.item, f"{key}[]"))
    for name, kind in shape.kinds.items():
        yield from trials(kind, f"{key}({name})")
    if "object" in shape.types and not shape.kinds:
        yield from member_trials(shape, key)


def own_trials(shape: Shape, key: str) -> Iterator[Trial]:
    for value, is_valid in own_values(shape):
        yield Trial(key, value, is_valid, not is_valid and not shape.harmless,
                    shape.strict and isinstance(value, str) and not is_valid)


def trials(shape: Shape, key: str) -> Iterator[Trial]:
    yield from own_trials(shape, key)
    for trial in inner_trials(shape, key):
        yield trial._replace(voids=trial.is_strict or (trial.voids and not shape.harmless))


def stray_hook_trials() -> Iterator[Trial]:
    """Hooks in the wrong place, which stray_hooks.c finds. No row of the table can say this."""
    hook = {"type": "command", "command": "true"}
    group = {"matcher": "Read", "hooks": [hook]}
    guard = {"PreToolUse": [group]}
    voiding = [guard, {"PermissionRequest": 7}, {"Hooks": guard}, {"permissions": {"hooks": guard}},
               {"a": {"b": {"c": {"d": guard}}}}, {"Stop": guard}, {"preToolUse": [group]}, {"a": {"hooks": hook}},
               {"a": {"matcher": "Read", "hooks": {}}}, {"a": {"hooks": [7]}}, {"a": group | {"Stop": []}},
               *({"hooks": value} for value in (
                   group, [group], [{}], [[group]], [[[[[guard]]]]], {"hooks": guard}, {"a": group}, {"a": [guard]},
                   {"Stop": guard}, {"Stop": [guard]}, {"Stop": [{"a": {"b": {"c": guard}}}]},
                   {"PreToolUse": [group | guard]}, {"a": {"b": [group]}}, {"a": {"env": guard}}))]
    harmless = [{"PreToolUse": []}, {"PreToolUse": None}, {"PostToolUse": [group]}, {"a": {"Stop": {"b": [group]}}},
                {"a": {"b": {"c": {"d": {"e": guard}}}}}, {"a": {"hooks": []}}, {"a": {"hooks": {"b": 7}}},
                {"a": {"hooks": [hook], "Stop": []}}, {"a": {"env": guard}}, {"mcpServers": guard},
                {"extraKnownMarketplaces": guard}, {"modelSettings": guard},
                *({"hooks": value} for value in (
                    [7], [[{}]], [[{"a": guard}]], hook, {"hooks": []}, {"preToolUse": [group]}, {"Stop": group},
                    {"a": [{"b": {"c": {"d": guard}}}]}, {"PreToolUse": [group | {"a": group}]}))]
    yield from (Trial("hooks", value, False, True) for value in voiding)
    yield from (Trial("hooks", value, False, False) for value in harmless)


def managed_values(shape: Shape) -> Iterator[tuple[Any, Any]]:
    """For a row with `managed=` or `sieve`: wrong values, each with what it counts as in a managed file."""
    if shape.managed:
        yield 7, json.loads(shape.managed)
    if shape.managed in ("true", "false") and not shape.sieve:
        yield from (("true", True), ("false", False))
    if shape.sieve and shape.item and "string" in shape.item.types:
        yield [good_value(shape.item), 7], [good_value(shape.item)]
    for name, member in shape.members.items():
        if name == "*" and shape.sieve:
            yield {"a": good_value(member), "b": 7}, {"a": good_value(member)}
        yield from (({name: value}, {name: result}) for value, result in managed_values(member))


def managed_trials(root: Shape) -> Iterator[Trial]:
    grants = {"allow": ["Read"], "additionalDirectories": ["a"], "defaultMode": "acceptEdits"}
    more = [({"skillOverrides": {"a": "off", "b": 7}, "agent": "a"}, {"agent": "a"}),
            ({"availableModels": None, "permissions": None}, {"availableModels": []}),
            ({"permissions": grants | {"deny": None}}, {"permissions": grants}),
            ({"permissions": grants | {"deny": "Read"}}, {"permissions": {"defaultMode": "default"}}),
            ({"permissions": {"ask": 7, "defaultMode": "auto"}}, {"permissions": {"defaultMode": "default"}}),
            ({"permissions": {"ask": 7, "defaultMode": "plan"}}, {"permissions": {"defaultMode": "plan"}})]
    for value, result in [*managed_values(root), *more]:
        key = next(iter(value))
        yield Trial(key, value, False, not root.members[key].harmless, managed=result)


@functools.cache
def all_trials() -> list[Trial]:
    """Each row of the table with good values and with each kind of bad one, as whole settings objects."""
    root = schema_table.load()
    return [*member_trials(root, ""), *stray_hook_trials(), *managed_trials(root)]


def is_safe_to_launch(trial: Trial) -> bool:
    """Leaves out what would name a host, run a hook that the recorder cannot see, or keep the client from starting."""
    text = json.dumps(trial.value)
    adds_a_hook = trial.key.startswith("hooks") and '"type"' in text and (not trial.voids or trial.key == "hooks")
    return not ("://" in text or adds_a_hook or any(f'"{word}"' in text for word in CAN_STOP_THE_CLIENT))


@functools.cache
def trials_by_key(valid: bool) -> list[list[Trial]]:
    """Rows below a list or a map count as one key, or else marketplaces would crowd out the rest."""
    groups: dict[str, list[Trial]] = {}
    for trial in all_trials():
        if trial.is_valid == valid and is_safe_to_launch(trial):
            groups.setdefault(re.split(r"\[|\.\*", trial.key)[0], []).append(trial)
    return list(groups.values())


def random_setting(rng: random.Random, valid: bool) -> Json:
    """A settings object that gives a random key a good value, or a bad one, which may void the file or be dropped."""
    return copy.deepcopy(rng.choice(rng.choice(trials_by_key(valid))).value)


if __name__ == "__main__":
    print(*(json.dumps(trial._asdict()) for trial in all_trials()), sep="\n")
