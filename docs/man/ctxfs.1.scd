ctxfs(1)

# NAME

ctxfs - show which instructions Claude Code loads for a path

# SYNOPSIS

*ctxfs* _COMMAND_ [_OPTION_...] [_OPERAND_...]++
*ctxfs* [_COMMAND_] *--help*++
*ctxfs* *--version*

# DESCRIPTION

When Claude Code works on a file, it holds instructions from many places:
CLAUDE.md files, rules, imports and memory. Each such file is a _layer_, and
together they are the file's _context_. ctxfs works out the context of any path,
with the order, the reason and the token count of each layer. It works offline,
and runs nothing from the repository.

_PATH_ and _LAYER_ are relative to the current folder, or absolute. A _PATH_
that does not exist is answered as a file about to be created. A folder is
answered with what loads for a file in it, whatever that file's name.

*reach*, *grep*, *budget*, *check* and *diff* cover the files that git tracks or
would add; without git, all files. Only a mount, *show* and *grep* print a layer's
text, and *tokens --sections* its headings.

*--version* also names the version of Claude Code that ctxfs models.

# COMMANDS

To see what loads: *mount*, *unmount*, *show*, *why*, *reach* and *grep*. To check
for mistakes: *check* and *lsp*. To trim the cost: *budget*, *tokens*, *diff* and
*log*. To replay a conversation: *replay* and *hook*.

; begin mount
## mount [REPO [MOUNTPOINT]]

Mirror _REPO_, by default this repository, as a tree of .context files; see
*ctxfs*(5). The command returns when the mount is ready. Only the user who
mounts can enter.

A _MOUNTPOINT_ inside the repository, such as the default _REPO_/ctxfs, becomes
a symbolic link to a mount outside it, and is added to git's info/exclude. A
_MOUNTPOINT_ elsewhere is mounted directly, and must be empty or new.

*-f*, *--foreground*
	Stay in the foreground, and log to standard error instead of syslog.

*-o*, *--options* _OPTS_
	The options below and the launch options, as _name_=_value_,_name_. Generic
	mount options such as ro and noatime are ignored; allow_other is refused.

*--list* _WHAT_
	*context*, the default, lists only the .context file of a path. *all* lists
	its .context.json and .context.tokens too. They open by name either way.

*--max-watches* _N_
	Use at most _N_ inotify watches. Past that, reads stay fresh but cost more,
	and watchers learn of a change later.

*--no-events*
	Stay fresh, but do not signal programs that watch the mount.

## unmount [MOUNTPOINT]

End a mount, alive or dead, and remove its link. The default is this
repository's ctxfs.

; end mount
## show PATH...

Print the context of each _PATH_: the same bytes as the mount, without one.

*--summary*
	Stop before the whole lists and the layers' text.

*--all*
	With *--summary*: keep the whole lists.

*--sections*
	In place of the layers' text, print each heading with its line and its own
	tokens. They add up to the layer's.

*--json*
	Print one JSON object for each path.

*--agents*
	Compare the main conversation and every subagent at this path.

*--clients*
	Compare Claude Code, Codex, Copilot CLI and Gemini CLI at this path: the
	tokens of each file, and what each client lacks or gets twice.

*--together*
	Print one context: that of a conversation that touches all the paths, in
	this order. Each layer counts once, with the path that first brings it.

*--stdin*
	Read paths from standard input, one a line.

*-z*, *--null*
	Paths on standard input end with NUL, not a line feed.

## why PATH... LAYER

Say whether _LAYER_ loads for _PATH_, which file, line and pattern decide that,
and how to fix a no. _LAYER_ may also be the file of a skill, command, agent,
output style or memory, or a settings file. For settings, the answer names a rule
that decides about _PATH_, or that only seems to.

_LAYER_ is a file, or a short name that fits only one layer, skill, agent or
settings file: the end of its path, with or without the extension, or the name
that it defines. Several paths are summed up, and the answer is yes only if it
is for them all.

*--json*
	Print one JSON object for each path.

*--all*
	List every path, not just the first ones.

## reach LAYER

List the paths that _LAYER_ loads for, one a line, from the repository's root.
_LAYER_ may be a short name, as for *why*.

*-z*, *--null*
	End each path with NUL, not a line feed.

## grep REGEX

