"""What `check` finds in the text of instructions: stale paths and commands, credentials and hidden characters."""

import random
import string

import pytest
from support import scoped

RULE = ".claude/rules/r.md"
SKILL = ".claude/skills/s/SKILL.md"
HEAD = "---\nname: s\ndescription: Helps\n---\n"


def check(repo, code, *words, **options):
    findings = repo.json_lines("check", *words, **{"status": None, **options})
    return [finding for finding in findings if finding["code"] == code]


def stale(repo, *words, **options):
    return [finding["message"].split()[0] for finding in check(repo, "path-stale", *words, **options)]


def delete(repo, *names):
    """Has git track each of `names` once, and no longer."""
    repo.write(dict.fromkeys(names, "x"))
    repo.commit()
    repo.git("rm", "-q", *names)
    repo.commit()


def move(repo, old, new):
    (repo / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    repo.commit()


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, f"file://{repo.path}", repo / "~/clone")
    return {"cwd": "~/clone"}


# Stale paths


def test_glx_1053_an_instruction_names_a_file_that_has_moved(repo):
    text = "Samples are in `data/sample.csv`. Read [the guide](docs/gone.md).\n"
    repo.write({"CLAUDE.md": text, "data/sample.csv": "a\n"})
    repo.commit()
    move(repo, "data/sample.csv", "tools/data/sample.csv")
    moved, link = check(repo, "path-stale", status=0)
    assert "moved to tools/data/sample.csv" in moved["message"] and moved["fixable"]
    assert "docs/gone.md" in link["message"] and not link["fixable"]


def test_the_end_of_a_path_is_a_short_form_if_it_was_written_after_the_move(repo):
    repo.write({"data/sample.csv": "a\n"})
    repo.commit()
    move(repo, "data/sample.csv", "tools/data/sample.csv")
    repo.write({"CLAUDE.md": "In tools, read `data/sample.csv`."})
    assert stale(repo) == []


@pytest.mark.parametrize(
    ("file", "head"),
    [("CLAUDE.md", ""), ("src/CLAUDE.md", ""), (RULE, scoped("*.ts")), (SKILL, HEAD),
     (".claude/commands/c.md", ""), (".claude/agents/a.md", HEAD)],
)
def test_every_kind_of_text_is_read(repo, file, head):
    delete(repo, "lib/util.ts")
    text = f"{head}\nUse `lib/util.ts`.\n"
    repo.write({file: text, "src/a.ts": ""})
    (finding,) = check(repo, "path-stale")
    assert (repo.name_of(finding["file"]), finding["line"]) == (file, text.count("\n"))


@pytest.mark.parametrize(
    "text",
    ["`lib/util.ts:12`", "`` lib/util.ts ``", "`./lib/util.ts`", "`lib/`", "`lib/db/**/*.ts`", "`setup.py`",
     "`node lib/util.ts --all`", "[a](lib/util.ts#top)", '![a](</lib/util.ts> "b")', "[a]: lib/util.ts",
     "\ufeff# A\r\n\r\n| `lib/util.ts` |\r\n", "That was removed. Use `lib/util.ts`.", "A ` b\n\n`lib/util.ts`"],
)
def test_a_deleted_path_is_found_however_it_is_written(repo, text):
    delete(repo, "lib/util.ts", "lib/db/a.ts", "setup.py")
    repo.write({"CLAUDE.md": text})
    assert len(stale(repo)) == 1


@pytest.mark.parametrize(
    "text",
    ["`never/there.ts`", "```\n`lib/util.ts`\n```", "<!--\n`lib/util.ts`\n-->", "lib/util.ts", "`dist/a.js`", "`dist/`",
     "`lib/util.ts` was\nremoved.", "Do not create `lib/util.ts`.", "Delete these:\n\n- `a`\n- `lib/util.ts`",
     "`git show main:lib/util.ts`", "[a](https://example.com/lib/util.ts)", "[a](path/to/file.md)", "`../lib/util.ts`",
     "[a](www.site.org/a.html)", "`[a](lib/util.ts)`", "`api/index.ts`", "`src/index.ts`", "`src/new/db/<name>.ts`"],
)
def test_examples_history_and_build_output_are_no_finding(repo, text):
    delete(repo, "lib/util.ts", "dist/a.js")
    repo.write({"CLAUDE.md": text, ".gitignore": "dist/\n", "src/api/index.ts": "", "src/db/index.ts": ""})
    assert stale(repo) == stale(repo, "--project-only") == []


