# fish completion for ctxfs(1)

# Whether the command, and not just some later word, is one of these.
function __ctxfs_is
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end

function __ctxfs_revisions
    git for-each-ref --format='%(refname:short)' 2>/dev/null
    and echo HEAD
end

set -l first '__ctxfs_is ""'
set -l folders '(__fish_complete_directories (commandline -ct | string replace -r -- "^--[^=]*=" ""))'

complete -c ctxfs -f
complete -c ctxfs -n $first -a mount -d 'Mirror a repository as .context files'
complete -c ctxfs -n $first -a unmount -d 'End a mount, and remove its link'
complete -c ctxfs -n $first -a show -d 'Print the context of each path'
complete -c ctxfs -n $first -a tokens -d 'Count the tokens of each file'
complete -c ctxfs -n $first -a why -d 'Say why a layer does or does not load for a path'
complete -c ctxfs -n $first -a reach -d 'List the paths that a layer loads for'
complete -c ctxfs -n $first -a grep -d 'Find lines in the instructions that load'
complete -c ctxfs -n $first -a budget -d 'Show what paths cost, the most expensive first'
complete -c ctxfs -n $first -a check -d 'Find mistakes in instructions and settings'
complete -c ctxfs -n $first -a diff -d 'Show how context changes between revisions'
complete -c ctxfs -n $first -a log -d 'List the commits that changed what instructions cost'
complete -c ctxfs -n $first -a replay -d 'Show what a past conversation held, missed and paid'
complete -c ctxfs -n $first -a hook -d 'As a hook, have the model read the layers before a change'
complete -c ctxfs -n $first -a lsp -d 'Serve findings and costs to an editor, as a language server'
complete -c ctxfs -n $first -l help -d 'Show help'
complete -c ctxfs -n $first -l version -d 'Show the version'

complete -c ctxfs -n '__ctxfs_is mount unmount' -a $folders
complete -c ctxfs -n '__ctxfs_is show tokens why reach' -F
complete -c ctxfs -n '__ctxfs_is diff log' -a '(__ctxfs_revisions)'

complete -c ctxfs -n '__ctxfs_is mount' -s f -l foreground -d 'Stay in the foreground and log to stderr'
complete -c ctxfs -n '__ctxfs_is mount' -s o -l options -x -d 'Any options, as name=value,name'
complete -c ctxfs -n '__ctxfs_is mount' -l list -xa 'all context' -d 'Which files of a path to list'
complete -c ctxfs -n '__ctxfs_is mount' -l max-watches -x -d 'Use at most this many inotify watches'
complete -c ctxfs -n '__ctxfs_is mount' -l no-events -d 'Stay fresh, but do not signal watchers'
complete -c ctxfs -n '__ctxfs_is show' -l summary -d "Stop before the layers' text"
complete -c ctxfs -n '__ctxfs_is show tokens' -l sections -d 'Count the tokens under each heading'
complete -c ctxfs -n '__ctxfs_is show why' -l all -d 'Print whole lists'
complete -c ctxfs -n '__ctxfs_is grep' -s i -l ignore-case -d 'Match capital and small letters alike'
complete -c ctxfs -n '__ctxfs_is grep' -s F -l fixed-strings -d 'Take the pattern as plain text'
complete -c ctxfs -n '__ctxfs_is show' -l agents -d 'Compare the main conversation and every subagent'
complete -c ctxfs -n '__ctxfs_is show' -l clients -d 'Compare the clients'
complete -c ctxfs -n '__ctxfs_is show' -l together -d 'One conversation that touches all the paths'
complete -c ctxfs -n '__ctxfs_is show' -l stdin -d 'Read paths from standard input'
complete -c ctxfs -n '__ctxfs_is show reach' -s z -l null -d 'Paths end with NUL'
complete -c ctxfs -n '__ctxfs_is show why grep budget check diff log replay' -l json -d 'Print JSON, one object a line'
complete -c ctxfs -n '__ctxfs_is budget' -l max -x -d 'Fail if a path costs more'
complete -c ctxfs -n '__ctxfs_is budget' -l baseline -rF -d 'Fail if a path costs more than it does in this file'
complete -c ctxfs -n '__ctxfs_is budget' -l update-baseline -d "Write today's costs to the baseline"
complete -c ctxfs -n '__ctxfs_is budget' -l keep-reach -d 'With --baseline, fail if a path loses a layer'
complete -c ctxfs -n '__ctxfs_is budget check diff log' -l all -d 'List everything'
complete -c ctxfs -n '__ctxfs_is replay' -l all -d 'Rank the layers over all conversations'
complete -c ctxfs -n '__ctxfs_is replay' -F
complete -c ctxfs -n '__ctxfs_is budget check diff' -l staged -d 'Judge the index in place of the work tree'
complete -c ctxfs -n '__ctxfs_is budget check diff' -l quiet -d 'Print nothing on success'
complete -c ctxfs -n '__ctxfs_is check' -l since -xa '(__ctxfs_revisions)' -d 'Only findings that this revision did not have'
complete -c ctxfs -n '__ctxfs_is check' -l strict -d 'Fail on warnings too'
complete -c ctxfs -n '__ctxfs_is check' -l fix -d 'Fix the findings where the intent is plain'
complete -c ctxfs -n '__ctxfs_is check' -l dry-run -d 'With --fix: print a patch, and write nothing'
complete -c ctxfs -n '__ctxfs_is check' -l disable -x -d 'Turn off a finding'
complete -c ctxfs -n '__ctxfs_is budget' -l format -xa 'text json html' -d 'How to print'
complete -c ctxfs -n '__ctxfs_is check' -l format -xa 'text json github sarif' -d 'How to print'
complete -c ctxfs -n '__ctxfs_is lsp' -l stdio -d 'Use standard input and output, as is the default'
complete -c ctxfs -n '__ctxfs_is diff' -l layers -d 'Only a row for each layer'
complete -c ctxfs -n '__ctxfs_is diff' -l format -xa 'text json markdown' -d 'How to print'

complete -c ctxfs -n "not $first" -s h -l help -d 'Show help'
complete -c ctxfs -n "not $first" -l from -xa $folders -d 'The launch folder'
complete -c ctxfs -n "not $first" -l agent -xa 'general-purpose Explore Plan' -d 'A subagent'
complete -c ctxfs -n "not $first" -l add-dir -xa $folders -d 'A folder added to the conversation'
complete -c ctxfs -n "not $first" -l client -xa 'claude codex copilot gemini' -d 'Answer for this client'
complete -c ctxfs -n "not $first" -l model -xa 'opus sonnet haiku v3 v4.7' -d 'Count tokens for this model'
complete -c ctxfs -n "not $first" -l managed-dir -xa $folders -d 'In place of /etc/claude-code'
complete -c ctxfs -n "not $first" -l project-only -d 'Only what every clone shares'
complete -c ctxfs -n "not $first" -l after-compact -d 'Only what is back right after compaction'
complete -c ctxfs -n "not $first" -l plugin-dir -xa $folders -d 'A plugin for this launch alone'
complete -c ctxfs -n "not $first" -l settings -rF -d 'More settings, as a file or as JSON text'
complete -c ctxfs -n "not $first" -l setting-sources -xa 'user project local' -d 'Read only these settings'
complete -c ctxfs -n "not $first" -l bare -d 'A launch with no layers, skills, agents or plugins'
complete -c ctxfs -n "not $first" -l safe-mode -d 'A launch with all customisation off'
complete -c ctxfs -n "not $first" -l reveal -d 'Print text that is withheld as secret or private'
