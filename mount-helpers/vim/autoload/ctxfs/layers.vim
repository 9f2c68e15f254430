" Moves between the layers of a context.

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

" Prepares the current buffer, which holds a context. That is a stranger's text: with 'modeline'
" off, nothing in it can set an option.
function! ctxfs#layers#set_up() abort
  setlocal nomodeline filetype=markdown
  syntax sync fromstart
  nnoremap <buffer> <silent> ]] :<C-U>call ctxfs#layers#jump(v:count1)<CR>
  nnoremap <buffer> <silent> [[ :<C-U>call ctxfs#layers#jump(-v:count1)<CR>
endfunction
