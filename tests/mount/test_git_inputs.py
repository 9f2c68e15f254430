"""The mount follows what git reads, and keeps no failure that has passed."""

import resource

import pytest
from support import unwrapped

SKILL = "---\nname: s\ndescription: (the skill)\n---\nText.\n"

# What is there before the mount, and the one change that makes git ignore the folder.
WAYS_TO_IGNORE = {
    "the default file": ({}, {"~/.config/git/ignore": "d/"}),
    "a named file": ({"~/.gitconfig": "[core]\nexcludesFile = ~/list"}, {"~/list": "d/"}),
    "global settings": ({"~/list": "d/"}, {"~/.gitconfig": "[core]\nexcludesFile = ~/list"}),
    "XDG settings": ({"~/list": "d/"}, {"~/.config/git/config": "[core]\nexcludesFile = ~/list"}),
    "system settings": ({"~/list": "d/"}, {"~/system": "[core]\nexcludesFile = ~/list"}),
    "local settings": ({"list": "d/"}, {".git/config": "[core]\nexcludesFile = list"}),
    "an include of an include": (
        {"~/list": "d/", "~/.gitconfig": "[include]\npath = more/one", "~/more/one": "[include]\npath = two"},
        {"~/more/two": "[core]\nexcludesFile = ~/list"}),
    "the branch": (
        {"~/list": "d/", "~/.gitconfig": '[includeIf "onbranch:x"]\npath = x', "~/x": "[core]\nexcludesFile = ~/list"},
        {".git/HEAD": "ref: refs/heads/x\n"}),
}


def read_as_shown(mounted, path, *words):
    text = (mounted / f"{path}.context").read_bytes()
    assert text == mounted.shown(*words, path)
    return text.decode()


@pytest.mark.parametrize("words", [[], ["--project-only"]], ids=["plain", "project only"])
@pytest.mark.parametrize("way", WAYS_TO_IGNORE)
def test_a_change_to_what_git_ignores(repo, mount, way, words):
    before, change = WAYS_TO_IGNORE[way]
    repo.env["GIT_CONFIG_SYSTEM"] = str(repo / "~/system")
    repo.write({"d/.claude/skills/s/SKILL.md": SKILL, "d/f": "", **before})
    mounted = mount(*words)
    first = read_as_shown(mounted, "d/f", *words)
    repo.write(change)
    assert read_as_shown(mounted, "d/f", *words) != first


@pytest.mark.parametrize("form", [["web"], ["--no-cone", "/*", "!CLAUDE.md"]], ids=["cone", "no cone"])
def test_project_only_reads_what_a_sparse_checkout_leaves_out(repo, mount, form):
    for text in ("(old)", "(new)"):
        repo.write({"CLAUDE.md": "@docs/a.md", "docs/a.md": text, "web/CLAUDE.md": text * 2, "web/a": ""})
        repo.commit()
    mounted = mount("--project-only")
    whole = read_as_shown(mounted, "web/a", "--project-only")
    repo.git("sparse-checkout", "set", *form)
    assert read_as_shown(mounted, "web/a", "--project-only") == whole
    repo.git("checkout", "-q", "HEAD^")
    assert read_as_shown(mounted, "web/a", "--project-only") == whole.replace("(new)", "(old)")
    assert mounted.status()["watches"]["unwatched"] == 0


@pytest.mark.parametrize("words", [[], ["--project-only"]], ids=["plain", "project only"])
def test_a_submodule_comes_and_goes(repo, mount, words):
    repo.write({"~/origin/team.md": "(team)", "a": ""})
    repo.call("sh", "-ec", "git init -q; git add -A; git -c user.name=a -c user.email=a@b commit -qm x", cwd="~/origin")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo / "~/origin", ".claude/rules")
    repo.commit()
    mounted = mount(*words)
    for _ in range(2):
        assert "(team)" in read_as_shown(mounted, "a", *words)
        repo.git("submodule", "deinit", "-q", "--all")
        assert "git submodule update --init" in unwrapped(read_as_shown(mounted, "a", *words))
        repo.git("submodule", "update", "-q", "--init")


@pytest.mark.parametrize("words", [[], ["--project-only"]], ids=["plain", "project only"])
@pytest.mark.parametrize("change", ["CLAUDE.md", ".claude/rules/new.md", "d/CLAUDE.md", ".gitignore"])
def test_a_lack_of_descriptors_passes(repo, mount, change, words):
    repo.write({"CLAUDE.md": "Old.", ".claude/rules/r.md": "Rule.", "d/.claude/skills/s/SKILL.md": SKILL, "d/f": ""})
    mounted = mount(*words)
    read_as_shown(mounted, "d/f", *words)
    pid = mounted.status()["pid"]
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    repo.write({change: "d/"})
    repo.call("cat", mounted / "d/f.context", status=None)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
    read_as_shown(mounted, "d/f", *words)
    repo.write({change: "Again."})
    read_as_shown(mounted, "d/f", *words)


@pytest.mark.parametrize("words", [[], ["--project-only"]], ids=["plain", "project only"])
def test_a_failure_of_git_passes(repo, mount, words):
    repo.write({"CLAUDE.md": "(root)", "d/.claude/skills/s/SKILL.md": SKILL, "d/f": ""})
    repo.before_git("[ ! -e ~/broken/now ] || exit 128")
    mounted = mount(*words)
    read_as_shown(mounted, "d/f", *words)
    repo.write({"~/broken/now": ""})
    repo.write({".gitignore": "d/"})
    while_broken = mounted.text("d/f.context")
    assert ("cannot be read" in while_broken) == bool(words)
    (repo / "~/broken/now").unlink()
    assert read_as_shown(mounted, "d/f", *words) != while_broken


def test_git_inherits_only_its_three_streams(repo, mount):
    repo.write({"CLAUDE.md": "Read `d/gone.c`.", "d/.claude/skills/s/SKILL.md": SKILL, "d/f": "", "d/gone.c": ""})
    repo.commit()
    (repo / "d/gone.c").rename(repo / "d/moved.c")
    repo.commit()
    repo.before_git("ls /proc/self/fd >>~/descriptors")
    mount("--project-only").text("d/f.context")
    repo.run("check")
    repo.run("diff", "HEAD~1", "HEAD")
    listed = (repo / "~/descriptors").read_text().split()
    assert set(listed) == {"0", "1", "2", "3"}  # the last is the folder that ls reads
