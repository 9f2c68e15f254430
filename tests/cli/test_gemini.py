"""Gemini CLI: what the recordings cannot show. They are in tests/conformance/clients/recorded."""

import os
import re
import shutil

import pytest

GEMINI = ("--client", "gemini")
SETTINGS = ".gemini/settings.json"
LARGE = ("x" * 59 + "\n") * 1100
SECRET = "hunter2-confidential"


@pytest.fixture
def repo(repo):
    repo.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    return repo


def context(**keys):
    return {"context": keys}


def layers(repo, path, *words):
    return repo.layers(path, *GEMINI, *words)


def why(repo, path, layer):
    return repo.json_lines("why", *GEMINI, path, layer, status=None)[0]


def findings(repo, *words):
    """Without the note that Claude Code does not read GEMINI.md."""
    return repo.json_lines("check", "--disable", "other-tool-only", *words, status=None)


def everything_printed(repo, path):
    commands = [("show", path), ("show", "--json", path), ("show", "--sections", path), ("grep", "."), ("check",),
                ("check", "--json"), ("budget",), ("why", path, "GEMINI.md")]
    runs = [repo.run(*command, *GEMINI, status=None) for command in commands]
    return "".join(run.stdout + run.stderr for run in [*runs, repo.run("show", "--clients", path, status=None)])


def test_an_untrusted_folder_is_refused_with_the_way_out(repo):
    del repo.env["GEMINI_CLI_TRUST_WORKSPACE"]
    repo.write({"GEMINI.md": "Ask @alice\n", "~/.gemini/GEMINI.md": "Mine.\n"})
    (line,) = repo.run("show", *GEMINI, "a.c", status=2).stderr.splitlines()
    assert "GEMINI_CLI_TRUST_WORKSPACE=true" in line and "--project-only" in line
    assert layers(repo, "a.c", "--project-only") == ["GEMINI.md"]
    assert [finding["code"] for finding in findings(repo)] == ["mention-error"]
    repo.write({"~/.gemini/trustedFolders.json": {str(repo.home): "TRUST_FOLDER"}})
    assert layers(repo, "a.c") == ["~/.gemini/GEMINI.md", "GEMINI.md"]


def test_project_only_is_the_same_in_every_clone(repo):
    repo.write({"GEMINI.md": f"Ask @alice\n@{repo.path}/a.md\n", "a.md": "A.\n", "src/GEMINI.md": "word\n" * 20000,
                "src/a.c": "", SETTINGS: context(fileName="${NAME}.md", importFormat="${FORMAT}")})
    repo.commit()
    other = repo.home / "a/much/longer/place"
    shutil.copytree(repo.path, other)
    here = repo.show("src/a.c", *GEMINI, "--project-only")
    repo.env |= {"NAME": "a", "FORMAT": "flat", "GEMINI_CLI_TRUST_WORKSPACE": "false"}
    repo.write({"~/.gemini/settings.json": "{broken"})
    (there,) = repo.json_lines("show", "src/a.c", *GEMINI, "--project-only", cwd=str(other))
    assert len(here["layers"]) == 2
    assert [layer["content"] for layer in here["layers"]] == [layer["content"] for layer in there["layers"]]


@pytest.mark.parametrize("files, layer, code, fix, mend", [
    ({"AGENTS.md": "A.\n"}, "AGENTS.md", "not-an-instruction-file", 'add "AGENTS.md" to context.fileName in .gemini/',
     {SETTINGS: context(fileName=["AGENTS.md"])}),
    ({"docs/style.md": "S.\n"}, "docs/style.md", "not-an-instruction-file", "write @docs/style.md in GEMINI.md",
     {"GEMINI.md": "@docs/style.md"}),
    ({"_lib/GEMINI.md": "L.\n"}, "_lib/GEMINI.md", "other-folder", "write @./_lib/GEMINI.md in GEMINI.md",
     {"GEMINI.md": "@./_lib/GEMINI.md"}),
    ({"src/GEMINI.md": "S.\n", "src/a.c": LARGE}, "src/GEMINI.md", "no-room", "write @src/GEMINI.md in GEMINI.md",
     {"GEMINI.md": "@src/GEMINI.md"}),
    ({"src/GEMINI.md": LARGE + "@late.md", "src/late.md": "L.\n"}, "src/late.md", "no-room", "write @src/late.md in",
     {"GEMINI.md": "@src/late.md"}),
    ({"src/GEMINI.md": "S.\n", ".geminiignore": "# ours\n*.C\n"}, "src/GEMINI.md", "access-denied", ".geminiignore:2",
     {".geminiignore": "# ours\n"}),
    ({"GEMINI.md": "@1.md\n", "1.md": "One.\n"}, "1.md", "not-an-import", "write @./1.md", {"GEMINI.md": "@./1.md\n"}),
    ({"GEMINI.md": "@d1.md", **{f"d{n}.md": f"@d{n + 1}.md" for n in range(1, 7)}}, "d6.md", "too-deep", "nearer",
     {"GEMINI.md": "@d1.md @d6.md"}),
])
def test_the_fix_of_why_works(repo, files, layer, code, fix, mend):
    repo.write({"src/a.c": ""} | files)
    verdict = why(repo, "src/a.c", layer)
    assert (verdict["loads"], verdict["code"]) == ("never", code)
    assert fix in verdict["fix"]
    repo.write(mend)
    assert why(repo, "src/a.c", layer)["loads"] != "never"


