"""The manual says what is so."""

import re
import shlex

import pytest
from support import PROJECT
from transcript_writer import Transcript

PAGES = [PROJECT / "README.md", PROJECT / "tests/conformance/README.md", *sorted(PROJECT.glob("docs/*.md"))]


def test_the_readme_shows_real_output(repo, fuse):
    (sample,) = re.findall(r"(?s)```console\n\$ ctxfs mount\n\$ cat ctxfs/(\S+)\n(.*?)…\n```", PAGES[0].read_text())
    repo.call(PROJECT / "mount-helpers/example/lay-out", repo.path)
    with repo.mounted() as mount:
        # The framing names each layer's absolute path, so its cost depends on where the example lies.
        texts = sample[1], (mount / sample[0]).read_text()
        shown, real = (re.sub(r"adds \d+|\d+ of framing", "", text) for text in texts)
        assert real.startswith(shown)


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in
                                                 ("asking", "budget", "clients", "extras", "loading", "tokens"))])
def test_examples_are_real_output(repo, page):
    """These pages use the quick start's repository. A line with only "…" stands for lines that are left out."""
    repo.call(PROJECT / "mount-helpers/example/lay-out", repo.path)
    talk = Transcript(repo / "~/", repo.path).prompt().launch("CLAUDE.md", "docs/style.md")
    talk.shell("sed -i s/a/b/ src/db/schema.sql").answer().save()

    examples = re.findall(r"(?s)```console\n\$ ctxfs ([^\n]+)\n(?!\$)(.*?)```", (PROJECT / page).read_text())
    assert examples
    for command, shown in examples:
        real = repo.run(*shlex.split(command), status=None).stdout
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…\n"))), real, re.S), real


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\]\((docs/[\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {f"docs/{page.name}" for page in PROJECT.glob("docs/*.md")}


def test_the_map_has_every_folder_of_the_source():
    layout = (PROJECT / "docs/architecture.md").read_text().split("```")[1].split("\nsrc/\n")[1]
    shown = re.findall(r"(?<= )(\w+)/(?=\s)", layout)
    folders = [path.name for path in PROJECT.glob("src/**/") if path.name not in ("src", "__pycache__")]
    assert sorted(shown) == sorted(folders)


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
