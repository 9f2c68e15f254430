"""People's public reports, as recorded cases: ctxfs names the cause of each, and of others of its kind."""

import json
import re

import cases
import pytest
from support import PROJECT, scoped

SETTINGS = ".claude/settings.json"
USER_SETTINGS = "~/.claude/settings.json"
SCRIPT = "hooks/gate.sh"
RECORDED = {case["name"]: case for case in cases.load(PROJECT / "tests/conformance/recorded/reports.jsonl")}


def lay_out(repo, report):
    """Creates the case that is named for `report`, and returns the options of its launch."""
    (case,) = (case for name, case in RECORDED.items() if name.startswith(report))
    cases.lay_out(case, repo.root)
    return ["--from", case["cwd"]] if "cwd" in case else []


def findings(repo, *words):
    return repo.json_lines("check", *words, status=None)


def codes(repo, *words):
    return [finding["code"] for finding in findings(repo, *words)]


def skipped(repo, path, *words):
    return "\n".join(f"{repo.name_of(one['file'])}: {one['reason']}" for one in repo.show(path, *words)["skipped"])


def hook(command, event="PreToolUse", matcher="Edit", **keys):
    return {"hooks": {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **keys}]}]}}


def skill(description="Helps."):
    return f"---\ndescription: {description}\n---\nBody.\n"


def write_script(repo, text, name=SCRIPT, mode=0o755):
    repo.write({name: text})
    (repo / name).chmod(mode)


# report: the code in `check`, words of its message and fix, and whether `show` has the same reason
ROWS = {
    "cc-86187": ("settings-unread", "does not read it.*1 hook, 1 deny rule.*launch in the repository's root", True),
    "cc-47258": ("file-unread", r"protects nothing.*Read\(keys/\*\*\)", True),
    "cc-24477": ("key-ignored", r"MCP servers are not read from.*\.claude\.json", False),
    "practice-172": ("guard-ignored", '"allowedTools" is no key of an agent.*has every tool.*"tools"', False),
    "t3code-4162": ("file-unread", r"does not see skills in \.agents/skills.*smoke", True),
    "cc-33535": ("key-ignored", "a relative autoMemoryDirectory is ignored", True),
    "cc-61349": ("memory-left-behind", r"no auto memory at ~/\.claude/projects/\S+-repo/memory/MEMORY\.md", True),
    "cc-95650-agent-hook-untrusted": ("hook-off", "the repository is not trusted", False),
    "cc-28236": ("allow-dead", r"mcp__db\(\*\) never matches.*write mcp__db$", False),
    "cc-19279": ("permission-narrow", r"does not cover ~/\.vault.*Read\(//\*\*/\.vault\*\)", False),
    "cc-44274": ("permission-narrow", r"only commands.*not the Read tool.*Read\(~/repo/keys\)", False),
    "cc-90937": ("plugin-idle", "kit@house gives nothing: its marketplace has not been added", True),
    "statusbeam-25": ("plugin-idle", "marketplace shop gives nothing: it is malformed", False),
    "axiom-32-model-in": ("listing-over-budget", r"over its budget.*no description for \d of 6 skills: s\d", True),
    "cc-56927": ("import-miswritten", "the space in its path ends the import", False),
}


@pytest.mark.parametrize("report", ROWS)
def test_check_names_the_cause(repo, report):
    code, words, is_shown = ROWS[report]
    options = lay_out(repo, report)
    found = findings(repo, *options)
    assert found
    for finding in found:
        assert finding["code"] == code and re.search(words, f"{finding['message']} {finding['fix']}")
    if is_shown:
        assert found[0]["message"] in skipped(repo, "apps/api/a.ts", *options)


def test_show_names_the_space_and_the_lack_of_trust(repo):
    lay_out(repo, "cc-56927")
    assert "docs/style guide.md: the space in its path" in skipped(repo, "src/a.ts")
    assert "~/My Notes/team.md: the space in its path" in skipped(repo, "src/a.ts")
    lay_out(repo, "cc-95650-agent-hook-untrusted")
    assert "not trusted" in skipped(repo, "src/a.ts", "--agent", "worker")
    [verdict] = repo.json_lines("why", "--agent", "worker", "src/a.ts", "worker")
    assert verdict["loads"] == "launch" and "not trusted" in verdict["reason"]
    assert "not trusted" not in skipped(repo, "src/a.ts") and "hook-off" not in codes(repo, "--project-only")


