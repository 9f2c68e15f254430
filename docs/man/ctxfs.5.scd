ctxfs(5)

# NAME

ctxfs - the tree and the file formats of a ctxfs mount

# THE TREE

A mount mirrors every folder of a repository but .git. For a source file _PATH_
it has three files, which cannot be written:

_PATH_*.context*
	The answer for people. It is the only one that is listed, unless the mount
	has *-o list=all*.

_PATH_*.context.json*
	The answer for programs.

_PATH_*.context.tokens*
	The total, and a line feed.

A folder has the same three, which open by name. A link to a file is a path like
any other. A link to a folder opens by name but is not listed, so that a walk of
the mount always ends. A real folder wins a clash of names, and a name too long
for its suffix is left out; *ctxfs show* answers for both.

*.ctxfs/launch.context*, *.ctxfs/launch.json*
	What every conversation starts with, and its MCP servers and output style.

*.ctxfs/status.json*
	The daemon's version, options, watches and counters.

A read that starts after a save has returned sees that save. An open file keeps
its text. Watchers get modify and close_write events for a file whose text has
changed, and create and delete events as source files come and go.

# A .CONTEXT FILE

Markdown for a pane of 60 columns, with the answer first:

. The path, its total, its largest layer, and any file whose text is withheld.
. The layers that load at launch, and those that load on access and are lost at
  compaction, each with its tokens and the reason.
. "Not loaded": files that nearly load, each with its cause.
. Extras: the listings of skills and agents, an agent's prompt, skills and
  memory, and the plugins' share.
. Guards: the permission verdicts for reading and editing, and the hooks.
. "Whole list": each long list, which above is cut to its most expensive members.
. The text of each layer, below a line "# Layer _N_ of _M_: _FILE_" and between
  two fences of tildes that nothing in the text can close.

The wording may change. Programs should read the JSON.

# JSON

One object a line. A _file_ is absolute; _path_ and _example_ are relative to
the repository. Keys marked ? may be absent.

*show*, *.context.json*, *launch.json*
	path, target, client, launch_dir, agent, tokenizer, tokens {total, launch,
	access, extras, agents, framing, added, client}, layers [{file, scope, kind,
	loads, compaction, reason, pattern?, line?, imported_by?, tokens, lines,
	sections? [{line, heading, level, tokens}], withheld?, content}],
	extras [{kind, name, file, plugin?, loads, tokens, withheld?, content}],
	skipped [{file, code, reason, imported_by?, line?}], guards {read, edit, rules [{rule,
	effect, file, line}], hooks [{on, event, matcher, if?, command, file,
	plugin?}]}. launch.json adds mcp_servers [{name, file, plugin?}], plugins,
	output_style, context_window and window_share. With *--together*, paths takes
	the place of path, and access layers have first_path.

*grep*
	file, line, text, loads, files

*why*
	path, file, loads, code, reason, decided_in?, line?, pattern?, imports, fix?

*budget*
	tokens, launch, access, files, example, layers, over?, grown?, lost?

*check*
	code, severity, file, line, message, fix, tokens, fixable

*diff*
	files, example, moved_from?, before, after, added, removed, changed

*diff --layers*
	file, before, after, gained, lost, dropped, moved

*log*
	commit, date, subject, launch_before, launch_after, layers

*replay*
	conversation, client_version, started, requests, inherited_requests, usage,
	rewrites, layers, misses, disagreements, agents, not_known

# THE BASELINE

The file of *ctxfs budget --baseline* starts with the line "# ctxfs baseline 1".
Its other lines are sorted, and their fields are split by tabs:

*access* _FILE_ _TOKENS_ _FOLDER_/ [_PATTERN_...]
	A layer for the paths in _FOLDER_ that match, or with no pattern for all.

*launch* _FILE_ _TOKENS_
	A layer for every path.

*path* _PATH_ _TOKENS_
	A path whose cost is not the sum of those.

*tokenizer* _FAMILY_
	The last line.

# SEE ALSO

*ctxfs*(1), *inotify*(7)

formats.md and mount.md, in share/doc/ctxfs below the installation prefix, give
the values of each key.
