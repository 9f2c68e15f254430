"""What `meson install` carries, and the man page against --help."""

import os
import re
import shutil

import pytest
from install.interface import interface, options_in
from support import PROJECT


@pytest.mark.parametrize("ending", [
    "share/bash-completion/completions/ctxfs",
    "share/zsh/site-functions/_ctxfs",
    "share/fish/vendor_completions.d/ctxfs.fish",
    "share/doc/ctxfs/LICENSE.ctok",
    "share/doc/ctxfs/docs/install.md",
    "systemd/user/ctxfs@.service",
])
def test_file_is_installed(staged, ending):
    assert staged.find(ending).stat().st_size > 0


def test_programs_are_executable(staged):
    assert os.access(staged.find("bin/ctxfs"), os.X_OK)
    assert os.access(staged.find("sbin/mount.fuse.ctxfs"), os.X_OK)


def test_man_pages_are_built(staged, need):
    need(shutil.which("scdoc"), "scdoc")
    for source in (PROJECT / "docs/man").glob("*.scd"):
        name, section = source.stem.rsplit(".", 1)
        assert f'.TH "{name}" "{section}"' in staged.find(f"man/man{section}/{source.stem}").read_text()


@pytest.mark.parametrize("editor, folder", [("vim", "vim/vimfiles"), ("nvim", "nvim/site")])
def test_editor_loads_the_installed_plugin_and_its_help(repo, staged, need, editor, folder):
    need(shutil.which(editor), editor)
    packages = staged.find("share/doc/ctxfs/LICENSE.ctok").parents[2] / folder
    steps = ["+help ctxfs#tokens()", "+call writefile([exists(':Context'), expand('%:t'), getline('.')], 'found')"]
    repo.call(editor, "-N", "-u", "NORC", "-i", "NONE", "-es", "--cmd", f"set packpath={packages}", *steps, "+qall!")
    assert (repo / "found").read_text().split() == ["2", "ctxfs.txt", "*ctxfs#tokens()*"]


def test_man_page_has_exactly_the_commands_and_options_of_help():
    page = (PROJECT / "docs/man/ctxfs.1.scd").read_text().replace("*", "")
    sections = dict(re.findall(r"^#+ (\w+)[^\n]*\n(.*?)(?=^#|\Z)", page, re.M | re.S))
    common = options_in(sections["OPTIONS"])
    documented = {name: options_in(text) | common for name, text in sections.items() if name.islower()}
    assert documented == interface()
