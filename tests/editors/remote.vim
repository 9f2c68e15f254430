" Lets a test drive the editor: evaluates the expression in ~/question, and answers in ~/answer.

function! s:serve(timer) abort
  if !filereadable($HOME . '/question')
    return
  endif
  let question = readfile($HOME . '/question')[0]
  call delete($HOME . '/question')
  try
    let answer = {'value': eval(question)}
    redraw
  catch
    let answer = {'error': v:exception}
  endtry
  call writefile([json_encode(answer)], $HOME . '/answer.part')
  call rename($HOME . '/answer.part', $HOME . '/answer')
endfunction

" Vim does not look for ended jobs while a timer is due within 10 ms.
call timer_start(25, function('s:serve'), {'repeat': -1})
