#compdef ctxfs

_ctxfs_revisions() {
  local -a revisions=(HEAD ${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"})
  _wanted revisions expl revision compadd -a revisions
}

_ctxfs_command() {
  local json='--json[print JSON, one object a line]'
  local sections='--sections[count the tokens under each heading]'
  local all='--all[list everything]'
  local -a gate=('--staged[judge the index in place of the work tree]' '--quiet[print nothing on success]')
  local -a null=('(-z --null)'{-z,--null}'[paths end with NUL]') own expl

  case $words[1] in
    mount) own=(
      '(-f --foreground)'{-f,--foreground}'[stay in the foreground and log to stderr]'
      '*'{-o+,--options=}'[any options, as name=value,name]:options: '
      '--list=[which files of a path to list]:files:(all context)'
      '--max-watches=[use at most this many inotify watches]:number: '
      '--no-events[stay fresh, but do not signal watchers]'
      '1:repository:_directories' '2:mount point:_directories') ;;
    unmount) own=('1:mount point:_directories') ;;
    show) own=(
      "(--json)--summary[stop before the layers' text]"
      "(--summary)$json"
      '--agents[compare the main conversation and every subagent]'
      '--clients[compare the clients]'
      '--together[one conversation that touches all the paths]'
      '--stdin[read paths from standard input]'
      $sections $all $null '*:path:_files') ;;
    tokens) own=($sections '*:file:_files') ;;
    why) own=($json $all '*:path, and last the layer:_files') ;;
    grep) own=(
      '(-i --ignore-case)'{-i,--ignore-case}'[match capital and small letters alike]'
      '(-F --fixed-strings)'{-F,--fixed-strings}'[take the pattern as plain text]'
      $json '1:pattern: ') ;;
    reach) own=($null '1:layer:_files') ;;
    budget) own=(
      '--max=[fail if a path costs more]:tokens: '
      '--baseline=[fail if a path costs more than it does in this file]:baseline:_files'
      "--update-baseline[write today's costs to the baseline]"
      '--keep-reach[with --baseline, fail if a path loses a layer]'
      '--format=[how to print]:format:(text json html)'
      $json $all $gate) ;;
    check) own=(
      '--fix[fix the findings where the intent is plain]'
      '--dry-run[with --fix, print a patch and write nothing]'
      '--strict[fail on warnings too]'
      '*--disable=[turn off a finding]:code: '
      '--format=[how to print]:format:(text json github sarif)'
      '--since=[only findings that this revision did not have]:revision:_ctxfs_revisions'
      $json $all $gate) ;;
    replay) own=($json '--all[rank the layers over all conversations]' '*:conversation:_files') ;;
    lsp) own=('--stdio[use standard input and output, as is the default]') ;;
    log) own=($json $all '*:revision:_ctxfs_revisions') ;;
    diff) own=(
      '--layers[only a row for each layer]'
      '--format=[how to print]:format:(text json markdown)'
      $json $all $gate '1:revision:_ctxfs_revisions' '2:revision:_ctxfs_revisions') ;;
  esac

  _arguments -S $own \
    '(- : *)'{-h,--help}'[show help]' \
    '--from=[the launch folder]:folder:_directories' \
    '--agent=[a subagent, in place of the main conversation]:agent:(general-purpose Explore Plan)' \
    '*--add-dir=[a folder added to the conversation]:folder:_directories' \
    '*--plugin-dir=[a plugin for this launch alone]:folder:_directories' \
    '--settings=[more settings, as a file or as JSON text]:file:_files' \
    '--setting-sources=[read only these settings]:sources:(user project local)' \
    '--bare[a launch with no layers, skills, agents or plugins]' \
    '--safe-mode[a launch with all customisation off]' \
    '--client=[answer for this client]:client:(claude codex copilot gemini)' \
    '--model=[count tokens for this model]:model:(opus sonnet haiku v3 v4.7)' \
    '--managed-dir=[in place of the system folder of managed policy]:folder:_directories' \
    '--project-only[only what every clone shares]' \
    '--after-compact[only what is back right after compaction]' \
    '--reveal[print text that is withheld as secret or private]'
}

local -a subcommands=(
  'mount\:"mirror a repository as .context files"'
  'unmount\:"end a mount, and remove its link"'
  'show\:"print the context of each path"'
  'tokens\:"count the tokens of each file"'
  'why\:"say why a layer does or does not load for a path"'
  'reach\:"list the paths that a layer loads for"'
  'grep\:"find lines in the instructions that load"'
  'budget\:"show what paths cost, the most expensive first"'
  'check\:"find mistakes in instructions and settings"'
  'lsp\:"serve findings and costs to an editor, as a language server"'
  'diff\:"show how context changes between revisions"'
  'log\:"list the commits that changed what instructions cost"'
  'replay\:"show what a past conversation held, missed and paid"'
  'hook\:"as a hook, have the model read the layers before a change"'
)

_arguments \
  '(- : *)--help[show help]' \
  '(- : *)--version[show the version]' \
  "1:command:(($subcommands))" \
  '*::argument:_ctxfs_command'
