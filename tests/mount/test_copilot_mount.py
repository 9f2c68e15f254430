"""A mount for Copilot CLI follows each of its files."""

COPILOT = ("--client", "copilot")
TARGET = "src/db/a.ts"


def test_each_change_shows_in_the_next_read(repo, mount):
    repo.write({TARGET: "", "docs/n.md": "Old import.", "~/more/keep": ""})
    repo.env["COPILOT_CUSTOM_INSTRUCTIONS_DIRS"] = str(repo / "~/more")
    mounted = mount(*COPILOT)

    def holds(present, absent="no such text"):
        text = mounted.text(f"{TARGET}.context")
        assert present in text and absent not in text
        assert text.encode() == mounted.shown(TARGET, *COPILOT)

    holds(TARGET)
    for number, name in enumerate([
        ".github/Copilot-Instructions.md", "src/Agents.md", "src/db/.claude/claude.md", "src/.claude/rules/a/b.md",
        "~/.copilot/copilot-instructions.md", "~/.copilot/instructions/u.instructions.md", "~/more/m.instructions.md",
    ]):
        repo.write({name: f"First {number}."})
        holds(f"First {number}.")
        repo.write({name: f"Second {number}."})
        holds(f"Second {number}.", f"First {number}.")
        (repo / name).unlink()
        holds(TARGET, f"Second {number}.")

    repo.write({"src/AGENTS.md": "@../docs/n.md @LATER.txt"})
    holds("Old import.")
    repo.write({"docs/n.md": "New <import>."})
    holds("New &lt;import&gt;.", "Old import.")
    repo.write({"src/LATER.txt": "Came later."})
    holds("Came later.")

    rule = ".github/instructions/r.instructions.md"
    repo.write({rule: "---\napplyTo: lib/**\ndescription: Of lib\n---\nThe rule.\n"})
    holds("Of lib", "The rule.")
    repo.write({rule: "---\napplyTo: src/**\ndescription: Of src\n---\nThe rule.\n"})
    holds("The rule.", "Of lib")
    repo.write({"~/more/AGENTS.md": ""})
    holds("'../more/AGENTS.md'")