Print the lines of layers that match _REGEX_, each as _file_:_line_, with when it
loads and how many paths get it. Only text that loads for some path is searched:
no front matter, no removed comment and no withheld text. _REGEX_ has Perl's
syntax, which is close to that of *grep -E*.

*-i*, *--ignore-case*
	Match capital and small letters alike.

*-F*, *--fixed-strings*
	Take _REGEX_ as plain text.

*--json*
	Print one JSON object for each line.

## check

Find mistakes in instruction files, settings, skills, agents and plugins. In CI,
give *--project-only*. Each finding is printed as
_file_:_line_: _severity_: _message_ [_code_], with a fix. Errors fail, and come
first; then what costs most. What repeats is folded. _.ctxfs.yaml_, or a line
*<!-- ctxfs-ignore* _CODE_ *-->* in a Markdown file, waives a finding.

*--fix*
	Fix the findings where the author's intent is plain, and print what is left.

*--dry-run*
	With *--fix*: print a patch for *git apply*, and write nothing.

*--strict*
	Fail on warnings too.

*--disable* _CODE_[,_CODE_...]
	Turn off these findings. Repeatable.

*--all*
	Print every finding, with none folded.

*--since* _REV_
	Only findings that the revision _REV_ did not have. Implies *--project-only*.

*--staged*
	Judge the index in place of the work tree. Implies *--project-only*.

*--quiet*
	Print nothing on success.

*--format* _NAME_
	*text*, *json*, *sarif*, or *github* for annotations on a pull request.

*--json*
	Print one JSON object for each finding.

## budget

Group paths that have the same layers, and show what each group costs, the most
expensive first. Then list the layers that add most.

*--max* _TOKENS_
	Fail if a path costs more than _TOKENS_. It replaces the limits in
	_.ctxfs.yaml_.

*--baseline* _FILE_
	Fail if a path costs more than it does in _FILE_, and more than any *--max*.
	Implies *--project-only*.

*--update-baseline*
	Write today's costs to the baseline.

*--keep-reach*
	With *--baseline*: also fail if a path loses a layer that still exists.

*--all*
	List every group, not just the first ones.

*--staged*
	Judge the index in place of the work tree. Implies *--project-only*.
	The baseline is read from the index too, if it is there.

*--quiet*
	Print nothing on success, and on failure only what is over budget.

*--format* _NAME_
	*text*, *json*, or *html* for one page that shows every path in a treemap.
	The page holds no layer's text, and loads nothing from outside.

*--json*
	Print one JSON object for each group.

## tokens FILE...

Print each file's token count, a tab and its name. The _FILE_ - is standard
input.

*--sections*
	Print a line for each heading instead: its own tokens, _FILE_:_LINE_ and the
	heading, with tabs between them. They add up to the file's.

## diff [REV [REV]]

Show which paths gain, lose or change which layers between two git revisions, or
between one and the work tree. The default is HEAD against the work tree. It
needs no checkout, and implies *--project-only*. It starts with a row for each
layer that changes, and says which paragraphs have moved and which are now
nowhere. A change to skills, commands or agents alone is no difference for the
exit status.

*--layers*
	Print all the rows of the layers, and nothing else. In JSON, each has its
	paragraphs.

*--staged*
	Compare with the index in place of the work tree.

*--quiet*
	Print nothing if there is no difference.

*--format* _NAME_
	*text*, *json*, or *markdown* for a comment on a pull request.

*--all*
	List every group, not just the first ones.

*--json*
	Print one JSON object for each group.

## log [REVISIONS]

List the commits, on the line of first parents, that changed what instructions
cost, the newest first. _REVISIONS_ are as for *git log*; the default is HEAD.
It implies *--project-only*.

*--all*
	List every commit and layer, not just a screen of them.

*--json*
	Print one JSON object for each commit.

## replay [CONVERSATION...]

Read Claude Code's transcript of each _CONVERSATION_, which is an id, the start
of one, or a file. The default is this repository's latest. List the _misses_:
changes to a path that the model made without one of its layers, each with its
cause. Then show when each layer was held, and what it cost. The answer is no if
there is a miss. No prompt, reply, command or result is printed.

*--all*
	Rank the layers over all of this repository's conversations, and list those
	most often missed and those that never loaded.

*--json*
	Print one JSON object for each conversation.

## hook

