" Finds the file that a context names at the cursor.
"
" A context does not quote names, and they may hold spaces and punctuation. So every stretch of text
" around the cursor is tried, and the longest one that names a file wins.

let s:BEFORE_NAME = " \t([<`'\"@"
let s:AFTER_NAME = " \t)]>`'\",.:;"
let s:WRAPPED_LINES = 3  " how far above or below the cursor a name with spaces may go on
let s:REACH = 300        " in bytes, on each side of the cursor

" A name shows a control character as \n, \t or octal bytes.
function! s:unescape(name) abort
  return substitute(a:name, '\\\%([nt]\|[0-3]\o\o\)', {found -> eval('"' . found[0] . '"')}, 'g')
endfunction

" The file that `name` stands for in one of `folders`, or ''. A backslash may also be just that.
function! s:find(name, folders) abort
  for name in uniq([a:name, s:unescape(a:name)])
    let paths = name =~# '^/' ? [name] : map(copy(a:folders), {_, folder -> folder . '/' . name})
    for path in (name =~# '^\~/' ? [$HOME . name[1:]] : []) + paths
      if filereadable(path) && getftype(resolve(path)) ==# 'file'
        return path
      endif
    endfor
  endfor
  return ''
endfunction

" The longest name in `text` that covers the byte `at`, as {file, line}; or {}.
function! s:name_at(text, at, folders) abort
  let starts = filter(range(max([0, a:at - s:REACH]), a:at),
        \ {_, start -> start == 0 || stridx(s:BEFORE_NAME, a:text[start - 1]) >= 0})
  let ends = filter(range(max([1, a:at - len(':99999')]), min([len(a:text), a:at + s:REACH])),
        \ {_, end -> end == len(a:text) || stridx(s:AFTER_NAME, a:text[end]) >= 0})
  let [longest, found] = [0, {}]
  for end in ends
    let line = matchstr(a:text, '^:\d\+', end)
    for start in a:at < end + len(line) ? starts : []
      let file = end - start > longest ? s:find(strpart(a:text, start, end - start), a:folders) : ''
      if file !=# ''
        let [longest, found] = [end - start, {'file': file, 'line': str2nr(line[1:])}]
      endif
    endfor
  endfor
  return found
endfunction

" The name at the cursor, or else the next one on its line, as {file, line}; or {}. The line is 0
" unless the text is NAME:LINE. A relative name is looked for in `folders`.
function! ctxfs#names#at_cursor(folders) abort
  let here = line('.')
  let above = join(map(getline(max([1, here - s:WRAPPED_LINES]), here - 1), 'trim(v:val) . " "'), '')
  let below = join(map(getline(here + 1, here + s:WRAPPED_LINES), '" " . trim(v:val)'), '')
  let indent = len(matchstr(getline(here), '^\s*'))
  let line = strpart(getline(here), indent)
  let at = max([0, col('.') - 1 - indent])
  let last = min([len(line) - 1, at + s:REACH])
  while 0 <= at && at <= last
    let found = s:name_at(above . line . below, len(above) + at, a:folders)
    if !empty(found)
      return found
    endif
    let at = matchend(line, '\V\[' . escape(s:BEFORE_NAME, '[') . ']\+', at)
  endwhile
  return {}
endfunction

" The folder of the file that has this whole name in a context of `repository`; or ''.
function! ctxfs#names#folder_of(name, repository) abort
  return matchstr(s:find(a:name, [a:repository]), '.*\ze/')
endfunction
