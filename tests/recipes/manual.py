"""The code blocks of docs/editors.md, so that tests run what readers copy."""

import re

from support import PROJECT


def block(heading):
    """The first fenced block below a heading."""
    page = (PROJECT / "docs/editors.md").read_text()
    return re.search(rf"^#+ {re.escape(heading)}\n.*?^```\w+\n(.*?)^```$", page, re.M | re.S)[1]
