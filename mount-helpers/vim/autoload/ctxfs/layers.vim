" Moves between the layers of a context, and opens their files.

let s:OPENERS = {'gf': 'edit', 'gF': 'edit', '<C-W>f': 'split', '<C-W>F': 'split', '<C-W><C-F>': 'split',
      \ '<C-W>gf': 'tabedit', '<C-W>gF': 'tabedit'}

" The lines on which layers start. A layer's own text stands in a fence and is skipped, so a
" heading in it is never taken for one.
function! s:starts() abort
  let [starts, fence, number] = [[], '', 0]
  for line in getline(1, '$')
    let number += 1
    if fence !=# ''
      let fence = line ==# fence ? '' : fence
    elseif line =~# '^\~\{3,} markdown$'
      let fence = matchstr(line, '^\~*')
    elseif number > 1 && line =~# '^# Layer \d'
      call add(starts, number)
    endif
  endfor
  return starts
endfunction

" Goes `count` layers down, or up if that is negative. Above the first one is the summary.
function! ctxfs#layers#jump(count) abort
  let here = line('.')
  let stops = filter([1] + s:starts(), {_, start -> a:count > 0 ? start > here : start < here})
  if !empty(stops)
    let stops = a:count > 0 ? stops : reverse(stops)
    execute 'normal!' stops[min([abs(a:count), len(stops)]) - 1] . 'Gzt'
  endif
endfunction

" Where a relative name at the cursor starts: at the repository, but in a layer's own text first at
" that layer's folder, as an import does.
function! s:folders() abort
  let here = line('.')
  let start = max(filter(s:starts(), {_, number -> number <= here}))
  let is_own_text = start > 0 && start < here
  let folder = is_own_text ? ctxfs#names#folder_of(matchstr(getline(start), ': \zs.*'), b:ctxfs_repository) : ''
  return (folder ==# '' ? [] : [folder]) + [b:ctxfs_repository]
endfunction

" Leaves the context window for one that holds files: the previous one if it can, or else a new one.
function! s:leave_view() abort
  let windows = filter([winnr('#')] + range(1, winnr('$')),
        \ {_, window -> window > 0 && getwinvar(window, '&buftype') ==# ''})
  execute empty(windows) ? 'vertical topleft split' : windows[0] . 'wincmd w'
endfunction

" Opens the file that is named at the cursor, with `command`. The context window stays open.
function! ctxfs#layers#open(command) abort
  let found = ctxfs#names#at_cursor(s:folders())
  if empty(found)
    echohl ErrorMsg | echo 'ctxfs: no file is named here' | echohl None
    return
  endif
  if &buftype ==# 'nofile' && a:command !=# 'tabedit'
    call s:leave_view()
  endif
  " :edit would read the file again, and refuse if it has changes.
  if a:command !=# 'edit' || resolve(expand('%:p')) !=# resolve(found.file)
    try
      execute a:command fnameescape(found.file)
    catch /^Vim(\a\+):E37:/
      echohl ErrorMsg | echo matchstr(v:exception, 'E37.*') | echohl None
      return
    endtry
  endif
  if found.line > 0
    execute 'normal!' found.line . 'Gzv'
  endif
endfunction

" Prepares the current buffer, which holds a context of `repository`. That is a stranger's text:
" with 'modeline' off, nothing in it can set an option.
function! ctxfs#layers#set_up(repository) abort
  let b:ctxfs_repository = a:repository ==# '' ? getcwd() : a:repository
  setlocal nomodeline filetype=markdown
  syntax sync fromstart
  nnoremap <buffer> <silent> ]] :<C-U>call ctxfs#layers#jump(v:count1)<CR>
  nnoremap <buffer> <silent> [[ :<C-U>call ctxfs#layers#jump(-v:count1)<CR>
  for [keys, command] in items(s:OPENERS)
    execute 'nnoremap <buffer> <silent>' keys printf(":<C-U>call ctxfs#layers#open('%s')<CR>", command)
  endfor
endfunction
