"""What the wheel and the archive hold, and that the wheel installs."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import PROJECT

LICENCES = "share/doc/ctxfs/licences"
KIT = "share/ctxfs/relink"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=600, **options).stdout


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_executable_is_static_and_hardened(package):
    headers = output_of("readelf", "--file-header", "--segments", "--dynamic", package.executable)
    assert {"x86_64": "X86-64", "aarch64": "AArch64"}[package.arch] in headers
    assert "INTERP" not in headers and "NEEDED" not in headers
    assert "Position-Independent" in headers and "GNU_RELRO" in headers


def test_ctxfs_calls_nothing_that_loads_a_module_of_the_c_library(package):
    """The linker warns of the other such functions, and that fails the build."""
    called = output_of("readelf", "--wide", "--symbols", package.tree / KIT / "ctxfs.o")
    called = re.findall(r" UND (\w+)", called)
    converters = re.compile(r"(g_)?iconv.*|g_convert.*|g_(locale|filename)_(to|from)_utf8|setlocale|dlopen")
    assert "g_strerror" in called and not list(filter(converters.fullmatch, called))


def test_the_wheel_holds_what_the_archive_holds(package, tmp_path):
    zipfile.ZipFile(package.wheel).extractall(tmp_path)
    (data,), (about,) = tmp_path.glob("*.data"), tmp_path.glob("*.dist-info")
    assert files_in(data / "scripts") == files_in(package.tree / "bin")
    assert files_in(data / "data/share") == files_in(package.tree / "share")
    assert files_in(about / "licenses") == files_in(package.tree / LICENCES)


def test_each_library_has_its_licence(package):
    texts = {name: text.decode() for name, text in files_in(package.tree / LICENCES).items()}
    sources = [line.partition("=")[0] for line in texts["VERSIONS"].splitlines()]
    assert len(sources) + len(["ctok"]) == len(re.findall(r"(?m)^  \S+ +(LGPL|BSD|MIT)", texts["NOTICE"]))
    for source in sources:
        assert set(re.findall(r"/common-licenses/([\w.-]*\w)", texts[f"{source}.copyright"])) <= set(texts)
    assert "LESSER GENERAL PUBLIC LICENSE" in texts["LGPL-2.1"] and "MIT" in texts["LICENSE.ctok"]


def test_the_notice_tells_how_to_put_in_changed_libraries(native, repo):
    changes = {"libc.a": b"No such file or directory", "libglib-2.0.a": b"Could not find home directory",
               "libfuse3.a": b"fuse: device not found"}
    for name, text in changes.items():
        library = Path(output_of("gcc", f"-print-file-name={name}").strip())
        repo.write({f"~/mine/{name}": library.read_bytes().replace(text, text.upper())})
    repo.link({"share": native.tree / "share"})

    recipe = re.search(r"sh share/.*", (native.tree / LICENCES / "NOTICE").read_text())[0]
    repo.call("sh", "-ec", recipe.replace("/folder/with/your/libraries", '"$HOME/mine"'))
    relinked = (repo / "ctxfs").read_bytes()
    assert all(text.upper() in relinked and text not in relinked for text in changes.values())
    assert "NO SUCH FILE OR DIRECTORY" in repo.call("./ctxfs", "tokens", "absent.md", status=2).stderr


def test_relinking_with_the_same_libraries_gives_the_same_executable(package, tmp_path):
    triplet, sysroot = f"{package.arch}-linux-gnu", PROJECT / "build-static" / package.arch / "libraries/root"
    output_of("env", f"CC={triplet}-gcc", "sh", package.tree / KIT / "relink", tmp_path / "ctxfs",
              f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib/{triplet}")
    assert (tmp_path / "ctxfs").read_bytes() == package.executable.read_bytes()


@pytest.mark.parametrize("start, installer", [("uv tool", "uv tool"), ("uv tool", "pipx"), ("tar", "tar")])
def test_it_installs_as_the_manual_says(native, repo, start, installer):
    manual = (PROJECT / "docs/install.md").read_text()
    repo.link({file.name: file for file in (native.wheel, native.archive)})
    repo.env["PATH"] = f"{repo / '~/.local/bin'}:{os.environ['INSTALLERS']}:/usr/bin:/bin"
    repo.env |= {"UV_OFFLINE": "1", "PIP_NO_INDEX": "1"}
    repo.call("sh", "-ec", installer + re.search(f"(?m)^{start}( .*)", manual)[1])

    assert (repo / "~/.local/bin/ctxfs").read_bytes() == native.executable.read_bytes()
    assert repo.call("ctxfs", "--version").stdout == repo.run("--version").stdout
    share = Path(repo.call("sh", "-ec", re.search(r"(?m)^share=.*", manual)[0] + '\necho "$share"').stdout.strip())
    assert files_in(share) == files_in(native.tree / "share")
    assert all((share / name).exists() for name in re.findall(r"\$share/([^`\" ]+)", manual))


@pytest.mark.parametrize("libc", ["manylinux2014", "musllinux_1_1"])
def test_pip_takes_the_wheel_for_its_platforms(package, tmp_path, libc):
    output_of(sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--target", tmp_path,
              f"--platform={libc}_{package.arch}", package.wheel)
    assert (tmp_path / "bin/ctxfs").read_bytes() == package.executable.read_bytes()
    assert os.access(tmp_path / "bin/ctxfs", os.X_OK)


@pytest.mark.parametrize("words, complaint", [
    (["--arch", "riscv64"], "cannot build for 'riscv64'"),
    (["--arch"], "cannot build for ''"),
    (["--fast"], "unknown option '--fast'"),
    (["one", "two"], "too many operands"),
    (["/dev/null/folder"], "cannot make the folder"),
])
def test_build_wheel_refuses_a_wrong_call(repo, words, complaint):
    done = repo.call(PROJECT / "packaging/build-wheel", *words, status=2)
    assert complaint in done.stderr and not done.stdout