Run as a PreToolUse hook of Claude Code, with its input on standard input.
Refuse a change that would be a miss, and tell the model which files to read
first; at most once for a layer until the next compaction. On any trouble the
call passes. The exit status is always 0.

## lsp

Serve the Language Server Protocol on standard input and output: the findings of
*check* on unsaved text, its fixes, the files of each pattern, the tokens of each
heading, and where imports lead. It answers as other commands do when they are
run in the editor's workspace folder. The exit status is 1 if the editor ends it
without a shutdown.

*--stdio*
	Accepted for editors that pass it. There is no other transport.

# OPTIONS

Every command takes these. All but the last two describe how Claude Code is launched.

*--client* _NAME_
	Answer for *claude* (the default), *codex*, *copilot* or *gemini*. An option
	that the client lacks is refused.

*--from* _DIR_
	The launch folder. The default is a mount's _REPO_, else git's root above
	the current folder, else the current folder.

*--agent* _NAME_
	Answer for a subagent, in place of the main conversation.

*--add-dir* _DIR_
	A folder added to the conversation. Repeatable.

*--model* _NAME_
	Count tokens for this model or alias, or for the tokenizer *v3* or *v4.7*.
	The default is the model in the settings, else *v4.7*.

*--managed-dir* _DIR_
	Read managed policy here, in place of /etc/claude-code, or on macOS of
	/Library/Application Support/ClaudeCode.

*--plugin-dir* _DIR_
	A plugin for this launch alone. Repeatable.

*--settings* _FILE_
	More settings, as a file or as JSON text.

*--setting-sources* _LIST_
	Which of *user*, *project* and *local* are read.

*--bare*
	A launch with no layers, skills, agents or plugins.

*--safe-mode*
	A launch with all customisation off.

*--project-only*
	Only what every clone shares: nothing outside the repository, nothing that
	git ignores, no CLAUDE.local.md or settings.local.json, and no environment.
	Rules are in the order of their names.

*--after-compact*
	Only what is back right after the conversation is compacted.

*--reveal*
	Print the text of files that hold secrets, and of private files that the
	repository links to or imports. Without it, their text is withheld.

*-h*, *--help*
	Describe the command and its options.

; begin mount
# SYSTEMD

The user unit ctxfs@.service keeps one repository mounted at _REPO_/ctxfs:

```
systemctl --user enable --now \\
    "ctxfs@$(systemd-escape --path ~/shop).service"
```

It takes mount options from its variable CTXFS_OPTIONS.

; end mount
# ENVIRONMENT

*HOME*, *CLAUDE_CONFIG_DIR*
	Where the user's own instructions and settings are.

*CLAUDE_CODE_*\*
	Those that decide what Claude Code loads have the same effect here.

; begin mount
*XDG_RUNTIME_DIR*
	The mount behind a link is made in ctxfs/ below this folder. Without it,
	ctxfs uses the user's cache folder.

; end mount
*COLUMNS*
	The width that text on a terminal fits, in place of the terminal's own.

*NO_COLOR*
	Turns colour off.

# FILES

_.ctxfs.yaml_
	At the repository's root, and optional. Its list *ignore* has entries with a
	*code* that *check* waives. Its list *budget* has entries with a *max* in
	tokens; the last that matches a path counts. An entry may have *paths*, with
	patterns as in *gitignore*(5).

# EXIT STATUS

*0*
	Yes, clean, or done.

*1*
	No: the layer does not load, no line matches, there are findings, a path is
	over budget, the contexts differ, or a conversation has a miss.

*2*
	ctxfs could not answer. One line on standard error says why.

# EXAMPLES

; begin mount
Mount this repository, and read the context of one file:

```
ctxfs mount
cat ctxfs/src/db/schema.sql.context
```

; end mount
Ask why a rule does not load:

```
ctxfs why src/api/routes.py .claude/rules/database.md
```

Fix the plain mistakes, and list the rest:

```
ctxfs check --fix
```

See what a branch does to the contexts:

```
ctxfs diff main HEAD
```

Find the rules that the latest conversation missed:

```
ctxfs replay
```

# SEE ALSO

; begin mount
*ctxfs*(5), *fusermount3*(1), *mount.fuse.ctxfs*(8)

; end mount
The manual is in share/doc/ctxfs, below the installation prefix.
