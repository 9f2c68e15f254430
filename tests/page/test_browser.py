"""The page in Chromium. Opening one takes a while, so each test is a whole visit."""

import os

from pytest import approx
from support import scoped

# WebDriver's codes for keys.
BACKSPACE, TAB, ENTER, ESCAPE, END, RIGHT, DOWN = "\ue003\ue004\ue007\ue00c\ue010\ue014\ue015"

SHOP = {"CLAUDE.md": "Be brief.\n", ".claude/rules/sql.md": scoped("**/*.sql", text="Name every column.\n" * 20),
        **{f"src/db/{number}.sql": "" for number in range(10)}, **{f"web/{number}.ts": "" for number in range(7)},
        "web/seed.sql": ""}


def cost(repo, path):
    return repo.show(path)["tokens"]["total"]


def test_with_a_pointer(repo, open_page):
    repo.write(SHOP)
    cheap, costly = cost(repo, "web/0.ts"), cost(repo, "web/seed.sql")
    page = open_page()
    assert page.texts("#legend li") == [f"{cheap}9 paths", f"{costly}11 paths"]
    assert page.painted("step-0", "step-6", "unlit") == approx([9 / 20, 11 / 20, 0], abs=0.1)
    assert page.painted("ink")[0] < 0.005  # No hatching.

    page.click_picture(0.1, 0.01)  # The heading of the largest folder.
    assert page.texts("#trail li") == ["repo", "src", "db"]
    assert page.painted("step-6") == approx([1], abs=0.05)
    page.click_picture(0.05, 0.1)
    assert page.text("#subject") == "src/db/0.sql"
    assert page.rows("#layers") == [["CLAUDE.md", f"{cheap}", "project"],
                                    [".claude/rules/sql.md", f"{costly - cheap}", "line 3 matches: **/*.sql"]]

    page.find("#layers ul:last-child .row").click()
    assert page.text("#light") == ".claude/rules/sql.md loads for 11 of 20 paths"
    assert page.texts("#trail li") == ["repo"]
    assert page.painted("step-0", "step-6", "unlit") == approx([0, 11 / 20, 9 / 20], abs=0.1)
    assert [(name, note) for name, _, note in page.rows("#paths")] == [
        ("src/db/", "10 paths"), ("web/", "1 of 8 paths")]
    page.find("#light").click()
    assert page.painted("unlit") == [0]


def test_with_keys_alone(repo, open_page):
    repo.write(SHOP)
    page = open_page()
    page.press(TAB, TAB, TAB, RIGHT, RIGHT)
    assert page.text("#status").startswith("web/: 8 paths")
    page.press(ENTER)
    assert page.texts("#trail li") == ["repo", "web"]
    page.press(TAB, DOWN, ENTER)
    assert page.texts("[aria-pressed=true] .name") == [".claude/rules/sql.md", "for 1 path"]
    page.press(ESCAPE, TAB, ENTER)
    assert page.text("#subject") == "src/db/"
    page.press(BACKSPACE)
    assert page.text("#subject") == "All paths"

    page.press("/", "SQL web")
    assert page.text("#listed") == "1 path found"
    page.press(ENTER)
    assert page.text("#status") == f"web/seed.sql: {cost(repo, 'web/seed.sql')} tokens"
    nodes = page.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
    controls = [node for node in nodes if node.get("role", {}).get("value") in ("button", "searchbox", "application")]
    assert len(controls) == 8
    assert all(node["name"]["value"] for node in controls)


def test_over_budget_in_a_dark_and_narrow_window(repo, open_page):
    repo.write(SHOP | {f"web/{'long' * 50}.ts": ""})
    excess = cost(repo, "web/seed.sql") - 50
    page = open_page("--max", "50", status=1, width=320, scheme="dark")
    assert page.run("return document.documentElement.scrollWidth") <= 320
    dark = page.find("body").value_of_css_property("background-color")
    assert page.painted("ink")[0] > 0.015  # The hatching.
    page.prefer("light")
    assert page.find("body").value_of_css_property("background-color") != dark
    assert page.painted("step-0")[0] > 0.2

    assert page.text("#over") == "11 paths over budget"
    page.find("#over").click()
    assert [note for _, _, note in page.rows("#paths")] == [f"{excess} over its budget of 50"] * 11


def test_lost_reach_is_no_pass(repo, open_page):
    repo.write({"a.ts": "", "b.sql": "", ".claude/rules/r.md": scoped("*.ts", "*.sql")})
    repo.run("budget", "--baseline", "base.json", "--update-baseline")
    repo.write({".claude/rules/r.md": scoped("*.ts")})
    page = open_page("--baseline", "base.json", "--keep-reach", status=1)
    assert "1 layer lost reach since the baseline." in page.text("#launch")
    assert not page.find("#within").is_displayed()


def test_names_stay_text_and_nothing_loads(repo, open_page):
    plain = ["</script><script>document.title='x'</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "@DATA@",
             "__proto__/constructor", "&amp; \"'\\ $&", "1 2 3 x", "שלום/😀", "שלום/😁"]
    escaped = {os.fsdecode(b"bad\xff"): r"bad\377", "a\u202eb": r"a\342\200\256b", "two\nlines": r"two\nlines"}
    repo.write({f"x/{name}": "" for name in [*plain, *escaped]} | {"x/__proto__/CLAUDE.md": "Text.\n"})
    repo.write({".claude/rules/<b>.md": scoped("x/<!--*")})
    page = open_page()
    page.press("/", "x/")
    assert {name for name, _ in page.rows("#paths")} == {
        f"x/{name}" for name in [*plain, *escaped.values(), "__proto__/CLAUDE.md"]}
    page.press("<!--", ENTER)
    assert [(name, why) for name, _, why in page.rows("#layers")] == [
        (".claude/rules/<b>.md", "line 3 matches: x/<!--*")]
    assert page.driver.title == "repo: ctxfs budget"
    assert page.run("return [document.scripts.length, document.querySelectorAll('img, b').length]") == [2, 0]
    assert page.errors() == []

    assert page.driver.execute_async_script(
        "fetch('data:,').then(() => 'loaded', () => 'refused').then(arguments[0])") == "refused"
    assert "Content Security Policy" in "".join(page.errors())


def test_a_repository_without_paths(open_page):
    page = open_page()
    page.click_picture(0.5, 0.5)
    page.press(RIGHT, ENTER, BACKSPACE, "/", "a", ENTER)
    assert [page.text("#summary"), page.text("#listed")] == ["No paths.", "0 paths found"]


def test_a_hundred_thousand_paths_make_a_small_document(repo, open_page):
    repo.write({"CLAUDE.md": "Be brief.\n"})
    repo.commit()
    empty = repo.git("hash-object", "-w", "--stdin").strip()
    paths = (f"pkg{number // 1000}/mod{number // 50 % 20}/file{number}.ts" for number in range(99_999))
    repo.call("git", "update-index", "--index-info", input="".join(f"100644 {empty}\t{path}\n" for path in paths))
    page = open_page("--staged", width=400)
    assert (repo.root / "budget.html").stat().st_size < 2_000_000
    assert page.text("#cost").startswith("100,000 paths")
    page.press("/", ".t")
    assert page.text("#listed") == "99,999 paths found"
    page.press(DOWN, END, ENTER)
    assert len(page.rows("#paths")) == 200
    assert page.run("return document.querySelectorAll('*').length") < 2000
