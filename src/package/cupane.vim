" :CupaneFollow makes the running cupane follow the cursor, and again stops that.
if exists('g:loaded_cupane')
  finish
endif
let g:loaded_cupane = 1
let s:timer = -1
let s:sent = ''

" The lines of a buffer that is not saved are not those that cupane has.
function! s:Send(timer) abort
  let l:place = expand('%:p') . ':' . line('.')
  if &modified || !filereadable(expand('%')) || l:place ==# s:sent
    return
  endif
  let s:sent = l:place
  let l:command = [get(g:, 'cupane_program', 'cupane'), '--goto', l:place]
  if has('nvim')
    call jobstart(l:command)
  else
    call job_start(l:command, {'in_io': 'null', 'out_io': 'null', 'err_io': 'null'})
  endif
endfunction

function! s:Moved() abort
  call timer_stop(s:timer)
  let s:timer = timer_start(40, function('s:Send'))
endfunction

function! s:Toggle() abort
  let l:was_on = exists('#cupane#CursorMoved')
  augroup cupane
    autocmd!
    if !l:was_on
      autocmd CursorMoved,BufEnter,BufWritePost *.cu,*.cuh,*.h,*.hpp,*.py call s:Moved()
      call s:Moved()
    endif
  augroup END
endfunction

command! CupaneFollow call s:Toggle()
