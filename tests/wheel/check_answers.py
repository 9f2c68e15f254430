"""The static executables answer as the ordinary build does, also where a static glibc would not."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from support import CTXFS, PROJECT
from transcript_writer import Transcript

import clients

PATH = "src/数据/é.sql"
COMMANDS = [
    ["show", PATH],
    ["show", "--json", PATH],
    ["check"],
    ["budget"],
    ["diff"],
    ["grep", "-i", "ÉTÉ|индекс"],
    ["replay"],
    ["tokens", "没有.md"],
]


@pytest.fixture
def shop(repo):
    """Has names in other scripts, settings in UTF-16 as PowerShell writes them, and a conversation."""
    repo.commit()
    repo.write({
        "CLAUDE.md": "Été. See @./доки/стиль.md and @gone.md\n",
        "доки/стиль.md": "Индекс.\n",
        "src/数据/CLAUDE.md": "迁移。\n",
        "src/CLAUDE.md": "Excluded.\n",
        PATH: "",
        ".claude/settings.json": json.dumps({"claudeMdExcludes": ["**/src/CLAUDE.md"]}).encode("utf-16"),
        "~/.claude/CLAUDE.md": "Mine.\n",
    })
    assert repo.layers(PATH) == ["~/.claude/CLAUDE.md", "CLAUDE.md", "доки/стиль.md", "src/数据/CLAUDE.md"]
    Transcript(repo / "~/", repo.path).prompt().launch("CLAUDE.md").answer().save()
    return repo


def answer(repo, *command):
    """GLib's warnings have the process and the time, which are left out."""
    done = repo.call(*command, status=None)
    return done.returncode, done.stdout, re.sub(r"\(process:\d+\)|\d\d:\d\d:\d\d\.\d+", "", done.stderr)


@pytest.mark.parametrize("variables", [{}, {"LC_ALL": "ja_JP.eucJP", "CHARSET": "KOI8-R", "TZ": "JST-9"}])
def test_in_any_locale(package, shop, variables):
    shop.env |= variables
    for words in COMMANDS:
        assert answer(shop, package.command, *words) == answer(shop, CTXFS, *words)


def test_in_a_root_with_nothing_else(package, shop, root):
    """The emulator brings its own libraries, which are for another architecture."""
    cage = shop.root / "cage"
    shutil.copytree(shop.home, f"{cage}{shop.home}")
    shutil.copy(package.executable, cage)
    for emulator in package.emulator:
        libraries = re.findall(r"/\S+", shop.call("ldd", emulator).stdout)
        shop.call("cp", "--parents", "--dereference", emulator, *libraries, cage)

    shop.env["CHARSET"] = "KOI8-R"
    caged = [shutil.which("unshare"), "--root", cage, "--wd", shop.path, *package.emulator, "/ctxfs"]
    for words in [["show", PATH], ["show", "--json", PATH], ["replay"], ["tokens", "没有.md"]]:
        assert answer(shop, *caged, *words) == answer(shop, CTXFS, *words)


@pytest.mark.parametrize("known_to", ["files", "extrausers", None])
@pytest.mark.parametrize("login", [{}, {"LOGNAME": "ada"}])
def test_without_home(package, shop, root, known_to, login):
    """extrausers is a module of NSS, as those for LDAP are."""
    other, ada = "bob:x:7:7::/nowhere:/bin/sh\n", f"ada:x:1234:1234:Ada:{shop.home}:/bin/sh\n"
    shop.write({"~/nsswitch.conf": "passwd: files extrausers\n",
                "~/passwd": other + ada * (known_to == "files"),
                "~/extrausers/passwd": ada * (known_to == "extrausers")})
    shutil.copy(CTXFS, shop / "~/ordinary")
    shop.call("chown", "-R", "1234", shop.root)
    shop.env |= login
    as_ada = ["unshare", "--mount", "sh", "-ec", """
        mount --bind ~/nsswitch.conf /etc/nsswitch.conf
        mount --bind ~/passwd /etc/passwd
        mount --bind ~/extrausers /var/lib/extrausers
        exec env -u HOME setpriv --reuid 1234 --regid 1234 --clear-groups "$@" show CLAUDE.md""", "sh"]
    status, output, warnings = answer(shop, *as_ada, package.command)
    assert (status, output, warnings) == answer(shop, *as_ada, shop / "~/ordinary")
    assert status == 0 and ("~/.claude/CLAUDE.md (user)" in output) == bool(known_to)


def sample(file, count):
    """Some of the cases in `file`, from all its parts."""
    lines = file.read_bytes().splitlines(keepends=True)
    return b"".join(lines[::max(1, len(lines) // count)][:count])


def test_a_sample_of_the_recordings(package, tmp_path):
    others = [file for file in clients.RECORDED.glob("*.jsonl")
              if (PROJECT / "src/clients" / clients.named_by(file)).is_dir()]
    for file in [*PROJECT.glob("tests/conformance/recorded/*.jsonl"), *others]:
        (tmp_path / file.name).write_bytes(sample(file, 2 if package.emulator else 8))
    subprocess.run([sys.executable, PROJECT / "tests/conformance/check", package.command, *tmp_path.iterdir()],
                   check=True, timeout=900)


def test_an_ordinary_user_mounts(package, root, fuse):
    script = """
        mount-helpers/example/lay-out ~/shop && cd ~/shop
        "$CTXFS" mount >&2
        trap '"$CTXFS" unmount >&2' EXIT
        id -un
        cat ctxfs/src/db/schema.sql.context
        echo 'Añádelo.' >src/CLAUDE.md
        cat ctxfs/src/db/schema.sql.context"""
    done = subprocess.run(["env", f"CTXFS={package.command}", "timeout", "120", PROJECT / "tests/mount/as-user",
                           "sh", "-ec", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    user, before, after = done.stdout.split("# src/db/schema.sql\n")
    assert user == "nobody\n" and "in 4 layers" in before and "in 5 layers" in after and "Añádelo." in after
