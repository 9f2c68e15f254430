"""Records what a set-up adds to the client's request, in tokens. Only the counts are kept, never the client's text."""

import json
import re
from collections import Counter
from pathlib import Path

import cases
import client
import counts
import layers
from client import Json

# It lists the set-up's own files, which is no cost of theirs.
GIT_STATUS = re.compile(r"(?s)(# gitStatus\n.*?\nStatus:\n).*?(\n\nRecent commits:)")


def _texts(request: Json, root: Path) -> list[str]:
    """All that the model reads, free of `root`. The first system block is for billing, and differs each time."""
    found = [block["text"] for block in request["system"][1:]]
    found += [json.dumps(tool, ensure_ascii=False, separators=(",", ":")) for tool in request["tools"]]
    found += [GIT_STATUS.sub(r"\1\2", text) for _, text in client.texts(request)]
    return [cases.contract(text.replace(str(client.MANAGED), str(root / "managed")), root) for text in found]


def _measure(claude: str, ctxfs: str, case: cases.Case, path: str) -> tuple[str, Counter[str]]:
    """The model of the request that follows the access to `path`, and that request's size."""
    scenario = layers.after_compact if case.get("after_compact") else layers.first_access
    with client.laid_out(case) as root:
        request = scenario(claude, case, path, root)
    texts = _texts(request, root)
    sizes = counts.of_texts(ctxfs, request["model"], [cases.expand(text, counts.FIXED_ROOT) for text in texts])
    return request["model"], Counter(tokens=sum(sizes), roots=sum(text.count("$ROOT") for text in texts),
                                     slugs=sum(text.count("$SLUG") for text in texts))


def record(claude: str, ctxfs: str, case: cases.Case, path: str) -> Json:
    """The request with the set-up less the one without it, and the size of that one as "client"."""
    model, whole = _measure(claude, ctxfs, case, path)
    plain_model, plain = _measure(claude, ctxfs, cases.without_setup(case), path)
    if plain_model != model:
        raise RuntimeError(f'the model is {model} with the set-up, but {plain_model} without: give the case "without"')
    return {"model": model, **{key: whole[key] - plain[key] for key in whole}, "client": plain["tokens"]}
