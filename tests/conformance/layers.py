"""Records the layers that load for a path: in a new conversation, or around a compaction."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import cases
import client
import conversation
from client import Json

# Has the client do something at a path of a case that is laid out below a root; returns the request to look at.
Scenario = Callable[[str, cases.Case, str, Path], Json]


def first_access(claude: str, case: cases.Case, path: str, root: Path) -> Json:
    return client.converse(claude, cases.launch_dir(case, root), cases.environment(case, root),
                           [client.access(case, path, root)], case.get("agent"),
                           ("go", *cases.add_dir_options(case, root)))


def after_compact(claude: str, case: cases.Case, path: str, root: Path) -> Json:
    """The conversation was resumed to be compacted, so it remembers no file as recently read."""
    with conversation.visit(claude, case, path, root) as talk:
        return talk.requests[-1]


def next_access(claude: str, case: cases.Case, path: str, root: Path) -> Json:
    """As after_compact(), and then the path is read again."""
    with conversation.visit(claude, case, path, root) as talk:
        talk.say("again", [client.access(case, path, root)])
        return talk.requests[-1]


def live_compact(claude: str, case: cases.Case, path: str) -> list[str]:
    """The files that are back when the process that has just read the path compacts. Their order varies."""
    with client.laid_out(case) as root, conversation.start(claude, case, root) as talk:
        talk.say("go", [client.access(case, path, root)])
        talk.compact()
    return sorted(cases.portable(layer, root)["file"] for layer in client.layers(talk.requests[-1], root))


def record(claude: str, case: cases.Case, path: str, scenario: Scenario, raw: bool) -> list[Json] | None:
    """The layers, each with a rank. Layers whose order follows the file system's listing share a rank.

    None where the listing order changes what loads: no recording of that would hold on another disk.
    """
    def observe(backwards: bool) -> list[Json]:
        with client.laid_out(case, backwards) as root:
            request = scenario(claude, case, path, root)
        if raw and not backwards:
            print(json.dumps({"name": case["name"], "path": path, "root": str(root), "request": request}),
                  file=sys.stderr)
        return [cases.portable(layer, root) for layer in client.layers(request, root)]

    first = second = observe(backwards=False)
    if sum("rules" in name for name in [*case.get("files", {}), *case.get("links", {})]) > 1:
        second = observe(backwards=True)
    if sorted(map(json.dumps, first)) != sorted(map(json.dumps, second)):
        print(f"{case['name']}: {path}: what loads depends on the listing order", file=sys.stderr)
        return None
    rank, ranked = 0, []
    for index, layer in enumerate(first):
        ranked.append({**layer, "rank": rank})
        rank += {one["file"] for one in first[:index + 1]} == {one["file"] for one in second[:index + 1]}
    return ranked
