"""--sections: the tokens under each heading."""

import random

import pytest
from support import scoped

TEXT = """\
---
title: not a heading
---

Before.

<!-- A comment
# of two lines -->
# One #

```sh
# code
```

Two, over
two lines
---------
<!-- a
b --> Kept.

### `Три` ###
"""
HEADINGS = [(5, None), (9, "One"), (15, "Two, over two lines"), (21, "`Три`")]


def sections(repo, path="a.c", *words):
    return [(layer, layer["sections"]) for layer in repo.show(path, "--sections", *words)["layers"]]


def rows(repo, *words, **options):
    return [line.split("\t") for line in repo.run("tokens", "--sections", *words, **options).stdout.splitlines()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("name", ["CLAUDE.md", "src/CLAUDE.md"])
def test_headings_have_the_lines_of_the_file(repo, name, line_end):
    repo.write({name: TEXT.replace("\n", line_end)})
    ((layer, found),) = sections(repo, "src/a.c")
    assert [(section["line"], section["heading"]) for section in found] == HEADINGS
    assert sum(section["tokens"] for section in found) == layer["tokens"]
    assert "## Two, over two lines (line 15)" in repo.run("show", "--sections", "src/a.c").stdout


def test_a_byte_order_mark_hides_no_heading(repo):
    repo.write({"src/CLAUDE.md": "\ufeff# One\nText.\n"})
    assert [section["heading"] for section in sections(repo, "src/a.c")[0][1]] == ["One"]
    assert [row[2] for row in rows(repo, "src/CLAUDE.md")] == ["# One"]


def test_tokens_counts_the_whole_file(repo):
    repo.write({"a.md": TEXT})
    found = rows(repo, "a.md")
    assert [row[1:] for row in found] == [["a.md:1", "(before the first heading)"], ["a.md:9", "# One"],
                                          ["a.md:15", "## Two, over two lines"], ["a.md:21", "### `Три`"]]
    assert sum(int(row[0]) for row in found) == int(repo.run("tokens", "a.md").stdout.split()[0])
    assert found[-1][0] == repo.run("tokens", "-", input="### `Три` ###\n").stdout.split()[0]


@pytest.mark.parametrize("model", ["v3", "v4.7"])
def test_sections_of_any_text_add_up(repo, model):
    pieces = ["# A", "\u0301b\n===", "\u200b\n---", "  ## c", "", "", "\t", "<!-- x -->", "```", "> # q", "日本", "\0"]
    choose = random.Random(1)
    for number in range(100):
        text = "".join(choose.choice(pieces) + choose.choice(["\n", "\n", "\r\n", "\r"]) for _ in range(25))
        repo.write({f".claude/rules/{number}.md": scoped("*.c", text=text)})
    layers = sections(repo, "a.c", "--model", model)
    assert len(layers) == 100
    for layer, found in layers:
        assert sum(section["tokens"] for section in found) == layer["tokens"]
        lines = [section["line"] for section in found]
        assert lines == sorted(lines)


def test_withheld_text_shows_no_heading(repo):
    repo.write({"~/notes.txt": "# hunter2\nOne.\n# hunter3\n"})
    repo.link({"CLAUDE.md": repo / "~/notes.txt"})
    ((layer, found),) = sections(repo)
    assert [(section["heading"], section["tokens"]) for section in found] == [(None, layer["tokens"])]
    for words in (["show", "--sections", "a.c"], ["tokens", "--sections", "CLAUDE.md"]):
        assert "hunter" not in repo.run(*words).stdout and "hunter3" in repo.run(*words, "--reveal").stdout


def test_markdown_past_the_limits_is_not_split(repo):
    repo.write({"CLAUDE.md": "# One\n" + "> " * 500 + "deep\n"})
    assert "not split" in repo.run("show", "--sections", "a.c").stdout
    assert "over 128 columns" in repo.run("tokens", "--sections", "CLAUDE.md", status=2).stderr
