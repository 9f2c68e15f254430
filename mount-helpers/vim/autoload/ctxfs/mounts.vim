" The ctxfs mounts of this machine. Listing them touches none.

let s:TABLE = '/proc/self/mounts'

" The table writes white space and backslashes in octal.
function! s:unescape(field) abort
  return substitute(a:field, '\\\(\o\{3}\)', {found -> nr2char(str2nr(found[1], 8))}, 'g')
endfunction

" Each mount's repository and mountpoint, the oldest mount first.
function! ctxfs#mounts#list() abort
  let lines = filereadable(s:TABLE) ? readfile(s:TABLE) : []
  let rows = map(filter(lines, {_, line -> line =~# '^[^ ]* [^ ]* fuse\.ctxfs '}), {_, line -> split(line, ' ')})
  return map(rows, {_, row -> {'repository': s:unescape(row[0]), 'mountpoint': s:unescape(row[1])}})
endfunction

" The repository whose mount holds `file`, or '' if no mount does.
function! ctxfs#mounts#repository_of(file) abort
  let file = resolve(a:file)
  let mounts = filter(ctxfs#mounts#list(), {_, mount -> stridx(file, mount.mountpoint . '/') == 0})
  return empty(mounts) ? '' : mounts[-1].repository
endfunction
