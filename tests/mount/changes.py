"""Every kind of change that can alter the context of TARGET.

Each kind has files of its own. It is a generator that makes one change a step, and yields the mark
that the context must now hold, or None. The mark of the step before must be gone.
"""

import itertools
import json
import mmap
import os
import re
import shutil

from mount.harness import replace
from support import scoped

TARGET = "src/db/schema.sql"
KINDS = []
MANAGED = "~/managed"
SKILL = "---\ndescription: Writes a migration.\n---\nSteps."


def kind(generator):
    KINDS.append(generator)
    return generator


def marks(name, padded=True):
    """Marks whose lengths go up and down, unless they are to stay the same."""
    return (f"({name} {number:06}{' pad' * (number * 7 % 5 * padded)})" for number in itertools.count())


def saves(repo, name, by_rename=False):
    repo.write({name: ""})
    for mark in marks(name):
        replace(repo / name, mark) if by_rename else (repo / name).write_text(mark)
        yield mark


def switches(mark, on, off):
    while True:
        on()
        yield mark
        off()
        yield None


def relink(link, target):
    draft = link.with_name("draft")
    draft.symlink_to(target)
    draft.rename(link)


@kind
def layer_in_place(repo):
    return saves(repo, "CLAUDE.md")


@kind
def layer_by_rename(repo):
    return saves(repo, "src/CLAUDE.md", by_rename=True)


@kind
def user_layer(repo):
    return saves(repo, "~/.claude/CLAUDE.md")


@kind
def ancestor_layer(repo):
    return saves(repo, "~/CLAUDE.md", by_rename=True)


@kind
def managed_layer(repo):
    return saves(repo, f"{MANAGED}/CLAUDE.md")


@kind
def auto_memory(repo):
    return saves(repo, f"~/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(repo.path))}/memory/MEMORY.md")


@kind
def imported_file(repo):
    repo.write({".claude/rules/import.md": "@../../docs/imported.md"})
    return saves(repo, "docs/imported.md")


@kind
def link_target(repo):
    repo.link({".claude/rules/link.md": "../../docs/target.md"})
    return saves(repo, "docs/target.md", by_rename=True)


@kind
def hard_link(repo):
    repo.write({".claude/rules/hard.md": "", "~/unwatched/other": ""})
    os.link(repo / ".claude/rules/hard.md", repo / "~/unwatched/hard.md")
    return saves(repo, "~/unwatched/hard.md")


@kind
def same_size_and_time(repo):
    file = repo / ".claude/rules/quiet.md"
    for mark in marks("quiet", padded=False):
        repo.write({".claude/rules/quiet.md": mark})
        os.utime(file, (0, 0))
        yield mark


@kind
def through_a_mapping(repo):
    repo.write({".claude/rules/mapped.md": next(marks("mapped", padded=False))})
    for mark in marks("mapped", padded=False):
        with open(repo / ".claude/rules/mapped.md", "r+b") as file, mmap.mmap(file.fileno(), 0) as pages:
            pages[:] = mark.encode()
        yield mark


@kind
def link_to_a_file(repo):
    repo.write({"docs/one.md": "(link one)", "docs/two.md": "(link two)"})
    for name in itertools.cycle(["one", "two"]):
        relink(repo / "CLAUDE.local.md", f"docs/{name}.md")
        yield f"(link {name})"


@kind
def link_to_a_folder(repo):
    repo.write({"sets/one/a.md": "(set one)", "sets/two/a.md": "(set two)"})
    repo.link({".claude/rules/set": "../../sets/current"})
    for name in itertools.cycle(["one", "two"]):
        relink(repo / "sets/current", name)
        yield f"(set {name})"


@kind
def new_rule(repo):
    name = ".claude/rules/new.md"
    return switches("(new rule)", lambda: repo.write({name: "(new rule)"}), (repo / name).unlink)


@kind
def new_folders(repo):
    repo.write({".claude/rules/awaits.md": "@../../new/deep/down.md"})
    return switches("(deep down)", lambda: repo.write({"new/deep/down.md": "(deep down)"}),
                    lambda: shutil.rmtree(repo / "new"))


@kind
def rules_folder(repo):
    repo.write({"parked/rules/a.md": "(nested rule)", TARGET: ""})
    parked, used = repo / "parked", repo / "src/.claude"
    return switches("(nested rule)", lambda: parked.rename(used), lambda: used.rename(parked))


