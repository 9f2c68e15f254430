" Shows the instructions that Claude Code holds for the current file. See :help ctxfs.

if exists('g:loaded_ctxfs') || !has('timers') || !(has('job') || has('nvim'))
  finish
endif
let g:loaded_ctxfs = 1

command! -bar Context call ctxfs#open(<q-mods>)

augroup ctxfs_files
  autocmd!
  autocmd BufReadPost *.context
        \ if getline(3) =~# '^[0-9,]\+ tokens\= in '
        \ |   call ctxfs#layers#set_up(ctxfs#mounts#repository_of(expand('%:p')))
        \ | endif
augroup END