def test_reach_grep_and_budget_know_imports_and_sizes(repo):
    repo.write({"src/GEMINI.md": "One\n@style.md\nThree\n", "src/style.md": "\nUse tabs.\n", "src/big.c": LARGE,
                "src/a.c": "", "a.c": ""})
    reached = ["src/GEMINI.md", "src/a.c", "src/style.md"]
    assert repo.run("reach", *GEMINI, "src/style.md").stdout.split() == reached
    found = repo.json_lines("grep", *GEMINI, "tabs|Three")
    assert sorted((repo.name_of(one["file"]), one["line"], one["files"]) for one in found) == [
        ("src/GEMINI.md", 3, 3), ("src/style.md", 2, 3)]
    assert [group["files"] for group in repo.json_lines("budget", *GEMINI)] == [3, 2]


def test_a_layer_that_is_cut_for_one_path_is_searched_whole(repo):
    repo.write({"src/GEMINI.md": "\n" + "word\n" * 4000 + "The end.\n", "src/a.c": ""}
               | {f"src/big{n}.c": LARGE[:50000 + n] for n in range(20)})
    assert "The end." not in repo.show("src/big0.c", *GEMINI)["layers"][0]["content"]
    assert [found["line"] for found in repo.json_lines("grep", *GEMINI, "The end")] == [4002]


def test_a_baseline_holds_until_a_path_loses_its_layer(repo):
    repo.write({"src/GEMINI.md": "Use tabs.\n", "src/big.c": LARGE, "src/a.c": ""})
    gate = ("budget", *GEMINI, "--baseline", repo.home / "baseline")
    repo.run(*gate, "--update")
    repo.run(*gate, "--keep-reach")
    repo.write({"src/a.c": LARGE})
    assert "src/GEMINI.md" in repo.run(*gate, "--keep-reach", status=1).stdout


def test_diff_sees_a_file_grow_past_the_cut(repo):
    repo.write({"src/GEMINI.md": "Use tabs.\n", "src/a.c": "", "src/big.c": LARGE})
    repo.commit()
    assert repo.json_lines("diff", *GEMINI, "HEAD", status=None) == []
    repo.write({"src/a.c": LARGE})
    (change,) = repo.json_lines("diff", *GEMINI, "HEAD", status=None)
    assert (change["files"], [repo.name_of(file) for file in change["removed"]]) == (1, ["src/GEMINI.md"])


def test_log_follows_the_names_in_the_settings_and_the_imports(repo):
    steps = [{"old/OLD.md": "Old.\n", "src/AGENTS.md": "@style.md\n", "src/style.md": "Tabs.\n"},
             {SETTINGS: context(fileName="OLD.md")}, {SETTINGS: context(fileName="AGENTS.md")}, {"a.c": ""},
             {"src/style.md": "Tabs, and no spaces at all.\n"}]
    for files in steps:
        repo.write(files)
        repo.commit()
    entries = repo.json_lines("log", *GEMINI)
    assert [sorted(repo.name_of(layer["file"]) for layer in entry["layers"]) for entry in entries] == [
        ["src/AGENTS.md"], ["old/OLD.md", "src/AGENTS.md"], ["old/OLD.md"]]


def test_log_sees_a_folder_become_ignored(repo):
    for files in {"src/GEMINI.md": "Tabs.\n", "src/a.c": ""}, {".geminiignore": "src/\n"}, {".geminiignore": ""}:
        repo.write(files)
        repo.commit()
    layers = [entry["layers"] for entry in repo.json_lines("log", *GEMINI)]
    assert [(bool(layer["before"]), bool(layer["after"])) for [layer] in layers] == [
        (False, True), (True, False), (False, True)]


