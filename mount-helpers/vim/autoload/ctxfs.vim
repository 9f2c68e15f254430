" The context window and the status line. ctxfs/read.vim gets what they show.

let s:view = -1      " the buffer of the context window
let s:followed = ''  " the file whose context belongs there
let s:shown = ''     " the file whose context is there
let s:timer = 0

" The file in a buffer, or '' if it holds none, or holds one of a mount.
function! s:file_of(buffer) abort
  let name = getbufinfo(a:buffer)[0].name
  let is_file = name =~# '^/' && getbufvar(a:buffer, '&buftype') ==# ''
        \ && getbufvar(a:buffer, '&filetype') !=# 'netrw'
  return is_file && name !~# '\.context\%(\.json\|\.tokens\)\=$\|/\.ctxfs/' ? name : ''
endfunction

" The title of a file's context is its path from the repository, which tells how far up that is.
function! s:repository_of(file, title) abort
  return fnamemodify(resolve(fnamemodify(a:file, ':h')), repeat(':h', count(a:title, '/')))
endfunction

function! s:show_text(file, lines) abort
  if a:file !=# s:followed || !bufloaded(s:view)
    return
  endif
  call setbufvar(s:view, 'ctxfs_repository', s:repository_of(a:file, get(a:lines, 0, '')))
  if getbufline(s:view, 1, '$') ==# a:lines
    return
  endif
  call setbufvar(s:view, '&modifiable', 1)
  call setbufline(s:view, 1, a:lines)
  silent call deletebufline(s:view, len(a:lines) + 1, '$')
  call setbufvar(s:view, '&modifiable', 0)
  if a:file !=# s:shown
    for window in win_findbuf(s:view)
      call win_execute(window, 'call cursor(1, 1)')
    endfor
  endif
  let s:shown = a:file
endfunction

function! s:show_tokens(buffer, tokens) abort
  if getbufvar(a:buffer, 'ctxfs_tokens') !=# a:tokens
    call setbufvar(a:buffer, 'ctxfs_tokens', a:tokens)
    redrawstatus!
  endif
endfunction

" Follows the file in this window, or else in the previous one, or else stays.
function! s:follow() abort
  let buffers = filter([bufnr(''), winbufnr(winnr('#'))], {_, buffer -> s:file_of(buffer) !=# ''})
  let s:followed = empty(buffers) ? s:followed : s:file_of(buffers[0])
endfunction

" Asks again for whatever is on the screen.
function! s:refresh(...) abort
  call s:follow()
  for buffer in tabpagebuflist()
    if buffer == s:view && s:followed !=# ''
      call ctxfs#read#text(s:followed, function('s:show_text', [s:followed]))
    elseif has_key(getbufvar(buffer, ''), 'ctxfs_tokens') && s:file_of(buffer) !=# ''
      call ctxfs#read#tokens(s:file_of(buffer), function('s:show_tokens', [buffer]))
    endif
  endfor
endfunction

" Refreshes soon, not at once: a scratch buffer looks like a file while it is being made.
function! s:keep_fresh() abort
  if empty(timer_info(s:timer))
    let s:timer = timer_start(get(g:, 'ctxfs_interval_ms', 1000), function('s:refresh'), {'repeat': -1})
  endif
  call timer_start(0, function('s:refresh'))
endfunction

function! s:make_view() abort
  setlocal buftype=nofile bufhidden=wipe nobuflisted noswapfile undolevels=-1
  silent file ctxfs://context
  call setline(1, 'Waiting for the context of a file.')
  setlocal nomodifiable nowrap
  call ctxfs#layers#set_up('')
  let s:view = bufnr('')
endfunction

" Opens the context window, placed by command modifiers, and stays in the current one.
function! ctxfs#open(modifiers) abort
  if bufwinid(s:view) < 0
    let origin = win_getid()
    let place = a:modifiers ==# '' ? 'vertical botright' : a:modifiers
    if bufexists(s:view)
      execute place 'split | buffer' s:view
    else
      execute place 'new'
      call s:make_view()
    endif
    call win_gotoid(origin)
  endif
  augroup ctxfs
    autocmd!
    autocmd BufEnter,BufFilePost,BufWritePost * call s:keep_fresh()
  augroup END
  call s:keep_fresh()
endfunction

" The current file's token count as last read, or ''. It never waits.
function! ctxfs#tokens() abort
  if !exists('b:ctxfs_tokens')
    let b:ctxfs_tokens = ''
    call s:keep_fresh()
  endif
  return b:ctxfs_tokens
endfunction
