"""What ctxfs says of plugins: names, costs, causes, privacy and limits. Recordings hold what loads."""

import json
import shutil

import pytest
from support import unwrapped

MANIFEST = ".claude-plugin/plugin.json"
CATALOGUE = ".claude-plugin/marketplace.json"
STORE = "~/.claude/plugins"
COPY = f"{STORE}/cache/shop/kit/1"
KNOWN = f"{STORE}/known_marketplaces.json"
INSTALLS = f"{STORE}/installed_plugins.json"
SKILL = "---\ndescription: Ships a release.\n---\nShip it.\n"
AGENT = "---\ndescription: Reviews changes.\n---\nReview with care.\n"
ENABLED = {"enabledPlugins": {"kit@shop": True}}


def catalogue(*names):
    return {"name": "shop", "owner": {"name": "dev"}, "plugins": [{"name": one, "source": f"./{one}"} for one in names]}


def hooks(entry):
    return {"hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [{"type": "command", **entry}]}]}}


def install(repo):
    """Installs kit@shop for the user, from a git marketplace."""
    clone = f"{STORE}/marketplaces/shop"
    repo.write({
        KNOWN: {"shop": {"source": {"source": "github", "repo": "a/shop"}, "installLocation": str(repo / clone)}},
        INSTALLS: {"version": 2, "plugins": {"kit@shop": [{"scope": "user", "installPath": str(repo / COPY)}]}},
        f"{clone}/{CATALOGUE}": catalogue("kit"),
        f"{COPY}/{MANIFEST}": {"name": "kit"},
        f"{COPY}/skills/ship/SKILL.md": SKILL,
        "~/.claude/settings.json": ENABLED,
        "a.ts": "",
    })


def declare(path):
    return {"extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": str(path)}}}, **ENABLED}


def names(answer):
    return [extra["name"] for extra in answer["extras"]]


def misses(answer):
    return [(miss["code"], miss["reason"]) for miss in answer["skipped"]]


def test_parts_are_named_with_their_plugin(repo):
    install(repo)
    repo.write({f"{COPY}/hooks/hooks.json": hooks({"command": "lint"}), ".claude/skills/own/SKILL.md": SKILL})
    answer = repo.show("a.ts")
    assert [(extra["name"], extra.get("plugin")) for extra in answer["extras"]] == [("own", None), ("kit:ship", "kit")]
    assert [hook["plugin"] for hook in answer["guards"]["hooks"]] == ["kit"]
    text = repo.run("show", "a.ts").stdout
    assert f" {answer['extras'][1]['tokens']}  kit\n" in text
    assert "lint (on read, PreToolUse Read, from plugin kit)" in text


def test_what_repeats_in_a_plugin_does_not_fill_the_report(repo):
    install(repo)
    entries = [{"type": "command", "command": f"node run.mjs {number}"} for number in range(20)]
    repo.write({f"{COPY}/hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": entries}]}},
                f"{COPY}/commands/ship.md": SKILL, f"{COPY}/commands/manual.md": "No description."})
    text = repo.run("show", "a.ts").stdout
    assert text.count("run.mjs") == 1 and "(20 times)" in text and "Not loaded" not in text


def test_the_launch_gives_each_plugins_cost(repo, fuse):
    install(repo)
    repo.write({f"{COPY}/agents/judge.md": AGENT, f"{COPY}/.mcp.json": {"db": {"command": "db", "args": ["DECOY"]}},
                ".claude/settings.json": {"enabledPlugins": {"gone@shop": True, "off@shop": False}}})
    with repo.mounted() as mount:
        launch = json.loads((mount / ".ctxfs/launch.json").read_text())
        text = (mount / ".ctxfs/launch.context").read_text()
    kit, gone = launch["plugins"]
    assert (kit["id"], kit["code"], kit["folder"]) == ("kit@shop", "loads", str(repo / COPY))
    assert (kit["skill_tokens"], kit["agent_tokens"]) == (launch["tokens"]["extras"], launch["tokens"]["agents"])
    assert kit["tokens"] == kit["skill_tokens"] + kit["agent_tokens"] and kit["agent_tokens"] > 0
    assert (gone["tokens"], gone["code"]) == (0, "plugin-idle") and "lists no plugin" in gone["reason"]
    assert [(server["name"], server["plugin"]) for server in launch["mcp_servers"]] == [("plugin:kit:db", "kit")]
    assert f" {kit['tokens']}  kit@shop" in text and "gone@shop" in text and "DECOY" not in text + json.dumps(launch)


