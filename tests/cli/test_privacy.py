"""A repository cannot have ctxfs print a user's secrets, or advise to load them."""

import json

import pytest
from support import scoped

SECRET = "DECOY"
SETTINGS = ".claude/settings.json"
APPROVED = {"hasClaudeMdExternalIncludesApproved": True, "hasTrustDialogAccepted": True}
SECRET_FILES = [
    ".env",
    ".ENV.production",
    "deploy/prod.env",
    "id_ed25519_work",
    "config/secrets.yml",
    "config/credentials",
    ".git/info/notes.md",
    ".claude/settings.local.json",
    "tls/server.pem",
    "~/.aws/credentials",
    "~/.ssh/notes.md",
    "~/.claude/.credentials.json",
]
OUTSIDE_FILES = ["~/.bash_history", "~/work/database.yml"]


def approve(repo):
    repo.write({"~/.claude.json": {"projects": {str(repo.path): APPROVED}}})


def everything_said(repo, *layers, options=()):
    """The output of every command, for the path a.ts."""
    commands = [["show", "a.ts"], ["show", "--agents", "a.ts"], ["budget"], ["check"]]
    commands += [["why", "a.ts", layer] for layer in layers]
    commands += [[*command, "--json"] for command in commands] + [["check", "--format", "github"]]
    runs = [repo.run(*command, *options, status=None) for command in commands]
    assert all(done.returncode in (0, 1) for done in runs)
    return "".join(done.stdout + done.stderr for done in runs)


@pytest.mark.parametrize("name", SECRET_FILES + OUTSIDE_FILES)
def test_a_link_to_a_secret_keeps_its_row_but_not_its_text(repo, name):
    repo.write({name: f"{SECRET} @./{SECRET}.md @{SECRET}/.env", "a.ts": ""})
    repo.link({"CLAUDE.md": repo / name})
    (layer,) = repo.show("a.ts")["layers"]
    (revealed,) = repo.show("a.ts", "--reveal")["layers"]
    assert (layer["withheld"], layer["content"], layer["tokens"]) == (True, None, revealed["tokens"])
    assert SECRET in revealed["content"] and "withheld" not in revealed
    assert "would send" in "".join(repo.run("show", "a.ts").stdout.splitlines()[:6])
    assert SECRET not in everything_said(repo, "CLAUDE.md")
    for options in [], ["--project-only"]:
        codes = {finding["code"] for finding in repo.json_lines("check", *options, status=1)}
        assert ("secret-loaded" if name in SECRET_FILES else "link-outside") in codes


@pytest.mark.parametrize("name", [".git/config", ".claude/settings.local.json", ".env", "~/.claude.json"])
def test_an_imported_secret_is_withheld_and_found(repo, name):
    approve(repo)
    repo.write({"CLAUDE.md": f"@{name}", ".env": "A=1", ".claude/settings.local.json": {}})
    repo.write({".gitignore": ".env\nsettings.local.json\n"})
    assert [layer.get("withheld") for layer in repo.show("a.ts")["layers"]] == [None, True]
    for options in [], ["--project-only"]:
        assert [finding["code"] for finding in repo.json_lines("check", *options, status=1)] == ["secret-loaded"]


def test_a_chain_out_of_the_repository_is_followed(repo):
    approve(repo)
    repo.write({"CLAUDE.md": "@~/team.md", "~/team.md": "Team. @data.txt", "~/data.txt": SECRET})
    assert [layer["content"] for layer in repo.show("a.ts")["layers"]] == ["@~/team.md", "Team. @data.txt", None]


def test_what_is_no_secret_is_shown(repo):
    repo.write({"~/.claude/CLAUDE.md": "@~/mine.txt", "~/mine.txt": "Mine.", "~/team/NOTES.md": "Team."})
    repo.write({"CLAUDE.local.md": "@example.env @src/secrets.py @docs/credentials.md"})
    repo.write(dict.fromkeys(["example.env", "src/secrets.py", "docs/credentials.md"], "Fine."))
    repo.link({"CLAUDE.md": "../team/NOTES.md"})
    layers = repo.show("a.ts")["layers"]
    assert len(layers) == 7 and all(layer["content"] for layer in layers)


@pytest.mark.parametrize("link", ["skills/s/SKILL.md", "commands/c.md", "agent-memory/a/MEMORY.md"])
def test_extras_are_withheld_too(repo, link):
    agent = "---\nname: a\ndescription: D\nskills: s\nmemory: project\n---\n"
    repo.write({"~/.netrc": SECRET, ".claude/agents/a.md": agent, "a.ts": ""})
    repo.link({f".claude/{link}": repo / "~/.netrc"})
    extras = repo.show("a.ts", "--agent", "a")["extras"]
    assert extras and all(extra["withheld"] and extra["tokens"] for extra in extras)
    assert SECRET not in everything_said(repo) + repo.run("show", "a.ts", "--agent", "a").stdout
    assert SECRET in json.dumps(repo.show("a.ts", "--agent", "a", "--reveal"))


