" Reads a file's context from a mount, or else from `ctxfs show`.
"
" Only jobs ever touch a mount. Even a stat() or a new watch would freeze the editor for as long as
" a daemon is stopped.

let s:MOUNT_PATIENCE_S = '2'
let s:running = {}

" The mounts that mirror a file, those of the innermost repository first.
function! s:mounts_of(file) abort
  let mounts = filter(ctxfs#mounts#list(), {_, mount -> stridx(a:file, mount.repository . '/') == 0})
  call map(mounts, {_, mount -> extend(mount, {'file': mount.mountpoint . strpart(a:file, len(mount.repository))})})
  return sort(mounts, {one, other -> len(other.repository) - len(one.repository)})
endfunction

function! s:nearest_folder(path) abort
  let folder = fnamemodify(a:path, ':h')
  return isdirectory(folder) ? folder : s:nearest_folder(folder)
endfunction

" Runs a command in a folder, and calls Done(status, lines). Names are arguments, never shell code.
function! s:run(folder, command, Done) abort
  let output = tempname()
  let words = ['sh', '-c', 'exec >"$0" 2>&1; cd "$1" && shift && exec "$@"', output, a:folder] + a:command
  let Exited = function('s:collect', [output, a:Done])
  if has('nvim')
    call jobstart(words, {'on_exit': Exited})
  else
    call job_start(words, {'exit_cb': Exited, 'in_io': 'null', 'out_io': 'null', 'err_io': 'null'})
  endif
endfunction

function! s:collect(output, Done, job, status, ...) abort
  let lines = filereadable(a:output) ? readfile(a:output) : []
  call delete(a:output)
  call a:Done(a:status, lines)
endfunction

function! s:try_next(request) abort
  call s:run(a:request.folder, remove(a:request.commands, 0), function('s:tried', [a:request]))
endfunction

function! s:tried(request, status, lines) abort
  if a:status != 0 && !empty(a:request.commands)
    return s:try_next(a:request)
  endif
  unlet s:running[a:request.key]
  call call(a:request.Done, [a:lines])
endfunction

" Calls Done(lines) with FILE.SUFFIX of a mount, or else with what `ctxfs show OPTIONS` prints.
" Does nothing while the same question is open.
function! s:read(file, suffix, options, Done) abort
  let key = a:file . a:suffix
  if has_key(s:running, key)
    return
  endif
  " A link to a file has a context of its own, so only the folder is resolved.
  let file = resolve(fnamemodify(a:file, ':h')) . '/' . fnamemodify(a:file, ':t')
  let mounts = s:mounts_of(file)
  let commands = map(copy(mounts),
        \ {_, mount -> ['timeout', '-s', 'KILL', s:MOUNT_PATIENCE_S, 'cat', mount.file . a:suffix]})
  let from = empty(mounts) ? [] : ['--from', mounts[0].repository]
  call add(commands, [get(g:, 'ctxfs_program', 'ctxfs'), 'show'] + a:options + from + [file])
  let s:running[key] = {'key': key, 'folder': s:nearest_folder(file), 'commands': commands, 'Done': a:Done}
  call s:try_next(s:running[key])
endfunction

" Calls Done(lines) with a file's context, or with the reason why there is none.
function! ctxfs#read#text(file, Done) abort
  call s:read(a:file, '.context', [], a:Done)
endfunction

" Calls Done(digits) with a file's token count, or with '' if there is none.
function! ctxfs#read#tokens(file, Done) abort
  let total = '^\d\+$\|"tokens":{"total":\zs\d\+'
  call s:read(a:file, '.context.tokens', ['--json'], {lines -> a:Done(matchstr(get(lines, 0, ''), total))})
endfunction