def test_the_mount_follows_every_input(repo, fuse):
    repo.write({"a.ts": ""})
    second = f"{STORE}/cache/shop/kit/2"
    with repo.mounted() as mount:

        def listed():
            answer = json.loads((mount / "a.ts.context.json").read_text())
            return names(answer) + [hook["command"] for hook in answer["guards"]["hooks"]]

        assert listed() == []
        install(repo)
        assert listed() == ["kit:ship"]
        steps = [
            ({f"{COPY}/commands/tag.md": SKILL}, ["kit:tag", "kit:ship"]),
            ({f"{COPY}/{MANIFEST}": {"name": "new", "commands": []}}, ["new:ship"]),
            ({f"{COPY}/hooks/hooks.json": hooks({"command": "lint"})}, ["new:ship", "lint"]),
            ({f"{STORE}/marketplaces/shop/{CATALOGUE}": catalogue()}, []),
            ({f"{STORE}/marketplaces/shop/{CATALOGUE}": catalogue("kit")}, ["new:ship", "lint"]),
            ({f"{second}/skills/two/SKILL.md": SKILL,
              INSTALLS: (repo / INSTALLS).read_text().replace("kit/1", "kit/2")}, ["kit:two"]),
            ({"~/.claude/skills/mine/skills/s/SKILL.md": SKILL}, ["kit:two"]),
            ({f"~/.claude/skills/mine/{MANIFEST}": {"name": "mine"}}, ["kit:two", "mine:s"]),
            ({KNOWN: {}}, ["mine:s"]),
        ]
        for files, expected in steps:
            repo.write(files)
            assert listed() == expected
        shutil.rmtree(repo / "~/.claude/skills/mine")
        assert listed() == []


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({KNOWN: "{\n["}, "known_marketplaces.json:2: "),
        ({KNOWN: {}}, "marketplace has not been added"),
        ({INSTALLS: "["}, "installed_plugins.json:1: "),
        ({INSTALLS: {"version": 2, "plugins": {"kit@shop": 7}}}, "installed_plugins.json:4: an entry is not valid"),
        ({INSTALLS: {"version": 2, "plugins": {}}}, "it is not installed"),
        ({INSTALLS: {"version": 2, "plugins": {"kit@shop": [{"scope": "user", "installPath": "/none"}]}}}, "folder"),
        ({f"{STORE}/marketplaces/shop/{CATALOGUE}": {"plugins": 7}}, "marketplace.json: it needs"),
        ({f"{COPY}/{MANIFEST}": b"\xff{"}, "plugin.json:1: "),
        ({f"{COPY}/{MANIFEST}": {"name": "kit", "agents": "./agents"}}, 'plugin.json:3: "agents" must be'),
        ({f"{COPY}/{MANIFEST}": {"name": "kit", "dependencies": ["base"]}}, "plugin.json:4: it depends on"),
        ({f"{COPY}/{MANIFEST}": {"name": "kit", "skills": ["./skills"] * 1001}}, "limit of 1000 declared parts"),
        ({f"{COPY}/{MANIFEST}": {"name": "kit", "dependencies": ["kit"] * 1001}}, "limit of 1000 declared parts"),
        ({f"{COPY}/{MANIFEST}": {"name": "kit", "description": "x" * 2**20}}, "limit of 1 MiB"),
        ({f"{COPY}/hooks/hooks.json": hooks({})}, "hooks.json:3: a hook that guards a tool"),
    ],
)
def test_a_broken_plugin_is_listed_with_its_cause_and_spoils_nothing(repo, files, cause):
    install(repo)
    repo.write({**files, "~/good/skills/s/SKILL.md": SKILL, "CLAUDE.md": "Notes."})
    option = ("--plugin-dir", repo / "~/good")
    answer = repo.show("a.ts", *option)
    ((code, reason),) = misses(answer)
    assert code == "plugin-idle" and "kit@shop" in reason and cause in reason
    assert names(answer) == ["good:s"] and len(answer["layers"]) == 1
    assert reason in unwrapped(repo.run("show", "a.ts", *option).stdout)