@kind
def rule_paths(repo):
    def scope(pattern):
        repo.write({".claude/rules/scoped.md": scoped(pattern, text="(scoped rule)")})

    return switches("(scoped rule)", lambda: scope("**/*.sql"), lambda: scope("**/*.ts"))


@kind
def settings(repo):
    repo.write({".claude/rules/excluded.md": "(not excluded)"})
    name = ".claude/settings.json"
    return switches("(not excluded)", lambda: repo.write({name: {}}),
                    lambda: repo.write({name: {"claudeMdExcludes": ["**/excluded.md"]}}))


@kind
def approval_of_imports(repo):
    repo.write({".claude/CLAUDE.md": "@~/outside.md", "~/outside.md": "(approved)"})

    def approve(answer):
        projects = {str(repo.path): {"hasClaudeMdExternalIncludesApproved": answer}}
        replace(repo / "~/.claude.json", json.dumps({"projects": projects}))

    return switches("(approved)", lambda: approve(True), lambda: approve(False))


@kind
def skill(repo):
    return switches("migrate-skill", lambda: repo.write({"~/.claude/skills/migrate-skill/SKILL.md": SKILL}),
                    lambda: shutil.rmtree(repo / "~/.claude/skills"))


def offer_plugin(repo, name):
    """Makes a folder marketplace NAME with the plugin NAME, and returns the settings that enable it."""
    catalogue = {"name": name, "owner": {"name": "dev"}, "plugins": [{"name": name, "source": "./plugin"}]}
    repo.write({f"~/{name}/.claude-plugin/marketplace.json": catalogue,
                f"~/{name}/plugin/.claude-plugin/plugin.json": {"name": name}})
    source = {"source": "directory", "path": str(repo / f"~/{name}")}
    return {"extraKnownMarketplaces": {name: {"source": source}}, "enabledPlugins": {f"{name}@{name}": True}}


@kind
def plugin_enabled(repo):
    settings = offer_plugin(repo, "switched")
    repo.write({"~/switched/plugin/skills/ship/SKILL.md": SKILL})
    name = "~/.claude/settings.json"
    return switches("switched:ship", lambda: repo.write({name: settings}),
                    lambda: repo.write({name: settings | {"enabledPlugins": {"switched@switched": False}}}))


@kind
def plugin_part(repo):
    repo.write({f"{MANAGED}/managed-settings.d/part.json": offer_plugin(repo, "edited")})
    return switches("edited:tag", lambda: repo.write({"~/edited/plugin/commands/tag.md": SKILL}),
                    lambda: shutil.rmtree(repo / "~/edited/plugin/commands"))


@kind
def plugin_version(repo):
    store = "~/.claude/plugins"
    origin = {"source": {"source": "github", "repo": "a/updated"}, "installLocation": str(repo / "~/updated")}
    enabled = offer_plugin(repo, "updated")["enabledPlugins"]
    repo.write({f"{store}/known_marketplaces.json": {"updated": origin},
                f"{MANAGED}/managed-settings.d/version.json": {"enabledPlugins": enabled}})
    for version in itertools.cycle(["one", "two"]):
        copy = f"{store}/cache/updated/updated/{version}"
        repo.write({f"{copy}/.claude-plugin/plugin.json": {"name": "updated"}, f"{copy}/commands/{version}.md": SKILL})
        installs = {"updated@updated": [{"scope": "user", "installPath": str(repo / copy)}]}
        replace(repo / f"{store}/installed_plugins.json", json.dumps({"version": 2, "plugins": installs}))
        yield f"updated:{version}"


@kind
def permission_rule(repo):
    name = ".claude/settings.local.json"
    return switches("Edit(*.sql)", lambda: repo.write({name: {"permissions": {"ask": ["Edit(*.sql)"]}}}),
                    (repo / name).unlink)


@kind
def folder_of_the_target(repo):
    folder = (repo / TARGET).parent
    for mark in marks("folder"):
        repo.write({TARGET: "", "fresh/schema.sql": "", "fresh/CLAUDE.md": mark})
        shutil.rmtree(folder)
        (repo / "fresh").rename(folder)
        yield mark


@kind
def checkout(repo):
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch)
        repo.write({".claude/rules/tracked.md": f"(branch {branch})"})
        repo.git("add", ".claude/rules/tracked.md")
        repo.git("commit", "-qm", branch)
    for branch in itertools.cycle(["one", "two"]):
        repo.git("checkout", "-q", branch)
        yield f"(branch {branch})"