@pytest.mark.parametrize(
    ("report", "path", "words"),
    [("cc-19279", "../.vault", "only in the working folders"), ("cc-44274", "keys/a.txt", "only sandboxed commands")],
)
def test_show_and_why_name_a_rule_that_only_seems_to_cover_the_path(repo, report, path, words):
    lay_out(repo, report)
    (verdict,) = repo.json_lines("why", path, repo / USER_SETTINGS)
    assert words in verdict["reason"] and words in skipped(repo, path) and skipped(repo, "other.txt") == ""
    rule = re.search(r'"(Read\(.*\))"', verdict["fix"])[1]
    repo.write({USER_SETTINGS: json.loads((repo / USER_SETTINGS).read_text()) | {"permissions": {"deny": [rule]}}})
    assert repo.show(path)["guards"]["read"] == "deny" and codes(repo) == []


def install_kit(repo, files, **settings):
    """Gives the user the plugin kit@shop, with these files."""
    repo.write({f"~/shop/kit/{name}": text for name, text in files.items()})
    catalogue = {"name": "shop", "owner": {"name": "dev"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    shop = {"shop": {"source": {"source": "directory", "path": str(repo / "~/shop")}}}
    repo.write({"~/shop/.claude-plugin/marketplace.json": catalogue})
    repo.write({USER_SETTINGS: {"extraKnownMarketplaces": shop, "enabledPlugins": {"kit@shop": True}, **settings}})


@pytest.mark.parametrize("name", ["kit:tidy", "tidy"])
def test_an_override_does_nothing_to_a_plugins_skill(repo, name):
    """The report cc-88302."""
    install_kit(repo, {"skills/tidy/SKILL.md": skill()}, skillOverrides={name: "off"})
    (finding,) = findings(repo)
    assert "skillOverrides does nothing to a plugin's skill, so kit:tidy" in finding["message"]
    assert finding["message"] in skipped(repo, "a.c")
    repo.run("why", "a.c", repo / "~/shop/kit/skills/tidy/SKILL.md")


def test_a_plugin_with_a_long_listing_has_its_cost(repo):
    install_kit(repo, {f"skills/s{number}/SKILL.md": skill("word " * 200) for number in range(12)})
    (finding,) = findings(repo)
    assert finding["code"] == "listing-large" and "12 skills of the plugin kit@shop" in finding["message"]
    assert finding["tokens"] == sum(extra["tokens"] for extra in repo.show("a.c")["extras"])


def test_show_gives_what_a_plugin_and_the_agents_cost(repo):
    """The reports wshobson-93 and cc-8997."""
    install_kit(repo, {"agents/auditor.md": "---\nname: auditor\ndescription: Audits the books.\n---\nAudit."})
    one_agent = repo.show("src/a.ts")["tokens"]["agents"]
    assert one_agent and re.search(rf"\b{one_agent} +kit\b", repo.run("show", "--summary", "src/a.ts").stdout)
    lay_out(repo, "cc-8997")
    agents = repo.show("src/a.ts")["tokens"]["agents"]
    assert agents > 500 and f"{agents:,} of agents" in repo.run("show", "--summary", "src/a.ts").stdout


def test_the_advised_deny_rule_does_the_job_of_an_ignore_file(repo):
    lay_out(repo, "cc-47258")
    repo.write({SETTINGS: {"ignorePatterns": ["keys/**"], "permissions": {"deny": ["Read(keys/**)"]}}})
    assert repo.show("keys/a.txt")["guards"]["read"] == "deny" and codes(repo) == []


def test_the_advised_budget_brings_back_every_description(repo):
    lay_out(repo, "axiom-32-model-in")
    fraction = float(re.search(r"to (\d\.\d+)", findings(repo)[0]["fix"])[1])
    repo.write({SETTINGS: {"model": "claude-sonnet-4-5", "skillListingBudgetFraction": fraction}})
    assert codes(repo) == [] and all(": Task" in extra["content"] for extra in repo.show("src/a.ts")["extras"])


@pytest.mark.parametrize("how", ["link", "copy"])
def test_a_shared_skill_that_the_client_has_is_no_finding(repo, how):
    lay_out(repo, "t3code-4162")
    if how == "link":
        repo.link({".claude/skills/other-name": "../../.agents/skills/smoke"})
    else:
        repo.write({".claude/skills/smoke/SKILL.md": skill()})
    assert codes(repo) == []


def test_the_memory_of_a_project_that_exists_is_not_left_behind(repo):
    lay_out(repo, "cc-61349")
    (repo.home / "repo-old").mkdir()
    assert codes(repo) == []


def test_a_hook_that_is_not_executable_lets_everything_pass(repo):
    """The case cc-94362, which the recorder cannot hold."""
    repo.write({SETTINGS: hook(f"$CLAUDE_PROJECT_DIR/{SCRIPT}"), SCRIPT: "#!/bin/sh\n"})
    (finding,) = repo.json_lines("check", status=1)
    assert f"lets everything pass: {SCRIPT} is not executable" in finding["message"]
    repo.commit()
    (repo / SCRIPT).chmod(0o755)
    for words in ([], ["--project-only"]):
        assert "by its mode in git" in findings(repo, *words)[0]["message"]
    repo.commit()
    assert codes(repo) == []
    (repo / SCRIPT).chmod(0o644)
    assert codes(repo) == ["hook-cannot-start"] and codes(repo, "--project-only") == []


@pytest.mark.parametrize(
    ("command", "keys", "text", "words"),
    [
        ('"$CLAUDE_PROJECT_DIR"/hooks/gate.py', {}, "#!/usr/bin/env python3\r\n", "CRLF"),
        ("${CLAUDE_PROJECT_DIR}/hooks/gate.py", {}, "import sys\n", "does not start with #!"),
        ("${CLAUDE_PROJECT_DIR}/hooks/gate.py", {}, "\ufeff#!/usr/bin/env python3\n", "does not start with #!"),
        ("$CLAUDE_PROJECT_DIR/hooks/gate.py", {"args": []}, "#!/bin/sh\n", "only in braces"),
        ("python3 hooks/gate.py", {"args": []}, "", "name of a program"),
        ('cd "$CLAUDE_PROJECT_DIR" && python3 -u hooks/gone.py', {}, "", "blocks every call: hooks/gone.py is missing"),
        ("A=1 node $CLAUDE_PROJECT_DIR/hooks/gone.js", {}, "", "lets everything pass: hooks/gone.js is missing"),
        ("${CLAUDE_PLUGIN_ROOT}/hooks/gate.py", {}, "", "only for the hooks of plugins"),
        ("python3 hooks/gate.py", {}, "", "relative path"),
    ],
)
def test_a_hook_that_cannot_start(repo, command, keys, text, words):
    repo.write({SETTINGS: hook(command, **keys)})
    write_script(repo, text, "hooks/gate.py")
    (finding,) = findings(repo)
    assert words in finding["message"]


@pytest.mark.parametrize(
    "command",
    [
        f"$CLAUDE_PROJECT_DIR/{SCRIPT}",  # The shell runs it without a #! line.
        f'cd "$CLAUDE_PROJECT_DIR" && ./{SCRIPT}',
        "$CLAUDE_PROJECT_DIR/gone.sh || true",
        "test -x gone.sh && ./gone.sh",
        "$CLAUDE_PROJECT_DIR/build/made-later",
        "$(git rev-parse --show-toplevel)/gone.sh",
        "~/bin/each-ones-own.sh",
        "python3 -m gone.py",
        "cd tools && ./gone.sh",
    ],
)
def test_a_hook_that_may_well_start_is_no_finding(repo, command):
    repo.write({SETTINGS: hook(command), ".gitignore": "build/\n"})
    write_script(repo, "exit 0\n")
    assert codes(repo) == codes(repo, "--project-only") == []


def skill_with_hook(command):
    return f"---\ndescription: Guards.\nhooks: {json.dumps(hook(command)['hooks'])}\n---\nBe careful.\n"


@pytest.mark.parametrize("command", ["${CLAUDE_SKILL_DIR}/gate.sh", "./gate.sh"])
def test_the_advice_for_a_skills_own_script_works(repo, command):
    """Which hooks of a skill run is held to the recordings by test_conformance.py."""
    repo.write({".claude/skills/s/SKILL.md": skill_with_hook(command)})
    write_script(repo, "#!/bin/sh\n", ".claude/skills/s/gate.sh")
    (finding,) = findings(repo)
    assert (finding["code"], finding["line"]) == ("hook-cannot-start", 3)
    assert "lets everything pass" in finding["message"] and "${CLAUDE_PLUGIN_ROOT}" in finding["fix"]
    repo.write({".claude/skills/s/SKILL.md": skill_with_hook("${CLAUDE_PLUGIN_ROOT}/gate.sh")})
    assert codes(repo) == []


@pytest.mark.parametrize("value", ["", "[]", "{}", "none", "[useState, useEffect]", "{pre: echo a, post: echo b}"])
def test_a_skills_hooks_key_that_holds_no_hook_is_no_finding(repo, value):
    repo.write({".claude/skills/s/SKILL.md": f"---\ndescription: Guards.\nhooks: {value}\n---\nBe careful.\n"})
    assert codes(repo) == []


def test_the_hooks_of_a_skill_that_is_private_or_for_another_folder_are_left_alone(repo):
    text = skill_with_hook("./hunter2.sh")
    repo.write({"~/notes/s.md": text, "app/.claude/skills/s/SKILL.md": text, "app/a.c": ""})
    repo.link({".claude/skills/s/SKILL.md": repo / "~/notes/s.md"})
    assert "hunter2" not in str(findings(repo))
    assert "hook-cannot-start" in codes(repo, "--from", "app")


def test_skills_are_checked_up_to_the_limit_of_hooks(repo):
    entries = "".join(f"      - {{type: command, command: ./gone-{number}.sh}}\n" for number in range(500))
    text = f"---\ndescription: Guards.\nhooks:\n  Stop:\n    - hooks:\n{entries}---\n"
    repo.write({f".claude/skills/{name}/SKILL.md": text for name in "abc"})
    assert codes(repo) == ["hook-cannot-start"] * 1000


def test_a_script_that_loses_its_mode_is_a_new_finding(repo):
    repo.write({SETTINGS: hook(f"$CLAUDE_PROJECT_DIR/{SCRIPT}")})
    write_script(repo, "#!/bin/sh\n")
    repo.commit()
    (repo / SCRIPT).chmod(0o644)
    repo.commit()
    assert codes(repo, "--since", "HEAD~") == ["hook-cannot-start"] and codes(repo, "--since", "HEAD") == []


def test_a_personal_hook_shows_no_more_than_its_script(repo):
    repo.write({USER_SETTINGS: hook("TOKEN=hunter2 ~/hunter2/gone.sh --key hunter2")})
    (finding,) = findings(repo)
    assert "gone.sh is missing" in finding["message"] and "hunter2" not in str(finding)


def test_hooks_that_a_policy_turns_off(repo):
    repo.write({SETTINGS: hook("x"), "~/managed/managed-settings.json": {"allowManagedHooksOnly": True}})
    options = ["--managed-dir", repo / "~/managed"]
    assert codes(repo, *options) == ["hook-off"] and "allowManagedHooksOnly" in skipped(repo, "a.c", *options)
    assert codes(repo, "--bare") == []


def test_settings_below_the_launch_are_named_for_their_paths(repo):
    repo.write({f"app/{SETTINGS}": hook("x"), "app/a.c": "", "b.c": ""})
    assert "1 hook" in skipped(repo, "app/a.c") and skipped(repo, "b.c") == ""
    assert codes(repo) == ["settings-unread"] and codes(repo, "--from", "app") == []
    repo.write({SETTINGS: hook("x")})
    assert codes(repo) == codes(repo, "--from", "app") == []


def test_a_launch_in_a_subfolder_loses_linked_rules(repo):
    repo.write({"shared/r.md": scoped("*.c"), "app/a.c": ""})
    repo.link({".claude/rules": "../shared"})
    assert codes(repo) == [] and codes(repo, "--from", "app") == ["layer-lost"]


@pytest.mark.parametrize("pattern", ["/secrets/**", "/home/me/.ssh/**", "/srv/keys"])
def test_one_slash_in_the_users_settings_is_their_own_folder(repo, pattern):
    repo.write({USER_SETTINGS: {"permissions": {"deny": [f"Read({pattern})", "Read(/.credentials.json)"]}}})
    (finding,) = findings(repo)
    assert "the folder of these settings" in finding["message"] and f"Read(/{pattern})" in finding["fix"]