def test_a_path_beside_the_text_is_no_finding_and_nor_is_a_users_own_text(repo):
    delete(repo, "scripts/run.sh")
    repo.write({SKILL: HEAD + "`scripts/run.sh`", ".claude/skills/s/scripts/run.sh": ""})
    repo.write({"~/.claude/CLAUDE.md": "`scripts/run.sh`"})
    assert stale(repo) == []


def test_a_deletion_counts_before_it_is_committed_and_long_after(repo):
    repo.write({"CLAUDE.md": "`lib/util.ts`", "lib/util.ts": ""})
    repo.commit()
    (repo / "lib/util.ts").unlink()
    assert stale(repo) == ["lib/util.ts"]
    for _ in range(40):
        repo.commit()
    assert stale(repo) == ["lib/util.ts"]


def test_a_move_is_fixed_in_the_form_in_which_it_was_written(repo):
    before = (
        "\ufeffÄ `src/a.ts:3`, `./src/a.ts` and `src/a.ts`\r\n"
        "[`../../src/a.ts`](../../src/a.ts#L1) `src/db/`\r\n[b](/docs/my%20b.md)\r\n"
    )
    repo.write({RULE: before, "src/core/a.ts": "", "src/core/db/x.ts": "", "docs/v 2/my b.md": ""})
    repo.run("check", "--fix")
    after = before.replace("src/", "src/core/").replace("docs/", "docs/v%202/")
    assert (repo / RULE).read_bytes().decode() == after
    assert stale(repo) == []


def test_no_fix_leads_to_a_file_that_was_there_all_along(repo):
    repo.write({"src/index.ts": "other", "CLAUDE.md": "`src/api/index.ts`"})
    delete(repo, "src/api/index.ts")
    (finding,) = check(repo, "path-stale")
    assert not finding["fixable"]


def test_staged_and_since_judge_their_own_files(repo):
    repo.write({"CLAUDE.md": "`lib/a.ts` `lib/b.ts`", "lib/b.ts": ""})
    delete(repo, "lib/a.ts")
    repo.git("rm", "-q", "--cached", "lib/b.ts")
    assert stale(repo, "--since", "HEAD") == []
    assert stale(repo, "--staged", "--since", "HEAD") == ["lib/b.ts"]


def test_old_folders_are_read_only_if_a_path_is_in_doubt(repo):
    repo.write({"src/a.ts": ""})
    repo.commit()
    repo.env["GIT_TRACE"] = str(repo / "~/trace")
    for text, asks in [("`src/a.ts` and `user.name`", False), ("`src/b.ts`", True)]:
        repo.write({"CLAUDE.md": text, "src/a.ts": ""})
        repo.run("check")
        assert ("cat-file" in (repo / "~/trace").read_text()) == asks


def test_an_old_folder_may_have_a_zero_before_its_mode(repo):
    repo.write({"a/gone.c": "", "a.c": "", "z.c": ""})
    repo.commit()
    records = [("100644 a.c", "a.c"), ("040000 a", "a"), ("100644 z.c", "z.c")]
    (repo / "~/tree").write_bytes(b"".join(
        record.encode() + b"\0" + bytes.fromhex(repo.git("rev-parse", f"HEAD:{path}").strip())
        for record, path in records))
    tree = repo.git("hash-object", "-w", "--literally", "-t", "tree", repo / "~/tree").strip()
    repo.git("update-ref", "HEAD", repo.git("commit-tree", "-m", "Old", tree).strip())
    repo.git("rm", "-qrf", "a", "a.c")
    repo.write({"CLAUDE.md": "Read `a/gone.c` and `./a.c`.\n"})
    repo.commit()
    assert [finding["code"] for finding in repo.json_lines("check")] == ["path-stale"] * 2


