"""Adds a random set-up to a generated case: skills, agents, plugins, settings, variables and launch options."""

import json
import random
import re
from typing import Any

import cases
import settings_keys

Json = dict[str, Any]
USER, PROJECT, LOCAL = "~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"
MANAGED, FLAG = "/managed/managed-settings.json", "/flag/settings.json"
# The more common ones are named twice.
SETTINGS_FILES = [USER, USER, PROJECT, PROJECT, LOCAL, MANAGED, FLAG]
REGISTRY = "~/.claude/plugins"
DATE = "2026-01-01T00:00:00.000Z"

NAMES = ["deploy", "lint", "review-pr", "db_reset", "Notes", "triage"]
SENTENCES = ["Checks the build.", "Use when: a test fails", "Reviews SQL, and then the API.", "배포를 돕는다.",
             "Explains one module at length. " * 25]
MODELS = ["sonnet", "haiku", "opus[1m]", "claude-sonnet-4-5", "claude-sonnet-4-6[1m]", "claude-opus-4-7"]
MODEL_VARIABLES = ["ANTHROPIC_MODEL", "ANTHROPIC_MODEL", "CLAUDE_CODE_SUBAGENT_MODEL", "ANTHROPIC_DEFAULT_MODEL"]
ALIAS_VARIABLES = [f"ANTHROPIC_DEFAULT_{alias}_MODEL" for alias in ("OPUS", "SONNET", "HAIKU")]
SWITCHES = ["SIMPLE", "SAFE_MODE", "DISABLE_ATTACHMENTS", "DISABLE_CLAUDE_MDS", "DISABLE_AUTO_MEMORY",
            "DISABLE_1M_CONTEXT", "DISABLE_BUNDLED_SKILLS", "DISABLE_POLICY_SKILLS", "DISABLE_EXPLORE_PLAN_AGENTS"]
# No rule asks about reading: layers are recorded with nobody there to answer.
PERMISSIONS: list[Json] = [
    {"deny": ["Read(*.ts)"]}, {"deny": ["Edit(/src/**)"]}, {"ask": ["Edit"]}, {"allow": ["Edit"]},
    {"additionalDirectories": ["$ROOT/home/repo"]}, {"blockReadsOutsideWorkingDirectories": True},
    {"blockWritesOutsideWorkingDirectories": True}]
BROKEN_MANIFESTS = ['{"name": "kit",}', "[]", '{"name": 7}', '{"name": "kit", "keywords": "a"}', ""]


def merge(into: Json, more: Json) -> None:
    """Adds `more` to `into`, at any depth."""
    for key, value in more.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            merge(into[key], value)
        else:
            into[key] = json.loads(json.dumps(value))