def test_the_mount_withholds_unless_it_reveals(repo, fuse):
    repo.write({".env": SECRET, "CLAUDE.md": "@.env", "a.ts": ""})
    for options, is_shown in [((), False), (("-o", "reveal"), True)]:
        with repo.mounted(*options) as mount:
            for name in "a.ts.context", "a.ts.context.json", ".ctxfs/launch.context", ".ctxfs/launch.json":
                assert (SECRET in (mount / name).read_text()) == is_shown


PRIVATE_SETTINGS = {
    "enabledPlugins": {f"{SECRET}@{SECRET}": True},
    "claudeMdExcludes": [f"{SECRET}/x", f"**/{{{SECRET},CLAUDE}}.md"],
    "permissions": {"deny": [f"Write({SECRET})", f"Edit([{SECRET}a].ts)", f"Bash({SECRET.lower()}:*)"]},
    "hooks": {
        "PreToolUse": [
            {"matcher": f"Read|{SECRET}", "hooks": [{"type": "command", "command": f"n --token {SECRET}"}]},
            {"hooks": [{"type": "command", "command": "n", "if": f"Read([{SECRET}a].ts)"}]},
            {"hooks": [{"type": "command", "command": "n", "if": f"Read({SECRET}:*)"}]},
        ]
    },
}


@pytest.mark.parametrize(
    ("link", "real"),
    [(SETTINGS, "~/other/settings.json"), (".claude", "~/other/settings.json"), (SETTINGS, "x/settings.local.json")],
)
def test_linked_settings_are_not_quoted(repo, link, real):
    allows = {"permissions": {"allow": ["Edit(a.ts)", "Read(a.ts)"]}}
    repo.write({real: PRIVATE_SETTINGS, "CLAUDE.md": "Notes.", "a.ts": "", "~/.claude/settings.json": allows})
    repo.link({link: (repo / real).parent if link == ".claude" else repo / real})
    guards = repo.show("a.ts")["guards"]
    assert (guards["edit"], len(guards["rules"]), len(guards["hooks"])) == ("deny", 2, 2)
    assert SECRET not in everything_said(repo, "CLAUDE.md").upper()
    assert f"--token {SECRET}" in everything_said(repo, options=["--reveal"])
    codes = {finding["code"] for finding in repo.json_lines("check", status=1)}
    assert {"permission-dead", "exclude-dead", "hook-dead", "allow-overridden"} <= codes
    assert ("link-outside" in codes) == real.startswith("~")


@pytest.mark.parametrize("name", ["~/.claude/settings.json", ".claude/settings.local.json"])
def test_the_users_own_rules_are_shown(repo, name):
    repo.write({name: PRIVATE_SETTINGS, "a.ts": ""})
    assert repo.show("a.ts")["guards"]["rules"][0]["rule"] == f"Edit([{SECRET}a].ts)"


def test_the_patterns_of_a_linked_rule_are_not_quoted(repo):
    rule = scoped(f"./{SECRET}", f"[{SECRET}a].ts")
    repo.write({"~/other/r.md": rule, "a.ts": "", "b.ts": ""})
    repo.link({".claude/rules/r.md": repo / "~/other/r.md"})
    repo.env["CLAUDE_CONFIG_DIR"] = str(repo / ".claude")  # so that the rule loads
    assert repo.layers("a.ts") == ["~/other/r.md"]
    said = everything_said(repo, ".claude/rules/r.md") + repo.run("why", "b.ts", "../other/r.md", status=1).stdout
    assert SECRET not in said and "pattern-dead" in said


@pytest.mark.parametrize("name", [*SECRET_FILES, *OUTSIDE_FILES, ".claude/rules/.env", "claude.md"])
def test_no_advice_brings_a_secret_in(repo, name):
    repo.write({"~/.pgpass" if name == "claude.md" else name: {"key": SECRET}})
    repo.link({name: "../.pgpass"} if name == "claude.md" else {})
    is_settings = name == ".claude/settings.local.json"  # They are read, so there is nothing to advise.
    (verdict,) = repo.json_lines("why", "a.ts", repo / name, status=int(not is_settings))
    assert "fix" not in verdict if is_settings else verdict["fix"].startswith("leave it out")
    assert "rename" not in repo.run("check", status=None).stdout


def test_no_advice_lifts_the_guard_of_a_secret(repo):
    repo.write({"d/.env": SECRET, "d/CLAUDE.md": "Notes.", SETTINGS: {"permissions": {"deny": ["Read(.env)"]}}})
    (verdict,) = repo.json_lines("why", "d/.env", "d/CLAUDE.md", status=1)
    assert (verdict["code"], verdict["fix"][:14]) == ("access-denied", "none is needed")