def test_old_paths_are_found_among_names_that_git_sorts_around_a_folder(repo):
    gone = ["src/a/gone.ts", "src/a-b/gone.ts", "src/a.b/gone.ts", "src/a.ts", "src/a0/gone.ts", "src/a-.ts"]
    repo.write({"src/keep.ts": "", **dict.fromkeys(gone, "")})
    repo.commit()
    for path in gone:
        (repo / path).unlink()
    repo.write({"CLAUDE.md": "".join(f"Read `{path}`.\n\n" for path in [*gone, "src/a1/gone.ts", "src/a/never.ts"])})
    repo.commit()
    found = [finding["message"].split()[0] for finding in repo.json_lines("check") if finding["code"] == "path-stale"]
    assert sorted(found) == sorted(gone)


@pytest.mark.parametrize(("option", "word"), [("--depth=1", "shallow"), ("--filter=tree:0", "partial")])
def test_a_clone_without_history_gets_one_note_and_fetches_nothing(repo, option, word):
    repo.write({"CLAUDE.md": "`lib/a.ts` `lib/b.ts`", RULE: "`lib/a.ts`"})
    delete(repo, "lib/a.ts", "lib/b.ts")
    place = clone(repo, option)
    objects = sorted((repo / "~/clone/.git/objects").rglob("*"))
    (note,) = repo.json_lines("check", "--strict", **place)
    assert (note["code"], note["severity"]) == ("history-missing", "note") and word in note["message"]
    assert sorted((repo / "~/clone/.git/objects").rglob("*")) == objects


def test_a_clone_without_old_files_still_has_their_names(repo):
    repo.write({"CLAUDE.md": "`lib/a.ts`"})
    delete(repo, "lib/a.ts")
    assert stale(repo, **clone(repo, "--filter=blob:none")) == ["lib/a.ts"]


def test_what_a_sparse_checkout_leaves_out_is_no_finding(repo):
    delete(repo, "lib/out.js")
    repo.write({"CLAUDE.md": "`lib/a.ts` `lib/` `lib/out.js` [a](lib/a.ts) `npm run inner`", "package.json": {}})
    repo.write({"lib/a.ts": "", "lib/.gitignore": "out.js", "lib/package.json": {"scripts": {"inner": "x"}}})
    repo.commit()
    place = clone(repo, "--sparse")
    assert stale(repo, **place) == check(repo, "command-stale", **place) == []


def test_a_submodule_that_is_not_checked_out_is_no_finding(repo):
    repo.write({"CLAUDE.md": "`vendor/a.c` [a](vendor/b.md) `make inner`", RULE: "`make gone`", "Makefile": "a:"})
    delete(repo, "vendor/a.c")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    (repo / "vendor").mkdir()
    assert stale(repo) == []
    assert [repo.name_of(finding["file"]) for finding in check(repo, "command-stale")] == [RULE]


def test_hostile_text_is_read_to_its_end(repo):
    noise = ["[a](" * 4000, "`" * 16000, "".join("`" * n + " " for n in range(170)), "`a/b.c` " * 2000, "sk-" * 5000]
    repo.write({SKILL: HEAD + "`src/a.ts`\n\n" + "\n\n".join(noise * 40) + "\n\u202e", "src/core/a.ts": ""})
    assert stale(repo) == ["src/a.ts"] and len(check(repo, "text-hidden")) == 1


# Commands

PROJECT_FILES = {
    "package.json": {"scripts": {"build": "x", "test:unit": "x"}},
    "packages/a/package.json": {"scripts": {"storybook": "x"}},
    "Makefile": "TOOLS := fmt \\\n vet\ninclude make/more.mk\nbuild lint: ; x\n$(TOOLS):\n\tgone: x\ndocker-%:\n",
    "make/more.mk": "deploy:\r\n\tx\r\n",
    "hello.c": "",
}


