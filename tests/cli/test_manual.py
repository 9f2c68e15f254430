"""The manual says what is so."""

import re

import pytest
from support import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "tests/conformance/README.md", *sorted(PROJECT.glob("docs/*.md"))]


def test_the_readme_shows_real_output(repo, fuse):
    (sample,) = re.findall(r"(?s)```console\n\$ ctxfs mount\n\$ cat ctxfs/(\S+)\n(.*?)…\n```", PAGES[0].read_text())
    repo.call(PROJECT / "mount-helpers/example/lay-out", repo.path)
    with repo.mounted() as mount:
        # The framing names each layer's absolute path, so its cost depends on where the example lies.
        texts = sample[1], (mount / sample[0]).read_text()
        shown, real = (re.sub(r"adds \d+|\d+ of framing", "", text) for text in texts)
        assert real.startswith(shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_decision_code_is_documented():
    table = (PROJECT / "include/ctxfs/engine/decision_codes.def").read_text()
    implemented = set(re.findall(r'(?m)^DECISION\(\w+, "([a-z-]+)"', table))
    documented = set(re.findall(r"`([a-z-]+)`", (PROJECT / "docs/formats.md").read_text()))
    assert implemented - documented == {"scoped"}  # A report never ends on this one.


def test_the_client_version_is_that_of_the_recordings(repo):
    version = re.search(r"Claude Code ([\d.]+)", repo.run("--version").stdout)[1]
    recordings = "".join(file.read_text() for file in PROJECT.glob("tests/conformance/recorded/*.jsonl"))
    assert set(re.findall(r'"client": "([\d.]+)"', recordings)) == {version}
    assert set(re.findall(r"Claude Code (2[\d.]+\d)", "".join(page.read_text() for page in PAGES))) == {version}
