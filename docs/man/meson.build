scdoc = find_program('scdoc', native: true, required: false, disabler: true)

foreach page : ['ctxfs.1'] + (has_mount ? ['ctxfs.5', 'mount.fuse.ctxfs.8'] : [])
  text = configure_file(input: page + '.scd', output: '@PLAINNAME@', command: fit_to_build, capture: true)
  custom_target(
    page,
    input: text,
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page[-1],
  )
endforeach