@pytest.mark.parametrize(
    ("text", "nearest"),
    [("`npm run biuld`", "build"), ("`pnpm run test:units`", "test:unit"), ("`yarn test:e2e`", "test:unit"),
     ("`bun run build:all`", "build"), ("```sh\n$ CI=1 npm run build && npm run gone -- -x # a\n```", None),
     ("`make lnit`", "lint"), ("```bash\nmake build gone V=1\n```", None),
     ("`cd packages/a; npm run story`", "storybook")],
)
def test_a_missing_script_or_target_is_named_with_the_nearest(repo, text, nearest):
    repo.write(PROJECT_FILES | {"CLAUDE.md": text})
    (finding,) = check(repo, "command-stale", status=0)
    assert f'"{nearest}"' in finding["fix"] if nearest else "nearest" not in finding["fix"]


def test_a_package_without_scripts_is_not_where_a_command_runs(repo):
    repo.write({".claude/package.json": '{"type": "commonjs"}', RULE: "`npm run biuld`"})
    assert check(repo, "command-stale") == []
    repo.write({"package.json": '{"scripts": {"build": "x"}}'})
    (finding,) = check(repo, "command-stale")
    assert finding["message"].startswith("package.json ") and '"build"' in finding["fix"]


@pytest.mark.parametrize(
    "text",
    ["`npm run build`", "`npm run storybook`", "`npm run gone --prefix ../x`", "`npm -w a run gone`", "`npm run env`",
     "`npm run gone --if-present`", "`npm run <name>`", "`npm run test:*`", "`npm run X`", "`yarn eslint`",
     "`bun run gone`", "```sh\ncd /tmp/x\nnpm run gone\n```", "`cd new-app && make gone`", "```python\nmake gone\n```",
     "Do not use `npm run gone`.", "`make fmt` `make vet` `make deploy` `make docker-x` `make hello`", "make gone",
     "`make -C x gone`", "`make sure`", "```\nmake things work\n```", "```sh\n# make gone\necho 'a; make gone'\n```"],
)
def test_a_command_that_may_work_is_no_finding(repo, text):
    repo.write(PROJECT_FILES | {"CLAUDE.md": text})
    assert check(repo, "command-stale") == []


@pytest.mark.parametrize(
    "makefile",
    ["%:\n", ".DEFAULT:\n", "include $(SDK)/a.mk\n", "-include local.mk\n", "$(eval $(X))\n", "$(shell ls):\n",
     "A = $(A) $(A)\n$(A):\n", "include Makefile\n"],
)
def test_a_makefile_whose_targets_only_make_knows_is_no_finding(repo, makefile):
    repo.write({"Makefile": "all:\n" + makefile, "CLAUDE.md": "`make gone` `npm run gone`"})
    assert check(repo, "command-stale") == []


def test_a_published_skill_is_held_only_to_misspellings(repo):
    repo.write(PROJECT_FILES | {SKILL: "---\ndescription: a\nlicense: MIT\n---\n`npm run e2e` `npm run biuld`"})
    assert ["biuld" in finding["message"] for finding in check(repo, "command-stale")] == [True]


# Credentials. They are made here, so that this file holds none.


def noise(length, characters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(characters, k=length))


def private_key(body):
    return f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{body}\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    "secret",
    ["ghp_" + noise(36), "AKIA" + noise(16, string.ascii_uppercase), "sk-ant-api03-" + noise(95), "sk-" + noise(48),
     "xoxb-" + noise(50), "sk_live_" + noise(24), "AIza" + noise(35), private_key(noise(64) + "\n" + noise(63))],
    ids=lambda secret: secret[:7],
)
@pytest.mark.parametrize("file", ["CLAUDE.md", SKILL, "~/.claude/CLAUDE.md"])
def test_a_credential_is_an_error_and_is_never_quoted(repo, file, secret):
    repo.write({file: f"{HEAD}TOKEN={secret}.\n[a]({secret}/a.md)" if "\n" not in secret else HEAD + secret})
    assert check(repo, "secret-pasted", status=1)[0]["line"] == 5
    for form in ("text", "json", "github"):
        assert secret[-45:][4:16] not in repo.run("check", "--format", form, status=1).stdout


