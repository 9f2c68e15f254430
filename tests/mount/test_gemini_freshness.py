"""A mount for Gemini CLI follows its files, its settings, and the size of the file that is asked about."""

import json

import pytest

SETTINGS = ".gemini/settings.json"
LARGE = ("x" * 59 + "\n") * 1100


@pytest.fixture(params=[[], ["--max-watches", "0"]], ids=["watched", "unwatched"])
def mounted(request, repo):
    repo.write({"~/.gemini/trustedFolders.json": {str(repo.path): "TRUST_FOLDER"}, "GEMINI.md": "Top. @style.md\n",
                "src/GEMINI.md": "Nested.\n", "src/AGENTS.md": "Agents.\n", "src/a.c": ""})
    with repo.mounted("--client", "gemini", *request.param) as folder:
        yield folder


def texts(mounted):
    return [layer["content"] for layer in json.loads((mounted / "src/a.c.context.json").read_text())["layers"]]


def test_it_follows_imports_and_settings(repo, mounted):
    assert "ENOENT" in texts(mounted)[0]
    steps = [
        ({"style.md": "Tabs."}, "Tabs."),
        ({"style.md": "Spaces."}, "Spaces."),
        ({SETTINGS: {"context": {"fileName": "AGENTS.md"}}}, "Agents."),
        ({".env": "FORMAT=flat", "~/.gemini/settings.json": {"context": {"importFormat": "$FORMAT"}}}, "--- File:"),
        ({"~/.gemini/tmp/repo/memory/MEMORY.md": "Remember."}, "Remember."),
    ]
    for files, text in steps:
        assert text not in "".join(texts(mounted))
        repo.write(files)
        assert text in "".join(texts(mounted))


def test_it_follows_what_keeps_layers_out(repo, mounted):
    for name, bad, good, count in [
        ("src/a.c", LARGE, "", 1),
        (".geminiignore", "*.c\n", "", 1),
        ("src/.gitignore", "a.c\n", "", 1),
        (SETTINGS, "{,}", "{}", 0),
        ("~/.gemini/trustedFolders.json", "{}", {str(repo.home): "TRUST_FOLDER"}, 0),
    ]:
        assert len(texts(mounted)) == 2
        repo.write({name: bad})
        assert len(texts(mounted)) == count, name
        assert ("would not start" in (mounted / "src/a.c.context").read_text()) == (count == 0)
        repo.write({name: good})


def test_it_follows_a_file_that_grows_in_place(repo, mounted):
    repo.write({"src/GEMINI.md": "word\n" * 8000})
    sizes = []
    for _ in range(7):
        with open(repo / "src/a.c", "a") as file:
            file.write(LARGE[:10000])
        sizes.append(len("".join(texts(mounted)[1:])))
        assert texts(mounted) == [layer["content"] for layer in repo.show("src/a.c", "--client", "gemini")["layers"]]
    assert sizes[0] == sizes[1] > sizes[2] > sizes[5] > sizes[6] == 0


def test_an_open_report_is_told_that_its_file_has_grown(repo, start):
    repo.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    repo.write({"src/GEMINI.md": "Nested.\n", "src/a.c": ""})
    with repo.mounted("--client", "gemini") as mounted:
        assert texts(mounted) == ["Nested."]
        watcher = start("inotifywait", "--monitor", "--event", "close_write", mounted / "src/a.c.context")
        watcher.hear("Watches established")
        repo.write({"src/a.c": LARGE})
        watcher.hear("CLOSE_WRITE")
        assert texts(mounted) == []
        watcher.close()
