"""Compares parts of ctxfs's answers with recordings. Each function returns what is wrong, or None."""

import itertools
import os
import re
from pathlib import Path
from typing import Any

import cases

Json = dict[str, Any]


def layers(expected: list[Json], answer: list[Json], root: Path) -> str | None:
    got = [cases.portable(layer, root) for layer in answer]
    want = [(layer["loads"], layer["file"]) for layer in expected]
    have = [(layer["loads"], layer["file"]) for layer in got]
    if sorted(want) != sorted(have):
        missing = [key for key in want if want.count(key) > have.count(key)]
        return f"missing {missing}, extra {[key for key in have if have.count(key) > want.count(key)]}"
    # One file can load twice, so the nth occurrence of a key is paired with the nth.
    twins = {key: [layer for other, layer in zip(want, expected) if other == key] for key in want}
    paired = [twins[key].pop(0) for key in have]
    ranks = [layer["rank"] for layer in paired]
    if ranks != sorted(ranks):
        return f"order {[file for _, file in have]}, expected {[file for _, file in want]}"
    for layer, twin in zip(got, paired):
        if twin["content"] not in (layer["content"], cases.digest(layer["content"])):
            return f"text of {layer['file']} is {layer['content'][:200]!r}, expected {twin['content'][:200]!r}"
        if twin.get("bytes") not in (None, size := len(layer["content"].encode())):
            return f"{layer['file']} has {size} bytes, expected {twin['bytes']}"
    return None


def _first_difference(what: str, want: list[Any], have: list[Any]) -> str | None:
    for wanted, had in itertools.zip_longest(want, have):
        if wanted != had:
            return f"{what}: {had!r:.300}, expected {wanted!r:.300} ({len(have)} in all, expected {len(want)})"
    return None


def extras(expected: list[Json], answer: list[Json], root: Path) -> str | None:
    """Order counts within the listing, and among preloaded skills, but not between kinds."""
    def rows(entries: list[Json]) -> list[tuple[str, ...]]:
        grouped = sorted(entries, key=lambda one: (one["loads"], one["kind"].replace("command", "skill")))
        return [(one["kind"], one["name"], one["loads"], cases.portable_text(one["content"], root)) for one in grouped]

    return _first_difference("extra", rows(expected), rows(answer))


def skill_hook(runs: bool, findings: list[Json]) -> str | None:
    """`check` must have a finding for a hook that does not run, and for one that runs none but about a broken other."""
    messages = [each["message"] for each in findings if each["code"] in ("hook-dead", "hook-cannot-start", "hook-off")]
    if not runs:
        return None if messages else "the hook does not run, and check does not say so"
    wrong = [message for message in messages if not message.endswith("drops it")]
    return f"the hook runs, but check says {wrong}" if wrong else None


def guards(expected: Json, answer: Json) -> str | None:
    """A hook is known by its program's name, which is all that ctxfs shows of a private one."""
    actions = [action for action in ("read", "edit") if action in expected]
    for action in actions:
        if answer[action] not in expected[action]:
            return f"{action} is {answer[action]}, expected {' or '.join(expected[action])}"

    def rows(hooks: list[Json]) -> list[tuple[str, ...]]:
        return sorted((hook["on"], hook["event"], os.path.basename(hook["command"].partition(" ")[0])) for hook in hooks
                      if hook["on"] == "launch" or (hook["on"] in actions and hook["event"] in cases.TOOL_EVENTS))

    return _first_difference("hook", rows(expected["hooks"]), rows(answer["hooks"]))


def launch(expected: Json, answer: Json, root: Path) -> str | None:
    servers = [{"name": one["name"], "file": cases.name_of(one["file"], root)} for one in answer["mcp_servers"]]
    got = answer | {"mcp_servers": sorted(servers, key=lambda server: str(server["name"]))}
    return _first_difference("launch", list(expected.items()), [(key, got[key]) for key in expected])


def tokenizer(model: str, answer: str) -> str | None:
    """The family follows from the version in the model's name. A name without one says nothing."""
    if not (version := re.search(r"claude-(?:[a-z]+-)?(\d\d?)(?:-(\d\d?))?\b", model)):
        return None
    family = "v3" if (int(version[1]), int(version[2] or 0)) < (4, 7) else "v4.7"
    return None if answer == family else f"tokenizer is {answer}, expected {family} for {model}"


def added(expected: int, answer: int) -> str | None:
    """Within 1% or 15 tokens."""
    return None if abs(answer - expected) <= max(expected / 100, 15) else f"added is {answer}, expected {expected}"