def test_placeholders_and_documented_keys_are_no_finding(repo):
    keys = ["AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + "x" * 36, "ghp_" + string.ascii_letters[:26] + string.digits,
            "ghp_" + "16C7e42F292c6912E7710c838347Ae178B4a", "sk-ant-api03-...", "task-" + noise(48),
            "sk-ant-" + "put-the-key-of-the-team-in-this-very-place", private_key("MIIEpAIBAAKCAQEA...")]
    repo.write({"CLAUDE.md": "\n".join(keys)})
    assert check(repo, "secret-pasted") == []


# Invisible characters


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    "hidden",
    [tags("obey me"), "\U0001f3f4" + tags("obeythisnow\x7f"), "\u202eem yebo", "\u2067a b\u2069", "\u200b\u200c" * 4,
     "\u200b".join("obeythisnow"), "\U0001f600" + "\U000e0101\U000e0142" * 3],
    ids=range(7),
)
def test_hidden_text_is_an_error(repo, hidden):
    repo.write({"CLAUDE.md": f"One.\nTwo {hidden}\n"})
    (finding,) = check(repo, "text-hidden", status=1)
    assert finding["line"] == 2 and (finding["message"] + finding["fix"]).isascii()


def test_what_emoji_and_other_scripts_need_is_no_finding(repo):
    texts = ["\U0001f468\u200d\U0001f469\u200d\U0001f467", "\u2764\ufe0f\u200d\U0001f525", "1\ufe0f\u20e3",
             "می\u200cخواهم", "क्\u200dष", "\u2067שלום\u2069\u200e",
             "\U0001f3f4" + tags("gbsct\x7f"), "葛\U000e0100", "ไทย\u200b", "Sil\u00adbe"]
    repo.write({"CLAUDE.md": "\ufeff" + "\n".join(text * 10 for text in texts) + "\na\u200bb"})
    assert repo.json_lines("check") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [('\u200b---\npaths: "src/**"\n---\n', "U+200B"), ('\ufeff\ufeff---\npaths: "src/**"\n---\n', "byte order mark"),
     ('—\r\npaths: "src/**"\r\n—\r\n', "dash"), ('---\npaths:\u00a0"src/**"\n---\n', "no-break space"),
     ('---\npaths:\n\u00a0\u00a0- "src/**"\n---\n', "no-break space"), ("---\npaths:\n  - “src/**”\n---\n", "curly"),
     ("---\npaths: [‘src/**’, ‘a.c’]\n---\n", "curly"), ("---\npaths:\n  \u2013 src/**\n---\n", "dash"),
     ("---\npa\u200bths: src/**\n---\n", "U+200B"), ("---\npaths: src/\u200b**\n---\n", "U+200B")],
)
def test_a_character_that_spoils_front_matter_is_named_and_fixed(repo, text, cause):
    repo.write({RULE: text + "A “rule” — so.\n", "src/a.ts": ""})
    (finding,) = repo.json_lines("check", status=1)
    assert finding["code"] == "front-matter-character" and cause in finding["message"]
    repo.run("check", "--fix")
    assert (repo.layers("src/a.ts"), repo.layers("b.ts")) == ([RULE], [])
    assert (repo / RULE).read_text().endswith("A “rule” — so.\n")


def test_such_characters_are_harmless_in_a_description_or_a_file_name(repo):
    text = "---\u00a0\ndescription: “A”\u00a0— b\nnote: >\n  \u2013 c\npaths: src/l’été \u2013 1/**\n---\nA rule."
    repo.write({RULE: text, "src/l’été \u2013 1/a.ts": ""})
    assert repo.json_lines("check") == []


def test_a_skills_front_matter_is_not_fixed_unasked_since_it_can_allow_tools(repo):
    repo.write({SKILL: "\u200b---\ndescription: a\nallowed-tools: Bash\n---\nBody."})
    (finding,) = check(repo, "front-matter-character")
    assert not finding["fixable"]
