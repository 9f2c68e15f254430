"""The code blocks of the manual, so that tests run what readers copy."""

import re

from support import PROJECT


def block(heading, page="editors.md"):
    """The first fenced block below a heading."""
    text = (PROJECT / "docs" / page).read_text()
    return re.search(rf"^#+ {re.escape(heading)}\n.*?^```\w+\n(.*?)^```$", text, re.M | re.S)[1]