class Setup:
    def __init__(self, rng: random.Random, case: cases.Case) -> None:
        self.rng = rng
        self.case = case
        self.files: Json = case["files"]
        self.json_files: Json = {name: json.loads(text) for name, text in self.files.items() if name == PROJECT}
        self.agents = ["Explore"]  # The names to ask about, whether they are offered or not.
        self.styles = ["Explanatory", "learning"]

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def some(self, choices: list[Any], most: int) -> list[Any]:
        return self.rng.sample(choices, self.rng.randint(0, most))

    def put(self, file: str, value: Json) -> None:
        merge(self.json_files, {file: value})

    def setting(self, value: Json) -> None:
        self.put(self.rng.choice(SETTINGS_FILES), value)

    def options(self, *words: str) -> None:
        self.case.setdefault("options", []).extend(words)

    def variable(self, name: str, value: str) -> None:
        if self.chance(0.5):
            self.case.setdefault("env", {})[name] = value
        else:
            self.setting({"env": {name: value}})

    def definition(self, always: Json, sometimes: Json) -> str:
        fields = always | {"description": self.rng.choice(SENTENCES).strip()}
        fields |= {key: value for key, value in sometimes.items() if self.chance(0.15)}
        head = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
        return "Has no front matter.\n" if self.chance(0.05) else f"---\n{head}---\nDo it well.\n"

    def hooks(self, owner: str) -> Json:
        event = self.rng.choice([*cases.TOOL_EVENTS, "SessionStart"])
        matcher = {} if event == "SessionStart" else {"matcher": self.rng.choice(["Read", "Edit|Write", "*", "Bash"])}
        return {"hooks": {event: [matcher | {"hooks": [{"type": "command", "command": f"hook-{owner}"}]}]}}

    def add_definitions(self, folder: str, prefix: str = "") -> None:
        """Skills, commands, agents and an output style, in a .claude folder or a plugin."""
        for name in self.some(NAMES, 3):
            rare = {"name": "other", "paths": "*.ts", "disable-model-invocation": True, "when_to_use": "Often."}
            self.files[f"{folder}/skills/{name}/SKILL.md"] = self.definition({}, rare)
        for name in self.some(["ship", "git/sync", "lint"], 1):
            self.files[f"{folder}/commands/{name}.md"] = self.definition({}, {})
        for name in self.some(["reviewer", "tester", "writer"], 2):
            rare = {"tools": "Read, Edit, Skill", "disallowedTools": "Write", "model": self.rng.choice(MODELS)}
            self.files[f"{folder}/agents/{name}.md"] = self.definition({"name": name}, rare)
            self.agents.append(prefix + name)
        if self.chance(0.25):
            self.files[f"{folder}/output-styles/terse.md"] = self.definition({"name": "Terse"},
                                                                            {"force-for-plugin": True})
            self.styles += [f"{prefix}Terse", f"{prefix}terse"]

    def add_plugin_files(self, name: str, folder: str) -> None:
        self.add_definitions(folder, f"{name}:")
        manifest, hooks, servers = (f"{folder}/{file}" for file in (".claude-plugin/plugin.json", "hooks/hooks.json",
                                                                    ".mcp.json"))
        if self.chance(0.1):
            self.files[manifest] = self.rng.choice(BROKEN_MANIFESTS)
        elif self.chance(0.9):
            self.put(manifest, {"name": name} | (self.hooks(f"{name}-manifest") if self.chance(0.2) else {}))
        if self.chance(0.4):
            self.put(hooks, self.hooks(name))
        elif self.chance(0.1):
            self.files[hooks] = "{"
        if self.chance(0.3):
            self.put(servers, {"mcpServers": {"db": {"command": "true", "args": [servers]}}})

    def register(self, name: str, market: str, folder: str, source: Json) -> None:
        """Offers the plugin in the marketplace at `folder`, installs it, and mostly enables it."""
        key = f"{name}@{market}"
        self.put(f"{folder}/.claude-plugin/marketplace.json",
                 {"name": market, "owner": {"name": "dev"}, "plugins": [{"name": name, "source": f"./{name}"}]})
        self.put(f"{REGISTRY}/known_marketplaces.json",
                 {market: {"source": source, "installLocation": f"$ROOT/{cases.place(folder)}", "lastUpdated": DATE}})
        scope = self.rng.choice([{"scope": "user"}] * 3 + [{"scope": "project", "projectPath": "$ROOT/home/repo"}])
        cache = cases.place(f"{REGISTRY}/cache/{market}/{name}/1.0.0")
        install = scope | {"installPath": f"$ROOT/{cache}", "version": "1.0.0", "installedAt": DATE}
        self.put(f"{REGISTRY}/installed_plugins.json", {"version": 2, "plugins": {key: [install]}})
        for _ in range(self.rng.choice([0, 1, 1, 1, 1, 2])):
            self.setting({"enabledPlugins": {key: self.chance(0.85)}})

    def add_plugin(self, name: str) -> None:
        kind, market = self.rng.choice(["installed", "marketplace", "option", "skills"]), f"{name}-market"
        if kind == "installed":
            folder = f"{REGISTRY}/cache/{market}/{name}/1.0.0"
            source = {"source": "git", "url": "https://example.invalid/market.git"}
            self.register(name, market, f"{REGISTRY}/marketplaces/{market}", source)
        elif kind == "marketplace":
            folder = f"/{market}/{name}"
            self.register(name, market, f"/{market}", {"source": "directory", "path": f"$ROOT/{market}"})
        elif kind == "option":
            folder = f"/plugins/{name}"
            self.case.setdefault("plugin_dirs", []).append(folder)
        else:
            folder = f"{self.rng.choice(['~/', ''])}.claude/skills/{name}"
        self.files[f"{folder}/README.md"] = "A plugin.\n"
        self.add_plugin_files(name, folder)

    def add_settings(self) -> None:
        for _ in range(self.rng.randint(0, 3)):
            self.setting(settings_keys.random_setting(self.rng, self.chance(0.75)))
        for permissions in self.some(PERMISSIONS, 2):
            self.setting({"permissions": permissions})
        for number in range(self.rng.randint(0, 2)):
            self.setting(self.hooks(f"settings-{number}"))
        rare: list[Json] = [{"model": self.rng.choice(MODELS)}, {"outputStyle": self.rng.choice(self.styles)},
                            {"enabledPlugins": {"cc-plugin-agents-md@builtin": False}}]
        for setting in rare:
            if self.chance(0.2):
                self.setting(setting)

    def add_launch(self) -> None:
        pick = self.rng.choice
        if self.chance(0.3):
            self.variable(pick(MODEL_VARIABLES), pick(MODELS))
        if self.chance(0.2):
            self.variable(pick(ALIAS_VARIABLES), pick([model for model in MODELS if model.startswith("claude-")]))
        if self.chance(0.25):
            self.variable(f"CLAUDE_CODE_{pick(SWITCHES)}", pick(["1", "1", "true", "0"]))
        if self.chance(0.3):
            sources = ("--setting-sources", ",".join(self.some(["user", "project", "local"], 2)))
            self.options(*pick([sources] * 3 + [("--model", pick(MODELS))] * 2 + [("--bare",), ("--safe-mode",)]))
        if FLAG in self.json_files:
            self.options("--settings", pick([f"$ROOT{FLAG}", json.dumps(self.json_files[FLAG])]))

    def add_all(self) -> None:
        for folder in self.some(["~/.claude", ".claude", "/managed/.claude"], 2):
            self.add_definitions(folder)
        for name in self.some(["kit", "acme-tools", "zed"], 3):
            self.add_plugin(name)
        self.add_settings()
        self.add_launch()
        if self.chance(0.7):
            self.put("~/.claude.json", {"projects": {"$ROOT/home/repo": {"hasTrustDialogAccepted": True}}})
        self.files |= {name: json.dumps(value) for name, value in self.json_files.items()}

    def ask_questions(self) -> None:
        odds = {"extras": 0.7, "guards": 0.5, "model": 0.3}
        can_delegate = not re.search("--bare|CLAUDE_CODE_SIMPLE", json.dumps(self.case))
        if can_delegate and self.chance(0.12):
            self.case["agent"] = "general-purpose"
        else:
            odds["launch"] = 0.3
            if self.chance(0.4):
                self.case["agents"] = sorted(set(self.agents))
        self.case |= {question: True for question in odds if self.chance(odds[question])}