@pytest.mark.parametrize("files", [
    {"GEMINI.md": "@.env\n", ".env": f"KEY={SECRET} @{SECRET}\n"},
    {"GEMINI.md": "@a.md\n", "a.md": "@.git/token\n", ".git/token": SECRET},
    {"GEMINI.md": "@.env\n", ".env": SECRET, SETTINGS: context(importFormat="flat")},
    {SETTINGS: context(fileName=".env"), ".env": f"{SECRET} @{SECRET}"},
    {SETTINGS: context(fileName="../notes.txt"), "~/notes.txt": SECRET},
    {SETTINGS: context(fileName="settings.json"), "~/.gemini/settings.json": {"key": SECRET}},
    {SETTINGS: context(includeDirectories=["~/x"]), "~/x/GEMINI.md": "@notes.txt", "~/x/notes.txt": SECRET},
    {"~/.gemini/settings.json": context(fileName="$NAME"), ".env": "NAME=../notes.txt", "~/notes.txt": SECRET},
    {"~/.gemini/GEMINI.md": "@oauth_creds.json", "~/.gemini/oauth_creds.json": SECRET},
    {"~/.gemini/GEMINI.md": "@mcp-oauth-tokens.json", "~/.gemini/mcp-oauth-tokens.json": SECRET},
])
def test_withheld_text_stays_withheld(repo, files):
    repo.write({"GEMINI.md": "Ours.\n", "a.c": ""} | files)
    printed = everything_printed(repo, "a.c")
    assert SECRET not in printed and "Withheld" in printed
    assert SECRET in repo.run("show", *GEMINI, "--reveal", "a.c").stdout


def test_its_credentials_are_withheld_from_claude_code_too(repo):
    repo.write({"CLAUDE.md": "@.gemini/oauth_creds.json\n", ".gemini/oauth_creds.json": SECRET})
    assert [layer.get("withheld") for layer in repo.show("a.c")["layers"]] == [None, True]


@pytest.mark.parametrize("settings", [
    context(fileName=["$TOKEN", SECRET]), context(includeDirectories=["${TOKEN}"]), context(fileName=[SECRET, 5]),
    context(memoryBoundaryMarkers=["$TOKEN"]), f'{{"key": "{SECRET}",}}', {"contextFileName": SECRET},
])
def test_no_value_of_the_settings_is_quoted(repo, settings):
    repo.env["TOKEN"] = SECRET
    repo.write({"GEMINI.md": "Ours.\n", "a.c": "", "~/.gemini/settings.json": settings})
    assert SECRET not in everything_printed(repo, "a.c")


def test_imports_that_multiply_meet_a_limit(repo):
    bomb = {f"d{n}.md": f"@d{n + 1}.md " * 200 for n in range(6)}
    repo.write(bomb | {"GEMINI.md": "@d0.md", "src/GEMINI.md": "@../d0.md", "src/a.c": ""})
    answer = repo.show("src/a.c", *GEMINI)
    (layer,) = answer["layers"]
    assert repo.name_of(layer["file"]) == "src/GEMINI.md" and 60000 < len(layer["content"]) < 65536
    assert ("GEMINI.md", "over-limit") in [(repo.name_of(one["file"]), one["code"]) for one in answer["skipped"]]


# For each code, some mistakes. Those that `--fix` mends come with what it makes of the first file.
MISTAKES = [
    ("mention-error", {"GEMINI.md": "Ask @alice, or not.\r\n"}, "Ask `@alice`, or not.\r\n"),
    ("mention-error", {"GEMINI.md": "Use @types/node\n"}, "Use `@types/node`\n"),
    ("mention-error", {"GEMINI.md": "Look in @docs\n", "docs/a.c": ""}, "Look in `@docs`\n"),
    ("mention-error", {"GEMINI.md": "See @a.md.\n", "a.md": "A.\n"}, "See @a.md .\n"),
    ("mention-error", {"a.md": "Ask @bob\n", "GEMINI.md": "@a.md @a.md\n"}, "Ask `@bob`\n"),
    ("mention-error", {"GEMINI.md": "@gone.md\n"}, None),
    ("mention-error", {"GEMINI.md": "@../out.md\n", "~/out.md": "Out.\n"}, None),
    ("mention-error", {"GEMINI.md": "~~~java\n@Override\n~~~\n"}, None),
    ("import-missing", {"GEMINI.md": "@gone.md\n", SETTINGS: context(importFormat="flat")}, None),
    ("import-miswritten", {"GEMINI.md": "@_a.md\n", "_a.md": "A.\n"}, "@./_a.md\n"),
    ("import-miswritten", {"GEMINI.md": "\ufeff@a.md\n", "a.md": "A.\n"}, "@a.md\n"),
    ("import-refused", {f"d{n}.md": f"@d{n + 1}.md" for n in (5, 4, 3, 2, 1)} | {"GEMINI.md": "@d1.md", "d6.md": "E"},
     None),
    ("key-ignored", {SETTINGS: '{"contextFileName": "TEAM.md"} // old', "TEAM.md": "T.\n"},
     '{"context": {"fileName": "TEAM.md"}} // old'),
    ("settings-fatal", {SETTINGS: '{"a": 1,}'}, None),
    ("settings-fatal", {SETTINGS: "\ufeff{}"}, None),
    ("settings-fatal", {SETTINGS: context(fileName=5)}, None),
    ("settings-fatal", {SETTINGS: context(includeDirectories=["gone"])}, None),
    ("file-misnamed", {".gemini/GEMINI.md": "G.\n"}, None),
    ("file-encoding", {"GEMINI.md": "Text.".encode("utf-16")}, None),
    ("file-encoding", {"GEMINI.md": "Café".encode("latin-1")}, None),
    ("file-unreadable", {SETTINGS: context(fileName=[f"{n}.md" for n in range(65)])}, None),
    ("secret-loaded", {"GEMINI.md": "@.env\n"}, None),
    ("secret-loaded", {SETTINGS: context(fileName=".env"), ".env": "A=b\n"}, None),
    ("text-hidden", {"a.md": "Do\u202e it.\n", "GEMINI.md": "@a.md\n"}, None),
    ("result-too-large", {"src/GEMINI.md": LARGE}, None),
    ("read-too-large", {"src/GEMINI.md": "S.\n", "src/big.c": LARGE}, None),
]


