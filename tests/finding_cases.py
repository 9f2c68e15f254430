"""Small set-ups that raise each code of `check`, for its own tests and the language server's."""

from pathlib import Path

from support import scoped

RULE = ".claude/rules/r.md"
SETTINGS = ".claude/settings.json"
SKILL = ".claude/skills/s/SKILL.md"
AGENT = ".claude/agents/a.md"
COPILOT = {".github/copilot-instructions.md": "For Copilot.", "CLAUDE.md": "For Claude."}
SOURCES = {"src/a.ts": "", "src/gen/g.ts": "", "lib/b.ts": "", "app/[id]/page.tsx": ""}


def lines(count):
    return "".join(f"Line {number}.\n" for number in range(count))


def rule(front_matter):
    return {RULE: f"---\n{front_matter}\n---\nA rule.\n"}


def paths(*patterns):
    return {RULE: scoped(*patterns)}


def excludes(glob):
    return {"lib/CLAUDE.md": "Lib.", SETTINGS: {"claudeMdExcludes": [glob]}}


def permissions(**rules):
    return {SETTINGS: {"permissions": rules}}


def hooks(matcher, event="PostToolUse", **keys):
    return {
        SETTINGS: {"hooks": {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": "x", **keys}]}]}}
    }


def memory(count):
    return {"~/.claude/settings.json": {"autoMemoryDirectory": "~/memory"}, "~/memory/MEMORY.md": lines(count)}


def agent(extra, folder=""):
    return {folder + AGENT: f"---\nname: a\ndescription: Helps\n{extra}\n---\nHelp.\n", SKILL: "A skill."}


# For each code: set-ups that raise it and nothing else, and then one like them that raises nothing.
# A Path is a link to that target.
CODES = {
    "front-matter-broken": [
        rule("metadata:\n  paths: src/**"),
        rule("description: a\n  paths: src/**"),
        {RULE: "paths: src/**\n---\nA rule."},
        {RULE: "----\npaths: src/**\n----\nA rule."},
        rule("paths:\n  - **/*.ts"),
        {RULE: "---\npaths: src/**\nA rule.\n"},
        rule("note: a --- b\npaths: src/**"),
        rule("paths:\n  - !lib/b.ts"),
        rule("paths: **/*.ts"),
    ],
    "front-matter-misplaced": [
        {RULE: "\n" + scoped("*.ts")},
        {RULE: "<!-- a -->\n" + scoped("*.ts")},
        {RULE: "\ufeff" + scoped("*.ts").replace("\n", "\r\n")},
    ],
    "front-matter-foreign": [
        rule("globs: src/**"),
        rule('applyTo: "**/*.ts"'),
        rule("Paths: [src/**]"),
        rule('applyTo: "**/*"\nglobs:'),
    ],
    "front-matter-cut": [rule("paths: '*.ts'\nnote: a --- b"), rule("paths: '*.ts'\nnote: a -- b")],
    "paths-ignored": [
        {"CLAUDE.md": scoped("*.ts")},
        {"CLAUDE.md": f"@{RULE}", **paths("*.ts")},
        {"CLAUDE.md": f"`@{RULE}`", **paths("*.ts")},
    ],
    "rule-support-file": [
        {".claude/rules/README.md": "About."},
        {".claude/rules/examples/a.md": "x"},
        {".claude/rules/README.md": scoped("*.md", "*.ts")},
    ],
    "rule-import-unscoped": [
        {RULE: scoped("*.ts", text="@../../x.md"), "x.md": "x"},
        {RULE: scoped("*.ts", text="@../../x.md"), "x.md": scoped("*.ts")},
    ],
    "rule-extension": [{".claude/rules/r.mdc": "x"}, {".claude/rules/r.MD": "x"}, {".claude/rules/.gitkeep": ""}],
    "rule-unmatched": [paths("source/**/*.ts"), paths("source/**/*.ts", "**/*.{ts,mts}")],
    "rule-idle": [
        paths("src/**/*.rs"),
        paths("**/*.rs"),
        {"~/.claude/rules/r.md": scoped("**/*.rs")},
    ],
    "pattern-dead": [
        paths("./**"),
        paths("src/*.(ts|js)"),
        {".claude/skills/s/SKILL.md": scoped("./src/**")},
        paths("./src/**"),
        paths("*.ts", "../x/**"),
        paths("app/[id]/**"),
        paths("src/[a"),
        paths("src\\gen\\*.ts"),
        paths("src/*.+(ts|tsx)"),
        paths("!lib/**"),
        paths("/home/me/repo/src/**"),
        rule("paths: *.ts # all"),
        paths("app/\\[id]/**", "src/[ab].ts"),
    ],
    "pattern-misread": [paths("src/[!a].ts"), paths("src/[a].ts")],
    "pattern-too-wide": [
        {**paths("src/**"), "lib/src/c.ts": ""},
        paths("src/*"),
        {**paths("/src/**", "gen/**"), "lib/src/c.ts": ""},
    ],
    "pattern-differs": [
        paths("src/") | COPILOT,
        paths("/lib/**") | COPILOT,
        paths("**/*.ts", "!**/g.ts") | COPILOT,
        paths("src/") | {"AGENTS.md": "For any agent."},
    ],
    "negation-void": [
        paths("/src/**", "!src/gen/**"),
        paths("!b.ts", "*.ts"),
        rule("paths:\n  - '*.ts'\n  - !lib/b.ts"),
        paths("**/*.ts", "!src/**/*.ts", "src/a.ts", "!nothing.ts"),
    ],
    "import-missing": [
        {"CLAUDE.md": "@docs/gone.md"},
        {"CLAUDE.md": "@src/gone.ts"},
        {
            "CLAUDE.md": "Use @scope/package, @types/node, @/components/ui.tsx and @Override. "
            "Ask @octocat or a@b.md. @~/mine.md @made.md",
            "made.md.tmpl": "",
        },
    ],
    "import-refused": [
        {"CLAUDE.md": "@x.mdx", "x.mdx": "x"},
        {"CLAUDE.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 6)}},
        {"CLAUDE.md": "@x.txt", "x.txt": "x"},
    ],
    "import-miswritten": [
        {"CLAUDE.md": "@x.md를 읽는다.", "x.md": "x"},
        {"CLAUDE.md": "@x.md:12", "x.md": "x"},
        {"CLAUDE.md": "See @src/a.ts."},
        {"CLAUDE.md": "(@x.md)", "x.md": "x"},
        {"CLAUDE.md": "See @x.md. (@x.md)", "x.md": "x"},
    ],
    "import-external": [{"CLAUDE.md": "@~/x.md", "~/x.md": "x"}, {"~/.claude/CLAUDE.md": "@~/x.md", "~/x.md": "x"}],
    "agents-md-unused": [
        {"CLAUDE.md": "c", "AGENTS.md": "a"},
        {"CLAUDE.md": "c", "src/AGENTS.md": "a"},
        {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "a", "src/AGENTS.md": "s", "src/CLAUDE.md": "@AGENTS.md"},
    ],
    "file-misnamed": [
        {".claude/skills/s/skill.md": "x"},
        {".claude/skills/group/s/SKILL.md": "x"},
        {".claude/skills/deploy.md": "x"},
        {"claude.md": "x"},
        {".claude/CLAUDE.local.md": "x", ".gitignore": "*.local.md"},
        {"docs/claude.md": "x"},
    ],
    "file-unreadable": [
        {"CLAUDE.md": Path("gone.md")},
        {RULE: "x" * (4 * 2**20 + 1)},
        {"CLAUDE.md": Path("x.md"), "x.md": "x"},
    ],
    "file-denied": [
        {RULE: "x", **permissions(deny=["Read(.claude/**)"])},
        {RULE: "x", **permissions(deny=["Edit(.claude/**)"])},
    ],
    "file-encoding": [
        {"CLAUDE.md": "Text.".encode("utf-16")},
        {"CLAUDE.md": b"caf\xe9"},
        {RULE: b"---\rpaths: src/**\r---\rx"},
        {"CLAUDE.md": "\ufeff항상 café\r\n"},
    ],
    "file-too-long": [{"CLAUDE.md": lines(201)}, {"CLAUDE.md": lines(200)}],
    "link-as-text": [{"CLAUDE.md": "x.md", "x.md": "x"}, {"CLAUDE.md": "Read x.md", "x.md": "x"}],
    "link-outside": [
        {"CLAUDE.md": Path("../x.md"), "~/x.md": "x"},
        {".claude/rules": Path("../../rules"), "~/rules/r.md": "x"},
        {"CLAUDE.md": Path("../x.md"), "~/x.md": "x", ".gitignore": "CLAUDE.md"},
    ],
    "secret-loaded": [
        {"CLAUDE.md": "@backend/.env"},
        {"CLAUDE.md": "@config/secrets.yml"},
        {"CLAUDE.md": "@.env", ".env": "KEY=1"},
        {"CLAUDE.md": "@.env"},
        {"CLAUDE.md": Path(".env"), ".env": "KEY=1"},
        {"CLAUDE.md": "Never read `@.env`. Ask @credentials.", ".env": "KEY=1"},
    ],
    "text-twice": [
        {"CLAUDE.md": "Same.", "src/CLAUDE.md": "Same.\n"},
        {"lib/CLAUDE.md": "Same.", "src/CLAUDE.md": "Same."},
    ],
    "launch-too-large": [{"CLAUDE.md": "word " * 10_001}, {"src/CLAUDE.md": "word " * 10_001}],
    "memory-cut": [memory(201), memory(200)],
    "settings-void": [
        {SETTINGS: "{,}"},
        {SETTINGS: {"model": 3}},
        hooks("Edit", "PreToolUse", timeout="soon"),
        {SETTINGS: {"sandbox": {"excludedCommands": "docker"}}},
        {SETTINGS: "{}" + " " * (2 << 20)},
        {SETTINGS: {"sandbox": {"excludedCommands": ["docker"]}}},
    ],
    "settings-key-unknown": [{SETTINGS: {"unheard-of": 3}}, {SETTINGS: {"sandbox": {"odd": True}}}, {SETTINGS: {}}],
    "guard-ignored": [
        {SETTINGS: {"sandbox": {"enable": True}}},
        {SETTINGS: {"deny": ["Read(.env)"]}},
        {SETTINGS: {"permission": {"deny": ["Read(.env)"]}}},
        {SETTINGS: {"disallowedTools": ["Edit"]}},
        agent("allowed-tools: Read"),
        agent("disallowed-tools: Edit"),
        agent("disallowedTools: edit"),
        {SKILL: "---\ndisable_model_invocation: true\n---\nBody."},
        agent("tools: Read\nallowed-tools: Read\nmode: subagent"),
    ],
    "key-ignored": [
        {SETTINGS: {"outputstyle": "Concise"}},
        {SETTINGS: {"outputStyle": "Terse"}, ".claude/output-styles/terse.md": "x"},
        {SETTINGS: {"allowedTools": ["Read"]}},
        {SETTINGS: {"allowManagedHooksOnly": True}},
        {SETTINGS: {"mcpServers": {}}},
        hooks("Edit", timeOut=5),
        agent("max_turns: 3"),
        agent("tools: read"),
        {SKILL: "---\nwhen-to-use: Always\n---\nBody."},
        {".claude/commands/c.md": "---\nallowedTools: Read\n---\nBody."},
        {".mcp.json": {"servers": {"db": {"command": "x"}}}},
        {".mcp.json": {"db": {"command": "x"}}},
        {".mcp.json": {"mcpServers": {"db": {"url": "https://example.invalid"}}}},
        {".mcp.json": {"mcpServers": {"db": {"command": "x", "disabled": True}}}},
        {SKILL: "---\nversion: 1\ntags: [a]\ncontent: x\n---\nBody.", ".mcp.json": {"mcpServers": {}}},
    ],
    "file-unread": [
        {".claudeignore": "# Keys\r\n*.pem\r\n"},
        {".claude/mcp.json": {"mcpServers": {"db": {"command": "x"}}}},
        {"~/.claude/.mcp.json": {"mcpServers": {"db": {"command": "x"}}}},
        {".claude/hooks/hooks.json": hooks("Edit")[SETTINGS]},
        {".claude/settings.yaml": "model: opus"},
        {".claude/agent/a.md": "x"},
        {".claudeignore": "*.pem\nkeys", **permissions(deny=["Read(**/*.pem)", "Read(keys/**)"])},
    ],
    "other-tool-only": [
        {".cursorignore": ".env"},
        {".cursorrules": "x"},
        {".vscode/mcp.json": {}},
        {".github/skills/s/SKILL.md": "x"},
        {".cursorrules": "x", "CLAUDE.md": "x"},
    ],
    "settings-unread": [{f"lib/{SETTINGS}": {"permissions": {"deny": ["Edit"]}}}, {f"lib/{SETTINGS}": {}}],
    "settings-nested": [{f"lib/{SETTINGS}": {"model": "opus"}}, {f"lib/{SETTINGS}": {}}],
    "permission-narrow": [
        {SETTINGS: {"sandbox": {"filesystem": {"denyWrite": ["./lib"]}}}},
        {SETTINGS: {"sandbox": {"filesystem": {"denyRead": ["lib", "~/"]}}, "permissions": {"deny": ["Read(lib/**)"]}}},
    ],
    "hook-matcher": [
        hooks("Edit|write"),
        hooks("Edit", "Stop"),
        hooks("boot", "SessionStart"),
        hooks("explore", "SubagentStart"),
        hooks("startup|newer", "SessionStart"),
    ],
    "hook-cannot-start": [hooks("Edit", command="bash gone.sh"), hooks("Edit", command="bash -c gone.sh")],
    "hook-relative": [
        {**hooks("Edit", command="bash a.sh"), "a.sh": ""},
        {**hooks("Edit", command='bash "${CLAUDE_PROJECT_DIR}"/a.sh'), "a.sh": ""},
    ],
    "hook-off": [
        {**hooks("Edit"), "~/.claude/settings.json": {"disableAllHooks": True}},
        {"~/.claude/settings.json": {"disableAllHooks": True}},
    ],
    "plugin-idle": [
        {SETTINGS: {"enabledPlugins": {"kit@shop": True}}},
        {SETTINGS: {"extraKnownMarketplaces": {"shop": {"source": {"source": "github"}}}}},
        {SETTINGS: {"extraKnownMarketplaces": {"shop": {"source": {"source": "github", "repo": "a/b"}}}}},
    ],
    "listing-over-budget": [
        {SKILL: "Helps.", SETTINGS: {"skillListingBudgetFraction": 0.0001}},
        {SKILL: "Helps."},
    ],
    "listing-large": [{AGENT: f"---\nname: a\ndescription: {'word ' * 2001}\n---\n"}, agent("")],
    "exclude-dead": [excludes("lib/CLAUDE.md"), excludes("~/repo/lib/**"), excludes("**/lib/CLAUDE.md")],
    "exclude-negated": [excludes("!**/lib/**"), excludes("**/lib/**")],
    "exclude-unmatched": [excludes("**/lib"), excludes("**/LIB/**"), excludes("**/node_modules/**")],
    "permission-dead": [
        permissions(deny=["Edit(app/[id]/**)"]),
        permissions(deny=["Read($HOME/.ssh/**)"]),
        permissions(deny=["Read(.env,.key)"]),
        permissions(deny=["Write(lib/**)"]),
        permissions(ask=["read(.env)"]),
        permissions(deny=["Read(*.{pem,key})"]),
        permissions(deny=["Read(/home/me/.ssh/**)"]),
        permissions(deny=["Edit(lib"]),
        permissions(deny=["Read(/var/log/**)"]),
        permissions(deny=["NotebookEdit(lib/**)"]),
        permissions(deny=["Webfetch"]),
        permissions(deny=["WebFetch(https://example.invalid)"]),
        permissions(deny=["Bash(git:* push)"]),
        permissions(deny=["Bash(command:rm *)"]),
        permissions(deny=["mcp__db__query(*)"]),
        permissions(deny=["Write(lib/**)", "Edit(lib/**)", "Read(//home/me/**)", "Bash(rm:*)", "mcp__db__drop"]),
    ],
    "allow-dead": [
        permissions(allow=["Write(src/**)"]),
        permissions(allow=["mcp__*"]),
        permissions(allow=["Write", "Edit(src/**)", "mcp__db__*", "WebFetch(domain:a.b)", "Bash(npm run a:* -x)"]),
    ],
    "allow-overridden": [
        permissions(allow=["Edit(lib/old/*.ts)"], deny=["Edit(lib/**)"]),
        permissions(allow=["Bash(git push:*)"], deny=["Bash(git:*)"]),
        permissions(allow=["Edit(lib/**)", "Bash(git:*)", "Bash(gitk)"], deny=["Edit(lib/old/**)", "Bash(git push:*)"]),
    ],
    "hook-dead": [
        hooks(".*\\.ts$"),
        hooks("Edit:*.ts"),
        hooks("Edit", **{"if": "Edit(*.{ts,tsx})"}),
        agent("hooks: {PostToolUse: [{matcher: edit, hooks: [{type: command, command: x}]}]}", "~/"),
        hooks("edit"),
        hooks("mcp__db"),
        hooks("Startup", "SessionStart"),
        hooks("Bash", "PreCompact"),
        hooks("", "postCompact"),
        hooks("", "AfterTool"),
        hooks("*.ts"),
        hooks("Edit(src/**)"),
        hooks("Bash(git commit)"),
        hooks("Edit", "postToolUse"),
        hooks("Edit", **{"if": "Write(src/**)"}),
        hooks("", "Stop", **{"if": "Edit"}),
        hooks("Edit", timeout=0),
        hooks("Edit|MultiEdit|mcp__.*", **{"if": "Edit(src/**)"}),
    ],
    "definition-broken": [
        agent("<example>\nx"),
        {".claude/skills/s/SKILL.md": "---\nname: s\ntags:\n- *x\n---\nBody."},
        {**agent(""), ".claude/agents/README.md": "About."},
    ],
    "agent-skill-missing": [agent("skills: s, gone"), agent("skills: s, plugin:skill")],
    "path-stale": [{"CLAUDE.md": "`src/g.ts`"}, {"CLAUDE.md": "`gen/g.ts`"}],
    "command-stale": [{"CLAUDE.md": f"`make {name}`", "Makefile": "lint:"} for name in ("lnit", "lint")],
    "secret-pasted": [{"CLAUDE.md": "AKIA" + key} for key in ("Q7ZP2MXK4WJD6RTB", "IOSFODNN7EXAMPLE")],
    "text-hidden": [{"CLAUDE.md": "a\u202eb"}, {"CLAUDE.md": "a\u200db"}],
    "front-matter-character": [rule("paths:\u00a0'*.ts'"), rule("paths: '*.ts'\nnote: a\u00a0b")],
    "local-file-shared": [
        {"CLAUDE.local.md": "x"},
        {".claude/settings.local.json": {}},
        {"CLAUDE.local.md": "x", ".gitignore": "*.local.*"},
    ],
    "text-past-cap": [
        {"AGENTS.md": "Be brief.\n", "lib/AGENTS.override.md": "x" * 32759},
        {"AGENTS.md": "Be brief.\n", "lib/AGENTS.override.md": "x" * 32758 + "\n"},
    ],
    "override-empty": [
        {"AGENTS.md": "Text.", "AGENTS.override.md": ""},
        {"lib/AGENTS.md": "Text.", "lib/AGENTS.override.md": "\ufeff\r\n"},
        {"AGENTS.override.md": ""},
    ],
    "import-unsupported": [
        {"AGENTS.override.md": "\ufeff@guide.md\r\n", "guide.md": "Text."},
        {"AGENTS.override.md": "Read @guide.md first.\n```\n@guide.md\n```\n@alice\n", "guide.md": "Text."},
    ],
    "settings-fatal": [
        {".codex/config.toml": "model = unquoted\n"},
        {".codex/config.toml": b"\xff\xfe"},
        {".codex/notes.md": "model = unquoted\n"},
    ],
}


def set_up(repo, files):
    repo.write(SOURCES | {name: text for name, text in files.items() if not isinstance(text, Path)})
    repo.link({name: target for name, target in files.items() if isinstance(target, Path)})