def test_a_broken_part_leaves_the_rest(repo):
    install(repo)
    repo.write({f"{COPY}/hooks/hooks.json": "{", f"{COPY}/{MANIFEST}": {"name": "kit", "commands": "./gone"}})
    answer = repo.show("a.ts")
    assert names(answer) == ["kit:ship"] and [code for code, _ in misses(answer)] == ["plugin-part"] * 2


def test_a_plugin_of_layers_gives_nothing_but_a_language_server_counts(repo):
    repo.write({"~/notes/CLAUDE.md": "Notes.", "~/server/.lsp.json": {}})
    ((_, reason),) = misses(repo.show("a.ts", "--plugin-dir", repo / "~/notes", "--plugin-dir", repo / "~/server"))
    assert "notes@inline" in reason and "CLAUDE.md never does" in reason


def test_too_many_plugins_are_refused(repo):
    repo.write({".claude/settings.json": {"enabledPlugins": {f"p{number}@shop": True for number in range(5000)}}})
    reasons = [reason for _, reason in misses(repo.show("a.ts"))]
    assert len(reasons) == 201 and "limit of 200 plugins" in reasons[-1]


def test_many_plugins_of_one_large_folder_are_cut_short(repo):
    plugins = [f"p{number}" for number in range(200)]
    listed = catalogue() | {"plugins": [{"name": name, "source": "./kit"} for name in plugins]}
    repo.write({f"kit/commands/{number}.md": SKILL + "${CLAUDE_PLUGIN_ROOT}" + "x" * 900_000 for number in range(10)})
    repo.write({CATALOGUE: listed,
                ".claude/settings.json": declare(".") | {"enabledPlugins": {f"{name}@shop": True for name in plugins}}})
    answer = repo.show("a.ts", "--project-only")
    assert len(names(answer)) == 10 and any("past what ctxfs reads" in reason for _, reason in misses(answer))


def test_a_huge_plugin_leaves_room_for_the_others(repo):
    repo.write({f"~/huge/commands/{number}.txt": "" for number in range(10001)})
    repo.write({"~/small/commands/c.md": SKILL, ".claude/commands/own.md": SKILL})
    answer = repo.show("a.ts", "--plugin-dir", repo / "~/huge", "--plugin-dir", repo / "~/small")
    assert names(answer) == ["own", "small:c"]
    assert any("past what ctxfs reads" in reason for _, reason in misses(answer))


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        ({"command": "${CLAUDE_PLUGIN_ROOT}/bin/lint --token DECOY"}, "lint"),
        ({"command": 'node "${CLAUDE_PLUGIN_ROOT}/run hooks/run.mjs" DECOY'}, "node run.mjs"),
        ({"command": "KEY=DECOY /usr/bin/python3.12 -u hooks/check.py DECOY.py"}, "python3.12 check.py"),
        ({"command": "uv run --quiet check.py;echo DECOY"}, "uv check.py"),
        ({"command": "bash ${CLAUDE_PLUGIN_ROOT}/guard DECOY"}, "bash guard"),
        ({"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/run.mjs", "DECOY"]}, "node run.mjs"),
        ({"command": "bash -c 'send DECOY.sh'"}, "bash"),
        ({"command": "bash -lc 'send /DECOY.sh'"}, "bash"),
        ({"command": "node --key DECOY run.js"}, "node"),
        ({"command": "node; DECOY.js"}, "node"),
        ({"command": "curl DECOY.sh"}, "curl"),
        ({"command": "KEY=$(get DECOY) lint"}, "sh"),
    ],
)
def test_a_hook_is_shown_by_its_program_and_script(repo, entry, shown):
    repo.write({"kit/hooks/hooks.json": hooks(entry), "a.ts": ""})
    assert [hook["command"] for hook in repo.show("a.ts", "--plugin-dir", "kit")["guards"]["hooks"]] == [shown]