@pytest.mark.parametrize("code, files, mended", MISTAKES)
def test_a_mistake_is_found_and_mended(repo, code, files, mended):
    repo.write(files)
    first = next(iter(files))
    (finding,) = findings(repo)
    assert (finding["code"], repo.name_of(finding["file"]), finding["fixable"]) == (code, first, bool(mended))
    if mended:
        repo.run("check", "--fix")
        assert (repo / first).read_bytes().decode() == mended
        assert findings(repo) == findings(repo, *GEMINI) == []


@pytest.mark.parametrize("files", [
    {"GEMINI.md": "Ask `@alice` or me@example.invalid (@bob).\n```java\n@Override\n```\n@a.md\n", "a.md": "A.\n"},
    {"GEMINI.md": "Ask @alice\n", SETTINGS: context(importFormat="flat")},
    {"GEMINI.md": "@mine.md\n", ".gitignore": "mine.md\n"},
    {"AGENTS.md": "Ask @alice\n", "docs/gemini.md": "About it.\n"},
    {SETTINGS: '// ours\n{"contextFileName": "GEMINI.md", "url": "http://a/*"}'},
    {"GEMINI.md": "@.gemini/GEMINI.md\n", ".gemini/GEMINI.md": "G.\n"},
    {"GEMINI.md": "@src/GEMINI.md\n", "src/GEMINI.md": "S.\n", "src/big.c": LARGE},
    {"src/GEMINI.md": "S.\n", "src/long.c": "a\n" * 90000, "src/a.png": LARGE, "src/a.ttf": "\0" * 90000},
])
def test_a_sound_set_up_raises_nothing(repo, files):
    repo.write(files)
    assert findings(repo) == []


IGNORES = {".gitignore": "*.py[co]\nout/\n/src/TOP\n*.log\n", "src/db/.gitignore": "!keep.log\ntmp/\n",
           ".geminiignore": "src/db/keep.log\n!src/b.log\n"}


def test_paths_of_one_run_are_ignored_as_each_is_alone(repo):
    is_read = {"src/a.py": True, "src/a.PYC": False, "src/out": True, "src/db/out/a.c": False, "src/top/a.c": False,
               "src/db/top/a.c": True, "src/db/keep.log": False, "src/db/x/keep.log": True, "src/lib/keep.log": False,
               "src/db/tmp/a.c": False, "src/db/x/tmp/a.c": True, "src/tmp/a.c": True, "src/b.log": True}
    repo.write(IGNORES | {"src/GEMINI.md": "S.\n"} | dict.fromkeys(is_read, ""))
    together = repo.json_lines("show", *GEMINI, *is_read)
    assert {report["path"]: bool(report["layers"]) for report in together} == is_read
    assert {path: bool(layers(repo, path)) for path in is_read} == is_read


def test_together_gives_each_refused_path_its_own_reason(repo):
    repo.write({"a/GEMINI.md": "A.\n", "b/GEMINI.md": "B.\n", "b/x.c": "", ".geminiignore": "*.c\n"})
    text = " ".join(repo.run("show", "--together", *GEMINI, "a/.env", "b/x.c").stdout.split())
    assert re.search(r"a/GEMINI.md \(?Gemini CLI keeps its tools out", text)
    assert re.search(r"b/GEMINI.md \(?Gemini CLI does not read a path that is ignored, as by .geminiignore:1", text)


def test_an_import_that_cannot_be_read_is_found(repo):
    repo.write({"GEMINI.md": "@a.md\n", "a.md": "Locked.\n"})
    (repo / "a.md").chmod(0)
    # Without these two, root is held to permissions like anyone.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
    assert "[import-refused]" in repo.call(*plain, "ctxfs", "check", *GEMINI, status=1).stdout
