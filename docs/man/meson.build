scdoc = find_program('scdoc', native: true, required: false, disabler: true)

foreach section : ['1', '5']
  page = 'ctxfs.' + section
  if import('fs').exists(page + '.scd')
    custom_target(
      page,
      input: page + '.scd',
      output: page,
      command: scdoc,
      feed: true,
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man' + section,
    )
  endif
endforeach
