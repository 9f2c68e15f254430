scdoc = find_program('scdoc', native: true, required: false, disabler: true)

foreach page : ['ctxfs.1', 'ctxfs.5', 'mount.fuse.ctxfs.8']
  custom_target(
    page,
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page[-1],
  )
endforeach