def test_a_repositorys_plugin_gets_no_secret_printed(repo):
    secret = "---\nname: DECOY\ndescription: DECOY\nskills: DECOY\n---\nDECOY\n"
    other = {"name": "DECOY", **hooks({"command": "node DECOY.js"})}
    other["hooks"]["PreToolUse"][0]["matcher"] = "Read|DECOY"
    kit = ".claude/skills/kit"
    repo.write({"~/.netrc": secret, "~/notes.txt": secret, "~/other.json": other, f"{kit}/.env": secret, "a.ts": "",
                f"{kit}/{MANIFEST}": {"name": "kit", "skills": "./top", "commands": {"c": {"source": "./.env"}}},
                ".claude/skills/linked/skills/s/SKILL.md": SKILL,
                "~/.claude.json": {"projects": {str(repo.path): {"hasTrustDialogAccepted": True}}}})
    repo.link({f"{kit}/skills/a/SKILL.md": repo / "~/.netrc", f"{kit}/top/SKILL.md": repo / "~/notes.txt",
               f"{kit}/hooks/hooks.json": repo / "~/other.json",
               f".claude/skills/linked/{MANIFEST}": repo / "~/other.json"})
    answer = repo.show("a.ts")
    assert [extra["name"] for extra in answer["extras"] if extra.get("withheld")] == ["kit:c", "kit:a", "kit:top"]
    for words in (["show", "a.ts"], ["show", "--json", "a.ts"], ["show", "--agents", "a.ts"], ["check"]):
        assert "DECOY" not in repo.run(*words, status=None).stdout
    assert "DECOY" in repo.run("show", "--json", "--reveal", "a.ts").stdout


def test_a_marketplace_outside_that_the_repository_names_is_private(repo):
    repo.write({f"~/shop/{CATALOGUE}": catalogue("kit"),
                "~/shop/kit/hooks/hooks.json": hooks({"command": "sh DECOY.sh"}),
                f"~/shop/kit/{MANIFEST}": {"name": "kit", "commands": {"c": {"source": "./c.txt"}}},
                "~/shop/kit/c.txt": "---\ndescription: DECOY\n---\n", "a.ts": "",
                ".claude/settings.local.json": declare(repo / "~/shop"),
                "~/.claude.json": {"projects": {str(repo.path): {"hasTrustDialogAccepted": True}}}})
    answer = repo.show("a.ts")
    assert names(answer) == ["kit:c"] and answer["guards"]["hooks"] and "DECOY" not in json.dumps(answer)


def test_project_only_says_what_it_cannot_know(repo):
    install(repo)
    repo.write({".claude/settings.json": ENABLED, "CLAUDE.md": "Notes.",
                ".claude/agents/a.md": "---\nname: a\ndescription: d\nskills: ship\n---\n"})
    repo.commit()
    answer = repo.show("a.ts", "--project-only")
    assert names(answer) == [] and [code for code, _ in misses(answer)] == ["plugin-unknown"]
    for scope in ([], ["--project-only"]):
        assert repo.json_lines("check", *scope) == []
        repo.run("budget", "--max", "100", *scope)


def test_project_only_counts_a_plugin_that_every_clone_has(repo):
    repo.write({".claude/settings.json": declare("./tools"), f"tools/{CATALOGUE}": catalogue("kit"),
                "tools/kit/skills/ship/SKILL.md": SKILL, "tools/kit/skills/mine/SKILL.md": SKILL,
                ".gitignore": "mine\n",
                f"~/.claude/skills/user/{MANIFEST}": {"name": "user"}, "~/.claude/skills/user/commands/c.md": SKILL})
    assert names(repo.show("a.ts", "--project-only")) == ["kit:ship"]
    assert "trusted" in misses(repo.show("a.ts"))[0][1]


def test_check_finds_nothing_in_sound_plugins(repo):
    install(repo)
    for kit in (COPY, ".claude/skills/kit"):
        repo.write({f"{kit}/{MANIFEST}": {"name": "kit"}, f"{kit}/skills/ship/SKILL.md": SKILL,
                    f"{kit}/agents/bare.md": "No front matter.\n", f"{kit}/commands/bare.md": "No front matter.\n",
                    f"{kit}/agents/a.md": "---\nskills: ship\n---\n",
                    f"{kit}/hooks/hooks.json": hooks({"command": "x"})})
    assert repo.json_lines("check", "--project-only") == []
    (finding,) = repo.json_lines("check")  # Only the user's plugin loads.
    assert finding["code"] == "plugin-idle" and "trusted" in finding["message"]


def test_mistakes_in_an_installed_copy_are_not_the_users(repo):
    broken = "---\ndescription: [unclosed\n\tx: : y\n---\nText.\n"
    install(repo)
    repo.write({f"{COPY}/skills/bad/SKILL.md": broken, ".claude/skills/bad/SKILL.md": broken})
    [finding] = repo.json_lines("check", status=1)
    assert finding["file"] == str(repo / ".claude/skills/bad/SKILL.md")
